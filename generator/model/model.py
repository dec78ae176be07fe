"""One language model, as the rest of Noken sees it. Its weights load at first need."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from generator.basics import terminal
from generator.model import (
    decoding,
    devices,
    engine,
    hub,
    memory,
    predictions,
    scoring,
    word_states,
)
from generator.model.branching import Branches
from generator.model.engine import Engine, Use
from generator.model.identity import ModelId
from generator.model.network import Frame, Network
from generator.model.pretrained import Pretrained
from generator.model.vocabulary import Vocabulary
from generator.model.ways import Way
from generator.space.senses import Senses
from generator.space.table import Array, Space

if TYPE_CHECKING:
    from generator.space.word_map import WordMap

CPU_ROWS, ACCELERATOR_ROWS = 384, 4096  # larger batches cost memory, and are hardly faster
CPU_BATCH_BYTES = 800e6  # or, for a larger model, a byte for each parameter
SCORED_ROWS = 256  # rows or positions whose logits exist at once
SCORE_BYTES = 12  # for each token of the vocabulary: its logit, and two float32 copies
REMEMBERED = 32  # the latest windows, of which `expect` needs no second reading
USABLE = 0.7  # of the free memory


class Model(Pretrained):
    def __init__(self, identity: ModelId, device: str = "auto", plain: bool = False) -> None:
        """With `plain`, nothing of transformers' model is replaced, cached or batched."""
        super().__init__(identity, device)
        self.plain = plain
        self.vocabulary = Vocabulary(hub.fetch_description(identity), identity.name)
        self.titles: dict[tuple[str, ...], str] = {}  # by theme; an edit changes few themes
        self._word_maps: dict[Hashable, WordMap] = {}
        self._expected: dict[tuple[int, ...], Array] = {}

    def check_fit(self) -> devices.Placement:
        return devices.placement(self.identity, self.vocabulary.parameters, self.device)

    @cached_property
    def engine(self) -> Engine:
        with terminal.interlude(f"loading {self.identity.name}"):
            return self._backoff("loading").attempt(lambda: Engine(self._load, self.plain))

    def _load(self) -> Network:
        place = self.check_fit()
        return Network.load(self.download(), self.identity.dtype, place, self.vocabulary)

    @property
    def network(self) -> Network:
        return self.engine.network

    @cached_property
    def space(self) -> Space:
        return Space(self._backoff("loading").attempt(self._table), self.vocabulary)

    def _table(self) -> Array:
        table = np.empty((self.vocabulary.rows, self.vocabulary.width), np.float32)
        for ids in np.array_split(np.arange(len(table)), 16):
            table[ids] = self.network.embed(ids).float().cpu().numpy()
        return table

    def output_table(self) -> Array:
        return self._backoff("loading").attempt(self.network.output_table)

    def unload(self) -> None:
        for part in ("engine", "space", "senses"):
            vars(self).pop(part, None)
        memory.release()

    def in_chat(self, message: str) -> str:
        return self.vocabulary.in_chat(message, hub.fetch_chat_template(self.identity))

    def define(self, prompt: str, length: int, vectors: Iterable[Array]) -> Iterator[list[int]]:
        """Definitions in order, a batch at a time."""
        frame, stops = self.vocabulary.frame(prompt), self.vocabulary.stops
        positions = _positions(frame, length)
        way = self._way(engine.DEFINITIONS, positions)
        row_bytes, most = self._row_bytes(positions), ACCELERATOR_ROWS
        if self.device.type == "cpu":
            batch_bytes = max(CPU_BATCH_BYTES, self.vocabulary.parameters)
            most = min(CPU_ROWS, int(batch_bytes / row_bytes))
        return self._backoff("writing a definition with", self._fitting(row_bytes, most)).map(
            lambda batch: decoding.decode(way, frame, np.array(batch), length, stops), vectors
        )

    def branches(self, prompt: str, length: int, vector: Array) -> Branches:
        """For a tree whose paths are up to `length` tokens long."""
        frame = self.vocabulary.frame(prompt)
        way = self._way(engine.TREES, _positions(frame, length))
        backoff = self._backoff("growing a tree with", self._scored_rows(1))
        return Branches(way, frame, vector, backoff)

    def predict(self, ids: list[int], count: int) -> tuple[Array, Array]:
        """The likeliest token at each of the last `count` places, and the surprisal there."""
        way, window = self._way(engine.PREDICTIONS, len(ids)), [self.vocabulary.start_id, *ids]
        piece = self._scored_rows(1, SCORED_ROWS if way.remembers else count)
        backoff = self._backoff("reading a text with", piece)
        found = backoff.attempt(lambda: predictions.predict(way, window, count, backoff.size))
        self._expected[count, *ids] = found.expected
        if len(self._expected) > REMEMBERED:
            del self._expected[next(iter(self._expected))]
        return found.likeliest, found.surprisal

    def expect(self, ids: list[int], count: int) -> Array:
        """Each token's mean log-probability there."""
        if (count, *ids) not in self._expected:
            self.predict(ids, count)
        return self._expected[count, *ids]

    def sample(self, chances: Array) -> tuple[Array, Array]:
        positions = chances.shape[1]
        way = self._way(engine.SAMPLES, positions)

        def write(batch: list[Array]) -> list[tuple[Array, Array]]:
            ids, predicted = predictions.sample(way, [self.vocabulary.start_id], np.array(batch))
            return list(zip(ids, predicted, strict=True))

        backoff = self._backoff("sampling a text from", self._scored_rows(positions))
        ids, predicted = zip(*backoff.map(write, chances), strict=True)
        return np.array(ids), np.array(predicted)

    def score(self, text: Sequence[int | Array], count: int) -> scoring.Scores:
        backoff = self._backoff("reading a text with")
        return backoff.attempt(lambda: scoring.score(self.network, text, count))

    def score_written(self, text: Sequence[int | Array], count: int) -> scoring.Scores:
        """As when it was written, token by token. Some models rescale a text that is long."""
        if len(text) <= self.engine.horizon:
            return self.score(text, count)
        ends = range(len(text) - count + 1, len(text) + 1)
        return scoring.Scores.join([self.score(text[:end], 1) for end in ends])

    @cached_property
    def senses(self) -> Senses:
        return Senses(self._read_words, self.vocabulary.texts.values())

    def word_map(self, lists: tuple[tuple[str, ...], ...]) -> "WordMap":
        from generator.space.word_map import WordMap  # imports scikit-learn

        if lists not in self._word_maps:
            self._word_maps[lists] = WordMap(lists, self.senses)
        return self._word_maps[lists]

    def _read_words(self, words: Sequence[str]) -> Array:
        """[words, width]: the state after each, in the glossary. Rows of one length go together."""
        before, after = map(self.vocabulary.encode, word_states.GLOSSARY.split("{}"))
        opening = [self.vocabulary.start_id, *before]
        entries = [self.vocabulary.encode(f" {w}")[: word_states.LONGEST] + after for w in words]
        positions = len(opening) + word_states.LONGEST + len(after)
        way = self._way(engine.DEFINITIONS, positions)
        rows = self._fitting(self._row_bytes(positions), word_states.ROWS)
        backoff = self._backoff("reading words with", rows)
        states: dict[int, Array] = {}
        for length in sorted(set(map(len, entries))):
            alike = [index for index, entry in enumerate(entries) if len(entry) == length]
            found = backoff.map(
                partial(word_states.read, way, opening), (entries[i] for i in alike)
            )
            states.update(zip(alike, found, strict=True))
        return np.array([states[index] for index in range(len(words))])

    def _way(self, use: Use, positions: int) -> Way:
        return self._backoff("checking").attempt(lambda: self.engine.way(use, positions))

    def _row_bytes(self, positions: int) -> float:
        """About what one text takes: its keys and values, and a step's activations."""
        shape, width = self.vocabulary.shape, self.vocabulary.width
        heads = getattr(shape, "num_attention_heads", 1)
        shared = (getattr(shape, "num_key_value_heads", None) or heads) / heads
        cached = 2 * getattr(shape, "num_hidden_layers", 32) * positions * width * shared
        return (cached + 100 * width) * self.network.dtype.itemsize

    def _scored_rows(self, positions: int, most: int = SCORED_ROWS) -> int:
        row_bytes = self._row_bytes(positions) + SCORE_BYTES * self.vocabulary.rows
        return self._fitting(row_bytes, most)

    def _fitting(self, row_bytes: float, most: int) -> int:
        return max(1, min(most, int(USABLE * devices.free_bytes(self.device) / row_bytes)))


def _positions(frame: Frame, length: int) -> int:
    """The slot is read, and the last token written is not."""
    return len(frame[0]) + len(frame[1]) + length
