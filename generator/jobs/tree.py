"""The tree of a point's likeliest definitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from generator.jobs.define import Prompted
from generator.space import trees
from generator.space.points import Point

if TYPE_CHECKING:
    from generator.model.model import Model


@dataclass(frozen=True, eq=False)
class Grow(Prompted):
    """The answer lists nodes likeliest first, so that parents come before their children."""

    point: Point
    top: int
    cutoff: float
    nodes: int

    folder = "trees"
    unit = "tree"

    @property
    def tokens(self) -> float:
        return 1.7 * min(self.nodes, 1 / self.cutoff)  # small batches, and branches later dropped

    @property
    def points(self) -> Sequence[Point]:
        return (self.point,)

    def answer(self, model: Model, index: int) -> dict[str, Any]:
        vocabulary = model.vocabulary
        branches = model.branches(self.prompt, self.length, self.point.locate(model.space))
        found = trees.grow(
            lambda paths: branches.top(paths, self.top),
            lambda path: len(path) == self.length or bool(vocabulary.stops[path[-1]]),
            self.cutoff,
            self.nodes,
        )
        order = {branch.path: i for i, branch in enumerate(found)}
        # A character that is still incomplete belongs to the token that completes it.
        texts = [t.rstrip("\ufffd") for t in vocabulary.decode([list(b.path) for b in found])]
        nodes = []
        for branch, text in zip(found[1:], texts[1:], strict=True):
            parent = order[branch.path[:-1]]
            nodes.append(
                {
                    "parent": parent,
                    "id": branch.path[-1],
                    "text": text[len(texts[parent]) :],
                    "p": float(f"{branch.probability:.7g}"),
                    "ended": branch.ended,
                }
            )
        return {"nodes": nodes, "mass": trees.account(found, self.cutoff)}
