"""The one gate between stored results and the kinds of exhibit.

What comes out of it can be printed as it is. The model's words that match `withhold`, and all of a
private text, are replaced or sealed here, so no kind or template needs to know of either.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar, cast

import numpy as np

from generator.basics.sealed import WITHHELD, Sealed
from generator.questions.finishing import Ending, Endings
from generator.questions.growing import Tree, TreeNode
from generator.questions.interpreting import Sorted
from generator.questions.measuring import ProbeScores
from generator.questions.predicting import Tokens, Window
from generator.questions.question import M, Question
from generator.questions.suspecting import Suspect, Suspects
from generator.results import private_words
from generator.space.axes import Reading
from generator.space.borrowing import borrow
from generator.space.definition import Definition
from generator.space.manner import Manner
from generator.space.passage import Occurrence, Passage, Word, Words
from generator.space.voice import hear
from generator.space.words import NONE, Spans, SplitText, Theme

A = TypeVar("A")
CONTEXT = 6  # occurrences before a prediction, with which it might spell a withheld word


class Gate:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
        self._known: dict[str, list[tuple[int, int]]] = {}

    def withholds(self, text: str) -> bool:
        return bool(self._matches(text))

    def screen(self, question: Question[A, M], answers: list[A]) -> list[A]:
        if not question.answers_in_words:
            return answers
        return [cast("A", self._screen(answer)) for answer in answers]

    def passage(
        self, text: str, tokens: Tokens, windows: Sequence[Window], private: bool
    ) -> Passage:
        """The author's own words stay, even where the model foresaw them."""
        ids = np.array(tokens.ids)
        predicted = np.concatenate([window.predicted for window in windows])
        surprisal = np.concatenate([window.surprisal for window in windows])
        guesses = [guess for window in windows for guess in window.texts]
        spans = list(pairwise([*tokens.firsts, len(ids)]))
        rank = surprisal + 1000 * (ids != predicted)  # any miss comes before any hit
        chiefs = [start + int(rank[start:stop].argmax()) for start, stop in spans]
        totals = np.add.reduceat(surprisal, tokens.firsts).round(4)
        pieces = [tokens.ids[start:stop] for start, stop in spans]

        texts = [text[start:stop] for start, stop in pairwise([*tokens.starts, len(text)])]
        shown = []
        for index, chief in enumerate([] if private else chiefs):
            guess, guess_id = guesses[chief], int(predicted[chief])
            found = Occurrence(
                texts[index],
                tokens.ids[chief],
                pieces[index],
                guess,
                guess_id,
                float(totals[index]),
            )
            before = "".join(texts[max(0, index - CONTEXT) : index])
            if found.missed and self._completes(before, guess):
                found = replace(found, predicted_text=WITHHELD, predicted_id=None)
            shown.append(found)
        reading = Reading(ids[chiefs], predicted[chiefs], totals)
        lengths = np.array([len(each) for each in pieces])
        measured = Sealed(Spans(np.array(tokens.starts), lengths, totals, reading.missed))
        return Passage(
            tuple(shown), private, Sealed(pieces), Sealed(reading), Sealed(text), measured
        )

    def words(
        self,
        passage: Passage,
        split: SplitText,
        sorted_: Sorted,
        groups: Sequence[Theme],
        readings: Sequence[float] | None,
        drawing: int,
    ) -> Words:
        columns, owners, voice = sorted_.columns(split), split.owners, hear(split)
        manner = Manner.of(readings, voice.verse) if readings else None
        if passage.private:
            columns, moved_to = private_words.blur(columns)
            owners = np.where(owners == NONE, NONE, moved_to[owners])
            voice, manner = voice.coarse(), manner and manner.coarse()
            return Words((), "", (), split.known, columns, Sealed(owners), voice, manner)
        themes = [group for group in groups if group.is_listed]
        screened = tuple(
            replace(theme, title=WITHHELD) if self.withholds(theme.title) else theme
            for theme in themes
        )
        shown = tuple(_shown_words(passage, split, themes))
        if sorted_.in_context:  # never a private text, whose tints would tell what stands by what
            lenders = split.grouped_by([group.with_fringe() for group in groups])
            columns = borrow(columns, lenders, drawing)
        ending = split.text[split.ends[-1] :]
        return Words(shown, ending, screened, split.known, columns, Sealed(owners), voice, manner)

    def _screen(self, answer: object) -> object:
        match answer:
            case Definition():
                return answer.withhold() if self.withholds(answer.text) else answer
            case Tree():
                return self._prune(answer)
            case Endings():
                return replace(answer, found=tuple(map(self._screen_ending, answer.found)))
            case Suspects():
                tokens, controls = map(self._screen_tokens, (answer.tokens, answer.controls))
                return replace(answer, tokens=tokens, controls=controls)
            case ProbeScores():
                nearest = (token for token in answer.nearest if not self.withholds(token.text))
                return replace(answer, nearest=tuple(nearest))
        raise TypeError(f"the gate cannot screen a {type(answer).__name__}, so it stays shut")

    def _screen_ending(self, ending: Ending) -> Ending:
        if not self.withholds(ending.definition.text):
            return ending
        return replace(ending, definition=ending.definition.withhold(), reach=())

    def _screen_tokens(self, tokens: Sequence[Suspect]) -> tuple[Suspect, ...]:
        return tuple(
            replace(token, text=WITHHELD, withheld=True) if self.withholds(token.text) else token
            for token in tokens
        )

    def _prune(self, tree: Tree) -> Tree:
        """Only whole branches can be judged, since a word may be spelt over several nodes.

        A node stays if some branch through it is clean up to the node's end.
        """
        texts = [""]  # by node, counting the root as 0
        for node in tree.nodes:
            texts.append(texts[node.parent] + node.text)
        clean: dict[int, int] = {}  # by node, the most that any branch through it may show
        for index, node in reversed(list(enumerate(tree.nodes, 1))):  # children first
            if index not in clean:
                clean[index] = self._clean_length(texts[index])
            clean[node.parent] = max(clean.get(node.parent, 0), clean[index])

        kept: list[TreeNode] = []
        cut: list[float] = []
        renumbered = {0: 0}
        for index, node in enumerate(tree.nodes, 1):
            if node.parent not in renumbered:
                continue
            if len(texts[index]) <= clean[index]:
                kept.append(replace(node, parent=renumbered[node.parent]))
                renumbered[index] = len(kept)
            else:
                cut.append(node.p)
        return Tree(tuple(kept), tree.mass, withheld=tuple(cut))

    def _clean_length(self, text: str) -> int:
        """How much of a text comes before the first word that has a match in it."""
        if not self.withholds(text):
            return len(text)
        first = min(start for start, _ in self._matches(text))
        return len(re.sub(r"\w+\Z", "", text[:first]))

    def _completes(self, before: str, piece: str) -> bool:
        """Whether a piece matches, alone or as the end of what was written before it."""
        ends = (end for _, end in self._matches(before + piece))
        return self.withholds(piece) or any(end > len(before) for end in ends)

    def _matches(self, text: str) -> list[tuple[int, int]]:
        if text not in self._known:
            self._known[text] = [m.span() for p in self._patterns for m in p.finditer(text)]
        return self._known[text]


def _shown_words(passage: Passage, split: SplitText, themes: Sequence[Theme]) -> Iterator[Word]:
    """What was expected of a word is the prediction at its first miss, already screened."""
    theme_of = split.grouped_by(themes).tolist()
    starts = passage.spans.unseal().starts
    firsts = np.searchsorted(starts, split.starts, side="right") - 1
    reached = 0
    for index, text in enumerate(split.written):
        start, expected = int(split.starts[index]), None
        if not split.foreseen[index]:
            at = next(i for i in range(firsts[index], len(starts)) if passage.shown[i].missed)
            expected = split.text[start : starts[at]] + passage.shown[at].predicted_text
            expected = expected.lstrip(" ") or expected
        surprisal = round(float(split.surprisal[index]), 4)
        yield Word(text, split.text[reached:start], expected, surprisal, theme_of[index])
        reached = start + len(text)
