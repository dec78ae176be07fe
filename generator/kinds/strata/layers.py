"""The layers of the void: runs of radii with one mix of found themes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from generator.basics import display
from generator.draw.panels import Panel
from generator.kinds.found import Batch, Found, Theme
from generator.site.sheet import Sheet
from generator.space.layers import divide

MARKERS = 2  # themes that are named for each layer


@dataclass(frozen=True)
class Layer:
    radii: list[float]
    markers: list[Theme]  # clearly commoner here than in the other layers, the most so first

    @property
    def span(self) -> str:
        return display.span(self.radii)

    def as_json(self) -> dict[str, object]:
        return {"radii": self.radii, "marked_by": [theme.name for theme in self.markers]}


def find(found: Found) -> list[Layer]:
    runs = divide(np.array([found.counts(batch) for batch in found.batches]))
    return [_layer(found, found.batches[run.start : run.stop]) for run in runs]


def _layer(found: Found, own: Sequence[Batch]) -> Layer:
    others = [batch for batch in found.batches if batch not in own]
    excess = {}
    for theme in found.themes:
        here, elsewhere = found.share(theme, *own), found.share(theme, *others)
        if here.low > elsewhere.high:
            excess[theme] = here.value - elsewhere.value
    markers = sorted(excess, key=lambda theme: -excess[theme])[:MARKERS]
    return Layer([batch.radius or 0 for batch in own], markers)


def describe(layers: list[Layer]) -> str:
    if len(layers) == 1:
        return "The mix of themes does not clearly change from one radius to another."

    def marked(layer: Layer) -> str:
        names = display.listing([f"“{theme.name}”" for theme in layer.markers])
        return f"{names or 'no one theme'} at radius {layer.span}"

    listed = "; ".join(map(marked, layers))
    return f"The samples show {len(layers)} layers, marked out by their themes: {listed}."


def panel(found: Found, layers: list[Layer], sheet: Sheet) -> Panel:
    grid = found.radial_panel(found.batches, sheet)
    marks = [
        replace(mark, series=f"Layer at {layer.span}")
        for layer in layers
        for mark in grid.marks
        if mark.x in layer.radii
    ]
    return replace(grid, marks=marks)
