"""The likeliest next tokens at many points of a tree of continuations."""

from collections.abc import Sequence

import torch

from generator.model.memory import Backoff
from generator.model.network import Frame
from generator.model.ways import Way
from generator.space.endings import Fork
from generator.space.table import Array
from generator.space.trees import Path

Options = list[tuple[int, float]]  # tokens and their probabilities, likeliest first


class Branches:
    """Ask for a path only after its parent. The first call asks for the empty path alone."""

    def __init__(self, way: Way, frame: Frame, vector: Array, backoff: Backoff) -> None:
        self.network, self.backoff = way.network, backoff
        self.tree = way.tree(self.network.prompt(frame, vector[None]))

    def top(self, paths: Sequence[Path], count: int) -> list[Options]:
        """The `count` likeliest next tokens after each path."""
        return list(self.backoff.map(lambda batch: self._top(batch, count), paths))

    @torch.inference_mode()
    def _top(self, paths: Sequence[Path], count: int) -> list[Options]:
        scores, ids = self.network.log_probabilities(self.tree.read(paths)).topk(count)
        rows = zip(ids.tolist(), scores.exp().tolist(), strict=True)
        return [list(zip(*row, strict=True)) for row in rows]

    def forks(self, paths: Sequence[Path], count: int, closers: Array, barred: Array) -> list[Fork]:
        """After each path: the chance of any of the ids `closers`, and the best other tokens.

        `barred` is true for the tokens that cannot go on.
        """
        return list(self.backoff.map(lambda rows: self._forks(rows, count, closers, barred), paths))

    @torch.inference_mode()
    def _forks(
        self, paths: Sequence[Path], count: int, closers: Array, barred: Array
    ) -> list[Fork]:
        chances = self.network.log_probabilities(self.tree.read(paths)).exp_()
        closing = chances[:, self.network.tensor(closers)].sum(dim=1).tolist()
        chances[:, self.network.tensor(barred[: chances.shape[1]].nonzero()[0])] = 0
        best, ids = chances.topk(min(count, chances.shape[1]))
        return [
            Fork(close, [option for option in zip(*row, strict=True) if option[1] > 0])
            for close, *row in zip(closing, ids.tolist(), best.tolist(), strict=True)
        ]
