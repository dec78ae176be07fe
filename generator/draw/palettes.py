"""Palettes: each colour axis runs from one pigment, through grey, to another."""

from dataclasses import dataclass

import numpy as np

from generator.draw.colour import from_hex, to_hex
from generator.space.table import Array, unit

PURITY = 5  # how strongly a colour leans to its nearest pigment; 1 would mix most cells to mud
DEPTH = 1.9  # at 1.9, a typical miss goes 96% of the way from grey to its pigments
REVIVAL = {1: 1.35, 2: 3.5, 3: 3.5}  # by drawing: the most by which a mixture's chroma is raised


@dataclass(frozen=True)
class Palette:
    pigments: list[str]  # the high and the low end of the first axis, then the second, the third
    ground: str
    grey: float | None = None  # the Oklab lightness of a right prediction

    @property
    def dark(self) -> bool:
        return bool(from_hex(self.ground)[0, 0] < 0.55)

    @property
    def ink(self) -> str:
        return "#f2eee6" if self.dark else "#1d1b19"

    @property
    def neutral(self) -> Array:
        usual = 0.42 if self.dark else 0.8
        return np.array([usual if self.grey is None else self.grey, 0, 0])

    @property
    def neutral_hex(self) -> str:
        return to_hex(self.neutral[None])[0]

    def mix(self, axes: Array) -> Array:
        """Oklab colours for [n, 3] coordinates: direction chooses the hue, length the strength."""
        pigments = from_hex(*self.pigments)
        parts = ends(unit(axes)) ** PURITY
        parts /= np.maximum(parts.sum(axis=1, keepdims=True), 1e-30)
        mixed = blend(parts, pigments)
        return np.asarray(self.neutral + strength(axes)[:, None] * (mixed - self.neutral))

    def hex(self, axes: Array) -> list[str]:
        return to_hex(self.mix(axes))


def blend(parts: Array, pigments: Array, revival: float = REVIVAL[1]) -> Array:
    """Oklab colours from [n, pigments] parts, which sum to 1."""
    mixed = parts @ pigments
    # Averaging hues loses chroma, which would make a large surprise look like a small one.
    chroma = np.linalg.norm(mixed[:, 1:], axis=1)
    wanted = parts @ np.linalg.norm(pigments[:, 1:], axis=1)
    mixed[:, 1:] *= np.minimum(wanted / np.maximum(chroma, 1e-9), revival)[:, None]
    return np.asarray(mixed)


def ends(axes: Array) -> Array:
    """[n, 6]: how far each row goes towards each pigment."""
    return np.stack([axes, -axes], axis=2).reshape(-1, 6).clip(0)


def strength(axes: Array) -> Array:
    return np.asarray(np.tanh(DEPTH * np.linalg.norm(axes, axis=1)))


def _palette(ground: str, pigments: str, grey: float | None = None) -> Palette:
    return Palette(pigments.split(), ground, grey)


PALETTES = {
    "atelier": _palette("#f5efe3", "#21508a #eab53e #b3304a #63864a #dd6a35 #8ab4cf", 0.7),
    "harbour": _palette("#f4efe4", "#16335c #8fb8de #de4f22 #1f8a8c #f2b134 #eba48a"),
    "estuary": _palette("#eeeee6", "#0f3f5c #a6452b #2f8f8b #d9a05b #8dbbd3 #4f6b45"),
    "orchard": _palette("#f8f1e2", "#e2621b #2f5d50 #f5b81e #7a1f47 #c22f26 #8fa33c", 0.88),
    "sherbet": _palette("#fff8ee", "#f2426e #8fd6f0 #ffc428 #4b3bb8 #ff8c5a #14b0b5", 0.88),
    "woodblock": _palette("#f1e8d4", "#16305e #1d2229 #4a7db3 #dfa94f #d8452b #7fa6a8", 0.76),
    "agate": _palette("#16171b", "#0e9a86 #f3e2bd #e0a030 #2c5fc4 #c8452f #8fd3c4", 0.33),
    "cathedral": _palette("#0c0b10", "#1444c4 #0f8f9c #c3122f #f4b41a #ef7a1a #4d2aa0"),
    "nocturne": _palette("#0d1220", "#ffc857 #9a7cf0 #ff6f61 #62d6cf #fdf0cf #3f7fe0", 0.45),
    # The pigments differ in lightness as well as in hue, so they stay apart for colour-blind eyes.
    "clear": _palette("#ffffff", "#10307a #e3cb1e #cf7f00 #2a6fd6 #853000 #56b4e9", 0.94),
    # The same holds for the twelve that it has for subjects.
    "signal": _palette("#fdfcf8", "#143b76 #ffc44e #b1143b #4e8976 #ff7627 #89b1d8", 0.94),
}
