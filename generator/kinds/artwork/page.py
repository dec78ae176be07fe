"""An artwork's files and pages."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from generator import display
from generator.draw import raster
from generator.draw.canvas import Picture
from generator.draw.styles import STYLES
from generator.kinds.artwork import legend
from generator.kinds.artwork.composition import CONTEXT, MOST_CELLS, Composition, Passage
from generator.kinds.painted import palettes
from generator.site.evidence import WITHHELD
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.space.statistics import share

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork

COLUMNS = ["id", "text", "predicted_id", "predicted_text", "surprisal", "colour", "x", "y", "area"]


def render(art: Artwork, work: Composition, sheet: Sheet) -> dict[str, Any]:
    if art.publish_text:
        work.passage = work.passage.without(sheet.withhold)
        sheet.withheld += work.passage.predicted_texts.count(WITHHELD)
    picture = art.picture(work, sheet.site)
    passage, palette, axes = work.passage, picture.palette, work.axes[art.grammar]
    foreseen = share(int((~passage.missed).sum()), len(passage.texts))
    size = display.plural(foreseen.total, "token")
    finding = f"The model foresaw {foreseen.count:,} of this text’s {size}."
    caption = _caption(art, work, len(picture.colours))
    if work.grouped:
        sheet.out.notices.append(
            f"The {size} are grouped into {len(picture.colours):,} cells. Each distinct token has "
            "one for all the times that it was missed, in their mean colour, and one for all the "
            "times that it was foreseen."
        )
    data: dict[str, Any] = {"style": art.style, "grammar": art.grammar, "grouped": work.grouped}
    readouts: dict[str, Any] = {}
    parts = []
    if art.publish_text:
        tokens = data["tokens"] = _tokens(art, work, picture)
        data["legend"] = legend.axis_ends(work, axes, palette)
        data["clusters"] = legend.clusters(work, axes, palette)
        worst = tokens[int(passage.reading.surprisal.argmax())]
        if worst["id"] != worst["predicted_id"]:
            actual, guess = (
                display.shorten(worst[k], 40) or display.token(worst[k]) for k in COLUMNS[1:4:2]
            )
            finding += f" It was most surprised by “{actual}”, where it expected “{guess}”."
        sheet.csv("tokens.csv", COLUMNS, ([t[key] for key in COLUMNS] for t in tokens), "Tokens")
        parts = [tokens[start : start + MOST_CELLS] for start in range(0, len(tokens), MOST_CELLS)]
        if work.grouped:
            counts = np.bincount(work.owners).tolist()
            readouts["samples"] = [
                [*_sample(passage, i), n] for i, n in zip(work.firsts, counts, strict=True)
            ]
    else:
        data["tokens"] = _bare_cells(picture)
    sheet.json("data.json", data, "Tokens, colours and places" if parts else "Colours and places")
    sheet.values(finding=finding, tokens=f"{foreseen.total:,}", foreseen=foreseen)

    viewer = art.hang(picture, sheet, readouts, caption)
    files = ["index.html", *(f"text-{number}.html" for number in range(2, len(parts) + 1))]
    readers = [
        sheet.part("reader", viewer=viewer, tokens=part, files=files, current=file, exp=math.exp)
        for file, part in zip(files, parts, strict=False)
    ]
    for number, (file, part, reader) in enumerate(zip(files, parts, readers, strict=False), 1):
        sheet.searchable(sheet.link(file), "Text", "".join(t["text"] for t in part).split("\n"))
        if number > 1:
            sheet.out.pages[file] = (f"Part {number} of {len(parts)}", reader)
    _studies(art, work, sheet)
    return {"reader": readers[0] if readers else viewer, "data": data}


def _tokens(art: Artwork, work: Composition, picture: Picture) -> list[dict[str, Any]]:
    passage, cells, owners = work.passage, picture.cells, work.owners
    axes = work.axes[art.grammar]
    part = work.targets / np.bincount(owners, work.targets)[owners]  # of its cell
    x, y = (cells.sites / cells.size)[owners].round(5).T
    columns = {
        "id": passage.reading.actual.tolist(),
        "text": passage.texts,
        "predicted_id": passage.reading.predicted.tolist(),
        "predicted_text": passage.predicted_texts,
        "surprisal": passage.reading.surprisal.tolist(),
        "axes": axes.tolist(),
        "colour": picture.palette.hex(axes),
        "x": x.tolist(),
        "y": y.tolist(),
        "area": [float(f"{a:.7g}") for a in cells.areas[owners] * part / cells.size.prod()],
        "cell": owners.tolist(),
    }
    tokens = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for token, pieces in zip(tokens, passage.pieces, strict=True):
        if len(pieces) > 1:
            token["pieces"] = pieces
        if token["predicted_text"] == WITHHELD:
            token |= {"predicted_id": None, "withheld": True}
    return tokens


def _bare_cells(picture: Picture) -> list[dict[str, Any]]:
    """What the picture itself shows of a private text."""
    cells = picture.cells
    places = (cells.sites / cells.size).round(5).tolist()
    areas = cells.areas / cells.size.prod()
    return [
        {"x": x, "y": y, "area": float(f"{area:.7g}"), "colour": colour}
        for (x, y), area, colour in zip(places, areas, picture.colours, strict=True)
    ]


def _sample(passage: Passage, i: int) -> list[Any]:
    """What the viewer shows of a cell whose occurrences may be on other pages."""
    before, after = passage.texts[max(0, i - CONTEXT) : i], passage.texts[i + 1 : i + 1 + CONTEXT]
    texts = [passage.texts[i], passage.predicted_texts[i], "".join(before), "".join(after)]
    return [*map(display.safe, texts), float(f"{math.exp(-passage.reading.surprisal[i]):.2g}")]


def _caption(art: Artwork, work: Composition, cells: int) -> str:
    each = "" if work.grouped else ", one for each token of the text"
    size = " The larger a cell, the more it surprised the model." * STYLES[art.style].weighted
    return (
        f"{display.plural(cells, 'cell')}{each}.{size} "
        "Grey was foreseen; colour shows how a token departs from the prediction."
    )


def _studies(art: Artwork, work: Composition, sheet: Sheet) -> None:
    """The same text in other ways: the source's plot, and what the author asked for."""
    own = art.colours(sheet.site)

    def study(
        file: str,
        width: int,
        style: str = art.style,
        palette: Any = own,
        grammar: str = art.grammar,
    ) -> str:
        picture = work.paint(style, palette, grammar, art.aspect)
        sheet.file(
            file, raster.webp(raster.png(picture.svg(""), width / picture.view[2]), width, 74)
        )
        return file

    plot = work.paint("scatter", own, art.grammar, art.aspect)
    sheet.file("scatter.svg", plot.svg(sheet.title).encode(), "The scatter plot")
    sheet.figure(
        "scatter",
        sheet.part("plates", plates=[("scatter.svg", "The scatter plot", "")]),
        "The same colours as dots on a UMAP of "
        f"{'the whole vocabulary' if art.layout == 'atlas' else 'the text’s tokens'}"
        ", whose axes have no units. Repeats of a token form a rosette around its place.",
    )
    if art.compare_grammar:
        plates = [
            (
                study(f"grammar-{grammar}.webp", 900, grammar=grammar),
                label,
                _ends(work, grammar, own, art),
            )
            for grammar, label in [
                ("keep", "Before: grammar kept"),
                ("remove", "After: grammar removed"),
            ]
        ]
        caption = (
            "The same cells, coloured by plain differences and by what is particular to this text."
        )
        sheet.figure("grammar", sheet.part("plates", plates=plates), caption)
    if art.contact_sheet:
        rows = {
            style: [
                (study(f"sheet/{style}-{slug(name)}.webp", 200, style, palette), name)
                for name, palette in palettes(sheet.site).items()
            ]
            for style in STYLES
            if not (art.private and STYLES[style].in_order)
        }
        sheet.page("contact-sheet.html", "Contact sheet", "contact-sheet.html", rows=rows)
        diagonal = [
            (*plates[i % len(plates)], style) for i, (style, plates) in enumerate(rows.items())
        ]
        sheet.figure(
            "styles",
            sheet.part("swatches", plates=diagonal),
            f"One text in each of the {len(rows)} styles.",
            [(sheet.link("contact-sheet.html"), "Every style in every palette")],
        )


def _ends(work: Composition, grammar: str, palette: Any, art: Artwork) -> list[dict[str, Any]]:
    return legend.axis_ends(work, work.axes[grammar], palette) if art.publish_text else []
