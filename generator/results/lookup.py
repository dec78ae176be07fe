"""How an exhibit gets its answers: from the store, or not yet.

A kind's `compute` asks its questions and then reads the replies. Reading one that is not stored
stops it; all that it has asked so far is computed, and it runs again from the top. So kinds never
touch a model, a cold build reads the store just as a warm one does, and the missing work of all
exhibits can be pooled.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Generic, Literal, TypeVar

from generator.basics.keys import digest
from generator.basics.sealed import Sealed
from generator.model.identity import ModelId, Provenance
from generator.questions.interpreting import FindThemes, FindWords, SortWords
from generator.questions.predicting import Listen, Predict, Tokenise, Tokens
from generator.questions.question import AnyQuestion, M, Question
from generator.results.gate import Gate
from generator.results.store import Address, Store
from generator.source.settings import ExhibitSettings
from generator.space.manner import POLES, can_be_heard
from generator.space.passage import Passage, Words
from generator.space.words import SplitText

A = TypeVar("A")
T = TypeVar("T")
S = TypeVar("S", bound=ExhibitSettings)
RUN_LENGTH = 12


class NotComputedError(Exception):
    """A reply was read before its answers were stored."""


class NoEncoderError(NotComputedError):
    """The site does without one, so there is nothing to wait for."""


@dataclass(frozen=True)
class Task:
    """One block of a question's answers, to be computed."""

    question: AnyQuestion
    start: int
    stop: int

    @property
    def address(self) -> Address:
        return Address(self.question.folder, self.question.key, self.start, self.stop)

    def __len__(self) -> int:
        return self.stop - self.start


@dataclass(frozen=True)
class Reply(Generic[A]):
    _answers: list[A] | None

    def all(self) -> list[A]:
        if self._answers is None:
            raise NotComputedError
        return self._answers

    def one(self) -> A:
        return self.all()[0]


@dataclass
class Lookup:
    store: Store
    gate: Gate
    exhibits: Mapping[str, ExhibitSettings]  # this one, and those that it may draw on
    models: Mapping[str, ModelId]  # and their models
    name: str
    redone: Collection[Address] | None = None  # under --fresh, the only blocks that count
    frozen: bool = False  # nothing will be computed
    pinned_encoder: ModelId | Literal[False] | None = False  # None: wanted, but not to be had
    asked: list[AnyQuestion] = field(default_factory=list)
    used: dict[Address, AnyQuestion] = field(default_factory=dict)
    answered: dict[str, list[object]] = field(default_factory=dict)  # as JSON, by key and count
    missing: list[Task] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the sections that lack their results

    @property
    def model(self) -> ModelId:
        return self.models[self.name]

    @property
    def encoder(self) -> ModelId:
        """For a kind that says `needs_encoder`. Read it first thing inside `optional`."""
        if self.pinned_encoder is False:
            raise NoEncoderError
        if self.pinned_encoder is None:
            raise NotComputedError
        return self.pinned_encoder

    def of(self, name: str) -> "Lookup":
        """For another exhibit. What is asked there counts as asked here."""
        return replace(self, name=name)

    def settings(self, name: str, kind: type[S]) -> S:
        found = self.exhibits[name]
        assert isinstance(found, kind), "`check` refuses any other kind"
        return found

    def ask(self, question: Question[A, M]) -> Reply[A]:
        """Ask all that you can before you read a reply, so that it is computed in one round."""
        answers = self._find(question)
        return Reply(answers and self.gate.screen(question, answers))

    def optional(self, section: str, compute: Callable[["Lookup"], T]) -> T | None:
        """The results of a section that the page can do without, or None while they are lacking.

        A build computes them like any others. A frozen one leaves the section out and says so,
        which is how a site that an earlier release stored still builds.
        """
        own = replace(self, missing=[])
        try:
            return compute(own)
        except NoEncoderError:
            return None
        except NotComputedError:
            self.left_out.append(section)
            return None
        finally:
            damaged = [task for task in own.missing if self.store.path(task.address).exists()]
            self.missing += damaged if self.frozen else own.missing

    def each(self, names: Iterable[str], compute: Callable[[str], T]) -> list[T]:
        """For every name, so that one which must wait does not hide what the others ask."""
        found, is_waiting = [], False
        for name in names:
            try:
                found.append(compute(name))
            except NotComputedError:
                is_waiting = True
        if is_waiting:
            raise NotComputedError
        return found

    def read(self, text: Sealed[str], private: bool) -> Passage:
        """A text with the model's predictions."""
        tokens = self._tokens(text.unseal())
        windows = Reply(self._find(Predict(self.model, tokens.ids, tokens.window))).all()
        return self.gate.passage(text.unseal(), tokens, windows, private)

    def read_words(
        self,
        passage: Passage,
        subjects: tuple[tuple[str, ...], ...],
        in_context: bool,
        drawing: int,
    ) -> Words:
        """The same text as whole words, sorted into the subjects that these lists stand for."""
        text = passage.text.unseal()
        bounds = Reply(self._find(FindWords(self.model, text))).one()
        split = SplitText(text, bounds, passage.spans.unseal())
        sorted_ = Reply(self._find(SortWords(self.model, split.distinct, subjects, in_context)))
        wanted = FindThemes(self.model, split.distinct, split.ink_by_entry, drawing)
        themes = Reply(self._find(wanted))
        readings = self._listen(text) if drawing > 2 and can_be_heard(split) else None
        return self.gate.words(passage, split, sorted_.one(), themes.one(), readings, drawing)

    def _tokens(self, text: str) -> Tokens:
        return Reply(self._find(Tokenise(self.model, text))).one()

    def _listen(self, text: str) -> tuple[float, ...]:
        tokens = self._tokens(text)
        return self.ask(Listen(self.model, tokens.ids, tokens.window, POLES)).one()

    def provenance(self, of_encoder: bool = False) -> list[Provenance]:
        """The different circumstances in which the answers so far were computed, earliest first."""
        found: list[Provenance] = []
        for address, question in self.used.items():
            if question.model.is_encoder == of_encoder and (block := self.store.read(address)):
                record = block.provenance.copy()
                record["model"] = question.model.name
                if record not in found:
                    found.append(record)
        return found

    def run(self) -> str:
        """A name for exactly the answers so far. Of a private text, it could confirm a guess."""
        if any(settings.private for settings in self.exhibits.values()):
            return ""
        return digest(self.answered)[:RUN_LENGTH]

    def _find(self, question: Question[A, M]) -> list[A] | None:
        """The answers, if all are stored. Otherwise the tasks for the rest are noted."""
        self.asked.append(question)
        items: list[object] = []
        tasks: list[Task] = []
        reached, count = 0, question.count
        for address in self.store.addresses(question.key):
            if address.start >= count or address.stop <= reached or reached >= count:
                continue
            tasks += _tasks(question, reached, address.start)
            block = self.store.read(address)
            self.used[address] = question
            if block and (self.redone is None or address in self.redone):
                items += block.items[max(0, reached - address.start) :]
            else:
                tasks.append(Task(question, address.start, address.stop))
            reached = address.stop
        tasks += _tasks(question, reached, count)
        self.missing += tasks
        if tasks:
            return None
        self.answered[f"{question.key}:{count}"] = items[:count]
        return question.load(items[:count])


def _tasks(question: AnyQuestion, start: int, stop: int) -> list[Task]:
    """The answers from `start` to `stop`, cut wherever a whole block ends."""
    next_block = (start // question.block + 1) * question.block
    bounds = [start, *range(next_block, stop, question.block), stop]
    return [Task(question, first, last) for first, last in pairwise(bounds) if first < last]
