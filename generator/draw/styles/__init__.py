"""The styles of an artwork. A new one is a module with a `paint`, and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from generator.draw.canvas import Picture
from generator.draw.styles import (
    engraving,
    facets,
    field,
    flat,
    glass,
    mosaic,
    orbs,
    pebbles,
    scatter,
    thread,
)


@dataclass(frozen=True)
class Style:
    paint: Callable[[Picture], None]
    palette: str  # the one that it gets unless the author chooses
    weighted: bool = True  # cell area follows surprisal
    in_order: bool = False  # it draws the order of the cells, so a private text cannot have it


STYLES = {
    "mosaic": Style(mosaic.paint, "harbour"),
    "glass": Style(glass.paint, "cathedral"),
    "pebbles": Style(pebbles.paint, "estuary"),
    "engraving": Style(engraving.paint, "woodblock"),
    "field": Style(field.paint, "orchard"),
    "thread": Style(thread.paint, "nocturne", in_order=True),
    "facets": Style(facets.paint, "agate"),
    "orbs": Style(orbs.paint, "sherbet"),
    "voronoi": Style(flat.paint, "harbour", weighted=False),
    "scatter": Style(scatter.paint, "harbour", weighted=False),
}
