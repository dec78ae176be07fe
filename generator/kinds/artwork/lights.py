"""The key beside an artwork. Each entry names the cells that it lights up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from generator.basics import display
from generator.draw.canvas import Picture
from generator.kinds.artwork.composition import Composition
from generator.kinds.artwork.key import ColouredTheme, Subject, grey_label
from generator.kinds.artwork.legend import AxisEnd, Pair, WordCluster, words_of
from generator.kinds.artwork.reader import Key
from generator.kinds.artwork.records import Unit
from generator.kinds.artwork.word_marks import WordMarks
from generator.site.formats import slug
from generator.site.viewer import Light
from generator.space.words import NONE, dictionary_form

T = TypeVar("T")
IN_LABEL, IN_NOTE = 2, 8  # words


@dataclass(frozen=True)
class Explained:
    entries: Sequence[object]  # of all the lists that explain the picture

    def themes_of(self, work: Composition) -> list[int | None]:
        """Each unit's theme. A picture that reads no words has clusters of tokens instead."""
        if not work.passage.shown:
            return []
        if not work.words:
            shown = work.passage.shown
            numbers = {word: n for n, each in enumerate(self._clusters) for word in each.words}
            return [
                numbers.get(dictionary_form(word)) if token.missed else None
                for token, word in zip(shown, words_of(shown), strict=True)
            ]
        of_words = [None if word.theme == NONE else word.theme for word in work.words.shown]
        if isinstance(work, WordMarks):
            return of_words
        return [None if word == NONE else of_words[word] for word in work.word_owners.tolist()]

    def key(self, work: Composition, picture: Picture, units: Sequence[Unit]) -> Key:
        if work.colouring:
            colours = _differences(self._all(AxisEnd), picture)
        else:
            grey = _grey(grey_label(work, "foreseen"), picture)
            colours = [*_subjects(self._all(Subject), picture), grey]
        themes = _themes(self._all(ColouredTheme) if work.words else self._clusters, units)
        return Key([light for light in colours if light.cells], themes)

    @property
    def _clusters(self) -> list[WordCluster]:
        return [cluster for cluster in self._all(WordCluster) if not cluster.could_be_chance]

    def _all(self, sort: type[T]) -> list[T]:
        return [entry for entry in self.entries if isinstance(entry, sort)]


def quotable(token: str) -> str:
    return display.shorten(token, 40) or display.token(token)


def _subjects(subjects: Sequence[Subject], picture: Picture) -> list[Light]:
    lights = []
    for subject in subjects:
        share = f"{display.percent(subject.share)} of the subjects’ surprise"
        note = f"{share}: {', '.join(subject.words)}." if subject.words else f"{share}."
        cells = _painted_in(subject.colour, picture)
        lights.append(Light(slug(subject.name), subject.name, subject.colour, note, cells))
    return lights


def _differences(ends: Sequence[AxisEnd], picture: Picture) -> list[Light]:
    lights = []
    for number, end in enumerate(ends, 1):
        words = [quotable(pair.text) for pair in end.pairs]
        examples = ", ".join(map(_example, end.pairs))
        note = f"These depart from what was expected in a like way: {examples}."
        longest = sorted(words, key=_letters, reverse=True)  # or a comma might name a pigment
        label, cells = ", ".join(longest[:IN_LABEL]), _painted_in(end.colour, picture)
        if words:
            lights.append(Light(f"pigment-{number}", label, end.colour, note, cells))
    return [*lights, _grey("foreseen", picture)]


def _example(pair: Pair) -> str:
    guess = f" for “{quotable(pair.predicted_text)}”" if pair.predicted_text else ""
    return f"“{quotable(pair.text)}”{guess}"


def _themes(themes: Sequence[ColouredTheme | WordCluster], units: Sequence[Unit]) -> list[Light]:
    lights = []
    for number, theme in enumerate(themes):
        note = (
            f"With {display.listing(theme.words[IN_LABEL:IN_NOTE])}."
            if theme.words[IN_LABEL:]
            else ""
        )
        if isinstance(theme, ColouredTheme) and theme.definition and not theme.withheld:
            note += f" To the model, “{display.one_line(theme.definition)}”"
        cells = sorted({unit.cell for unit in units if unit.theme == number})
        label = ", ".join(theme.words[:IN_LABEL])
        lights.append(Light(f"theme-{number + 1}", label, theme.colour, note, cells))
    return lights


def _letters(word: str) -> int:
    return sum(map(str.isalpha, word))


def _grey(label: str, picture: Picture) -> Light:
    neutral = picture.palette.neutral_hex
    return Light("grey", label, neutral, "These have no colour.", _painted_in(neutral, picture))


def _painted_in(pigment: str, picture: Picture) -> list[int]:
    """Read off the picture, so that it tells nothing more of a private text."""
    return [cell for cell, pen in enumerate(picture.tones.pens) if pen == pigment]
