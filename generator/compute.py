"""Computing what the store lacks, in pooled batches, and storing each block as it completes."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator import __version__, plan, ranks, terminal
from generator.errors import NokenError, blame, collect, raise_together
from generator.jobs.base import Job, Task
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
    wanted = survey(project, names, redone, bench)
    if not wanted:
        return
    for name, missing in wanted.items():
        terminal.say(f"compute  {name}: {plan.describe(missing)}")
    check(project, wanted, bench)
    for identity, path in _models(project, wanted).items():
        if identity != bench.loaded:
            with blame(path):
                bench.peek(identity).download()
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


def survey(
    project: plan.Project, names: list[str], redone: set[Address] | None, bench: Bench
) -> dict[str, Missing]:
    """What the exhibits lack, once the tokenizers on which some keys depend are here."""
    wanted = project.missing(names, redone)
    if not wanted or not project.pins.provisional:
        return wanted
    for identity in _models(project, wanted):
        with suppress(NokenError):  # `check` reports it with the other faults
            bench.peek(identity)
    return project.missing(names, redone)


def check(
    project: plan.Project, wanted: dict[str, Missing], bench: Bench, offline_too: bool = False
) -> None:
    """Refuse all at once whatever a tokenizer and a config show to be wrong. Fetches no weights.

    With `offline_too`, a model that cannot be reached is left unchecked instead.
    """
    from generator.model.hub import UnreachableError, check_weights

    errors: list[NokenError] = []
    readable: dict[ModelId, Path] = {}
    for identity, path in _models(project, wanted).items():
        with collect(errors, path):
            try:
                bench.peek(identity)
                readable[identity] = path
                if identity != bench.loaded:
                    check_weights(identity)
            except UnreachableError:
                if not offline_too:
                    raise
                terminal.warn(f"`{identity.name}` cannot be reached, so nothing was checked by it.")
    faults = dict.fromkeys(
        (fault.problem, fault.remedy, path)
        for path, job in _jobs(project, wanted)
        if job.model in readable
        for fault in job.faults(bench.peek(job.model))
    )
    errors += itertools.starmap(NokenError, faults)
    if set(readable) != {bench.loaded}:
        bench.unload()  # or its weights would count against the others' room
        for identity, path in readable.items():
            with collect(errors, path):
                bench.peek(identity).check_fit()
    raise_together(errors)


def _jobs(project: plan.Project, wanted: dict[str, Missing]) -> Iterator[tuple[Path, Job]]:
    """Each missing job with its exhibit's file, and not with those that only draw on that one."""
    exhibits = [project.site.exhibits[name] for name in wanted]
    seen: set[str] = set()
    for exhibit in sorted(exhibits, key=lambda exhibit: bool(exhibit.settings.uses())):
        jobs = {task.job.key: task.job for task in wanted[exhibit.name].tasks}
        for key, job in jobs.items():
            if key not in seen or not exhibit.settings.uses():
                yield exhibit.path, job
        seen.update(jobs)


def _models(project: plan.Project, wanted: dict[str, Missing]) -> dict[ModelId, Path]:
    """The models that have work to do, each with the first file that needs it."""
    models: dict[ModelId, Path] = {}
    for name, missing in wanted.items():
        for task in missing.tasks:
            models.setdefault(task.job.model, project.site.exhibits[name].path)
    return models


def _next_round(wanted: dict[str, Missing], loaded: ModelId | None) -> dict[Task, str]:
    """The tasks of one model, with their exhibits. The loaded model is finished with first."""
    tasks = {t.address: (t, name) for name, missing in wanted.items() for t in missing.tasks}
    models = [task.job.model for task, _ in tasks.values()]
    model = loaded if loaded in models else models[0]
    return {task: name for task, name in tasks.values() if task.job.model == model}
