"""What the questions share that a sentence encoder answers, about the meaning of definitions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from generator.basics.sealed import Sealed
from generator.questions.question import Question

if TYPE_CHECKING:
    from generator.model.encoder import Encoder  # noqa: F401 - named in a string below

A = TypeVar("A")


@dataclass(frozen=True, eq=False)
class Encoded(Question[A, "Encoder"]):
    """Its `model` is `lookup.encoder`. Its texts are sealed, and its answer holds only numbers."""

    folder = "meanings"
    unit = "meaning"
    answers_in_words = False


def unsealed(texts: Iterable[Sealed[str]]) -> list[str]:
    return [text.unseal() for text in texts]
