"""`noken verify`: do the stored results still follow from the model?"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from generator.basics import display, terminal
from generator.build.project import Project
from generator.errors import NokenError, raise_together
from generator.model import memory
from generator.model.encoder import Encoder
from generator.model.identity import ModelId
from generator.model.model import Model
from generator.questions.auditor import Auditor
from generator.questions.question import AnyQuestion
from generator.questions.writing import Define
from generator.results.store import Address

Answer = tuple[Address, int]  # a block, and an index in its question's series
LEAVES = 0.25  # of a tree, for each definition that is checked
NEAR_TIES = 0.02  # of definitions may differ, since machines round differently


def verify(source: Path, device: str, samples: int, seed: int | None) -> None:
    project = Project.open(source, frozen=True)
    surveys = [project.survey(name) for name in project.site.exhibits]
    raise_together([project.refusal(survey) for survey in surveys if survey.missing])
    used = {address: question for survey in surveys for address, question in survey.used.items()}

    seed = random.randrange(10_000) if seed is None else seed
    chance = random.Random(seed)
    checked, agreed = Counter[str](), Counter[str]()
    for (identity, plain), chosen in _draw(used, samples, chance).items():
        confirms = _judge(identity, plain, device, math.ceil(samples * LEAVES), chance)
        for address, index in chosen:
            question, block = used[address], project.store.read(address)
            checked[question.unit] += 1
            assert block, "the survey has read it"
            if confirms(question, index, block.items[index - address.start]):
                agreed[question.unit] += 1
            else:
                terminal.say(f"differs  {project.store.path(address)}, answer {index}")
        del confirms  # with its model, before the next is loaded
        memory.release()
    for unit, count in checked.items():
        share = display.percent(agreed[unit] / count)
        terminal.say(f"{agreed[unit]:,} of {display.plural(count, unit)} agree ({share})")
    allowed = Counter({Define.unit: int(NEAR_TIES * checked[Define.unit])})
    if checked - agreed - allowed:
        raise NokenError(
            f"the results do not all follow from the model (--seed {seed}).",
            "Compute them again with --fresh.",
            project.store.root,
        )
    terminal.say(f"Verified, with --seed {seed}." if checked else "There are no results to verify.")


def _judge(
    identity: ModelId, plain: bool, device: str, leaves: int, chance: random.Random
) -> Callable[[AnyQuestion, int, object], bool]:
    if identity.is_encoder:
        encoder = Encoder(identity, device)
        return lambda question, index, item: question.is_repeated(encoder, index, item)
    return Auditor(Model(identity, device, plain), leaves, chance).confirms


def _draw(
    used: dict[Address, AnyQuestion], samples: int, chance: random.Random
) -> dict[tuple[ModelId, bool], list[Answer]]:
    """`samples` definitions and one answer of each other sort, by model and `checked_plainly`."""
    sorts: dict[type[AnyQuestion], list[Answer]] = defaultdict(list)
    for address, question in used.items():
        if question.repeatable:
            stop = min(address.stop, question.count)
            sorts[type(question)] += [(address, index) for index in range(address.start, stop)]
    chosen = defaultdict(list)
    for sort, answers in sorts.items():
        count = min(len(answers), samples if sort is Define else 1)
        for address, index in chance.sample(answers, count):
            chosen[used[address].model, sort.checked_plainly].append((address, index))
    return chosen
