"""An artwork's files and pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from generator.basics import display
from generator.draw.canvas import Picture
from generator.draw.styles import STYLES
from generator.kinds.artwork import key, legend, lights, records, studies
from generator.kinds.artwork.composition import Composition, Look
from generator.kinds.artwork.reader import Reader
from generator.kinds.artwork.records import DrawnToken, DrawnWord, Unit
from generator.kinds.artwork.token_cells import TokenCells
from generator.kinds.artwork.word_marks import WordMarks
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.space.statistics import share

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork

SURPRISES = 20  # that a visitor can step through
HEADLINE = "{} It was most surprised by “{}”, where it expected {}."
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
    if work.words and work.words.manner and not art.private:
        data["manner"] = {trait: round(x, 3) for trait, x in asdict(work.words.manner).items()}
    if tokens:
        sheet.csv("tokens.csv", [token.record() for token in tokens], "Tokens")
    sheet.json("data.json", data, "Tokens, colours and places" if tokens else "Colours and places")

    keyed = lights.Explained([entry for entries in explained.values() for entry in entries])
    drawn: Sequence[DrawnWord | DrawnToken] = words if isinstance(work, WordMarks) else tokens
    units = [each.unit(theme) for each, theme in zip(drawn, keyed.themes_of(work), strict=True)]
    ending = work.words.ending if isinstance(work, WordMarks) else ""
    reader = Reader(units, ending, _surprises(work, units), art.language)
    foreseen = share(work.passage.foreseen, len(work.passage))
    sheet.values(tokens=f"{foreseen.total:,}", foreseen=foreseen)
    _label(art, work, reader, sheet)
    sheet.out.notices += _notices(work, picture)
    readouts = reader.for_viewer(work.grouped) if units else {"largest": _largest(art, picture)}
    viewer = art.publish_picture(picture, sheet, readouts, _caption(art, work, picture, look))
    studies.publish(art, work, sheet)
    first_part = reader.publish(viewer, keyed.key(work, picture, units), sheet)
    return {"reader": first_part, "explained": explained, "tinted": work.tinted}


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


def _surprises(work: Composition, units: list[Unit]) -> list[int]:
    """The units that the model missed, the most surprising first."""
    missed = [index for index, unit in enumerate(units) if unit.expected is not None]
    missed.sort(key=lambda index: -units[index].surprisal)
    if isinstance(work, WordMarks):  # its scale has a top, which many words of a long text reach
        surprise = work.words.columns.surprise.tolist()
        missed.sort(key=lambda index: -surprise[index])
    return missed[:SURPRISES]


def _largest(art: Artwork, picture: Picture) -> list[int]:
    """A private text's surprises, as far as its picture shows them: the largest coloured cells."""
    if art.form == "cells" and not STYLES[art.style].weighted:
        return []
    by_area = np.argsort(-picture.cells.areas, kind="stable").tolist()
    return [cell for cell in by_area if picture.tones.strength[cell] > 0][:SURPRISES]


def _label(art: Artwork, work: Composition, reader: Reader, sheet: Sheet) -> None:
    """What stands under the title. The word that the finding names leads to its place."""
    if isinstance(work, WordMarks):
        columns = work.words.columns
        foreseen, size = int(columns.foreseen.sum()), display.plural(len(columns.foreseen), "word")
    else:
        foreseen, size = work.passage.foreseen, display.plural(len(work.passage), "token")
    finding = f"The model foresaw {foreseen:,} of this text’s {size}."
    if reader.surprises:
        worst, address = reader.units[reader.surprises[0]], reader.address(reader.surprises[0])
        actual, guess = lights.quotable(worst.text), f"“{lights.quotable(worst.expected or '')}”"
        if "\N{REPLACEMENT CHARACTER}" in guess:  # a token that is only some of a character's bytes
            guess = "another character"
        link = Markup('<a href="{}" dir="auto">{}</a>').format(address, actual)
        sheet.out.lede = Markup(HEADLINE).format(finding, link, guess)
        finding = HEADLINE.format(finding, actual, guess)
    sheet.values(finding=finding)
    sheet.out.credit = ", ".join(filter(None, [art.author, art.date]))
    sheet.out.language = art.language or ""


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


def _caption(art: Artwork, work: Composition, picture: Picture, look: Look) -> str:
    if isinstance(work, WordMarks):
        sentences = [work.caption(look)]
    else:
        cells = display.plural(len(picture.colours), "cell")
        sentences = [f"{cells}." if work.grouped else f"{cells}, one for each token of the text."]
        if STYLES[art.style].weighted:
            sentences.append("The larger a cell, the more it surprised the model.")
    if work.colouring:
        sentences.append("Grey was foreseen; colour shows how a token departs from the prediction.")
    elif work.tinted:
        sentences.append(
            "Colour is a word’s subject, and a word that has none takes a tint from its company. "
            "A grey word was foreseen."
        )
    else:
        sentences.append(
            "Colour is a word’s subject. An uncoloured word was foreseen, or has none."
        )
    return " ".join(sentences)
