"""Charts, drawn by Vega-Lite. Each SVG is used whole, just as it comes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import vl_convert

from generator.draw import fonts, specs
from generator.draw.panels import Chart, Panel
from generator.draw.specs import Size, Spec

# By the number of panels in a row. With its axes, any but the first fits a phone.
SIZES = {1: Size(450, 200), 2: Size(280, 150), 3: Size(180, 110)}
ON_A_PHONE = SIZES[2]


@dataclass(frozen=True)
class Plot:
    """One panel of a page, which lays its panels out to suit the screen."""

    panel: Panel
    svg: str
    narrow_svg: str | None  # for a phone, if the other would have to shrink there


def plots(chart: Chart) -> list[Plot]:
    def draw(panel: Panel, size: Size) -> str:
        return _svg(specs.alone(panel, size, chart.colours), [panel], size)

    size = SIZES[chart.columns]
    return [
        Plot(panel, draw(panel, size), draw(panel, ON_A_PHONE) if size.is_wide else None)
        for panel in chart.panels
    ]


def whole(chart: Chart, size: Size | None = None) -> str:
    """All the panels as one file, with the legend and the model's name."""
    size = size or SIZES[chart.columns]
    return _svg(specs.together(chart, size), chart.panels, size)


def _svg(spec: Spec, panels: Sequence[Panel], size: Size) -> str:
    fonts.load()
    compiled: Spec = json.loads(_compile(json.dumps(spec)))
    sources = {source["name"]: source for source in compiled["data"]}
    for number, panel in enumerate(panels):
        sources[specs.source_name(number)]["values"] = specs.rows(panel, size)
    return vl_convert.vega_to_svg(compiled)


@lru_cache(maxsize=64)
def _compile(spec: str) -> str:
    """Many charts differ only in their data."""
    return json.dumps(vl_convert.vegalite_to_vega(spec))
