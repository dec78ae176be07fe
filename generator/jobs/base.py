"""What all jobs share."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from generator.errors import NokenError
from generator.keys import digest
from generator.model.identity import ModelId
from generator.space.points import Point
from generator.store import Address

if TYPE_CHECKING:
    from generator.model.model import Model


@dataclass(frozen=True, eq=False)
class Job:
    """A question. Its fields are its key, except those declared `compare=False`."""

    model: ModelId

    folder: ClassVar[str]  # in results/
    unit: ClassVar[str]  # what one answer is, for messages
    aside: ClassVar[str] = ""  # what else the progress bar says of it
    version: ClassVar[int] = 1  # raise it when the same question would get another answer
    block: ClassVar[int] = 1  # answers stored together
    repeatable: ClassVar[bool] = True  # another machine gives the same answer, to rounding
    seconds: ClassVar[float] = 0.1  # typical work an answer outside the model's layers

    @cached_property
    def key(self) -> str:
        return digest([self.version, self, "corrected"] if self.corrected else [self.version, self])

    @property
    def corrected(self) -> bool:
        """Whether the first release answered this wrongly, so that its answers must not count."""
        return self.folder in self.model.misrun

    @property
    def count(self) -> int:
        """How many answers are wanted. It is no part of the key, so that a series can grow."""
        return 1

    @property
    def tokens(self) -> float:
        """About how many positions one answer sends through the model."""
        return 0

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

    def answer(self, model: Model, index: int) -> Any:
        raise NotImplementedError

    @property
    def pool(self) -> Hashable:
        """Jobs of one model with equal pools are answered together, by the first of them."""
        return self.key

    def answer_all(self, model: Model, asked: Sequence[tuple[Any, int]]) -> Iterator[Any]:
        """Answer each (job, index) in turn."""
        return (job.answer(model, index) for job, index in asked)

    def agrees(self, stored: Any, fresh: Any) -> bool:
        return _close(stored, fresh)


@dataclass(frozen=True)
class Task:
    """One block of a job's answers, to be computed."""

    job: Job
    start: int
    stop: int

    @property
    def address(self) -> Address:
        return Address(self.job.folder, self.job.key, self.start, self.stop)

    def __len__(self) -> int:
        return self.stop - self.start


def _close(a: Any, b: Any) -> bool:
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_close(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_close, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=2e-3, abs_tol=2e-3)
    return bool(a == b)
