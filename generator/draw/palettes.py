"""Palettes: each colour axis runs from one pigment, through grey, to another."""

from dataclasses import dataclass

import numpy as np

from generator.draw.colour import from_hex, to_hex
from generator.space.table import Array, unit

PURITY = 5  # how strongly a colour leans to its nearest pigment; 1 would mix most cells to mud
DEPTH = 1.9  # at 1.9, a typical miss goes 96% of the way from grey to its pigments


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

    def mix(self, axes: Array) -> Array:
        """Oklab colours for [n, 3] coordinates: direction chooses the hue, length the strength."""
        pigments = from_hex(*self.pigments)
        parts = ends(unit(axes)) ** PURITY
        parts /= np.maximum(parts.sum(axis=1, keepdims=True), 1e-30)
        mixed = parts @ pigments
        # Averaging hues loses chroma, which would make a large difference look like a small one.
        chroma = np.linalg.norm(mixed[:, 1:], axis=1)
        wanted = parts @ np.linalg.norm(pigments[:, 1:], axis=1)
        mixed[:, 1:] *= np.minimum(wanted / np.maximum(chroma, 1e-9), 1.35)[:, None]
        return np.asarray(self.neutral + strength(axes)[:, None] * (mixed - self.neutral))

    def hex(self, axes: Array) -> list[str]:
        return to_hex(self.mix(axes))


def ends(axes: Array) -> Array:
    """[n, 6]: how far each row goes towards each pigment."""
    return np.stack([axes, -axes], axis=2).reshape(-1, 6).clip(0)


def strength(axes: Array) -> Array:
    return np.asarray(np.tanh(DEPTH * np.linalg.norm(axes, axis=1)))


def _palette(ground: str, pigments: str, grey: float | None = None) -> Palette:
    return Palette(pigments.split(), ground, grey)


PALETTES = {
    "harbour": _palette("#f4efe4", "#d9481f #14284b #f2b134 #1f7f86 #eb9a7c #5d8fc0"),
    "estuary": _palette("#eeeee6", "#0f3f5c #e3c78a #2f8f8b #c9703f #8dbbd3 #4f6b45"),
    "orchard": _palette("#f6eedc", "#c8401d #3f5a2a #f0a81c #6b2140 #e98b4f #a3ad4b", 0.84),
    "sherbet": _palette("#fff8ee", "#f2426e #14b0b5 #ffc428 #4b3bb8 #ff8c5a #8fd6f0", 0.88),
    "woodblock": _palette("#f1e8d4", "#16305e #d8452b #4a7db3 #e8b86d #1d2229 #9db8bd", 0.82),
    "cathedral": _palette("#0c0b10", "#1444c4 #f4b41a #c3122f #0f8f9c #5b2aa8 #ef7a1a"),
    "nocturne": _palette("#0d1220", "#ffc857 #3f7fe0 #ff6f61 #62d6cf #fdf0cf #9a7cf0", 0.45),
    # The pigments differ in lightness as well as in hue, so they stay apart for colour-blind eyes.
    "clear": _palette("#fafaf7", "#e69f00 #10307a #9c3a00 #56b4e9 #f5e64a #2a6fd6", 0.86),
}
