"""The search for a prompt's likeliest finished definitions.

A definition is finished where the model would close it. Its probability is that of its tokens,
times that of all the closing tokens together.
"""

import heapq
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from generator.space.trees import Path

CLOSING = 0.1  # the least chance of a close, at a place where a definition may end
QUOTES = {"'": "'", '"': '"', "‘": "’", "“": "”", "«": "»", "「": "」"}
FULL_STOP = r"\.(?![.\w])|。"


@dataclass(frozen=True)
class Fork:
    """What may follow some tokens."""

    closing: float  # the probability of all the closing tokens
    onward: list[tuple[int, float]]  # the likeliest tokens that go on, likeliest first


Expand = Callable[[Sequence[Path], int], list[Fork]]  # paths, and how many ways on from each


@dataclass(frozen=True)
class Stem:
    path: Path = ()
    reach: tuple[float, ...] = ()  # the cumulative probability at each token

    @property
    def probability(self) -> float:
        return self.reach[-1] if self.reach else 1.0


@dataclass(frozen=True)
class Found:
    finished: list[tuple[Stem, float]]  # each with its whole probability
    bound: float  # no definition that the search missed is likelier


def closer(prompt: str) -> re.Pattern[str]:
    """For tokens that begin with a full stop, or with the end of a quotation left open."""
    quote = QUOTES.get(prompt[-1])
    is_open = quote and re.search(r"[\s:].\Z", prompt)
    return re.compile(FULL_STOP + (rf"|{quote}(?!\w)" if is_open else ""))


def count_words(text: str) -> int:
    """None are counted in what breaks off at an initial or a number, as “i.e.” and “1.” do."""
    return len(text.split()) if regex.search(r"[\p{L}\p{M}]{2}\)?\Z", text) else 0


def search(expand: Expand, beam: int, length: int, floor: float = 0.0) -> Found:
    """Follow the `beam` likeliest beginnings of each length, of those at or above `floor`.

    Nothing is likelier than its own beginning, so the likeliest that was dropped is a bound.
    """
    stems, bound = [Stem()], 0.0
    finished: list[tuple[Stem, float]] = []
    for depth in range(1, length + 1):
        most = min(beam, int(stems[0].probability / floor)) if floor else beam
        forks = expand([stem.path for stem in stems], most + 1)  # one more, for the bound
        longer = []
        for stem, fork in zip(stems, forks, strict=True):
            if fork.closing >= CLOSING:
                finished.append((stem, stem.probability * fork.closing))
            longer += [(stem.probability * chance, token, stem) for token, chance in fork.onward]
        if depth == length:  # the closing token counts
            break
        best = heapq.nlargest(beam + 1, longer, key=lambda option: option[0])
        stems = [
            Stem((*stem.path, token), (*stem.reach, probability))
            for probability, token, stem in best[:beam]
            if probability >= floor
        ]
        if len(best) > len(stems):
            bound = max(bound, best[len(stems)][0])
        if not stems:
            break
    return Found(finished, bound)
