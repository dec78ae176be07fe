"""The tree of a point's likeliest definitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from generator.questions.writing import Prompted
from generator.space import trees
from generator.space.points import Point
from generator.space.trees import Mass

if TYPE_CHECKING:
    from generator.model.model import Model


@dataclass(frozen=True)
class TreeNode:
    parent: int  # 0 is the root, and 1 the first node
    id: int
    text: str
    p: float  # cumulative
    ended: bool


@dataclass(frozen=True)
class Tree:
    nodes: tuple[TreeNode, ...]  # likeliest first, so that parents come before their children
    mass: Mass
    withheld: tuple[float, ...] = ()  # the probability of each branch that the gate cut

    def branches(self) -> list[list[TreeNode]]:
        """The way from the root to each leaf, likeliest first."""
        ways: list[list[TreeNode]] = [[]]
        for node in self.nodes:
            ways.append([*ways[node.parent], node])
        parents = {node.parent for node in self.nodes}
        return [way for number, way in enumerate(ways) if way and number not in parents]


@dataclass(frozen=True, eq=False)
class Grow(Prompted[Tree]):
    point: Point
    top: int
    cutoff: float
    nodes: int

    key_name = "Grow"
    folder = "trees"
    unit = "tree"

    @property
    def points(self) -> Sequence[Point]:
        return (self.point,)

    def answer(self, model: Model, index: int) -> Tree:
        vocabulary = model.vocabulary
        branches = model.branches(self.prompt, self.length, self.point.locate(model.space))
        found = trees.grow(
            lambda paths: branches.top(paths, self.top),
            lambda path: len(path) == self.length or bool(vocabulary.stops[path[-1]]),
            self.cutoff,
            self.nodes,
        )
        numbers = {branch.path: number for number, branch in enumerate(found)}
        decoded = vocabulary.decode([list(branch.path) for branch in found])
        # A character that is still incomplete belongs to the token that completes it.
        texts = [text.rstrip("\ufffd") for text in decoded]
        nodes = []
        for branch, text in zip(found[1:], texts[1:], strict=True):
            parent = numbers[branch.path[:-1]]
            added, probability = text[len(texts[parent]) :], float(f"{branch.probability:.7g}")
            nodes.append(TreeNode(parent, branch.path[-1], added, probability, branch.ended))
        return Tree(tuple(nodes), trees.account(found, self.cutoff))
