"""How an exhibit gets its answers: from the store, or not yet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from generator.jobs.base import Job, Task
from generator.model.identity import ModelId
from generator.store import Address, Store


class Missing(Exception):  # noqa: N818 - a stage of planning, not a fault
    """The tasks that must run before an exhibit can go on, and stand-ins for those that follow."""

    def __init__(self, tasks: list[Task], later: Sequence[Job]) -> None:
        self.tasks, self.later = tasks, later


@dataclass
class Lab:
    """An exhibit's `compute` runs again after each `Missing` is made good, until it returns.

    So kinds never touch a model, a cold build reads the store just as a warm one does, and the
    missing work of all exhibits can be pooled.
    """

    store: Store
    exhibits: dict[str, Any]  # the settings of the exhibits that this one may draw on
    models: dict[str, ModelId]  # and their models
    name: str
    redone: Collection[Address] | None = None  # under --fresh, the only blocks that count
    used: dict[Address, Job] = field(default_factory=dict)
    asked: list[Job] = field(default_factory=list)  # whether or not they had answers

    @property
    def model(self) -> ModelId:
        return self.models[self.name]

    def visit(self, name: str) -> "Lab":
        """The lab of another exhibit. What it uses counts as used here."""
        return replace(self, name=name)

    def ask(self, jobs: Sequence[Job], later: Sequence[Job] = ()) -> list[list[Any]]:
        """Each job's series of answers. `later` only informs estimates of the work left."""
        self.asked += jobs
        missing: list[Task] = []
        answers = [self._collect(job, missing) for job in jobs]
        if missing:
            raise Missing(missing, later)
        return answers

    def provenance(self) -> list[dict[str, Any]]:
        """The different circumstances in which the answers so far were computed, earliest first."""
        found: list[dict[str, Any]] = []
        for address, job in self.used.items():
            block = self.store.read(address)
            if block and (record := block.provenance | {"model": job.model.name}) not in found:
                found.append(record)
        return found

    def _collect(self, job: Job, missing: list[Task]) -> list[Any]:
        items: list[Any] = []
        reached, count = 0, job.count

        def fill(stop: int) -> None:
            bounds = [
                reached,
                *range((reached // job.block + 1) * job.block, stop, job.block),
                stop,
            ]
            missing.extend(Task(job, a, b) for a, b in pairwise(bounds) if a < b)

        for address in self.store.addresses(job.key):
            if address.start >= count or address.stop <= reached or reached >= count:
                continue
            fill(address.start)
            block = self.store.read(address)
            self.used[address] = job
            if block and (self.redone is None or address in self.redone):
                items += block.items[max(0, reached - address.start) :]
            else:
                missing.append(Task(job, address.start, address.stop))
            reached = address.stop
        fill(count)
        return items[:count]
