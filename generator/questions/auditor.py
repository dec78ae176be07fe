"""Whether stored answers follow from the model, judged without the code that wrote them.

What a model wrote is not written again, but read: one plain pass over a stored text gives the
probabilities at all its places, with no cache, no batch and no decoding loop.
"""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING

import numpy as np

from generator.questions.finishing import Endings, Finish
from generator.questions.growing import Grow, Tree, TreeNode
from generator.questions.predicting import (
    REFERENCE_SHAPE,
    Predict,
    Reference,
    SampleReference,
    Window,
    windows,
)
from generator.questions.question import AnyQuestion
from generator.questions.writing import Define
from generator.space.definition import Definition
from generator.space.table import Array
from generator.space.trees import Path

if TYPE_CHECKING:
    from generator.model.model import Model
    from generator.model.scoring import Scores

# Errors are in units of the slack that rounding is allowed. A few in many may pass 1.
OUTLIERS, WORST = 0.01, 10
GREATEST_SURPRISAL = 100  # that is stored
DECIMALS = 1e-4  # of a stored surprisal


class Auditor:
    def __init__(self, model: Model, leaves: int, chance: random.Random) -> None:
        """`model` is a plain one. Of a tree, every node on the way to some `leaves` is judged."""
        self.model, self.vocabulary = model, model.vocabulary
        self.leaves, self.chance = leaves, chance

    def confirms(self, question: AnyQuestion, index: int, item: object) -> bool:
        (stored,) = question.load([item])
        match question, stored:
            case Define(), Definition():
                return self._definition(question, index, list(stored.token_ids))
            case Grow(), Tree():
                return self._tree(question, stored)
            case Finish(), Endings():
                return self._endings(question, stored)
            case Predict(), Window():
                return self._window(question, index, stored)
            case SampleReference(), Reference():
                return self._reference(stored)
        return question.is_repeated(self.model, index, item)

    def _definition(self, question: Define, index: int, ids: list[int]) -> bool:
        *early, last = self.vocabulary.stops[ids]
        if any(early) or len(ids) > question.length or (len(ids) < question.length and not last):
            return False
        before, after = self.vocabulary.frame(question.prompt)
        vector = question.cloud.sample(self.model.space, index)
        scores = self.model.score_written([*before, vector, *after, *ids[:-1]], len(ids))
        return _are_small(_shortfalls(scores, ids))

    def _window(self, question: Predict, index: int, stored: Window) -> bool:
        first, start, stop = windows(len(question.ids), question.window)[index]
        text = [self.vocabulary.start_id, *question.ids[first : stop - 1]]
        scores = self.model.score(text, stop - start)
        surprisal = np.minimum(-_at(scores, question.ids[start:stop]), GREATEST_SURPRISAL)
        errors = np.abs(surprisal - stored.surprisal) / (scores.slack + DECIMALS)
        return _are_small(np.maximum(errors, _shortfalls(scores, stored.predicted)))

    def _reference(self, stored: Reference) -> bool:
        """The predictions in one of its texts."""
        texts = REFERENCE_SHAPE[0]
        chosen = self.chance.randrange(texts)
        ids, predicted = (
            np.reshape(part, (texts, -1))[chosen].tolist()
            for part in (stored.ids, stored.predicted)
        )
        scores = self.model.score_written([self.vocabulary.start_id, *ids[:-1]], len(ids))
        return _are_small(_shortfalls(scores, predicted))

    def _tree(self, question: Grow, stored: Tree) -> bool:
        reach = _cumulative(stored.nodes)
        children = defaultdict(list)
        for path in list(reach)[1:]:
            children[path[:-1]].append(path[-1])
        least = min(reach.values()) if len(reach) == question.nodes else question.cutoff
        leaves = [path for path in reach if path not in children]
        before, after = self.vocabulary.frame(question.prompt)
        vector = question.point.locate(self.model.space)
        errors: dict[Path, float] = {}
        for leaf in self.chance.sample(leaves, min(len(leaves), self.leaves)):
            ended = len(leaf) == question.length or (leaf and self.vocabulary.stops[leaf[-1]])
            trunk = leaf[:-1] if ended else leaf
            scores = self.model.score_written([*before, vector, *after, *trunk], len(trunk) + 1)
            for depth in range(len(trunk) + 1):
                fork = trunk[:depth]
                kept = {token: reach[*fork, token] / reach[fork] for token in children[fork]}
                error = _fork_error(scores.chances[depth], kept, question.top, least / reach[fork])
                errors[fork] = error / scores.slack[depth]
        whole = math.isclose(sum(astuple(stored.mass)), 1, abs_tol=1e-4)
        return whole and _are_small(np.array(list(errors.values())))

    def _endings(self, question: Finish, stored: Endings) -> bool:
        """The probabilities of the likeliest and of some others. The search is not run again."""
        before, after = self.vocabulary.frame(question.prompt)
        vector, closers = question.point.locate(self.model.space), question.closers(self.vocabulary)
        others = stored.found[1:]
        errors = [0.0]
        for ending in [
            *stored.found[:1],
            *self.chance.sample(others, min(len(others), self.leaves)),
        ]:
            ids = ending.definition.token_ids
            scores = self.model.score_written([*before, vector, *after, *ids], len(ids) + 1)
            steps = [*_at(scores, ids), np.logaddexp.reduce(scores.chances[-1, closers])]
            claimed = np.diff(np.log([1, *ending.reach, ending.p]))
            errors += list(np.abs(steps - claimed) / (scores.slack + DECIMALS))
        return _are_small(np.array(errors))


def _cumulative(nodes: Sequence[TreeNode]) -> dict[Path, float]:
    """Each node's probability, by its path, starting with the root."""
    paths: list[Path] = [()]
    for node in nodes:
        paths.append((*paths[node.parent], node.id))
    return dict(zip(paths, [1.0, *(node.p for node in nodes)], strict=True))


def _fork_error(chances: Array, kept: dict[int, float], top: int, least: float) -> float:
    """Nats by which a node's children miss being the `top` likeliest that pass `least`."""
    ids = list(kept)
    claimed = np.log(list(kept.values()))
    best_left_out = np.delete(chances, ids).max()
    # No token that is left out may pass the last child; nor `least`, if there was room for it.
    bar = claimed.min() if len(ids) == top else math.log(least)
    return float(max(np.abs(chances[ids] - claimed).max(initial=0), best_left_out - bar))


def _at(scores: Scores, ids: Sequence[int]) -> Array:
    return scores.chances[np.arange(len(ids)), list(ids)]


def _shortfalls(scores: Scores, ids: Sequence[int]) -> Array:
    """How far each of `ids` is from being the best token at its place."""
    return (scores.chances.max(axis=1) - _at(scores, ids)) / scores.slack


def _are_small(errors: Array) -> bool:
    return bool(np.mean(errors > 1) <= OUTLIERS and errors.max() <= WORST)
