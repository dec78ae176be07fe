"""A text's tokens and words as the picture has them. Places and areas are shares of the picture."""

import math
from dataclasses import dataclass

import numpy as np

from generator.draw.canvas import Picture
from generator.kinds.artwork.composition import Composition, Look
from generator.site.tables import Record
from generator.space.passage import Occurrence, Word
from generator.space.words import NONE


@dataclass(frozen=True)
class Unit:
    """A token or a word, as the reader beside the picture sets it."""

    text: str
    before: str  # text that has no cell
    expected: str | None
    surprisal: float
    colour: str
    cell: int
    is_coloured: bool
    theme: int | None

    @property
    def probability(self) -> str:
        return f"{math.exp(-min(self.surprisal, 700)):.2g}"


@dataclass(frozen=True)
class DrawnToken:
    occurrence: Occurrence
    axes: list[float]
    colour: str
    x: float
    y: float
    area: float
    cell: int | None  # a space or a mark between words has none, in the forms that draw words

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

    def unit(self, theme: int | None = None) -> Unit:
        token = self.occurrence
        expected = token.predicted_text if token.missed else None
        shown = token.text, "", expected, token.surprisal
        return Unit(*shown, self.colour, self.cell or 0, token.missed, theme)


@dataclass(frozen=True)
class DrawnWord:
    word: Word
    surprise: float
    subject: str | None
    colour: str
    cell: int
    is_coloured: bool

    def as_json(self) -> dict[str, object]:
        word = self.word
        return {
            "text": word.text,
            "expected": word.expected,
            "foreseen": word.expected is None,
            "surprisal": word.surprisal,
            "surprise": self.surprise,
            "subject": self.subject,
            "theme": None if word.theme == NONE else word.theme,
            "colour": self.colour,
            "cell": self.cell,
        }

    def unit(self, theme: int | None = None) -> Unit:
        word = self.word
        shown = word.text, word.before, word.expected, word.surprisal
        return Unit(*shown, self.colour, self.cell, self.is_coloured, theme)


def tokens(work: Composition, picture: Picture, look: Look) -> list[DrawnToken]:
    """One that has no cell has no area, and the place of the last that has."""
    cells, owners = picture.cells, work.owners
    drawn = np.flatnonzero(owners != NONE)
    nearest = owners[drawn[(np.searchsorted(drawn, np.arange(len(owners)), "right") - 1).clip(0)]]
    xs, ys = (cells.sites / cells.size)[nearest].round(5).T.tolist()
    areas = map(_rounded, cells.areas[nearest] * work.parts / cells.size.prod())
    own_cells = [None if cell == NONE else cell for cell in owners.tolist()]
    columns = (work.axes(look.grammar).tolist(), work.token_colours(look), xs, ys, areas, own_cells)
    return list(map(DrawnToken, work.passage.shown, *columns))


def words(work: Composition, picture: Picture, subjects: list[str]) -> list[DrawnWord]:
    if not work.words:
        return []
    columns, cells = work.words.columns, work.word_cells.tolist()
    names = [None if number == NONE else subjects[number] for number in columns.subjects.tolist()]
    colours = [picture.colours[cell] for cell in cells]
    # If the tinted words were marked in the text too, hardly a word would be left plain.
    unmarked = columns.foreseen | (columns.tinted & work.tinted)
    coloured = ((picture.tones.strength[cells] > 0) & ~unmarked).tolist()
    surprises = columns.surprise.tolist()
    return list(map(DrawnWord, work.words.shown, surprises, names, colours, cells, coloured))


def bare_cells(picture: Picture) -> list[Record]:
    """What the picture itself shows of a private text, listed by place."""
    cells = picture.cells
    places = (cells.sites / cells.size).round(5).tolist()
    areas = cells.areas / cells.size.prod()
    return [
        {
            "x": places[i][0],
            "y": places[i][1],
            "area": _rounded(areas[i]),
            "colour": picture.colours[i],
        }
        for i in np.lexsort(cells.sites.T)
    ]


def _rounded(area: float) -> float:
    return float(f"{area:.7g}")
