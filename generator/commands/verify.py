"""`noken verify`: do the stored results still follow from the model?"""

import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from generator import display, terminal
from generator.compute import Bench
from generator.errors import NokenError, raise_together
from generator.jobs.base import Job
from generator.jobs.define import Define
from generator.plan import Project
from generator.store import Address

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
    bench = Bench(device)
    checked, agreed = Counter[str](), Counter[str]()
    for chosen in _draw(used, samples, random.Random(seed)):
        first = used[chosen[0][0]]
        fresh = first.answer_all(bench.load(first.model), [(used[a], index) for a, index in chosen])
        for (address, index), answer in zip(chosen, fresh, strict=True):
            block = project.store.read(address)
            checked[first.unit] += 1
            if block and first.agrees(block.items[index - address.start], answer):
                agreed[first.unit] += 1
            else:
                terminal.say(f"differs  {project.store.path(address)}, answer {index}")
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


def _draw(used: dict[Address, Job], samples: int, chance: random.Random) -> list[list[Any]]:
    """`samples` definitions and one answer of each other sort, in lists that run together."""
    sorts: dict[type[Job], list[tuple[Address, int]]] = defaultdict(list)
    for address, job in used.items():
        if job.repeatable:
            stop = min(address.stop, job.count)
            sorts[type(job)] += [(address, index) for index in range(address.start, stop)]
    pools = defaultdict(list)
    for sort, answers in sorts.items():
        for address, index in chance.sample(
            answers, min(len(answers), samples if sort is Define else 1)
        ):
            job = used[address]
            pools[job.model.revision, job.model.dtype, str(job.pool)].append((address, index))
    return [pools[key] for key in sorted(pools)]
