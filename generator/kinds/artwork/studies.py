"""The same text in other ways: the source's scatter plot, and the variants that the author asks."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from generator.draw import raster
from generator.draw.canvas import Picture
from generator.kinds.artwork import legend
from generator.kinds.artwork.composition import Composition
from generator.kinds.painted import palettes
from generator.questions.placing import Grammar
from generator.site.formats import slug
from generator.site.sheet import Sheet

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork

GRAMMARS: dict[Grammar, str] = {"keep": "Before: grammar kept", "remove": "After: grammar removed"}
PLATE_WIDTH, SWATCH_WIDTH = 900, 200  # pixels
LIGHT_SWATCH = 250_000  # bytes; a heavier one is enlarged as a bitmap


@dataclass(frozen=True)
class Plate:
    file: str
    label: str
    ends: list[legend.AxisEnd] = field(default_factory=list)


@dataclass(frozen=True)
class Swatch:
    file: str
    enlarged: str
    style: str
    palette: str


def publish(art: Artwork, work: Composition, sheet: Sheet) -> None:
    if art.form == "cells":
        _scatter(art, work, sheet)
    if art.compare_grammar:
        _grammar(art, work, sheet)
    if art.contact_sheet:
        _contact_sheet(art, work, sheet)


def _scatter(art: Artwork, work: Composition, sheet: Sheet) -> None:
    plot = work.paint(replace(art.look(sheet.site), style="scatter"))
    sheet.drawing("scatter", "scatter.svg", plot.svg(sheet.title), "The scatter plot")
    mapped = "the whole vocabulary" if art.layout == "atlas" else "the text’s tokens"
    chart = f"a UMAP of {mapped}" if work.colouring else "the map of subjects"
    sheet.figure(
        "scatter",
        sheet.part("plates", plates=[Plate("scatter.svg", "The scatter plot")]),
        f"The same colours as dots on {chart}, whose axes have no units. Repeats of a "
        "token form a rosette around its place.",
    )


def _grammar(art: Artwork, work: Composition, sheet: Sheet) -> None:
    palette, shown, plates = art.colours(sheet.site), work.passage.shown, []
    for grammar, label in GRAMMARS.items():
        file, picture = (
            f"grammar-{grammar}.webp",
            work.paint(replace(art.look(sheet.site), grammar=grammar)),
        )
        sheet.file(file, _plate(picture.svg(""), picture.view[2]))
        ends = legend.axis_ends(shown, work.axes(grammar), palette) if shown else []
        plates.append(Plate(file, label, ends))
    sheet.figure(
        "grammar",
        sheet.part("plates", plates=plates),
        "The same cells, coloured by plain differences and by what is particular to this text.",
    )


def _contact_sheet(art: Artwork, work: Composition, sheet: Sheet) -> None:
    rows: dict[str, list[Swatch]] = {style: [] for style in art.suitable_styles}
    for style, row in rows.items():
        for name, palette in palettes(sheet.site).items():
            picture = work.paint(replace(art.look(sheet.site), style=style, palette=palette))
            files = _swatch(picture, f"sheet/{style}-{slug(name)}", sheet)
            row.append(Swatch(*files, style, name))
    sheet.page("contact-sheet.html", "Contact sheet", "contact-sheet.html", rows=rows)
    diagonal = [row[index % len(row)] for index, row in enumerate(rows.values())]
    sheet.figure(
        "styles",
        sheet.part("swatches", swatches=diagonal),
        f"One text in each of the {len(rows)} styles.",
        {"Every style in every palette": sheet.link("contact-sheet.html")},
    )


def _swatch(picture: Picture, stem: str, sheet: Sheet) -> tuple[str, str]:
    """Write it small and at full size, and return both files. A sheet has over a hundred."""
    svg, width = picture.svg(sheet.title), picture.view[2]
    small = raster.bitmap(svg, scale=SWATCH_WIDTH / width)
    sheet.file(f"{stem}.avif", raster.thumbnail(small, SWATCH_WIDTH))
    file, content = f"{stem}.svg", svg.encode()
    if len(content) > LIGHT_SWATCH:
        file, content = f"{stem}-large.webp", _plate(svg, width)
    sheet.file(file, content)
    return f"{stem}.avif", file


def _plate(svg: str, width: float) -> bytes:
    return raster.webp(raster.bitmap(svg, scale=PLATE_WIDTH / width), PLATE_WIDTH, quality=68)
