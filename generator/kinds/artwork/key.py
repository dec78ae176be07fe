"""An artwork explained by its subjects and its themes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.basics.sealed import WITHHELD
from generator.draw.palettes import Palette
from generator.kinds.artwork.composition import Composition
from generator.kinds.artwork.word_marks import WordMarks
from generator.space.passage import Words
from generator.space.words import NONE, dictionary_form

EXAMPLES = 6


@dataclass(frozen=True)
class Subject:
    name: str
    colour: str
    share: float  # of the surprise of all the words that have a subject
    words: list[str]  # its most surprising


@dataclass(frozen=True)
class ColouredTheme:
    words: list[str]
    definition: str  # or nothing, if the model gave none that can be trusted
    colour: str  # that of the subject to which most of its words belong
    withheld: bool


def subjects(words: Words, names: Sequence[str], pigments: Sequence[str]) -> list[Subject]:
    """Those that the picture shows, the largest first."""
    columns, found = words.columns, []
    total = columns.surprise[columns.subjects != NONE].sum()
    for number, (name, pigment) in enumerate(zip(names, pigments, strict=True)):
        own = np.flatnonzero((columns.subjects == number) & (columns.surprise > 0))
        if len(own):
            weights = np.bincount(columns.entries[own], columns.surprise[own])
            ranked = own[np.argsort(-weights[columns.entries[own]], kind="stable")]
            spelt = [dictionary_form(words.shown[i].text) for i in ranked] if words.shown else []
            share = round(float(columns.surprise[own].sum() / total), 4)
            found.append(Subject(name, pigment, share, list(dict.fromkeys(spelt))[:EXAMPLES]))
    return sorted(found, key=lambda subject: -subject.share)


def grey_label(work: Composition, foreseen: str) -> str:
    """What is grey in a picture by subject. `foreseen` is the word to use for a right guess."""
    if not work.tinted:
        return f"{foreseen}, or of no subject"
    return foreseen if isinstance(work, WordMarks) else f"{foreseen}, or not a word"


def themes(words: Words, pigments: Sequence[str], palette: Palette) -> list[ColouredTheme]:
    of_words, found = np.array([word.theme for word in words.shown]), []
    for number, theme in enumerate(words.themes):
        held = words.columns.subjects[of_words == number]
        held = held[held != NONE]
        colour = pigments[int(np.bincount(held).argmax())] if len(held) else palette.neutral_hex
        withheld = theme.title == WITHHELD
        found.append(ColouredTheme(list(theme.words), theme.title, colour, withheld))
    return found
