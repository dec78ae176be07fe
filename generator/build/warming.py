"""Getting a model ready while `serve` is idle, so that the first edit to a text need not wait."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec

from generator.basics import terminal
from generator.build.models import Models
from generator.build.pipeline import Options
from generator.build.project import Project
from generator.errors import NokenError
from generator.kinds.artwork import Artwork
from generator.model import hub
from generator.questions.interpreting import SortWords

LARGEST = 500e6  # parameters. More is too much memory to take unasked.
WORDS = 300  # of the text, whose senses the model then remembers


def warm_up(options: Options, models: Models) -> Iterator[None]:
    """It pauses between steps, so that an edit can go first. Nothing is fetched or stored."""
    if options.frozen or not find_spec("torch"):
        return
    with suppress(NokenError):  # a build that needs the model will say what is wrong
        question = _latest_sorting(Project.open(options.source, True, options.drafts))
        if not question or not hub.is_here(question.model):
            return
        model = models.open(question.model)
        if model.vocabulary.parameters > LARGEST:
            return
        sample = replace(question, words=question.words[:WORDS])
        for step in (lambda: model.predict([0, 0], 2), lambda: sample.answer(model, 0)):
            yield
            if models.in_use not in (None, question.model):  # a build has needed another
                return
            models.use(question.model)
            step()
        terminal.say(f"ready    {question.model.name}, for edits to texts")


def _latest_sorting(project: Project) -> SortWords | None:
    """Of the words of the artwork whose file was last saved."""
    artworks = [
        exhibit
        for exhibit in project.site.exhibits.values()
        if isinstance(exhibit.settings, Artwork) and exhibit.settings.reads_words
    ]
    if not artworks:
        return None
    latest = max(artworks, key=lambda exhibit: exhibit.path.stat().st_mtime)
    asked = project.survey(latest.name).asked
    return next((question for question in asked if isinstance(question, SortWords)), None)
