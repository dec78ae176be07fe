"""Questions about a text's tokens and the model's predictions of them."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from generator.errors import NokenError
from generator.questions.question import Question
from generator.space.clouds import stream

if TYPE_CHECKING:
    from generator.model.model import Model

WINDOW, CONTEXT = 1024, 256
HEARD_WINDOWS = 3  # of a long text, evenly spread
UNSEEN = 0.05  # nats: too little to change a picture, and more than half precision does
REFERENCE_SHAPE = (64, 96)  # texts, and tokens in each


@dataclass(frozen=True)
class Tokens:
    """Token ids, and occurrences: runs of tokens that begin and end with whole characters.

    Occurrence i begins at token `firsts[i]` and at character `starts[i]`, and runs to the next. So
    they join to the text even where the tokenizer drops or rewrites characters.
    """

    ids: tuple[int, ...]
    firsts: tuple[int, ...]
    starts: tuple[int, ...]
    window: int  # the most tokens that are read at once


@dataclass(frozen=True, eq=False)
class Tokenise(Question[Tokens]):
    text: str

    key_name = "Tokenise"
    folder = "texts"
    unit = "text"

    def check(self, model: Model) -> None:
        if not model.vocabulary.encode(self.text[:1000] + self.text[-1000:]):
            raise NokenError(f"text: {self.model.name} finds no tokens in it.", "Add some words.")

    def answer(self, model: Model, index: int) -> Tokens:
        ids, spans = model.vocabulary.split(self.text)
        firsts, starts, reached = [0], [0], 0
        for position, (start, end) in enumerate(spans):
            if start >= reached > starts[-1] and reached < len(self.text):
                firsts.append(position)
                starts.append(reached)
            reached = max(reached, end)
        window = min(WINDOW, model.vocabulary.context)
        return Tokens(tuple(ids), tuple(firsts), tuple(starts), window)


def windows(tokens: int, window: int) -> list[tuple[int, int, int]]:
    """Each window's first token read, first token predicted, and end. A start token precedes it."""
    context = min(CONTEXT, window // 2)
    bounds = [0, *range(window - 1, tokens, window - 1 - context), tokens]
    return [(max(0, start - context), start, stop) for start, stop in pairwise(bounds)]


@dataclass(frozen=True)
class Window:
    """For each token: the likeliest in its place, that one's text, and its own surprisal."""

    predicted: tuple[int, ...]
    texts: tuple[str, ...]
    surprisal: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Predict(Question[Window]):
    ids: tuple[int, ...]
    window: int

    key_name = "Predict"
    folder = "predictions"
    unit = "window"
    block = 4

    @property
    def count(self) -> int:
        return len(windows(len(self.ids), self.window))

    def answer(self, model: Model, index: int) -> Window:
        first, start, stop = windows(len(self.ids), self.window)[index]
        predicted, surprisal = model.predict(list(self.ids[first:stop]), stop - start)
        return Window(
            predicted=tuple(predicted.tolist()),
            texts=tuple(model.vocabulary.texts[token] for token in predicted.tolist()),
            surprisal=tuple(np.abs(surprisal.astype(float)).round(4).tolist()),
        )


@dataclass(frozen=True, eq=False)
class Listen(Question[tuple[float, ...]]):
    """For each pair of lists: how much more the model expects the first, all through a text.

    The answer is empty if the model lacks the words.
    """

    ids: tuple[int, ...]
    window: int
    poles: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]

    key_name = "Listen"
    folder = "manners"
    unit = "manner"
    answers_in_words = False

    def answer(self, model: Model, index: int) -> tuple[float, ...]:
        pairs = [[_whole_tokens(words, model) for words in pair] for pair in self.poles]
        if not all(first and second for first, second in pairs):
            return ()
        heard = _spread(windows(len(self.ids), self.window))
        expected = np.average(
            [
                model.expect(list(self.ids[first:stop]), stop - start)
                for first, start, stop in heard
            ],
            axis=0,
            weights=[stop - start for _, start, stop in heard],
        )
        return tuple(round(float(expected[a].mean() - expected[b].mean()), 4) for a, b in pairs)

    def agrees(self, stored: tuple[float, ...], fresh: tuple[float, ...]) -> bool:
        return len(stored) == len(fresh) and np.allclose(stored, fresh, rtol=0, atol=UNSEEN)


def _spread(every: list[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    """The windows that hold the middles of equal parts of the text."""
    if len(every) <= HEARD_WINDOWS:
        return every
    stops = [stop for _, _, stop in every]
    middles = (np.arange(HEARD_WINDOWS) + 0.5) / HEARD_WINDOWS * stops[-1]
    return [every[index] for index in np.unique(np.searchsorted(stops, middles))]


def _whole_tokens(words: tuple[str, ...], model: Model) -> list[int]:
    """Empty, unless the model has a token for most of them."""
    ids = [token for word in words if (token := model.vocabulary.token(word)) is not None]
    return ids if 2 * len(ids) > len(words) else []


@dataclass(frozen=True)
class Reference:
    """The tokens of all the texts, one text after another, and the predictions of them."""

    ids: tuple[int, ...]
    predicted: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class SampleReference(Question[Reference]):
    """Text sampled from the model itself: what any text would show, without a corpus."""

    key_name = "Improvise"
    folder = "references"
    unit = "reference sample"
    answers_in_words = False

    def answer(self, model: Model, index: int) -> Reference:
        chances = stream("reference").random_sample(REFERENCE_SHAPE)
        ids, predicted = model.sample(chances[:, : model.vocabulary.context - 1])
        return Reference(tuple(ids.ravel().tolist()), tuple(predicted.ravel().tolist()))
