"""All that can be known to be wrong before any weights are fetched."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from generator.basics import terminal
from generator.build.models import Models
from generator.build.project import Project
from generator.errors import NokenError, UnreachableError, collect, raise_together
from generator.model.identity import ModelId
from generator.questions.question import AnyQuestion
from generator.results.lookup import Lookup
from generator.results.store import Address


def survey(
    project: Project, names: list[str], redone: Collection[Address] | None, models: Models
) -> list[Lookup]:
    """The unfinished exhibits, once the tokenizers on which some keys depend are here."""
    unfinished = project.unfinished(names, redone)
    if not unfinished or not project.pins.provisional:
        return unfinished
    for identity in needed_models(project, unfinished):
        with suppress(NokenError):  # `check` reports it with the other faults
            models.open(identity)
    return project.unfinished(names, redone)


def check(
    project: Project, unfinished: list[Lookup], models: Models, offline_too: bool = False
) -> None:
    """Refuse all at once whatever a tokenizer and a config show to be wrong.

    With `offline_too`, a model that cannot be reached is left unchecked instead.
    """
    from generator.model.hub import check_weights

    errors: list[NokenError] = []
    readable: dict[ModelId, Path] = {}
    for identity, path in needed_models(project, unfinished).items():
        with collect(errors, path):
            try:
                models.open(identity)
                readable[identity] = path
                if identity != models.in_use:  # whose files may since have gone
                    check_weights(identity)
            except UnreachableError:
                if not offline_too:
                    raise
                terminal.warn(f"`{identity.name}` cannot be reached, so nothing was checked by it.")
    faults = dict.fromkeys(
        (fault.problem, fault.remedy, path)
        for path, question in _questions(project, unfinished)
        if question.model in readable
        for fault in question.faults(models.open(question.model))
    )
    errors += [NokenError(*fault) for fault in faults]
    if set(readable) - {models.in_use}:
        models.unload()  # or its weights would count against the others' room
        for identity, path in readable.items():
            with collect(errors, path):
                models.open(identity).check_fit()
    raise_together(errors)


def needed_models(project: Project, unfinished: list[Lookup]) -> dict[ModelId, Path]:
    """The language models that have work to do, each with the first file that needs it."""
    needed: dict[ModelId, Path] = {}
    for lookup in unfinished:
        for task in lookup.missing:
            if not task.question.model.is_encoder:
                needed.setdefault(task.question.model, project.site.exhibits[lookup.name].path)
    return needed


def _questions(project: Project, unfinished: list[Lookup]) -> Iterator[tuple[Path, AnyQuestion]]:
    """Each missing question with its exhibit's file, and not with those that only draw on that."""
    seen: set[str] = set()
    for lookup in sorted(unfinished, key=lambda lookup: len(lookup.exhibits) > 1):
        exhibit = project.site.exhibits[lookup.name]
        questions = {task.question.key: task.question for task in lookup.missing}
        for key, question in questions.items():
            if key not in seen or not exhibit.settings.uses():
                yield exhibit.path, question
        seen.update(questions)
