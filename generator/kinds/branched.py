"""What `tree` and `probe` share: the settings of a tree, and its publication."""

from typing import Annotated, Generic, TypeVar

import numpy as np
from markupsafe import Markup
from pydantic import Field

from generator.basics import display
from generator.draw import raster
from generator.draw.dendrogram import Node, draw_tree
from generator.kinds.kind import Kind
from generator.questions.growing import Grow, Tree
from generator.results.lookup import Lookup, Reply
from generator.site.sheet import Sheet
from generator.source import defaults
from generator.source.fields import Length
from generator.space.points import Point

R = TypeVar("R")
MOST_NODES = 20_000
IN_FIGURE = 55  # nodes, before each is followed to its end
ON_PAGE = 3000


class Branched(Kind[R], Generic[R]):
    length: Length = defaults.LENGTH
    top: Annotated[int, Field(ge=1, le=50)] = 5
    cutoff: Annotated[float, Field(gt=0, lt=1)] = 0.00001
    nodes: Annotated[int, Field(ge=2, le=MOST_NODES)] = 1000

    follow_ups = ()

    @property
    def growing_prompt(self) -> str:
        raise NotImplementedError

    def point(self, lookup: Lookup) -> Point:
        """The tree's root."""
        raise NotImplementedError

    def grow(self, lookup: Lookup) -> Reply[Tree]:
        prompt, point = self.growing_prompt, self.point(lookup)
        question = Grow(lookup.model, prompt, self.length, point, self.top, self.cutoff, self.nodes)
        return lookup.ask(question)

    def publish_tree(self, tree: Tree, subject: str, sheet: Sheet) -> dict[str, object]:
        """Write the tree's figures and files. Returns its part of data.json."""
        root = _assemble(tree)
        nodes = root.walk()
        self._draw(root, subject, sheet)
        records = [
            {"text": text, "token_id": node.id, "cumulative_prob": node.probability}
            for text, node in nodes[1:]
        ]
        sheet.csv("tree.csv", records, "Nodes")
        sheet.searchable(sheet.link(), "Tree", (text for text, node in nodes if not node.children))
        outline = root.likeliest(root.floor(ON_PAGE))
        sheet.figure(
            "branches",
            sheet.part("branches", root=outline),
            f"{len(outline.walk()):,} of the tree’s {len(nodes):,} nodes. Open a branch to "
            "follow it.",
        )
        sheet.values(nodes=f"{len(nodes):,}", likeliest=_likeliest(root), pruned=self._pruned(tree))
        sheet.withheld += len(tree.withheld)
        mass = {**vars(tree.mass), "withheld": sum(tree.withheld, 0.0)}
        return {"tree JSON": _as_json(root), "nodes": len(nodes), "mass": mass}

    def _draw(self, root: Node, subject: str, sheet: Sheet) -> None:
        crown = root.crown(root.floor(IN_FIGURE))
        title = f"The likeliest definitions of {subject}"
        svg = draw_tree(crown, title)
        png = raster.png(svg, scale=2)
        sheet.drawing("tree", "crown.svg", svg)
        sheet.drawing("branches", "tree.svg", draw_tree(root, title), "The whole tree")
        sheet.file("crown.png", png)
        sheet.preview(png)
        files = {"SVG": "crown.svg", "PNG": "crown.png", "Whole tree": "tree.svg"}
        sheet.figure(
            "tree",
            sheet.part("tree", svg=Markup(draw_tree(crown, title, ground=None))),
            f"Continuations of “{self.growing_prompt}” for {subject}: the likeliest branches, with "
            f"{len(crown.walk()):,} of {len(root.walk()):,} nodes. An edge widens with the "
            "probability of everything up to it, which is given at the end of each row.",
            {label: sheet.link(file) for label, file in files.items()},
        )

    def _pruned(self, tree: Tree) -> str:
        mass, cutoff = tree.mass, np.format_float_positional(self.cutoff)
        return (
            f"Finished definitions in the tree hold {display.percent(mass.finished)} of the "
            f"probability. The rest is pruned: {display.percent(mass.outside_top)} lies outside "
            f"the top {self.top} tokens, {display.percent(mass.below_cutoff)} below the cutoff of "
            f"{cutoff}, and {display.percent(mass.over_budget)} past the budget of "
            f"{self.nodes:,} nodes."
        )


def _assemble(tree: Tree) -> Node:
    nodes = [Node("", 1.0)]
    for node in tree.nodes:
        nodes.append(Node(node.text, node.p, node.id))
        nodes[node.parent].children.append(nodes[-1])
    return nodes[0]


def _likeliest(node: Node) -> str:
    """The words reached by always taking the likeliest branch."""
    return node.token + (_likeliest(node.children[0]) if node.children else "")


def _as_json(node: Node) -> dict[str, object]:
    return {
        "token": node.token,
        "id": node.id,
        "cumulative_prob": node.probability,
        "children": [_as_json(child) for child in node.children],
    }
