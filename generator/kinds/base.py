"""What a kind of exhibit is: its settings, a `compute` that asks the model, and a `render`."""

from dataclasses import replace
from typing import Any, ClassVar

from generator.draw.canvas import Picture
from generator.draw.panels import Panel
from generator.errors import NokenError
from generator.jobs.base import Job
from generator.jobs.define import Define
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source import defaults
from generator.source.fields import MOST_DEFINITIONS, Length, Prompt
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space import statistics
from generator.space.clouds import Cloud, Zone
from generator.space.statistics import Estimate

ROUNDING_SAMPLES = 100


class Kind(ExhibitSettings):
    comparable: ClassVar[bool] = False  # whether it has `panels`
    # The sorts of question that `compute` may ask after its first answers. None means any sort.
    follow_ups: ClassVar[tuple[type[Job], ...] | None] = None

    def compute(self, lab: Lab) -> Any:
        """Ask the lab for all that `render` will need. It may be called several times."""
        raise NotImplementedError

    def render(self, results: Any, sheet: Sheet) -> dict[str, Any]:
        """Write files, figures and a `finding` on the sheet. Returns the template's variables."""
        raise NotImplementedError

    def method(self, lab: Lab) -> dict[str, Any]:
        """The settings behind its answers, for the provenance of what is published."""
        return {"prompt": None, "seed": self.seed}

    def panels(self, results: Any, name: str) -> list[Panel]:
        """The charts by which a comparison sets this exhibit beside others."""
        raise NotImplementedError

    def picture(self, results: Any, site: SiteSettings) -> Picture:
        """The artwork, for `export`."""
        raise NotImplementedError

    @property
    def effort(self) -> float:
        """About how many seconds rendering takes, so that the longest can be started first."""
        return 1

    @property
    def private(self) -> bool:
        return False

    def may_ask_later(self, folder: str) -> bool:
        """Whether results in a folder may answer questions that wait for a missing answer."""
        if self.follow_ups is None:
            return True
        rounding: list[type[Job]] = [] if self.dtype == "float32" else [Define]
        return any(sort.folder == folder for sort in [*self.follow_ups, *rounding])

    def gather(self, lab: Lab) -> tuple[Any, Estimate | None]:
        """The results and, below float32, the share of definitions that rounding alone changes."""
        results = self.compute(lab)
        asked = next((job for job in lab.used.values() if isinstance(job, Define)), None)
        if asked is None or asked.model.dtype == "float32":
            return results, None
        control = replace(asked, cloud=Zone(self.seed), samples=ROUNDING_SAMPLES)
        exact = replace(control, model=replace(asked.model, dtype="float32", may_offload=True))
        pairs = zip(*lab.ask([control, exact]), strict=True)
        changed = sum(a["token_ids"] != b["token_ids"] for a, b in pairs)
        return results, statistics.share(changed, ROUNDING_SAMPLES)


class Defining(Kind):
    """A kind that asks for definitions."""

    prompt: Prompt = defaults.PROMPT
    length: Length = defaults.LENGTH

    def method(self, lab: Lab) -> dict[str, Any]:
        return {"prompt": self.prompt, "seed": self.seed}

    def define(self, lab: Lab, cloud: Cloud, samples: int = 1) -> Define:
        return Define(lab.model, self.prompt, self.length, cloud, samples)


def limit_definitions(count: int) -> None:
    if count > MOST_DEFINITIONS:
        raise NokenError(
            f"samples: {count:,} definitions are past the limit of {MOST_DEFINITIONS:,} an "
            "exhibit.",
            "Lower `samples`, or split the exhibit in several.",
        )


def one_of(settings: Kind, *keys: str) -> None:
    given = [key for key in keys if key in settings.model_fields_set]
    if len(given) != 1:
        problem = f"has {' and '.join(given)}." if given else "has no input."
        raise NokenError(problem, f"Give exactly one of: {', '.join(keys)}.")
