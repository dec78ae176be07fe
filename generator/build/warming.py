"""Getting a model ready while `serve` is idle, so that the first edit to a text need not wait."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

from generator.basics import terminal
from generator.build.models import Models
from generator.build.pipeline import Options
from generator.build.project import Project
from generator.kinds.artwork import Artwork
from generator.questions.interpreting import FindThemes, SortWords
from generator.questions.question import AnyQuestion
from generator.site.output import Output

LARGEST = 500e6  # parameters. More is too much memory to take unasked.
WORDS = 600  # distinct ones. The model then remembers their senses, and the titles of their themes.


def warm_up(options: Options, models: Models) -> Iterator[None]:
    """It pauses between steps, so that an edit can go first. Nothing is fetched or stored."""
    if options.frozen or not find_spec("torch"):
        return
    from generator.model import hub

    with suppress(Exception):  # a build that needs the model will say what is wrong
        memo = Output(options.output, options.source).model_memo
        project = Project.open(options.source, True, options.drafts, memo)
        rehearsed = list(_shortened(_last_asked(project)))
        if not rehearsed or not hub.is_here(identity := rehearsed[0].model):
            return
        if not identity.parameters or identity.parameters > LARGEST:
            return
        yield
        model = models.open(identity)
        answers = (partial(question.answer, model, 0) for question in rehearsed)
        for step in (partial(model.predict, [0, 0], 2), *answers):
            yield
            if models.in_use not in (None, identity):  # a build has needed another
                return
            models.use(identity)
            step()
        terminal.say(f"ready    {identity.name}, for edits to texts")


def _last_asked(project: Project) -> list[AnyQuestion]:
    """By the artwork of words whose file was last saved."""
    artworks = [
        exhibit
        for exhibit in project.site.exhibits.values()
        if isinstance(exhibit.settings, Artwork) and exhibit.settings.reads_words
    ]
    if not artworks:
        return []
    return project.survey(max(artworks, key=lambda each: each.path.stat().st_mtime).name).asked


def _shortened(asked: list[AnyQuestion]) -> Iterator[SortWords | FindThemes]:
    for question in asked:
        if isinstance(question, SortWords):
            yield replace(question, words=question.words[:WORDS])
        elif isinstance(question, FindThemes) and len(question.words) <= WORDS:
            yield question
