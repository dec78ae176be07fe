"""Computing what the store lacks, in pooled batches, and storing each block as it completes."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator import __version__, plan, ranks, terminal
from generator.errors import NokenError, blame, collect, raise_together
from generator.jobs.base import Task
from generator.lab import Missing
from generator.model.identity import ModelId
from generator.store import Address, Block, Store

if TYPE_CHECKING:
    from generator.model.model import Model


class Bench:
    """The models of one process. Only the one last used keeps its weights in memory."""

    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self.models: dict[ModelId, Model] = {}
        self.loaded: ModelId | None = None

    def peek(self, identity: ModelId) -> Model:
        """The model, for its vocabulary alone."""
        from generator.model.model import Model  # imports torch

        if identity not in self.models:
            self.models[identity] = Model(identity, self.device)
        return self.models[identity]

    def load(self, identity: ModelId) -> Model:
        model = self.peek(identity)
        if self.loaded != identity:
            self.unload()
        self.loaded = identity
        return model

    def unload(self) -> None:
        if self.loaded:
            self.models[self.loaded].unload()
        self.loaded = None

    def run(self, tasks: Sequence[Task], store: Store) -> Iterator[Task]:
        """Answer tasks of one model. Yields each once it is safely stored."""
        pools = defaultdict(list)
        for task in tasks:
            pools[task.job.pool].append(task)
        for pool in pools.values():
            model = self.load(pool[0].job.model)
            provenance: dict[str, Any] = model.provenance
            provenance["versions"]["noken"] = __version__
            asked = [(task.job, index) for task in pool for index in range(task.start, task.stop)]
            answers = pool[0].job.answer_all(model, asked)
            for task in pool:
                items = list(itertools.islice(answers, len(task)))
                store.write(task.address, Block(items, provenance))
                yield task


def compute(project: plan.Project, names: list[str], fresh: bool, bench: Bench) -> None:
    """Answer a round of questions at a time, since answers may lead to further questions."""
    redone: set[Address] | None = set() if fresh else None
    wanted = project.missing(names, redone)
    if not wanted:
        return
    for name, missing in wanted.items():
        terminal.say(f"compute  {name}: {plan.describe(missing)}")
    _prepare(project, wanted, bench)
    project.pins.save()
    project.store.sweep()
    with terminal.progress() as report:
        done = 0.0
        while wanted:
            total = done + sum(itertools.starmap(plan.seconds, plan.work(*wanted.values())))
            owners = _next_round(wanted, bench.loaded)
            tasks = list(owners)
            with ranks.share(tasks, project.store) as mine:
                doing = {task: f"{owners[task]}: {task.job.unit}{task.job.aside}" for task in mine}
                report(doing[mine[0]], done, total)
                for task in bench.run(mine, project.store):
                    done += plan.seconds(task.job, len(task)) * len(tasks) / len(mine)
                    finished = doing.pop(task)
                    report(next(iter(doing.values()), finished), min(done, total), total)
            if redone is not None:
                redone.update(task.address for task in tasks)
            project.store.forget()
            project.store.scan()
            wanted = project.missing(list(wanted), redone)


def _prepare(project: plan.Project, wanted: dict[str, Missing], bench: Bench) -> None:
    """Find every fault that a tokenizer and a config can show, and only then fetch weights."""
    errors: list[NokenError] = []
    needed: dict[ModelId, Path] = {}
    for name, missing in wanted.items():
        path = project.site.exhibits[name].path
        for job in dict.fromkeys(task.job for task in missing.tasks):
            with blame(path):
                model = bench.peek(job.model)
            with collect(errors, path):
                job.check(model)
            needed.setdefault(job.model, path)
    raise_together(errors)
    if set(needed) == {bench.loaded}:
        return
    bench.unload()  # or its weights would count against the others' room
    for identity, path in needed.items():
        with blame(path):
            bench.peek(identity).check_fit()
    for identity, path in needed.items():
        with blame(path):
            bench.peek(identity).download()


def _next_round(wanted: dict[str, Missing], loaded: ModelId | None) -> dict[Task, str]:
    """The tasks of one model, with their exhibits. The loaded model is finished with first."""
    tasks = {t.address: (t, name) for name, missing in wanted.items() for t in missing.tasks}
    models = [task.job.model for task, _ in tasks.values()]
    model = loaded if loaded in models else models[0]
    return {task: name for task, name in tasks.values() if task.job.model == model}
