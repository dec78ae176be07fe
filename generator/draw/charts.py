"""Charts, drawn by Vega-Lite. Each panel is drawn once, for the page and for the file."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import vl_convert
from lxml import etree

from generator.draw import fonts, specs
from generator.draw.panels import Chart, Panel
from generator.draw.specs import PADDING, Size, Spec
from generator.space.table import Array

# By the number of panels in a row. With its axes, any but the first fits a phone.
SIZES = {1: Size(450, 200), 2: Size(280, 150), 3: Size(180, 110)}
ON_A_PHONE = SIZES[2]
MARKS = "//*[contains(@class, 'role-mark')]/*[@aria-label]"  # each labelled with its number


@dataclass(frozen=True)
class Plot:
    """One panel of a page, which lays its panels out to suit the screen."""

    panel: Panel
    svg: str
    narrow_svg: str | None  # for a phone, if the other would have to shrink there


def plots(chart: Chart) -> list[Plot]:
    size = SIZES[chart.columns]
    narrow = _draw(chart, ON_A_PHONE) if size.is_wide else [None] * len(chart.panels)
    return list(map(Plot, chart.panels, _draw(chart, size), narrow))


def whole(chart: Chart, size: Size) -> str:
    return together(chart, _draw(chart, size))


def together(chart: Chart, drawings: Sequence[str]) -> str:
    """The drawings of its panels as one file, with the legend and the model's name."""
    roots = [etree.fromstring(svg) for svg in drawings]
    sizes = np.array([root.get("viewBox").split()[2:] for root in roots], float)
    origins = np.array([_origin(root) for root in roots], float)
    rows, columns = np.divmod(np.arange(len(roots)), chart.columns)
    xs, width = _line_up(origins[:, 0], sizes[:, 0], columns)
    ys, height = _line_up(origins[:, 1], sizes[:, 1], rows)
    frame = etree.fromstring(_svg(specs.frame(chart, Size(width, height)), []))
    for panel, root, x, y in zip(chart.panels, roots, xs, ys, strict=True):
        for shape in root.xpath(MARKS):
            shape.set("aria-label", panel.describe(panel.marks[int(shape.get("aria-label"))]))
        root[-1].set("transform", f"translate({x:g},{y:g})")
        frame[-1].append(root[-1])
    return str(etree.tostring(frame, encoding="unicode"))


def _origin(root: etree._Element) -> list[str]:
    """Where the plot begins, inside its axes and title. Vega moves one last group there."""
    return re.findall(r"[-\d.]+", root[-1].get("transform"))


def _line_up(origins: Array, lengths: Array, lines: Array) -> tuple[Array, float]:
    """Along one direction: where each plot begins, level with its line, and the room for all."""
    before, after = np.zeros((2, lines.max() + 1))
    np.maximum.at(before, lines, origins)
    np.maximum.at(after, lines, lengths - origins)
    ends = np.cumsum(before + after)
    return (ends - after)[lines] - PADDING, float(ends[-1]) - 2 * PADDING  # the frame has its own


def _draw(chart: Chart, size: Size) -> list[str]:
    colours = chart.colours
    return [_svg(specs.plot(each, size, colours), specs.rows(each, size)) for each in chart.panels]


def _svg(spec: Spec, rows: list[Spec]) -> str:
    fonts.load()
    compiled: Spec = json.loads(_compile(json.dumps(spec)))
    sources = {source["name"]: source for source in compiled["data"]}
    sources[specs.SOURCE]["values"] = rows
    return vl_convert.vega_to_svg(compiled)


@lru_cache(maxsize=64)
def _compile(spec: str) -> str:
    """Many charts differ only in their data."""
    return json.dumps(vl_convert.vegalite_to_vega(spec))
