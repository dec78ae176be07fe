"""How much ink each word gets, and how the words of a long text come to share their marks."""

from dataclasses import fields, replace

import numpy as np

from generator.draw.design import Marks
from generator.space.passage import WordColumns
from generator.space.table import Array
from generator.space.words import NONE

# A word's ink, in mean shares of the sheet, as a polynomial in its surprise.
LOUD_INK, QUIET_INK = (4.6, 1.5, 0.05), (0.4, 0.1)
GHOST_INK = 1.5
MOST_INK = 0.86  # of the sheet
MOST_MARKS, NAMED_WORDS = 900, 600
MOST_BANDS, MOST_TURNS, PASSAGES = 44, 170, 12


def weigh(words: WordColumns, known: bool) -> Marks:
    """Of a text that the model knows little was missed, so its foreseen words keep their shapes."""
    has_subject = words.subjects != NONE
    loud = has_subject & (known | ~words.foreseen)
    ink = np.where(
        loud, np.polyval(LOUD_INK, words.surprise), np.polyval(QUIET_INK, words.surprise)
    )
    ink = np.where(loud & words.foreseen, GHOST_INK, ink) / len(ink)
    columns = {column.name: getattr(words, column.name) for column in fields(words)}
    marks = Marks(**columns, ink=ink * min(1, MOST_INK / ink.sum()))
    return replace(marks, subjects=np.where(loud, words.subjects, NONE))


def merge(marks: Marks, owners: Array) -> Marks:
    """A mark for each group. Its ink is their sum; its surprise and place are their means."""
    firsts, ink = np.unique(owners, return_index=True)[1], np.bincount(owners, marks.ink)

    def mean(values: Array) -> Array:
        return np.asarray(np.bincount(owners, values * marks.ink) / ink)

    merged = marks.take(firsts)
    if len(merged) == len(marks):
        return merged
    places = np.column_stack([mean(axis) for axis in marks.places.T])
    bands = _passages(marks, MOST_BANDS)[firsts]
    mixed = np.bincount(owners, marks.entries != merged.entries[owners]) > 0
    leanings = np.where(mixed, 0, merged.leanings)
    borrowed = np.where((mixed & merged.loud)[:, None], 0, merged.borrowed)
    # The quiet take the commonest of their words' tints, since the mean of many would be mud.
    tints = np.column_stack([mean(shares) for shares in marks.borrowed.T])
    commonest = np.eye(tints.shape[1])[tints.argmax(axis=1)]
    borrowed[merged.tinted] = commonest[merged.tinted]
    merged = replace(merged, leanings=leanings, borrowed=borrowed)
    return replace(merged, ink=ink, surprise=mean(marks.surprise), places=places, bands=bands)


def by_word(marks: Marks) -> Array:
    """The uses of each of the inkiest words share a mark, and all other words go by subject."""
    if len(marks) <= MOST_MARKS:
        return np.arange(len(marks))
    totals = np.bincount(marks.entries, marks.ink * np.where(marks.loud, 4, 1))
    named = np.isin(marks.entries, np.argsort(-totals, kind="stable")[:NAMED_WORDS])
    return groups(np.where(named, marks.entries, NONE), marks.nearest, marks.loud, marks.foreseen)


def by_band(marks: Marks) -> Array:
    if len(marks) <= MOST_MARKS and marks.bands.max() < 2 * MOST_BANDS:
        return np.arange(len(marks))
    return groups(_passages(marks, MOST_BANDS), marks.subjects, marks.foreseen)


def by_passage(marks: Marks) -> Array:
    if len(marks) <= MOST_MARKS and marks.loud.sum() <= MOST_TURNS:
        return np.arange(len(marks))
    return groups(_passages(marks, PASSAGES), marks.subjects, marks.foreseen)


def _passages(marks: Marks, count: int) -> Array:
    """Runs of whole bands, of about equal length."""
    return np.asarray(np.searchsorted(marks.bands, marks.bands) * count // len(marks))


def groups(*keys: Array) -> Array:
    """Numbered in the order in which they first occur."""
    table = np.column_stack(keys)
    _, firsts, which = np.unique(table, axis=0, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(firsts))[which.ravel()])
