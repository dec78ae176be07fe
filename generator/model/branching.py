"""The likeliest next tokens at many points of a tree of continuations."""

from collections.abc import Sequence

import torch

from generator.model.memory import Backoff
from generator.model.network import Frame
from generator.model.ways import Way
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
