"""The styles of an artwork. A new one is a module with a `paint`, and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from generator.draw.canvas import Picture
from generator.draw.styles import (
    cutout,
    engraving,
    facets,
    field,
    flat,
    glass,
    ink,
    mosaic,
    orbs,
    pebbles,
    scatter,
    thread,
    wash,
    watercolour,
)


@dataclass(frozen=True)
class Style:
    paint: Callable[[Picture], None]
    palette: str  # the one that it gets unless the author chooses
    weighted: bool = True  # cell area follows surprisal
    in_order: bool = False  # it draws the order of the cells, so a private text cannot have it
    needs_tiles: bool = True  # it paints convex cells, and not whatever shapes a form makes
    takes_words: bool = False  # words can be read on it


STYLES = {
    "watercolour": Style(watercolour.paint, "atelier", needs_tiles=False, takes_words=True),
    "wash": Style(wash.paint, "atelier", needs_tiles=False, takes_words=True),
    "cutout": Style(cutout.paint, "atelier", needs_tiles=False, takes_words=True),
    "ink": Style(ink.paint, "atelier", needs_tiles=False),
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
