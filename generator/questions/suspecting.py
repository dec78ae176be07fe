"""A model's under-trained tokens: which seem so, and whether it can repeat them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from generator.errors import NokenError
from generator.questions.question import Question
from generator.space import undertrained
from generator.space.clouds import stream
from generator.space.table import Array

if TYPE_CHECKING:
    from generator.model.model import Model
    from generator.model.vocabulary import Vocabulary

# The token goes in every slot, and is asked for in all but the first.
COPYING = 'Copy the string.\nString: "{}"\nCopy: "{}"\nAgain: "{}"\nFour times:{}{}{}{}'
NEVER_IN_UTF8 = [0xC0, 0xC1, *range(0xF5, 0x100)]
SHARED = 0.9  # of the suspects, between two machines: many have all but the same score


@dataclass(frozen=True)
class Suspect:
    id: int
    text: str
    score: float  # standard deviations from the typical token; the lowest is least trained
    radius: float  # from the centroid, in token radii
    nearer: int  # tokens that lie nearer to the centroid
    withheld: bool = False

    def as_json(self) -> dict[str, object]:
        if self.withheld:  # its exact rank would name it
            return {"id": None, "text": "", "withheld": True, "radius": round(self.radius, 1)}
        place = {"score": self.score, "radius": self.radius, "nearer": self.nearer}
        return {"id": self.id, "text": self.text, **place}


@dataclass(frozen=True)
class Suspects:
    tokens: tuple[Suspect, ...]  # least trained first
    controls: tuple[Suspect, ...]  # drawn at random from all the others
    is_tied: bool
    reference: str  # what stood for tokens that are never used


@dataclass(frozen=True, eq=False)
class FindSuspects(Question[Suspects]):
    candidates: int
    controls: int
    seed: int

    key_name = "FindSuspects"
    folder = "suspects"
    unit = "token list"

    def answer(self, model: Model, index: int) -> Suspects:
        space, vocabulary, outputs = model.space, model.vocabulary, model.output_table()
        real = vocabulary.real
        reference, unused = _unused(vocabulary, outputs)
        suspicion = undertrained.suspect(space.table, outputs, real, unused)
        nearer = space.distances.argsort(kind="stable").argsort()

        def first(count: int, ids: Iterable[int]) -> tuple[Suspect, ...]:
            found = []
            for token in itertools.islice(_writable(ids, vocabulary), count):
                place = int(real.searchsorted(token))
                score = round(float(suspicion.scores[token]), 4)
                radius = round(float(space.distances[place]) / space.radius, 4)
                text = vocabulary.texts[token]
                found.append(Suspect(token, text, score, radius, int(nearer[place])))
            return tuple(found)

        ranked = real[suspicion.scores[real].argsort(kind="stable")].tolist()
        tokens = first(self.candidates, ranked)
        taken = {token.id for token in tokens}
        shuffled = stream("ordinary", self.seed).permutation(real).tolist()
        controls = first(self.controls, (token for token in shuffled if token not in taken))
        if not controls:
            raise NokenError(
                f"candidates: {self.model.name} has only {len(tokens):,} tokens to test.",
                "Ask for fewer, so that some are left as a control.",
            )
        return Suspects(tokens, controls, suspicion.is_tied, reference)

    def agrees(self, stored: Suspects, fresh: Suspects) -> bool:
        scores = {token.id: token.score for token in fresh.tokens + fresh.controls}
        everything = stored.tokens + stored.controls
        alike = [abs(scores.get(token.id, math.inf) - token.score) < 0.01 for token in everything]
        return bool(np.mean(alike) >= SHARED)


@dataclass(frozen=True, eq=False)
class Repeat(Question[float]):
    """For each token, the highest probability that the model gives it when it should copy it."""

    ids: tuple[int, ...]

    key_name = "Repeat"
    folder = "repetitions"
    unit = "repetition"
    block = 100
    answers_in_words = False

    @property
    def count(self) -> int:
        return len(self.ids)

    def check(self, model: Model) -> None:
        if (needed := len(_copying(model.vocabulary, 0)[0])) > model.vocabulary.context:
            raise NokenError(
                f"the test of repeating takes {needed} tokens; "
                f"{self.model.name} reads {model.vocabulary.context}.",
                "Choose another model.",
            )

    def answer(self, model: Model, index: int) -> float:
        token = self.ids[index]
        text, slots = _copying(model.vocabulary, token)
        asked = np.array(slots[1:])
        scores = model.score(text[:-1], len(text) - slots[1])
        return float(f"{math.exp(scores.chances[asked - asked[0], token].max()):.4g}")


def _copying(vocabulary: Vocabulary, token: int) -> tuple[list[int], list[int]]:
    """The ids of the test, and the token's places among them."""
    text, slots = [vocabulary.start_id], []
    for words in COPYING.split("{}")[:-1]:
        text += vocabulary.encode(words)
        slots.append(len(text))
        text.append(token)
    return text, slots


def _unused(vocabulary: Vocabulary, outputs: Array) -> tuple[str, Array]:
    """The surest sort of never-used token that this model has, by name and by ids."""
    ids = vocabulary.tokenizer.get_vocab()
    spellings = [spelt for byte in NEVER_IN_UTF8 for spelt in (chr(byte), f"<0x{byte:X}>")]
    bytes_ = (ids[spelt] for spelt in spellings if spelt in ids)
    special = set(vocabulary.tokenizer.all_special_ids) & vocabulary.texts.keys()
    sorts = {
        "bytes that UTF-8 never uses": [i for i in bytes_ if vocabulary.texts.get(i) == "\ufffd"],
        "padding rows": np.setdiff1d(np.arange(len(outputs)), vocabulary.real).tolist(),
        "special tokens": sorted(special - vocabulary.end_ids - {vocabulary.start_id}),
    }
    for name, rows in sorts.items():
        if outputs[rows].any():
            return name, np.array(rows)
    return "the average token, for want of any that is known to be unused", vocabulary.real


def _writable(ids: Iterable[int], vocabulary: Vocabulary) -> Iterator[int]:
    """Without special tokens, single bytes, parts of characters, and what no text is cut into."""
    special = set(vocabulary.tokenizer.all_special_ids)
    for token in ids:
        text = vocabulary.texts[token]
        is_text = token not in special and len(text.encode()) > 1 and "\ufffd" not in text
        # After a line break, SentencePiece adds no space.
        if is_text and any(token in vocabulary.encode(lead + text) for lead in ("", "\n")):
            yield token
