"""The map of a token zone: each different definition is a cell, and each theme a territory."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from generator.basics import display
from generator.basics.links import Link
from generator.draw import raster, theme_map
from generator.draw.canvas import outline
from generator.draw.cells import corners
from generator.kinds.found import Batch, Found
from generator.model.identity import ModelId
from generator.questions.theming import MapDefinitions
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.space.definition import Definition, first_of_each
from generator.space.found_themes import UNPLACED
from generator.space.table import Array

MOST_MAPPED = 2000  # samples, which keeps a page with the map light


@dataclass(frozen=True)
class Mapped:
    definitions: list[Definition]  # all different
    counts: Array
    themes: Array  # indices into the found themes, or UNPLACED
    places: Array  # [definitions, 2]

    @property
    def shown(self) -> "Mapped":
        """Its place among its neighbours would tell what a withheld definition says."""
        kept = np.flatnonzero([not definition.withheld for definition in self.definitions])
        definitions = [self.definitions[index] for index in kept]
        return Mapped(definitions, self.counts[kept], self.themes[kept], self.places[kept])


@dataclass(frozen=True)
class Cell:
    path: str
    text: str


@dataclass(frozen=True)
class Territory:
    about: str
    evidence: Link
    cells: list[Cell]


def compute(lookup: Lookup, encoder: ModelId, found: Found, batch: Batch) -> Mapped:
    sample = batch.definitions[:MOST_MAPPED]
    counts = Counter(definition.wording for definition in sample)
    distinct = [sample[index] for index in first_of_each(sample).values()]
    numbers = {theme: number for number, theme in enumerate(found.themes)}
    themes = [numbers.get(found.theme(definition), UNPLACED) for definition in distinct]
    parts = [found.part(definition) for definition in distinct]
    places = lookup.ask(MapDefinitions(encoder, list(counts), parts)).one()
    return Mapped(distinct, np.array([*counts.values()]), np.array(themes), np.array(places))


def publish(mapped: Mapped, found: Found, batch: Batch, sheet: Sheet) -> None:
    mapped = mapped.shown
    if not mapped.definitions:
        return
    closeness = np.array([found.closeness(definition) for definition in mapped.definitions])
    names = [theme.name for theme in found.themes]
    picture = theme_map.draw(mapped.places, mapped.counts, mapped.themes, closeness, names)
    title = f"The themes of the token zone of {display.listing(sheet.origin.models)}"
    svg = picture.svg(title)
    sheet.drawing("map", "map.svg", svg, "The map")
    sheet.preview(raster.bitmap(svg, scale=1), picture.palette.ground, width=440)

    paths = [outline(ring.round()) for ring in corners(picture.cells.shapes)]
    territories = [
        Territory(
            f"{theme.name}: {found.share(theme, batch)}",
            found.link(theme, batch, sheet),
            [
                Cell(path, definition.text.strip())
                for path, definition in zip(paths, mapped.definitions, strict=True)
                if found.theme(definition) is theme
            ],
        )
        for theme in found.rows
    ]
    view = picture.view.round().astype(int).tolist()
    sheet.figure(
        "map",
        sheet.part("theme_map", view=view, territories=territories, alt=title),
        f"{mapped.counts.sum():,} definitions, placed by UMAP so that like meanings, and the "
        "members of a theme, lie together. Each cell is one wording, as large as it is common, and "
        "deeper in colour the more typical it is of its theme. Grey is unplaced. Distances across "
        "the map mean little. Point at a cell to read it; a territory leads to its definitions.",
        {"SVG": sheet.link("map.svg")},
    )
