"""What a site's exhibits need from the store, and how long the missing part would take."""

import time
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from generator import display
from generator.errors import NokenError, blame
from generator.jobs.base import Job
from generator.kinds import KINDS
from generator.kinds.base import Kind
from generator.lab import Lab, Missing
from generator.pins import Pins
from generator.source.site import Site, load_site
from generator.store import Address, Store

USUAL_PARAMETERS = 1e9  # when the Hub does not say
EFFICIENCY = 0.9  # of numpy's matrix product, in a whole forward pass


@dataclass
class Project:
    """A validated site, with its results."""

    site: Site[Kind]
    store: Store
    pins: Pins

    @classmethod
    def open(
        cls, source: Path, frozen: bool = False, drafts: bool = False, memo: Path | None = None
    ) -> "Project":
        site = load_site(source, KINDS, drafts)
        results = source / "results"
        for path in [results, *results.glob("*")]:
            if not path.resolve().is_relative_to(source.resolve()):
                raise NokenError("links outside the source folder.", "Copy it in instead.", path)
        return cls(site, Store(results), Pins(source, frozen, memo))

    def lab(self, name: str, redone: set[Address] | None = None) -> Lab:
        exhibit = self.site.exhibits[name]
        used = [self.site.exhibit(n) for names in exhibit.settings.uses().values() for n in names]
        lab = Lab(self.store, {}, {}, name, redone)
        for each in [exhibit, *used]:
            lab.exhibits[each.name] = each.settings
            with blame(each.path):
                lab.models[each.name] = self.pins.identify(each.settings)
        return lab

    def survey(self, lab: Lab) -> Missing | None:
        """Run an exhibit's `compute` as far as the store allows."""
        exhibit = self.site.exhibits[lab.name]
        try:
            with blame(exhibit.path):
                exhibit.settings.gather(lab)
        except Missing as missing:
            return missing.with_traceback(None)
        return None

    def missing(self, names: list[str], redone: set[Address] | None = None) -> dict[str, Missing]:
        found = {name: self.survey(self.lab(name, redone)) for name in names}
        return {name: missing for name, missing in found.items() if missing}

    def refusal(self, name: str, missing: Missing) -> NokenError:
        """The error for missing results where nothing may be computed."""
        paths = (self.store.path(task.address) for task in missing.tasks)
        damaged = [str(path) for path in paths if path.exists()]
        problem = f"damaged: {', '.join(damaged)}" if damaged else f"missing: {describe(missing)}"
        return NokenError(
            f"results of `{name}` are {problem}.",
            "Build without --frozen to compute them, and commit results/.",
            self.site.exhibits[name].path,
        )


def work(*wanted: Missing) -> list[tuple[Job, int]]:
    """Jobs and the number of answers that each lacks. Work that exhibits share counts once."""
    tasks = {task.address: task for missing in wanted for task in missing.tasks}
    later = [(job, job.count) for missing in wanted for job in missing.later]
    return [(task.job, len(task)) for task in tasks.values()] + later


def describe(missing: Missing) -> str:
    counts: Counter[str] = Counter()
    for job, count in work(missing):
        counts[job.unit] += count
    return display.listing([display.plural(count, unit) for unit, count in counts.items()])


def seconds(job: Job, count: int) -> float:
    """On this machine's CPU: two operations for each parameter and token."""
    operations = 2 * (job.model.parameters or USUAL_PARAMETERS) * job.tokens
    return count * (operations / (EFFICIENCY * matrix_speed()) + job.seconds)


@cache
def matrix_speed() -> float:
    """Float32 operations a second."""
    left, right = np.ones((512, 768), np.float32), np.ones((768, 1536), np.float32)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        left @ right
        times.append(time.perf_counter() - start)
    return 2 * left.size * right.shape[1] / min(times)
