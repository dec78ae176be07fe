"""An artwork's files and pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from generator.basics import display
from generator.draw.canvas import Picture
from generator.draw.styles import STYLES
from generator.kinds.artwork import key, legend, records, studies
from generator.kinds.artwork.composition import Composition
from generator.kinds.artwork.records import Unit
from generator.kinds.artwork.token_cells import TokenCells
from generator.kinds.artwork.word_marks import WordMarks
from generator.site.sheet import Sheet
from generator.site.templating import Context, Part
from generator.space.statistics import share

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork

UNITS_A_PAGE = 5000
CONTEXT = 6  # tokens or words on each side, in a quoted passage
KNOWN = (
    "The model knew this text by heart, or much of it. What it foresaw has no colour, so the "
    "picture shows little but the grey shapes of the words."
)


def render(art: Artwork, work: Composition, sheet: Sheet) -> Context:
    look = art.look(sheet.site)
    picture = work.paint(look)
    tokens = records.tokens(work, picture, look) if work.passage.shown else []
    words = records.words(work, picture, art.subject_names)
    explained = _explain(art, work, picture)
    data = {
        "style": art.style,
        "form": art.form,
        "colour": art.colour,
        "grammar": art.grammar,
        "grouped": work.grouped,
        "tokens": tokens or records.bare_cells(picture),
        **{name: [asdict(entry) for entry in entries] for name, entries in explained.items()},
        **({"words": words, "known": work.words.known} if work.words else {}),
    }
    if tokens:
        sheet.csv("tokens.csv", [token.record() for token in tokens], "Tokens")
    sheet.json("data.json", data, "Tokens, colours and places" if tokens else "Colours and places")

    units = [each.unit() for each in (words if isinstance(work, WordMarks) else tokens)]
    foreseen = share(work.passage.foreseen, len(work.passage))
    sheet.values(finding=_finding(work, units), tokens=f"{foreseen.total:,}", foreseen=foreseen)
    sheet.out.notices += _notices(work, picture)
    readouts = {"samples": _samples(units)} if work.grouped and units else {}
    viewer = art.publish_picture(picture, sheet, readouts, _caption(art, work, picture))
    studies.publish(art, work, sheet)
    ending = work.words.ending if isinstance(work, WordMarks) else ""
    reader = _readers(units, ending, viewer, sheet) if units else viewer
    return {"reader": reader, "explained": explained}


Explanation = legend.AxisEnd | legend.WordCluster | key.Subject | key.ColouredTheme


def _explain(art: Artwork, work: Composition, picture: Picture) -> dict[str, Sequence[Explanation]]:
    """The lists that tell a visitor what the colours mean, by their keys in data.json."""
    found: dict[str, Sequence[Explanation]] = {}
    shown, palette = work.passage.shown, picture.palette
    if work.colouring and shown:
        axes = work.axes(art.grammar)
        found["legend"] = legend.axis_ends(shown, axes, palette)
        if isinstance(work, TokenCells):
            found["clusters"] = legend.clusters(shown, axes, work.places, palette)
    if work.words:
        pigments = work.pigments(palette)
        found["themes"] = key.themes(work.words, pigments, palette)
        if not work.colouring:
            found["subjects"] = key.subjects(work.words, art.subject_names, pigments)
    return found


def _readers(units: list[Unit], ending: str, viewer: Part, sheet: Sheet) -> Part:
    """Set the text beside the picture, over several pages if it is long. Returns the first."""
    parts = [units[start : start + UNITS_A_PAGE] for start in range(0, len(units), UNITS_A_PAGE)]
    files = ["index.html", *(f"text-{number}.html" for number in range(2, len(parts) + 1))]
    readers = []
    for number, (file, part) in enumerate(zip(files, parts, strict=True), 1):
        tail = ending if number == len(parts) else ""
        readers.append(
            sheet.part("reader", viewer=viewer, units=part, tail=tail, files=files, current=file)
        )
        sheet.searchable(sheet.link(file), "Text", (_joined(part) + tail).split("\n"))
        if number > 1:
            sheet.page(file, f"Part {number} of {len(parts)}", "part.html", part=readers[-1])
    return readers[0]


def _samples(units: list[Unit]) -> dict[int, list[object]]:
    """What the viewer shows of each cell, whose uses may be on other pages."""
    cells, firsts, counts = np.unique(
        [u.cell for u in units], return_index=True, return_counts=True
    )
    samples: dict[int, list[object]] = {}
    for cell, first, count in zip(cells.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        unit = units[first]
        before = _joined(units[max(0, first - CONTEXT) : first]) + unit.before
        after = _joined(units[first + 1 : first + 1 + CONTEXT])
        texts = [unit.text, unit.text if unit.expected is None else unit.expected, before, after]
        samples[cell] = [*map(display.safe, texts), float(unit.probability), count]
    return samples


def _joined(units: list[Unit]) -> str:
    return "".join(unit.before + unit.text for unit in units)


def _finding(work: Composition, units: list[Unit]) -> str:
    if isinstance(work, WordMarks):
        columns = work.words.columns
        foreseen, size = int(columns.foreseen.sum()), display.plural(len(columns.foreseen), "word")
        surprises = columns.surprise.tolist()
    else:
        foreseen, size = work.passage.foreseen, display.plural(len(work.passage), "token")
        surprises = [unit.surprisal for unit in units]
    finding = f"The model foresaw {foreseen:,} of this text’s {size}."
    if units and (worst := units[int(np.argmax(surprises))]).expected is not None:
        actual, guess = _quotable(worst.text), _quotable(worst.expected)
        finding += f" It was most surprised by “{actual}”, where it expected “{guess}”."
    return finding


def _notices(work: Composition, picture: Picture) -> list[str]:
    notices = [KNOWN] if work.words and work.words.known else []
    count = len(picture.colours)
    if work.grouped and isinstance(work, WordMarks):
        notices.append(
            f"The {len(work.word_cells):,} words are grouped into {count:,} shapes, each of which "
            "has the ink of all its words."
        )
    elif work.grouped:
        notices.append(
            f"The {display.plural(len(work.passage), 'token')} are grouped into {count:,} cells. "
            "Each distinct token has one for all the times that it was missed, in their mean "
            "colour, and one for all the times that it was foreseen."
        )
    return notices


def _caption(art: Artwork, work: Composition, picture: Picture) -> str:
    if isinstance(work, WordMarks):
        sentences = [work.form.caption]
    else:
        cells = display.plural(len(picture.colours), "cell")
        sentences = [f"{cells}." if work.grouped else f"{cells}, one for each token of the text."]
        if STYLES[art.style].weighted:
            sentences.append("The larger a cell, the more it surprised the model.")
    if work.colouring:
        sentences.append("Grey was foreseen; colour shows how a token departs from the prediction.")
    else:
        sentences.append(
            "Colour is a word’s subject. An uncoloured word was foreseen, or has none."
        )
    return " ".join(sentences)


def _quotable(token: str) -> str:
    return display.shorten(token, 40) or display.token(token)
