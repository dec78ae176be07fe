"""A text's whole words, and how far each departs from the prediction, on one scale for all."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.space.table import Array

NONE = -1  # in place of a subject, a theme or a word
FULL = 12.0  # nats, after correction, at which a word is as surprising as can be
# Read without what went before, the word at position n is 1 + EXCESS / (SETTLING + n) times as
# surprising as in its place: 1.8 times at first, and 1.1 times by the twentieth.
EXCESS, SETTLING = 2.4, 3.0
UNREAD = 0.25  # the most that a model foresees of the new words of a text that it has not read
KNOWN = 0.4  # the least that it foresees of one that it knows
DOUBT = 0.001
LARGE_THEME = 8  # words
LONGEST_VERSE = 16  # words in the typical line of a poem
LONGEST_BAND = 40  # words; a longer sentence is cut into several bands


@dataclass(frozen=True)
class Bounds:
    """For each word: its first character, the one after its last, and its sentence's number."""

    starts: tuple[int, ...]
    ends: tuple[int, ...]
    sentences: tuple[int, ...]


@dataclass(frozen=True)
class Theme:
    title: str  # the model's definition of the words' direction, if it can be trusted
    words: tuple[str, ...]  # in dictionary form, the most typical first
    ink: float
    fringe: tuple[str, ...] = ()  # words of no theme that are like some of its own

    def with_fringe(self) -> "Theme":
        return Theme(self.title, self.words + self.fringe, self.ink)

    @property
    def is_listed(self) -> bool:
        """A small group for which the model has no title may be only grammar."""
        return bool(self.title) or len(self.words) >= LARGE_THEME


@dataclass(frozen=True, eq=False)
class Spans:
    """For each occurrence of a text: its start, its tokens, their surprisal, and if missed."""

    starts: Array
    tokens: Array
    surprisal: Array
    missed: Array


class SplitText:
    """Each array has an entry for each word."""

    def __init__(self, text: str, bounds: Bounds, spans: Spans) -> None:
        self.text, self._bounds, self._spans = text, bounds, spans
        self.starts, self.ends = np.array(bounds.starts, int), np.array(bounds.ends, int)
        self.written = [text[a:b] for a, b in zip(bounds.starts, bounds.ends, strict=True)]
        forms = {word: dictionary_form(word) for word in set(self.written)}
        self.distinct = tuple(sorted(set(forms.values())))  # which tells nothing of their order
        numbers = {form: number for number, form in enumerate(self.distinct)}
        self.entries = np.array([numbers[forms[word]] for word in self.written], int)

    def __len__(self) -> int:
        return len(self.written)

    @cached_property
    def surprisal(self) -> Array:
        """In nats, as the model gave them."""
        return self._share_out(self._spans.surprisal)

    @cached_property
    def foreseen(self) -> Array:
        """True where every token was the model's first choice."""
        return np.asarray(self._share_out(self._spans.missed) < 1e-6)

    @cached_property
    def surprise(self) -> Array:
        """From 0, for a word that was foreseen, to 1."""
        want_of_context = 1 + EXCESS / (SETTLING + np.arange(len(self)))
        # The root lets a rare word outweigh a common one, but not a language spelt in bytes.
        length = np.sqrt(np.maximum(self._share_out(self._spans.tokens), 1))
        corrected = self.surprisal / want_of_context / length
        return np.where(self.foreseen, 0, np.clip(corrected / FULL, 0, 1).round(4))

    @cached_property
    def known(self) -> bool:
        """Whether the model has learnt the text by heart, or much of it.

        A word counts only where its letters first appear: copying needs no memory, nor do digits.
        """
        from scipy.special import bdtrc

        firsts = np.unique(self.entries, return_index=True)[1].tolist()
        spelt = [i for i in firsts if self.written[i].isalpha()]
        new = [i for i in spelt if self.text.find(self.written[i]) == self.starts[i]]
        hits = int(self.foreseen[new].sum())
        return hits > KNOWN * len(new) and bool(bdtrc(hits - 1, len(new), UNREAD) < DOUBT)

    @property
    def ink_by_entry(self) -> tuple[float, ...]:
        """The total surprise of each distinct word. Of a known text, every use counts alike."""
        ink = np.ones(len(self)) if self.known else self.surprise
        return tuple(np.bincount(self.entries, ink).round(3).tolist())

    def grouped_by(self, themes: Sequence[Theme]) -> Array:
        """Each word's theme, or NONE."""
        numbers = {word: number for number, theme in enumerate(themes) for word in theme.words}
        return np.asarray(
            np.array([numbers.get(word, NONE) for word in self.distinct])[self.entries]
        )

    @property
    def stanzas(self) -> Array:
        """Or paragraphs: whatever blank lines set apart."""
        return self._numbered_by(r"\n\s*\n")

    @cached_property
    def lines(self) -> Array:
        return self._numbered_by(r"\n")

    @property
    def bands(self) -> Array:
        """Lines, in verse and lists and code; sentences, in prose."""
        lines = self.lines
        is_verse = self.usual_line <= LONGEST_VERSE
        units = lines if is_verse else _renumber(np.array(self._bounds.sentences) + lines)
        sizes = np.bincount(units)[units]
        within = np.arange(len(units)) - np.searchsorted(units, units)
        parts = within * np.ceil(sizes / LONGEST_BAND) // sizes
        return _renumber(units * len(units) + parts)

    @property
    def usual_line(self) -> float:
        """How many words the typical word's line has."""
        return float(np.median(np.bincount(self.lines)[self.lines]))

    @property
    def owners(self) -> Array:
        """For each occurrence, the first word that it has a part of, or NONE."""
        starts = self._spans.starts
        first = np.searchsorted(self.ends, starts, side="right").clip(max=len(self) - 1)
        overlaps = (self.starts[first] < self._span_ends) & (self.ends[first] > starts)
        return np.where(overlaps, first, NONE)

    @property
    def _span_ends(self) -> Array:
        return np.append(self._spans.starts[1:], len(self.text))

    def _numbered_by(self, pattern: str) -> Array:
        breaks = [found.end() for found in re.finditer(pattern, self.text)]
        return _renumber(np.searchsorted(breaks, self.starts, side="right"))

    def _share_out(self, amounts: Array) -> Array:
        """Divide each occurrence's amount among the words' characters in it, and sum by word."""
        starts, ends = self._spans.starts, self._span_ends
        steps = np.bincount(self.starts, minlength=len(self.text) + 1)
        in_word = np.cumsum(steps - np.bincount(self.ends, minlength=len(steps)))[:-1]
        each = amounts / np.maximum(_totals(in_word, starts, ends), 1)
        return np.asarray(_totals(np.repeat(each, ends - starts), self.starts, self.ends).clip(0))


def dictionary_form(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("’", "'").strip("_")


def _totals(values: Array, starts: Array, ends: Array) -> Array:
    running = np.append(0, np.cumsum(values))
    return np.asarray(running[ends] - running[starts])


def _renumber(numbers: Array) -> Array:
    """From 0, and without gaps."""
    return np.unique(numbers, return_inverse=True)[1]
