"""What a kind of exhibit is: its settings, a `compute` that asks the model, and a `render`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Generic, TypeVar

from generator.draw.panels import Panel
from generator.errors import NokenError
from generator.kinds.found import Batch
from generator.questions.chatting import Converse
from generator.questions.question import AnyQuestion
from generator.questions.writing import Define
from generator.results.lookup import Lookup, Reply
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.tables import Record, Row
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import MOST_DEFINITIONS, Chat, Length, Prompt
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.clouds import Cloud
from generator.space.definition import Definition

R = TypeVar("R")  # what `compute` hands to `render`


@dataclass(frozen=True)
class Prepared:
    """What a kind can make of the results that it has looked up."""

    render: Callable[[Sheet], Context]
    table: Callable[[SiteSettings], list[Record]]
    has_table: Callable[[], bool]


class AnyKind(ExhibitSettings):
    """A kind as the build sees it, whatever the type of its results. Subclass `Kind`."""

    # The sorts of question that `compute` may ask after its first replies, which `prune` must
    # allow for while those are missing. None means any sort.
    follow_ups: ClassVar[tuple[type[AnyQuestion], ...] | None] = None

    def prepare(self, lookup: Lookup) -> Prepared:
        raise NotImplementedError

    def method(self, lookup: Lookup) -> dict[str, object]:
        """The settings behind its answers, for the provenance of what is published."""
        return {"prompt": None, "seed": self.seed}

    def may_ask_later(self, folder: str) -> bool:
        """Whether results in a folder may answer questions that wait for a missing answer."""
        if self.follow_ups is None:
            return True
        has_control = self.dtype != "float32" and folder == Define.folder
        return has_control or any(sort.folder == folder for sort in self.follow_ups)

    def require_one_of(self, *keys: str) -> None:
        given = [key for key in keys if key in self.model_fields_set]
        if len(given) != 1:
            problem = f"has {' and '.join(given)}." if given else "has no input."
            raise NokenError(problem, f"Give exactly one of: {', '.join(keys)}.")


class Kind(AnyKind, Generic[R]):
    def compute(self, lookup: Lookup) -> R:
        """Ask for all that `render` will need. It may be called several times."""
        raise NotImplementedError

    def render(self, results: R, sheet: Sheet) -> Context:
        """Write files, figures and a `finding` on the sheet. Returns the template's variables."""
        raise NotImplementedError

    def rows(self, results: R) -> Iterable[Row]:
        """Its definitions, for definitions.csv and for `table` in Python."""
        return []

    def has_table(self, results: R) -> bool:
        """Whether definitions.csv is published."""
        return any(True for _ in self.rows(results))

    def table(self, results: R, lookup: Lookup, site: SiteSettings) -> list[Record]:
        """Its rows, with the columns that they share. A kind without definitions has its own."""
        shared: Record = {
            "exhibit": lookup.name,
            "model": lookup.model.name,
            "prompt": str(self.method(lookup)["prompt"]),
            "seed": self.seed,
        }
        return [row.record(shared) for row in self.rows(results)]

    def prepare(self, lookup: Lookup) -> Prepared:
        results = self.compute(lookup)
        return Prepared(
            partial(self.render, results),
            partial(self.table, results, lookup),
            partial(self.has_table, results),
        )


class Defining(Kind[R], Generic[R]):
    """A kind that asks for definitions."""

    prompt: Prompt = defaults.PROMPT
    length: Length = defaults.LENGTH

    def method(self, lookup: Lookup) -> dict[str, object]:
        return {"prompt": self.prompt, "seed": self.seed}

    def define(self, lookup: Lookup, cloud: Cloud, samples: int = 1) -> Reply[Definition]:
        return lookup.ask(Define(lookup.model, self.prompt, self.length, cloud, samples))


class Comparable(Defining[R], Generic[R]):
    """A kind that a comparison can set beside others of its own."""

    chat: Chat = False

    needs_encoder = True

    def method(self, lookup: Lookup) -> dict[str, object]:
        return {**super().method(lookup), "prompt": self._whole_prompt(lookup)}

    def define(self, lookup: Lookup, cloud: Cloud, samples: int = 1) -> Reply[Definition]:
        if not self.chat:
            return super().define(lookup, cloud, samples)
        prompt = self._whole_prompt(lookup)
        model = replace(lookup.model, misframed=(prompt,))  # as is any with special tokens
        return lookup.ask(Define(model, prompt, self.length, cloud, samples))

    def may_ask_later(self, folder: str) -> bool:
        return bool(self.chat) or super().may_ask_later(folder)

    def _whole_prompt(self, lookup: Lookup) -> str:
        if self.chat is False:
            return self.prompt
        message, reply = (self.prompt, "") if self.chat is True else (self.chat, self.prompt)
        return lookup.ask(Converse(lookup.model, message)).one() + reply

    def check_comparable(self) -> None:
        """Raise a NokenError if, with these settings, its panels would tell too little."""

    def sample(self, lookup: Lookup) -> R:
        """As `compute`, without what only its own page shows."""
        return self.compute(lookup)

    def panels(self, results: R, name: str) -> list[Panel]:
        """Its main charts. `name` is the exhibit's, for the links to its evidence."""
        raise NotImplementedError

    def groups(self, results: R) -> list[Group]:
        """The definitions behind those charts, each under the anchor to which a mark links."""
        raise NotImplementedError

    def batches(self, results: R) -> list[Batch]:
        """Its random points, in which themes can be found."""
        return []

    def control(self, lookup: Lookup) -> Reply[Definition] | None:
        """The definitions of real words, if they can be set beside its own."""
        return None


def limit_definitions(count: int) -> None:
    if count > MOST_DEFINITIONS:
        raise NokenError(
            f"samples: {count:,} definitions are past the limit of {MOST_DEFINITIONS:,} an "
            "exhibit.",
            "Lower `samples`, or split the exhibit in several.",
        )
