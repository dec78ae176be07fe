"""What `tree` and `probe` share: the settings of a tree, and its publication."""

from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

import numpy as np
from pydantic import Field

from generator.basics import display
from generator.draw import raster
from generator.draw.dendrogram import Node, draw_tree
from generator.kinds import finished
from generator.kinds.finished import Finishing
from generator.questions.finishing import Endings
from generator.questions.growing import Grow, Tree
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.space.points import Point

R = TypeVar("R")
MOST_NODES = 20_000
IN_FIGURE = 55  # nodes, before each is followed to its end
ON_PAGE = 3000


@dataclass(frozen=True)
class Growth:
    tree: Tree
    endings: Endings | None  # a site of an earlier release may lack them

    @property
    def likeliest(self) -> str | None:
        """The likeliest finished definition, if one was found."""
        found = self.endings.found if self.endings else ()
        return finished.wording(found[0]) if found else None


class Branched(Finishing[R], Generic[R]):
    top: Annotated[int, Field(ge=1, le=50)] = 5
    cutoff: Annotated[float, Field(gt=0, lt=1)] = 0.00001
    nodes: Annotated[int, Field(ge=2, le=MOST_NODES)] = 1000

    @property
    def width(self) -> int:
        """A small tree gets a small search, unless `beam` is given."""
        return self.beam or min(finished.BEAM, self.nodes)

    def point(self, lookup: Lookup) -> Point:
        """The tree's root."""
        raise NotImplementedError

    def grow(self, lookup: Lookup) -> Growth:
        """This reads its replies, so ask other questions first."""
        prompt, point = self.growing_prompt, self.point(lookup)
        question = Grow(lookup.model, prompt, self.length, point, self.top, self.cutoff, self.nodes)
        tree = lookup.ask(question)
        endings = lookup.optional("finished definitions", lambda own: self.finish(own, point).one())
        return Growth(tree.one(), endings)

    def publish_tree(self, growth: Growth, subject: str, sheet: Sheet) -> dict[str, object]:
        """Write the tree's figures and files. Returns its part of data.json."""
        tree, endings = growth.tree, growth.endings
        root = _assemble(tree)
        nodes = root.walk()
        self._draw(root, endings, subject, sheet)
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
            f"{len(outline.walk()):,} of the tree’s {len(nodes):,} nodes, each branch with its "
            "probability where it forks off. Open a branch to follow it.",
        )
        sheet.values(
            nodes=f"{len(nodes):,}",
            likeliest=growth.likeliest or _beginning(root),
            certainty=self.certainty(endings) if endings else "",
            pruned=self._pruned(tree),
        )
        sheet.withheld += len(tree.withheld)
        mass = {**vars(tree.mass), "withheld": sum(tree.withheld, 0.0)}
        data = {"tree JSON": _as_json(root), "nodes": len(nodes), "mass": mass}
        return data | finished.as_json(endings) if endings else data

    def _draw(self, root: Node, endings: Endings | None, subject: str, sheet: Sheet) -> None:
        opening = f"“{self.growing_prompt}” for {subject}"
        if endings and (shown := finished.highlights(endings)).children:
            caption = f"Finished definitions after {opening}. {finished.HOW_TO_READ}"
            self._tabulate(endings, sheet)
        else:
            shown = root.crown(root.floor(IN_FIGURE))
            caption = (
                f"Continuations of {opening}: the likeliest branches, with {len(shown.walk()):,} "
                f"of {len(root.walk()):,} nodes. An edge widens with the probability of "
                "everything up to it. Rows that end in “…” are unfinished."
            )
        title = f"The likeliest definitions of {subject}"
        svg = draw_tree(shown, title)
        png = raster.png(svg, scale=2)
        sheet.drawing("tree", "crown.svg", svg)
        sheet.drawing("branches", "tree.svg", draw_tree(root, title), "The whole tree")
        sheet.file("crown.png", png)
        sheet.preview(raster.read(png))
        files = {"SVG": "crown.svg", "PNG": "crown.png", "Whole tree": "tree.svg"}
        links = {label: sheet.link(file) for label, file in files.items()}
        sheet.figure("tree", finished.drawing(shown, title, sheet), caption, links)

    def _tabulate(self, endings: Endings, sheet: Sheet) -> None:
        sheet.figure(
            "finished",
            finished.table(endings, sheet),
            "The likeliest that were found of each length. Every further word costs probability, "
            "so only definitions of one length are ranked together.",
        )
        texts = (finished.wording(ending) for ending in finished.tabulated(endings))
        sheet.searchable(sheet.link(fragment="finished"), "Finished definitions", texts)

    def _pruned(self, tree: Tree) -> str:
        mass, cutoff = tree.mass, np.format_float_positional(self.cutoff)
        return (
            f"Branches that reach a full stop, or {self.length} tokens, hold "
            f"{display.percent(mass.finished)} of the "
            f"probability. The rest is pruned: {display.percent(mass.outside_top)} lies outside "
            f"the top {self.top} tokens, {display.percent(mass.below_cutoff)} below the cutoff of "
            f"{cutoff}, and {display.percent(mass.over_budget)} past the budget of "
            f"{self.nodes:,} nodes."
        )


def _assemble(tree: Tree) -> Node:
    nodes = [Node("", 1.0)]
    for node in tree.nodes:
        nodes.append(Node(node.text, node.p, node.id, finished=node.ended and "." in node.text))
        nodes[node.parent].children.append(nodes[-1])
    return nodes[0]


def _beginning(root: Node) -> str:
    """The words reached by always taking the likeliest branch, marked if they break off."""
    words, last = root.crown(floor=1).run()
    return words.strip() + ("" if last.finished else "…")


def _as_json(node: Node) -> dict[str, object]:
    return {
        "token": node.token,
        "id": node.id,
        "cumulative_prob": node.probability,
        "children": [_as_json(child) for child in node.children],
    }
