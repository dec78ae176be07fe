"""A definition, and the ways of comparing definitions that also work on withheld ones."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from generator.basics.sealed import WITHHELD, Sealed


@dataclass(frozen=True)
class Definition:
    text: str
    token_ids: tuple[int, ...]
    widths: tuple[int, ...]  # the characters of `text` that each token completes
    distance: float  # from the cloud's origin, in token radii

    @property
    def withheld(self) -> bool:
        return False

    @property
    def _written(self) -> "Definition":
        """As the model wrote it."""
        return self

    def withhold(self) -> "Definition":
        return _Withheld(WITHHELD, (), (), self.distance, Sealed(self))

    @property
    def wording(self) -> Sealed[str]:
        """Equal for definitions of equal text."""
        return Sealed(self._written.text)

    @property
    def tokens(self) -> Sealed[tuple[int, ...]]:
        return Sealed(self._written.token_ids)

    @property
    def length(self) -> int:
        return len(self._written.token_ids)

    def holds(self, keywords: re.Pattern[str]) -> bool:
        return keywords.search(self._written.text) is not None

    def equals(self, other: "Definition") -> bool:
        return self._written.token_ids == other._written.token_ids

    def shared_tokens(self, other: "Definition") -> int:
        """How many tokens the two have in common before they diverge."""
        pairs = zip(self._written.token_ids, other._written.token_ids, strict=False)
        for index, (ours, theirs) in enumerate(pairs):
            if ours != theirs:
                return index
        return min(self.length, other.length)

    def as_json(self) -> dict[str, object]:
        return {"text": self.text, "token_ids": self.token_ids}


@dataclass(frozen=True)
class _Withheld(Definition):
    """It counts in every figure, and shows nothing."""

    original: Sealed[Definition]

    @property
    def withheld(self) -> bool:
        return True

    @property
    def _written(self) -> Definition:
        return self.original.unseal()

    def as_json(self) -> dict[str, object]:
        return {"text": "", "token_ids": [], "withheld": True}


def commonest(definitions: Sequence[Definition]) -> list[tuple[Definition, int]]:
    """The different definitions that may be shown, with their counts."""
    shown = [definition for definition in definitions if not definition.withheld]
    counts = Counter(definition.text for definition in shown)
    first = {definition.text: definition for definition in reversed(shown)}
    return [(first[text], count) for text, count in counts.most_common()]


def first_of_each(definitions: Iterable[Definition]) -> dict[Sealed[str], int]:
    """The index at which each wording first occurs, in that order."""
    firsts: dict[Sealed[str], int] = {}
    for index, definition in enumerate(definitions):
        firsts.setdefault(definition.wording, index)
    return firsts
