"""Computing what the store lacks, in pooled batches, and storing each block as it completes."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from generator import __version__
from generator.basics import terminal
from generator.build import checks, estimates, ranks
from generator.build.models import Models
from generator.build.project import Project
from generator.errors import blame
from generator.model.identity import ModelId
from generator.results.lookup import Lookup, Task
from generator.results.store import Block, Store


def compute(project: Project, unfinished: list[Lookup], models: Models) -> None:
    """Answer a round of questions at a time, since answers may lead to further questions."""
    if not unfinished:
        return
    redone = unfinished[0].redone
    checks.check(project, unfinished, models)
    for identity, path in checks.needed_models(project, unfinished).items():
        if identity != models.in_use:
            terminal.status.set(f"Fetching {identity.name}")
            with blame(path):
                models.open(identity).download()
    project.pins.save()
    project.store.sweep()
    with terminal.progress() as progress:
        while unfinished:
            progress.expect(estimates.seconds(estimates.work_left(unfinished)))
            owners = _next_round(unfinished, models.in_use)
            _run_round(owners, project.store, models, progress)
            if redone is not None:
                redone = {*redone, *(task.address for task in owners)}
            progress.begin("reading the answers", 0)
            project.store.forget()
            project.store.scan()
            unfinished = project.unfinished([lookup.name for lookup in unfinished], redone)


def answer(tasks: Sequence[Task], store: Store, models: Models) -> Iterator[Task]:
    """Answer tasks of one model. Yields each once it is safely stored."""
    for pool in _pools(tasks):
        first = pool[0].question
        model = models.answering(first.model)
        provenance = model.provenance
        provenance["versions"]["noken"] = __version__
        asked = [(task.question, index) for task in pool for index in range(task.start, task.stop)]
        answers = first.answer_as_json(model, asked)
        for task in pool:
            items = list(itertools.islice(answers, len(task)))
            store.write(task.address, Block(items, provenance))
            yield task


def _pools(tasks: Sequence[Task]) -> list[list[Task]]:
    pools = defaultdict(list)
    for task in tasks:
        pools[task.question.pool].append(task)
    return list(pools.values())


def _next_round(unfinished: list[Lookup], in_use: ModelId | None) -> dict[Task, str]:
    """The tasks of one model, with their exhibits. The model in use is finished with first."""
    by_address = {task.address: (task, each.name) for each in unfinished for task in each.missing}
    owners = dict(by_address.values())
    needed = [task.question.model for task in owners]
    model = in_use if in_use in needed else needed[0]
    return {task: name for task, name in owners.items() if task.question.model == model}


def _run_round(
    owners: dict[Task, str], store: Store, models: Models, progress: terminal.Progress
) -> None:
    with ranks.share(list(owners), store) as mine:
        answered = answer(mine, store, models)
        for task in itertools.chain(*_pools(mine)):
            question = task.question
            # The other ranks do as much meanwhile.
            seconds = estimates.Work.of(task).seconds * len(owners) / len(mine)
            progress.begin(f"{owners[task]}: {question.unit}{question.aside}", seconds)
            next(answered)
