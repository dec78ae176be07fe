"""How much work is left, and how long it would take. Nothing here changes what is computed.

A question or a kind that is not named here gets a modest guess.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from generator.basics import display
from generator.kinds.artwork import Artwork
from generator.kinds.glitches import Glitches
from generator.kinds.neighbourhood import Neighbourhood
from generator.kinds.slice import Slice
from generator.model.identity import ModelId
from generator.questions.encoding import Encoded
from generator.questions.finishing import Finish
from generator.questions.growing import Grow
from generator.questions.interpreting import TITLE_LENGTH, FindThemes, SortWords
from generator.questions.likening import Liken
from generator.questions.measuring import Locate, ScoreProbe
from generator.questions.placing import Atlas, Colour, LayOut
from generator.questions.predicting import (
    HEARD_WINDOWS,
    REFERENCE_SHAPE,
    WINDOW,
    Listen,
    Predict,
    SampleReference,
    windows,
)
from generator.questions.question import AnyQuestion
from generator.questions.suspecting import Repeat
from generator.questions.theming import FitThemes, MapDefinitions
from generator.questions.writing import Define
from generator.results.lookup import Lookup, Task
from generator.source.settings import ExhibitSettings
from generator.space.clouds import Around
from generator.space.points import Point

USUAL_PARAMETERS = 1e9  # when the Hub does not say
EFFICIENCY = 0.9  # of numpy's matrix product, in a whole forward pass
LOADING_SECONDS = 7  # for a small model
CHARACTERS_A_TOKEN = 4
ENCODED_TOKENS = 8  # a definition, allowing for repeats and for the embeddings, which cost nothing
LANDMARK_WORDS = 2000  # that are read beside those of a text, once in a process
TOKENS_A_WORD = 2.5
REPEAT_TOKENS = 60  # half as many are read, but one text at a time
USUAL_SHELLS = 10  # the different radii of a search for glitches
USUAL_TITLES = 16  # that the model offers for the themes of one text
READ_AGAIN = 1.3  # tokens read for each one predicted, since windows overlap
OTHER_SECONDS: dict[type[AnyQuestion], float] = {  # an answer, outside the model's layers
    Define: 0.001,
    Locate: 0.03,
    Colour: 0.5,
    ScoreProbe: 2,
    LayOut: 4,
    Atlas: 100,
    Encoded: 0,
    FitThemes: 2,
    MapDefinitions: 10,
}


@dataclass(frozen=True)
class Work:
    sort: type[AnyQuestion]
    model: ModelId
    answers: int
    tokens: float = 0  # the positions that each sends through the model

    @classmethod
    def of(cls, task: Task) -> "Work":
        return cls(type(task.question), task.question.model, len(task), _tokens(task.question))

    @property
    def seconds(self) -> float:
        """On this machine's CPU: two operations for each parameter and token."""
        operations = 2 * (self.model.parameters or USUAL_PARAMETERS) * self.tokens
        other = OTHER_SECONDS.get(self.sort, 0.1)
        return self.answers * (operations / (EFFICIENCY * _matrix_speed()) + other)


def work_left(surveys: Iterable[Lookup]) -> list[Work]:
    """Work that exhibits share counts once."""
    tasks: dict[object, Task] = {}
    later: list[Work] = []
    for survey in surveys:
        tasks |= {task.address: task for task in survey.missing}
        later += _not_yet_asked(survey)
    return [*map(Work.of, tasks.values()), *later]


def describe(survey: Lookup) -> str:
    counts: Counter[str] = Counter()
    for work in work_left([survey]):
        counts[work.sort.unit] += work.answers
    return display.listing([display.plural(count, unit) for unit, count in counts.items()])


def seconds(work: list[Work], with_loading: bool = False) -> float:
    loading = LOADING_SECONDS * len({each.model for each in work}) if with_loading else 0
    readers = {each.model for each in work if each.sort is SortWords}
    landmarks = [Work(SortWords, model, 1, TOKENS_A_WORD * LANDMARK_WORDS) for model in readers]
    return loading + sum(each.seconds for each in [*work, *landmarks])


def rendering_seconds(settings: ExhibitSettings) -> float:
    """So that the longest can be started first."""
    match settings:
        case Artwork():
            return 1.5 + len(settings.text) / 4000 + (12 if settings.contact_sheet else 0)
        case Neighbourhood():
            return 1 + 0.3 * settings.centre_count
        case Slice():
            return 1 + settings.samples / 1500
    return 1


def _tokens(question: AnyQuestion) -> float:
    match question:
        case Define():
            return question.length + 1
        case Grow():  # in small batches, and with branches that are later dropped
            return 1.7 * min(question.nodes, 1 / question.cutoff)
        case Finish():  # the second search takes about as much again
            return 2 * question.beam * question.length
        case Repeat():
            return REPEAT_TOKENS
        case Predict():
            return READ_AGAIN * min(len(question.ids), question.window)
        case Listen():
            return min(len(question.ids), HEARD_WINDOWS * question.window)
        case SortWords():
            return TOKENS_A_WORD * len(question.words)
        case FindThemes():
            return USUAL_TITLES * TITLE_LENGTH
        case FitThemes() | Liken():
            return ENCODED_TOKENS * len(question.texts)
        case SampleReference():
            return 1.6 * REFERENCE_SHAPE[0] * REFERENCE_SHAPE[1]
    return 0


def _not_yet_asked(survey: Lookup) -> Iterator[Work]:
    """The questions that wait for the answers to earlier ones."""
    settings, model = survey.exhibits[survey.name], survey.model
    asked = {type(question) for question in survey.asked}
    encoder = survey.pinned_encoder
    if encoder and not survey.frozen and not any(issubclass(sort, Encoded) for sort in asked):
        defined = {each.key: each.count for each in _defining(survey)}
        yield Work(Encoded, encoder, sum(defined.values()), ENCODED_TOKENS)
    match settings:
        case Artwork():
            tokens = len(settings.text) // CHARACTERS_A_TOKEN + 1
            if Predict not in asked:
                count = len(windows(tokens, WINDOW))
                yield Work(Predict, model, count, READ_AGAIN * min(tokens, WINDOW))
            if not settings.reads_words and settings.layout == "text" and LayOut not in asked:
                yield Work(LayOut, model, 1)
            if settings.reads_words and SortWords not in asked:
                yield Work(SortWords, model, 1, TOKENS_A_WORD * tokens**0.8)
        case Neighbourhood():
            if Locate not in asked:
                yield Work(Locate, model, settings.centre_count)
            if (left := _noisy_samples_left(settings, survey)) > 0:
                yield Work(Define, model, left, settings.length + 1)
        case Glitches() if Repeat not in asked:
            tested = settings.candidates + settings.controls
            yield Work(Repeat, model, tested, REPEAT_TOKENS)
            yield Work(Define, model, tested + USUAL_SHELLS * settings.samples, settings.length + 1)
        case Slice():
            so_far = sum(each.count for each in _defining(survey))
            if Locate not in asked and so_far < settings.samples:
                yield Work(Define, model, settings.samples - so_far, settings.length + 1)


def _noisy_samples_left(settings: Neighbourhood, survey: Lookup) -> int:
    so_far: Counter[Point] = Counter()  # by centre
    for question in {each.key: each for each in _defining(survey)}.values():
        if isinstance(question.cloud, Around):
            so_far[question.cloud.centre] += question.count
    if not so_far:
        return settings.centre_count * settings.samples_a_centre
    if not settings.is_adaptive:
        return 0
    # Its centres go round by round together. One that has fallen behind was set apart.
    furthest = max(so_far.values())
    going_on = sum(count == furthest for count in so_far.values())
    return going_on * (settings.samples_a_centre - furthest)


def _defining(survey: Lookup) -> list[Define]:
    return [question for question in survey.asked if isinstance(question, Define)]


@cache
def _matrix_speed() -> float:
    """Float32 operations a second."""
    left, right = np.ones((512, 768), np.float32), np.ones((768, 1536), np.float32)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        left @ right
        times.append(time.perf_counter() - start)
    return 2 * left.size * right.shape[1] / min(times)
