"""`noken verify`: do the stored results still follow from the model?"""

import math
import random
from collections import Counter, defaultdict
from pathlib import Path

from generator import display, terminal
from generator.errors import NokenError, raise_together
from generator.jobs.audit import Auditor
from generator.jobs.base import Job
from generator.jobs.define import Define
from generator.model.identity import ModelId
from generator.model.model import Model
from generator.plan import Project
from generator.store import Address

Answer = tuple[Address, int]  # a block, and an index in its job's series
LEAVES = 0.25  # of a tree, for each definition that is checked
NEAR_TIES = 0.02  # of definitions may differ, since machines round differently


def verify(source: Path, device: str, samples: int, seed: int | None) -> None:
    project = Project.open(source, frozen=True)
    used: dict[Address, Job] = {}
    refusals = []
    for name in project.site.exhibits:
        lab = project.lab(name)
        if missing := project.survey(lab):
            refusals.append(project.refusal(name, missing))
        used |= lab.used
    raise_together(refusals)

    seed = random.randrange(10_000) if seed is None else seed
    chance = random.Random(seed)
    checked, agreed = Counter[str](), Counter[str]()
    for identity, chosen in _draw(used, samples, chance).items():
        model = Model(identity, device, plain=True)
        auditor = Auditor(model, math.ceil(samples * LEAVES), chance)
        for address, index in chosen:
            job, block = used[address], project.store.read(address)
            checked[job.unit] += 1
            if block and auditor.confirms(job, index, block.items[index - address.start]):
                agreed[job.unit] += 1
            else:
                terminal.say(f"differs  {project.store.path(address)}, answer {index}")
        model.unload()
    for unit, count in checked.items():
        share = display.percent(agreed[unit] / count)
        terminal.say(f"{agreed[unit]:,} of {display.plural(count, unit)} agree ({share})")
    if any(n - agreed[unit] > NEAR_TIES * n * (unit == Define.unit) for unit, n in checked.items()):
        raise NokenError(
            f"the results do not all follow from the model (--seed {seed}).",
            "Compute them again with --fresh.",
            project.store.root,
        )
    terminal.say(f"Verified, with --seed {seed}." if checked else "There are no results to verify.")


def _draw(
    used: dict[Address, Job], samples: int, chance: random.Random
) -> dict[ModelId, list[Answer]]:
    """`samples` definitions and one answer of each other sort, by model."""
    sorts: dict[type[Job], list[Answer]] = defaultdict(list)
    for address, job in used.items():
        if job.repeatable:
            stop = min(address.stop, job.count)
            sorts[type(job)] += [(address, index) for index in range(address.start, stop)]
    chosen = defaultdict(list)
    for sort, answers in sorts.items():
        count = min(len(answers), samples if sort is Define else 1)
        for address, index in chance.sample(answers, count):
            chosen[used[address].model].append((address, index))
    return chosen
