"""An artwork's files and pages."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np

from generator.basics import display
from generator.draw.canvas import Picture
from generator.draw.styles import STYLES
from generator.kinds.artwork import legend, studies
from generator.kinds.artwork.composition import MOST_CELLS, Composition
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.site.templating import Context, Part
from generator.space.passage import Occurrence
from generator.space.statistics import share
from generator.space.table import Array

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork

CONTEXT = 6  # occurrences on each side, in a quoted passage


@dataclass(frozen=True)
class Drawn:
    """An occurrence, as the picture has it. Its place and area are shares of the picture."""

    occurrence: Occurrence
    axes: list[float]
    colour: str
    x: float
    y: float
    area: float
    cell: int

    @property
    def probability(self) -> str:
        return f"{math.exp(-self.occurrence.surprisal):.2g}"

    def record(self) -> Record:
        token = self.occurrence
        return {
            "id": token.id,
            "text": token.text,
            "predicted_id": token.predicted_id,
            "predicted_text": token.predicted_text,
            "surprisal": token.surprisal,
            "colour": self.colour,
            "x": self.x,
            "y": self.y,
            "area": self.area,
        }

    def as_json(self) -> dict[str, object]:
        token = self.occurrence
        record: dict[str, object] = {**self.record(), "axes": self.axes, "cell": self.cell}
        if len(token.pieces) > 1:
            record["pieces"] = token.pieces
        if token.predicted_id is None:
            record["withheld"] = True
        return record


def render(art: Artwork, work: Composition, sheet: Sheet) -> Context:
    picture = art.picture(work, sheet.site)
    foreseen = share(work.passage.foreseen, len(work.passage))
    sheet.values(finding=_finding(work), tokens=f"{foreseen.total:,}", foreseen=foreseen)
    if work.grouped:
        sheet.out.notices.append(
            f"The {display.plural(foreseen.total, 'token')} are grouped into "
            f"{len(picture.colours):,} cells. Each distinct token has one for all the times that "
            "it was missed, in their mean colour, and one for all the times that it was foreseen."
        )
    publish = _with_text if work.passage.shown else _without_text
    context = publish(art, work, picture, sheet)
    studies.publish(art, work, sheet)
    return context


def table(art: Artwork, work: Composition, picture: Picture) -> list[Record]:
    """A row for each token. Of a private text, only what the picture shows of each cell."""
    if work.passage.shown:
        return [token.record() for token in _drawn(work, picture, work.axes(art.grammar))]
    cells = picture.cells
    places = (cells.sites / cells.size).round(5).tolist()
    areas = cells.areas / cells.size.prod()
    return [
        {"x": x, "y": y, "area": _rounded(area), "colour": colour}
        for (x, y), area, colour in zip(places, areas, picture.colours, strict=True)
    ]


def _without_text(art: Artwork, work: Composition, picture: Picture, sheet: Sheet) -> Context:
    data = {**_head(art, work), "tokens": table(art, work, picture)}
    sheet.json("data.json", data, "Colours and places")
    viewer = art.publish_picture(picture, sheet, {}, _caption(art, work))
    return {"reader": viewer, "ends": [], "clusters": []}


def _with_text(art: Artwork, work: Composition, picture: Picture, sheet: Sheet) -> Context:
    shown, axes = work.passage.shown, work.axes(art.grammar)
    tokens = _drawn(work, picture, axes)
    ends = legend.axis_ends(shown, axes, picture.palette)
    clusters = legend.clusters(shown, axes, work.places, picture.palette)
    sheet.csv("tokens.csv", [token.record() for token in tokens], "Tokens")
    data = {
        **_head(art, work),
        "tokens": tokens,
        "legend": [asdict(end) for end in ends],
        "clusters": [asdict(cluster) for cluster in clusters],
    }
    sheet.json("data.json", data, "Tokens, colours and places")
    readouts = {"samples": _samples(work, tokens)} if work.grouped else {}
    viewer = art.publish_picture(picture, sheet, readouts, _caption(art, work))
    return {"reader": _readers(tokens, viewer, sheet), "ends": ends, "clusters": clusters}


def _readers(tokens: list[Drawn], viewer: Part, sheet: Sheet) -> Part:
    """Set the text beside the picture, over several pages if it is long. Returns the first."""
    parts = [tokens[start : start + MOST_CELLS] for start in range(0, len(tokens), MOST_CELLS)]
    files = ["index.html", *(f"text-{number}.html" for number in range(2, len(parts) + 1))]
    readers = []
    for number, (file, part) in enumerate(zip(files, parts, strict=True), 1):
        readers.append(sheet.part("reader", viewer=viewer, tokens=part, files=files, current=file))
        text = "".join(token.occurrence.text for token in part)
        sheet.searchable(sheet.link(file), "Text", text.split("\n"))
        if number > 1:
            sheet.page(file, f"Part {number} of {len(parts)}", "part.html", part=readers[-1])
    return readers[0]


def _drawn(work: Composition, picture: Picture, axes: Array) -> list[Drawn]:
    cells, owners = picture.cells, work.owners
    xs, ys = (cells.sites / cells.size)[owners].round(5).T.tolist()
    areas = [_rounded(area) for area in cells.areas[owners] * work.parts / cells.size.prod()]
    columns = (axes.tolist(), picture.palette.hex(axes), xs, ys, areas, owners.tolist())
    return list(map(Drawn, work.passage.shown, *columns))


def _samples(work: Composition, tokens: Sequence[Drawn]) -> list[list[object]]:
    """What the viewer shows of each cell, whose occurrences may be on other pages."""
    texts = [token.occurrence.text for token in tokens]
    samples: list[list[object]] = []
    for first, count in zip(work.firsts.tolist(), np.bincount(work.owners).tolist(), strict=True):
        before = "".join(texts[max(0, first - CONTEXT) : first])
        after = "".join(texts[first + 1 : first + 1 + CONTEXT])
        words = [texts[first], tokens[first].occurrence.predicted_text, before, after]
        samples.append([*map(display.safe, words), float(tokens[first].probability), count])
    return samples


def _head(art: Artwork, work: Composition) -> dict[str, object]:
    return {"style": art.style, "grammar": art.grammar, "grouped": work.grouped}


def _finding(work: Composition) -> str:
    size = display.plural(len(work.passage), "token")
    finding = f"The model foresaw {work.passage.foreseen:,} of this text’s {size}."
    worst = max(work.passage.shown, key=lambda token: token.surprisal, default=None)
    if worst and worst.missed:
        actual, guess = _quotable(worst.text), _quotable(worst.predicted_text)
        finding += f" It was most surprised by “{actual}”, where it expected “{guess}”."
    return finding


def _caption(art: Artwork, work: Composition) -> str:
    cells = display.plural(len(work.firsts), "cell")
    sentences = [f"{cells}." if work.grouped else f"{cells}, one for each token of the text."]
    if STYLES[art.style].weighted:
        sentences.append("The larger a cell, the more it surprised the model.")
    sentences.append("Grey was foreseen; colour shows how a token departs from the prediction.")
    return " ".join(sentences)


def _quotable(token: str) -> str:
    return display.shorten(token, 40) or display.token(token)


def _rounded(area: float) -> float:
    return float(f"{area:.7g}")
