"""A card: a tree of definitions drawn as a tree, rooted in the words that it grew from.

A branch lies further from the heart the less likely its words are, and the rings behind it mark
each factor of a hundred. Every token is a leaf, and every finished definition a fruit.
"""

import itertools
import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from PIL import Image

from generator.draw.canvas import SERIF, Canvas, numbers, outline
from generator.draw.colour import to_hex
from generator.draw.dendrogram import Node
from generator.space.table import Array, unit

WIDTH, HEIGHT = 700, 1200  # tenths of a millimetre, as of a tarot card
BORDER = 22
HEART, FOOT = np.array([350.0, 505.0]), np.array([350.0, 800.0])
REACH = np.array([288.0, 372.0])  # of the crown, across and up
NARROWEST, WIDEST = math.radians(80), math.radians(175)  # to either side of upright
MOST_ROOTS, LONGEST_ROOT = 17, 11  # words, and letters
PAPER, GOLD = "#f3ead6", "#e6b23f"
TINTS = [(0.58, 0.13, 0.0), (0.66, 0.13, 0.7), (0.54, 0.13, -0.55), (0.7, 0.1, 0.3)]  # L, C, turn
LEAF = np.array([0, 0.45 + 0.36j, 1, 0.45 - 0.36j, 0])  # two arcs, in the complex plane


@dataclass(frozen=True)
class Card:
    numeral: str
    name: str
    definition: str
    words: Sequence[str]
    tree: Node
    hue: float  # in radians of Oklab


@dataclass(frozen=True)
class Twig:
    """A node in its place."""

    node: Node
    line: Array  # [points, 2], from its parent
    widths: Array  # [points]
    surprise: float  # nats, of its own token
    bough: int  # twigs of one bough have leaves of one tint
    is_likeliest: bool  # on the way to the likeliest definition


def draw_card(card: Card) -> str:
    canvas, crown = Canvas(), _Crown(card.tree)
    twigs = list(crown.twigs(card.tree))
    _ground(canvas, card.hue, crown.depth)
    _roots(canvas, card.words, card.hue)
    _foliage(canvas, twigs, card.hue)
    _wood(canvas, twigs, card.hue)
    _fruit(canvas, twigs)
    _lettering(canvas, card)
    title = f"{card.name}: {card.definition}"
    size = [f"{WIDTH / 10:g}mm", f"{HEIGHT / 10:g}mm"]
    return canvas.document(np.array([0, 0, WIDTH, HEIGHT]), PAPER, title, size=size)


class _Crown:
    """Each fruit has an angle of its own, and a fork lies amid its fruits."""

    def __init__(self, root: Node) -> None:
        self.root = root
        # These two are by a node's identity.
        self.fruits: dict[int, list[float]] = {}  # the probabilities of those that it bears
        self.places: dict[int, float] = {}  # across the crown, from 0 to `self.span`
        chances = self._gather(root)
        self.most = max(chances, default=1.0)
        self.depth = max(1.0, -math.log(min(chances, default=1.0)))  # nats, to the furthest fruit
        heaviest = max(map(self._load, root.children), default=0) / max(1, len(chances))
        self.spread = WIDEST - (WIDEST - NARROWEST) * heaviest**2  # one limb makes a slender tree
        self.span = 0.0
        self._place(root, 0)
        self.boughs = itertools.count(1)

    def _gather(self, node: Node) -> list[float]:
        borne = [chance for child in node.children for chance in self._gather(child)]
        self.fruits[id(node)] = [node.probability] if node.finished else borne
        return self.fruits[id(node)]

    def _load(self, node: Node) -> int:
        return len(self.fruits[id(node)])

    def _place(self, node: Node, level: int) -> None:
        """The heaviest child goes in the middle, and the others to either side by turns."""
        start, by_load = self.span, sorted(node.children, key=self._load, reverse=True)
        for number, child in enumerate([*reversed(by_load[1::2]), *by_load[::2]]):
            self.span += 2.2 / (1 + level) ** 1.5 if number else 0  # a gap between limbs
            self._place(child, level + 1)
        self.span += 0 if node.children else 1
        self.places[id(node)] = (start + self.span) / 2

    def twigs(self, parent: Node, bough: int = 0) -> Iterator[Twig]:
        divides = self._load(parent) > self._load(self.root) / 4
        for node in parent.children:
            line = self._line(parent, node)
            onward = max(map(self._load, node.children), default=0)
            widths = 0.6 + 1.1 * np.linspace(self._load(node), onward, len(line)) ** 0.66
            if parent is self.root:  # a trunk flares at its foot
                widths *= 1 + 0.9 * np.exp(-np.linspace(0, 9, len(line)))
            surprise = max(0.0, math.log(parent.probability / node.probability))
            own = next(self.boughs) if divides else bough
            yield Twig(node, line, widths, surprise, own, self.most in self.fruits[id(node)])
            yield from self.twigs(node, own)

    def _line(self, parent: Node, node: Node) -> Array:
        (inner, before), (outer, after) = self._polar(parent), self._polar(node)
        if parent is self.root:
            return _trunk(_point(outer, after), after)
        steps = np.linspace(0, 1, 3 if before == after else 7)
        turned = steps * steps * (3 - 2 * steps)
        return _point(inner + (outer - inner) * steps, before + (after - before) * turned)

    def _polar(self, node: Node) -> tuple[float, float]:
        angle = self.spread * (2 * self.places[id(node)] / self.span - 1)
        return max(0.0, -math.log(node.probability) / self.depth), angle


def _point(radius: Array | float, angle: Array | float) -> Array:
    """Near the heart the angles close up, so that a limb rises before it spreads."""
    angle = angle * (0.55 + 0.45 * np.sqrt(radius))
    return HEART + REACH * np.stack([radius * np.sin(angle), -radius * np.cos(angle)], axis=-1)


def _trunk(fork: Array, angle: float) -> Array:
    """A curve from the ground, up past the heart and out to a first fork."""
    foot = FOOT + np.array([9 * angle, 0])
    controls = np.array([foot, foot + np.array([-16 * angle, -110]), HEART, fork])
    return scipy.interpolate.BPoly(controls[:, None], [0, 1])(np.linspace(0, 1, 20))


def _colour(lightness: float, chroma: float, hue: float) -> str:
    return to_hex(np.array([[lightness, chroma * math.cos(hue), chroma * math.sin(hue)]]))[0]


def _ground(canvas: Canvas, hue: float, depth: float) -> None:
    def frame(inset: float) -> str:
        return f"M{inset} {inset}H{WIDTH - inset}V{HEIGHT - inset}H{inset}Z"

    canvas.begin()
    canvas.path(frame(BORDER), fill=_colour(0.25, 0.06, hue))
    rings = np.arange(math.log(100), depth, math.log(100)) / depth
    for radius in [1.0, *reversed(rings)]:
        across, up = REACH * radius
        ring = canvas.svg.ellipse(numbers(HEART).split(), (f"{across:.1f}", f"{up:.1f}"))
        ring["fill"] = _colour(0.29 + 0.13 * (1 - radius), 0.075 + 0.04 * (1 - radius), hue)
        canvas.layer.add(ring)
    earth = f"M{BORDER} {FOOT[1] + 26}Q350 {FOOT[1] - 34} {WIDTH - BORDER} {FOOT[1] + 26}"
    canvas.path(f"{earth}V{HEIGHT - BORDER}H{BORDER}Z", fill=_colour(0.19, 0.045, hue))
    canvas.begin(fill="none", stroke=GOLD, stroke_width=1.4)
    canvas.path(frame(BORDER + 12))


def _roots(canvas: Canvas, words: Sequence[str], hue: float) -> None:
    words = [word for word in words if len(word) <= LONGEST_ROOT]
    count = min(len(words), MOST_ROOTS)
    shown = [words[index * len(words) // count] for index in range(count)]
    angles = np.radians(np.linspace(-78, 78, count))
    ends = FOOT + np.stack([172 * np.sin(angles), 12 + 100 * np.cos(angles)], axis=1)
    pale = _colour(0.8, 0.045, hue)
    canvas.begin(fill="none", stroke=pale, stroke_width=1.1)
    for angle, end in zip(angles, ends, strict=True):
        start = FOOT + np.array([13 * angle, -3])
        bend = start + np.array([10 * angle, 0.45 * (end[1] - start[1])])
        canvas.path(f"M{numbers(start)}Q{numbers(np.array([bend, end]))}")
    canvas.begin(fill=pale, font_family=SERIF, font_size=20, font_style="italic")
    for word, angle, (x, y) in zip(shown, np.degrees(angles), ends, strict=True):
        side = -1 if angle < 0 else 1  # so that no word is upside down
        turn = f"translate({x:.1f} {y:.1f})rotate({90 * side - angle:.1f})"
        anchor = "end" if side < 0 else "start"
        canvas.text(word, 6 * side, 4, transform=turn, text_anchor=anchor)


def _wood(canvas: Canvas, twigs: Sequence[Twig], hue: float) -> None:
    def stem(line: Array, widths: Array) -> str:
        side = unit(np.gradient(line, axis=0))[:, ::-1] * [1, -1] * widths[:, None] / 2
        return outline(np.vstack([line + side, (line - side)[::-1]]).round(1))

    canvas.begin(fill=_colour(0.86, 0.035, hue))
    canvas.path("".join(stem(twig.line, twig.widths) for twig in twigs))
    for twig in twigs:
        if twig.widths[-1] > 4:  # or a sharp fork would gape
            canvas.disc(twig.line[-1], twig.widths[-1] / 2)
    canvas.begin(fill="none", stroke=GOLD, stroke_width=5, stroke_linecap="round")
    canvas.path("".join(f"M{numbers(twig.line)}" for twig in twigs if twig.is_likeliest))


def _foliage(canvas: Canvas, twigs: Sequence[Twig], hue: float) -> None:
    """A leaf is larger the more its token surprised the model."""
    leaves = defaultdict(list)
    for index, twig in enumerate(twig for twig in twigs if not twig.node.finished):
        base, heading = complex(*twig.line[-1]), complex(*unit(twig.line[-1] - twig.line[-2]))
        leaf = (15 + 15 * math.sqrt(min(twig.surprise, 6))) * heading
        corners = base + leaf * np.exp(0.65j * (-1) ** index) * LEAF
        points = np.column_stack([corners.real, corners.imag]).round(1)
        shade, tint = index % 3, twig.bough % len(TINTS)
        leaves[shade, tint].append(f"M{numbers(points[0])}Q{numbers(points[1:])}")
    canvas.begin()
    for (shade, tint), paths in sorted(leaves.items()):  # the darkest lie behind
        lightness, chroma, turn = TINTS[tint]
        canvas.path("".join(paths), fill=_colour(lightness + 0.08 * shade, chroma, hue + turn))


def _fruit(canvas: Canvas, twigs: Sequence[Twig]) -> None:
    fruits = [twig for twig in twigs if twig.node.finished]
    most = max((twig.node.probability for twig in fruits), default=1)
    canvas.begin(fill=PAPER)
    for twig in fruits:
        canvas.disc(twig.line[-1], 2.2 + 10 * (twig.node.probability / most) ** 0.4)
    canvas.begin(fill=GOLD)
    for centre in (twig.line[-1] for twig in fruits if twig.is_likeliest):
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        lengths = np.resize([54, 17, 34, 17], len(angles))[:, None]
        canvas.path(outline(centre + lengths * np.column_stack([np.sin(angles), np.cos(angles)])))


def _lettering(canvas: Canvas, card: Card) -> None:
    middle, room = WIDTH / 2, WIDTH - 2 * BORDER - 70
    canvas.begin(fill=GOLD, font_family=SERIF, text_anchor="middle")
    canvas.text(card.numeral, middle, 98, font_size=44, letter_spacing=6)
    size = min(42, room / (0.82 * len(card.name)))
    canvas.text(card.name.upper(), middle, 1068, font_size=f"{size:.1f}", letter_spacing=size / 8)
    size = min(34, 2 * room / (0.5 * max(1, len(card.definition))))
    lines = textwrap.wrap(card.definition, int(room / (0.44 * size)), max_lines=2, placeholder="…")
    canvas.begin(fill=PAPER, font_family=SERIF, text_anchor="middle", font_style="italic")
    for number, line in enumerate(lines):
        level = 1122 + size * (number - (len(lines) - 1) / 2)
        canvas.text(line, middle, level, font_size=f"{size:.1f}")


def numeral(number: int) -> str:
    """Roman, up to 39. The first card is 0, as the Fool is."""
    units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
    return "X" * (number // 10) + units[number % 10] or "0"


def spread(pictures: Sequence[Image.Image]) -> Image.Image:
    """The first few cards side by side."""
    return Image.fromarray(np.hstack([np.asarray(picture) for picture in pictures[:3]]))
