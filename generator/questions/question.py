"""What all questions share."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, ClassVar, Generic, Self, cast, get_args

from pydantic import TypeAdapter
from typing_extensions import TypeVar

from generator.basics.keys import Keyed, digest
from generator.errors import NokenError
from generator.model.identity import ModelId
from generator.space.points import Point

if TYPE_CHECKING:
    from generator.model.model import Model
    from generator.model.pretrained import Pretrained

A = TypeVar("A")  # one answer: a frozen dataclass, or tuples of them or of numbers
M = TypeVar("M", bound="Pretrained", default="Model")  # what answers it
TOLERANCE = 2e-3  # between the numbers of two machines


@dataclass(frozen=True, eq=False)
class AnyQuestion(Keyed):
    """A question as the build sees it, which only stores its answers. Subclass `Question`.

    Its fields are its key, except those declared `compare=False`.
    """

    model: ModelId

    folder: ClassVar[str]  # in results/
    unit: ClassVar[str]  # what one answer is, for messages
    aside: ClassVar[str] = ""  # what else the progress bar says of it
    version: ClassVar[int] = 1  # raise it when the same question would get another answer
    block: ClassVar[int] = 1  # answers stored together
    repeatable: ClassVar[bool] = True  # another machine gives the same answer, to rounding
    # Checking with the untouched model takes a pass for each word, which for thousands is too slow.
    checked_plainly: ClassVar[bool] = True
    answers_in_words: ClassVar[bool] = True  # the model's own, which the gate must screen

    @property
    def count(self) -> int:
        """How many answers are wanted. It is no part of the key, so that a series can grow."""
        return 1

    @property
    def pool(self) -> Hashable:
        """Questions of one model with equal pools are answered together, by the first of them."""
        return self.key

    @property
    def points(self) -> Sequence[Point]:
        return ()

    def check(self, model: Model) -> None:
        """Raise a NokenError if the model cannot answer. Its weights are not loaded yet."""

    def faults(self, model: Model) -> Iterator[NokenError]:
        """Each point that the model lacks, and what `check` finds."""
        for point in self.points:
            try:
                point.identify(model.vocabulary)
            except NokenError as fault:
                yield fault
        try:
            self.check(model)
        except NokenError as fault:
            yield fault

    @cached_property
    def key(self) -> str:
        return digest([self.version, self, "corrected"] if self.corrected else [self.version, self])

    @property
    def corrected(self) -> bool:
        """Whether the first release answered this wrongly, so that its answers must not count."""
        return self.folder in self.model.misrun

    def answer_as_json(
        self, model: Pretrained, asked: Sequence[tuple[Self, int]]
    ) -> Iterator[object]:
        raise NotImplementedError

    def load(self, items: list[object]) -> Sequence[object]:
        raise NotImplementedError

    def is_repeated(self, model: Pretrained, index: int, item: object) -> bool:
        """Whether the model gives a stored answer again."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Question(AnyQuestion, Generic[A, M]):
    def answer(self, model: M, index: int) -> A:
        raise NotImplementedError

    def answer_all(self, model: M, asked: Sequence[tuple[Self, int]]) -> Iterator[A]:
        """Answer each question and index in turn."""
        return (question.answer(model, index) for question, index in asked)

    def agrees(self, stored: A, fresh: A) -> bool:
        return _close(*self.dump([stored, fresh]))

    def answer_as_json(
        self, model: Pretrained, asked: Sequence[tuple[Self, int]]
    ) -> Iterator[object]:
        for answer in self.answer_all(cast("M", model), asked):  # its identity chose its class
            yield from self.dump([answer])

    def is_repeated(self, model: Pretrained, index: int, item: object) -> bool:
        stored, fresh = self.load([item, *self.answer_as_json(model, [(self, index)])])
        return self.agrees(stored, fresh)

    def dump(self, answers: list[A]) -> list[object]:
        """As JSON, to be stored."""
        return self._adapter().dump_python(answers, mode="json", exclude_defaults=True)

    def load(self, items: list[object]) -> list[A]:
        return self._adapter().validate_python(items)

    @classmethod
    @cache
    def _adapter(cls) -> TypeAdapter[list[A]]:
        """For the type of answer in the question's class statement."""
        answer, *_ = get_args(vars(cls)["__orig_bases__"][0])
        return TypeAdapter(list[answer])  # type: ignore[valid-type]


def _close(a: object, b: object) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_close(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_close, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return a == b
