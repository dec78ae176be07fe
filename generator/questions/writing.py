"""Questions that put a vector in a prompt and let the model write on."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from generator.errors import NokenError
from generator.questions.question import Question
from generator.space.clouds import Cloud
from generator.space.definition import Definition
from generator.space.points import Point
from generator.space.table import Array

if TYPE_CHECKING:
    from generator.model.model import Model

A = TypeVar("A")


@dataclass(frozen=True, eq=False)
class Prompted(Question[A]):
    prompt: str
    length: int

    @property
    def corrected(self) -> bool:
        return super().corrected or self.prompt in self.model.misframed

    def check(self, model: Model) -> None:
        needed = sum(map(len, model.vocabulary.frame(self.prompt))) + self.length
        if needed > model.vocabulary.context:
            raise NokenError(
                f"prompt and length come to {needed} tokens; "
                f"{self.model.name} reads {model.vocabulary.context}.",
                "Shorten the prompt, or lower `length`.",
            )


@dataclass(frozen=True, eq=False)
class Define(Prompted[Definition]):
    """The definition of each point of a cloud."""

    cloud: Cloud
    samples: int = field(default=1, compare=False)

    key_name = "Define"
    folder = "definitions"
    unit = "definition"
    block = 100

    @property
    def count(self) -> int:
        return self.samples

    @property
    def points(self) -> Sequence[Point]:
        return self.cloud.anchors

    @property
    def pool(self) -> Hashable:
        return (self.prompt, self.length)

    def answer_all(self, model: Model, asked: Sequence[tuple[Define, int]]) -> Iterator[Definition]:
        space = model.space
        distances: deque[float] = deque()

        def vectors() -> Iterator[Array]:
            for question, index in asked:
                vector = question.cloud.sample(space, index)
                offset = vector - question.cloud.origin.locate(space)
                distances.append(round(float(np.linalg.norm(offset)) / space.radius, 5))
                yield vector

        for ids in model.define(self.prompt, self.length, vectors()):
            text, widths = model.vocabulary.spell(ids)
            yield Definition(text, tuple(ids), tuple(widths), distances.popleft())
