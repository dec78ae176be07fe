"""Charts, drawn by Vega-Lite one panel at a time, so that a narrow page can stack them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import vl_convert

from generator.basics import display
from generator.basics.links import Link
from generator.draw import specs
from generator.draw.panels import Mark, Panel
from generator.draw.specs import Spec

DOT_REACH = 8  # pixels around a dot that count as pointing at it
OPENING = re.compile(r'width="([\d.]+)" height="([\d.]+)".*?transform="(translate\(.*?\))"')


@dataclass(frozen=True)
class Target:
    """Where a reader can point at a mark, within the plot. A page lays a link over it."""

    x: float
    y: float
    width: float
    height: float
    rounding: float
    about: str
    evidence: Link | None


@dataclass(frozen=True)
class Plot:
    """One panel, or the legend."""

    svg: str  # a whole document, as Vega wrote it
    width: float
    height: float
    to_origin: str  # the transform from the document's corner to that of its plotting area
    targets: Sequence[Target]


@dataclass(frozen=True)
class Chart:
    legend: Plot | None
    panels: list[Plot]
    columns: int

    def arrange(self) -> list[tuple[Plot, float, float]]:
        """Each plot with its place on one sheet: the legend, and under it a grid."""
        width = max(panel.width for panel in self.panels)
        height = max(panel.height for panel in self.panels)
        top = self.legend.height if self.legend else 0
        placed = [(self.legend, 0.0, 0.0)] if self.legend else []
        for index, panel in enumerate(self.panels):
            row, column = divmod(index, self.columns)
            placed.append((panel, column * width, top + row * height))
        return placed

    @property
    def size(self) -> tuple[float, float]:
        placed = self.arrange()
        return (
            max(x + plot.width for plot, x, _ in placed),
            max(y + plot.height for plot, _, y in placed),
        )


def draw(panels: Sequence[Panel], columns: int) -> Chart:
    columns = min(columns, len(panels))
    marks = [mark for panel in panels for mark in panel.marks]
    series = list(dict.fromkeys(display.one_line(mark.series) for mark in marks))
    plots = []
    for panel in panels:
        spec, rows = specs.view(panel, columns, series), specs.rows(panel)
        plots.append(_plot(spec, rows, _targets(panel, spec, rows)))
    return Chart(_plot(specs.legend(series), [], []) if len(series) > 1 else None, plots, columns)


def _plot(spec: Spec, rows: list[Spec], targets: Sequence[Target]) -> Plot:
    svg = vl_convert.vega_to_svg(_with_rows(spec, rows))
    opening = OPENING.search(svg)
    assert opening, "Vega begins with the size and the origin"
    return Plot(svg, float(opening[1]), float(opening[2]), opening[3], targets)


def _targets(panel: Panel, spec: Spec, rows: list[Spec]) -> list[Target]:
    """Vega's own links have no tooltips, and vl-convert points them at another site."""
    if panel.form == "histogram":
        return []
    graph = vl_convert.vega_to_scenegraph(_with_rows(specs.targets(panel, spec), rows))
    shapes = graph["scenegraph"]["items"][0]["items"][-1]["items"]  # those of the last layer
    targets = []
    for shape, mark in zip(shapes, panel.marks, strict=True):
        reach = 0 if "width" in shape else DOT_REACH
        x, y = round(shape["x"] - reach, 1), round(shape["y"] - reach, 1)
        width, height = (round(shape.get(side, 2 * reach), 1) for side in ("width", "height"))
        targets.append(Target(x, y, width, height, reach, _about(panel, mark), mark.evidence))
    return targets


def _about(panel: Panel, mark: Mark) -> str:
    name = mark.x if isinstance(mark.x, str) else f"{panel.x} {display.number(mark.x)}"
    subject = ", ".join(filter(None, [panel.title, mark.series, name]))
    return display.one_line(f"{subject}: {mark.label if panel.form == 'ranks' else mark.y}")


def _with_rows(spec: Spec, rows: list[Spec]) -> Spec:
    compiled: Spec = json.loads(_compile(json.dumps(spec)))
    next(data for data in compiled["data"] if data["name"] == specs.DATA)["values"] = rows
    return compiled


@lru_cache(maxsize=64)
def _compile(spec: str) -> str:
    """Many panels differ only in their data."""
    return json.dumps(vl_convert.vegalite_to_vega(spec))
