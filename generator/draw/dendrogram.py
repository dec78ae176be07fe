"""A tree of definitions, drawn so that it can be read as sentences."""

from dataclasses import dataclass, field, replace

import numpy as np
from rich.cells import cell_len

from generator.basics import display
from generator.draw.canvas import MONO, Canvas, numbers
from generator.draw.panels import FAINT, INK, SERIES

SIZE, LETTER, ROW, GAP, MARGIN = 14, 8.43, 23, 34, 14  # a monospace letter is 0.602 em wide


@dataclass
class Node:
    token: str
    probability: float  # cumulative
    id: int | None = None
    children: list["Node"] = field(default_factory=list)  # likeliest first
    finished: bool = False  # a whole definition ends here

    def child(self, new: "Node") -> "Node":
        """The child with the same token as `new`, which is added if there is none."""
        if same := [child for child in self.children if child.id == new.id]:
            return same[0]
        self.children.append(new)
        return new

    def floor(self, count: int) -> float:
        """The probability that the `count` likeliest nodes reach."""
        return sorted((node.probability for _, node in self.walk()), reverse=True)[:count][-1]

    def likeliest(self, floor: float) -> "Node":
        kept = [child.likeliest(floor) for child in self.children if child.probability >= floor]
        return replace(self, children=kept)

    def crown(self, floor: float) -> "Node":
        """The same, but each branch runs on along its likeliest way, so that it says something."""
        kept = [child for child in self.children if child.probability >= floor] or self.children[:1]
        return replace(self, children=[child.crown(floor) for child in kept])

    def run(self) -> tuple[str, "Node"]:
        """The words up to the next fork, and the node at which they end."""
        if len(self.children) != 1:
            return self.token, self
        words, last = self.children[0].run()
        return self.token + words, last

    def walk(self, before: str = "") -> list[tuple[str, "Node"]]:
        """Every node from here down, with the whole text that it completes."""
        text = before + self.token
        return [(text, self), *(pair for child in self.children for pair in child.walk(text))]


def draw_tree(root: Node, title: str, ground: str | None = "#ffffff") -> str:
    """A first child continues its parent's row, and each other child starts a row below.

    A row holds one left-to-right path and a child lies right of its parent, so nothing overlaps.
    Only a finished row has a probability, since those of unequal beginnings do not compare.
    """
    canvas = Canvas()
    edges: list[tuple[str, float]] = []
    labels: list[tuple[str, float, float, str]] = []
    heaviest = max([child.probability for child in root.children], default=1)

    def place(node: Node, x: float, row: int) -> int:
        words, last = node.run() if node is not root else ("‘", root)
        label = display.token(words)
        labels.append((label, x, _level(row), INK))
        end = x + LETTER * cell_len(label)
        if not last.children:
            ending = display.chance(last.probability) if last.finished else "…"
            labels.append((ending, end + 9, _level(row), FAINT))
        below = row
        for child in last.children:
            start, stop = np.array([[end + 4, _level(row)], [end + GAP - 4, _level(below)]])
            bends = np.array([[start[0] + GAP / 2, start[1]], [start[0] + 4, stop[1]], stop])
            edges.append((f"M{numbers(start)}C{numbers(bends)}", child.probability))
            below = place(child, end + GAP, below)
        return max(below, row + 1)

    rows = place(root, MARGIN, 0)
    canvas.begin(fill="none", stroke=SERIES[0], stroke_opacity=0.7)
    for curve, probability in edges:
        canvas.path(curve, stroke_width=f"{0.4 + 7 * (probability / heaviest) ** 0.5:.2f}")
    canvas.begin(font_family=MONO, font_size=SIZE, style="white-space:pre")
    for label, x, y, fill in labels:
        width = f"{LETTER * max(1, cell_len(label)):.1f}"  # holds whichever font the reader has
        canvas.text(label, x, y + 4, fill=fill, textLength=width)
    right = max(x + LETTER * cell_len(label) for label, x, _, _ in labels)
    return canvas.document(np.array([0, 0, right + MARGIN, _level(rows)]), ground, title)


def _level(row: int) -> float:
    return MARGIN + 4 + ROW * row
