"""Two drafts as one run of words, in which what they share occurs once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from difflib import Match, SequenceMatcher

import numpy as np

from generator.space.passage import WordColumns, Words
from generator.space.table import Array
from generator.space.words import NONE, dictionary_form

SHARED = 2  # in place of a draft's number
STRAY = 3  # a lone word matches by chance if more than so many differ on each side of it


@dataclass(frozen=True)
class Merged:
    words: Words
    drafts: Array  # the one that each word belongs to, or SHARED
    places: tuple[Array, Array]  # for each draft, where its words are in the run


def shared_passages(first: Words, second: Words) -> list[Match]:
    """In the same order in both, whatever their case or punctuation. What moves has changed."""
    old, new = ([dictionary_form(word.text) for word in each.shown] for each in (first, second))
    found = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    gaps = [max(map(len, gap)) for gap in _gaps(found)]
    return [
        passage
        for index, passage in enumerate(found[:-1])  # the last only marks the end
        if passage.size > 1 or min(gaps[index : index + 2]) <= STRAY
    ]


def merge(first: Words, second: Words, passages: Sequence[Match]) -> Merged:
    """A shared word has the figures that it has in the first draft."""
    counts = len(first.shown), len(second.shown)
    passages = [*passages, Match(*counts, 0)]
    bands = _in_step(first.columns.bands, second.columns.bands, passages)
    stanzas = _in_step(first.columns.stanzas, second.columns.stanzas, passages)
    # Words are numbered through the first draft and on through the second.
    order, twins = [], np.full(sum(counts), NONE)
    for (dropped, added), passage in zip(_gaps(passages), passages, strict=True):
        order += _woven(np.array(dropped, int), counts[0] + np.array(added, int), bands)
        kept = np.arange(passage.a, passage.a + passage.size)
        twins[kept + counts[0] + passage.b - passage.a] = kept
        order += kept.tolist()
    places = np.empty(sum(counts), int)
    places[order] = np.arange(len(order))
    places = np.where(twins == NONE, places, places[twins])
    drafts = np.where(np.isin(order, twins), SHARED, np.array(order) >= counts[0])

    both = first.shown + second.shown
    shown = tuple(both[index] for index in order)
    joined = {
        column.name: np.concatenate(
            [getattr(each.columns, column.name) for each in (first, second)]
        )[order]
        for column in fields(WordColumns)
    }
    entries = np.unique([dictionary_form(word.text) for word in shown], return_inverse=True)[1]
    numbered = {"entries": entries, "bands": bands[order], "stanzas": stanzas[order]}
    words = replace(first, shown=shown, columns=WordColumns(**joined | numbered))
    return Merged(words, drafts, (places[: counts[0]], places[counts[0] :]))


def _gaps(passages: Sequence[Match]) -> Iterator[tuple[range, range]]:
    """Before each passage, the words of each draft since the last."""
    last = Match(0, 0, 0)
    for passage in passages:
        yield range(last.a + last.size, passage.a), range(last.b + last.size, passage.b)
        last = passage


def _woven(dropped: Array, added: Array, bands: Array) -> list[int]:
    """So that, of a line that is written anew, both versions run its whole length."""

    def along(words: Array) -> Array:
        starts, ends = (
            np.searchsorted(bands[words], bands[words], end) for end in ("left", "right")
        )
        return np.asarray(bands[words] + (np.arange(len(words)) - starts + 0.5) / (ends - starts))

    order = np.argsort(np.append(along(dropped), along(added)), kind="stable")
    return np.append(dropped, added)[order].tolist()


def _in_step(first: Array, second: Array, passages: Sequence[Match]) -> Array:
    """Both drafts' numbers of lines or stanzas, shifted to agree wherever a passage begins."""
    first, second = first.copy(), second.copy()
    for passage in passages[:-1]:
        level = max(first[passage.a], second[passage.b])
        first[passage.a :] += level - first[passage.a]
        second[passage.b :] += level - second[passage.b]
        end = passage.b + passage.size - 1  # the first draft's breaks hold within the passage
        second[end:] += first[passage.a + passage.size - 1] - second[end]
    return np.concatenate([first, second])
