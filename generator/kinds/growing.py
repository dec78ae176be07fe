"""What `tree` and `probe` share: the settings of a tree, and its publication."""

from typing import Annotated, Any

import numpy as np
from markupsafe import Markup
from pydantic import Field

from generator import display
from generator.draw import raster
from generator.draw.tree import Node, draw_tree
from generator.jobs.tree import Grow
from generator.kinds.base import Kind
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source import defaults
from generator.source.fields import Length
from generator.space.points import Point

MOST_NODES = 20_000
IN_FIGURE = 55  # nodes, before each is followed to its end
ON_PAGE = 3000


class Growing(Kind):
    length: Length = defaults.LENGTH
    top: Annotated[int, Field(ge=1, le=50)] = 5
    cutoff: Annotated[float, Field(gt=0, lt=1)] = 0.00001
    nodes: Annotated[int, Field(ge=2, le=MOST_NODES)] = 1000

    @property
    def growing_prompt(self) -> str:
        raise NotImplementedError

    def grow(self, lab: Lab, point: Point) -> Grow:
        return Grow(
            lab.model, self.growing_prompt, self.length, point, self.top, self.cutoff, self.nodes
        )

    def publish_tree(self, tree: dict[str, Any], subject: str, sheet: Sheet) -> dict[str, Any]:
        """Write the tree's figures and files. Returns its part of data.json."""
        root, hidden = _assemble(tree["nodes"], sheet)
        nodes = root.walk()
        chances = sorted((node.probability for _, node in nodes), reverse=True)
        crown = root.crown(chances[:IN_FIGURE][-1])
        title = f"The likeliest definitions of {subject}"
        sheet.file("tree.svg", draw_tree(root, title).encode(), "The whole tree")
        small = draw_tree(crown, title)
        sheet.file("crown.svg", small.encode())
        sheet.file("crown.png", raster.png(small, scale=2))
        sheet.preview(sheet.out.files["crown.png"])
        mass = tree["mass"] | {"withheld": hidden}
        sheet.figure(
            "tree",
            sheet.part("tree", svg=Markup(draw_tree(crown, title, ground=None))),
            f"Continuations of “{self.growing_prompt}” for {subject}: the likeliest branches, with "
            f"{len(crown.walk()):,} of {len(nodes):,} nodes. An edge widens with the "
            "probability of "
            "everything up to it, which is given at the end of each row.",
            [(sheet.link(file), label) for file, label in _LINKS.items()],
        )
        rows = ((text, node.id, node.probability) for text, node in nodes[1:])
        sheet.csv("tree.csv", ["text", "token_id", "cumulative_prob"], rows, "Nodes")
        sheet.searchable(sheet.link(), "Tree", (text for text, node in nodes if not node.children))
        outline = root.likeliest(chances[:ON_PAGE][-1])
        sheet.figure(
            "branches",
            sheet.part("branches", root=outline),
            f"{len(outline.walk()):,} of the tree’s {len(nodes):,} nodes. Open a branch to "
            "follow it.",
        )
        sheet.values(
            nodes=f"{len(nodes):,}",
            likeliest=_likeliest(root),
            pruned=(
                f"Finished definitions in the tree hold {display.percent(mass['finished'])} of the "
                f"probability. The rest is pruned: {display.percent(mass['outside_top'])} lies "
                f"outside the top {self.top} tokens, {display.percent(mass['below_cutoff'])} below "
                f"the cutoff of {np.format_float_positional(self.cutoff)}, and "
                f"{display.percent(mass['over_budget'])} past the "
                f"budget of {self.nodes:,} nodes."
            ),
        )
        return {"tree JSON": _as_json(root), "nodes": len(nodes), "mass": mass}


_LINKS = {"crown.svg": "SVG", "crown.png": "PNG", "tree.svg": "Whole tree"}


def _assemble(records: list[dict[str, Any]], sheet: Sheet) -> tuple[Node, float]:
    """The tree without its withheld branches, and their probability.

    Only whole branches can be judged, since a word may be spelt over several nodes. A node is shown
    if some branch through it is clean up to the node's end.
    """
    texts = [""]
    for record in records:
        texts.append(texts[record["parent"]] + record["text"])
    clean: dict[int, int] = {}  # by node, the most that any branch through it may show
    for index in range(len(records), 0, -1):  # children come after their parents
        if index not in clean:
            clean[index] = sheet.withhold.clean_length(texts[index])
        parent = records[index - 1]["parent"]
        clean[parent] = max(clean.get(parent, 0), clean[index])

    shown, hidden = {0: Node("", 1.0)}, 0.0
    for index, record in enumerate(records, 1):
        if record["parent"] not in shown:
            continue
        if len(texts[index]) <= clean[index]:
            shown[index] = Node(record["text"], record["p"], record["id"])
            shown[record["parent"]].children.append(shown[index])
        else:
            sheet.withheld += 1
            hidden += record["p"]
    return shown[0], hidden


def _likeliest(node: Node) -> str:
    """The words reached by always taking the likeliest branch."""
    return node.token + (_likeliest(node.children[0]) if node.children else "")


def _as_json(node: Node) -> dict[str, Any]:
    children = list(map(_as_json, node.children))
    return {
        "token": node.token,
        "id": node.id,
        "cumulative_prob": node.probability,
        "children": children,
    }
