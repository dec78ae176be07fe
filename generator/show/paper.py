"""Sheets of paper, and screens."""

import re
from dataclasses import dataclass

import numpy as np

from generator.errors import NokenError
from generator.space.table import Array

PAPERS = {  # millimetres
    **{"a0": (841, 1189), "a1": (594, 841), "a2": (420, 594), "a3": (297, 420)},
    **{"a4": (210, 297), "a5": (148, 210), "a6": (105, 148)},
    **{"letter": (215.9, 279.4), "legal": (215.9, 355.6), "tabloid": (279.4, 431.8)},
}
INCH = 25.4
PRINT_DPI, SCREEN_DPI = 300, 96
UNITS = {"mm": 1, "cm": 10, "in": INCH}
PIXEL = INCH / SCREEN_DPI
LONGEST_SIDE = 5000  # mm; a PDF page cannot be much larger
FEWEST_PIXELS, MOST_PIXELS = 100, 16_000  # a side


@dataclass(frozen=True)
class Paper:
    """In millimetres. The bleed lies outside `width` and `height`, and is trimmed off."""

    width: float
    height: float
    margin: float = 0.0
    bleed: float = 0.0
    dpi: int = PRINT_DPI

    @classmethod
    def named(cls, name: str) -> "Paper":
        number = r"(\d+(?:\.\d+)?)"
        if custom := re.fullmatch(rf"{number} ?[x×] ?{number} ?(mm|cm|in)", name.lower()):
            width, height = (float(side) * UNITS[custom[3]] for side in custom.group(1, 2))
        elif name.lower() in PAPERS:
            width, height = PAPERS[name.lower()]
        elif name.lower().endswith("px"):
            return cls.of_pixels(name)
        else:
            raise NokenError(
                f"--paper: `{name}` is unknown.",
                f"Use {', '.join(PAPERS)}, or such as 50x70cm or 1920x1080px.",
            )
        if max(width, height) > LONGEST_SIDE:
            raise NokenError(
                f"--paper: past the limit of {LONGEST_SIDE} mm.", "Choose a smaller one."
            )
        return cls(width, height)

    @classmethod
    def of_pixels(cls, size: str) -> "Paper":
        found = re.fullmatch(r"(\d{1,9})(?: ?[x×] ?(\d{1,9}))? ?(?:px)?", size.lower())
        if not found:
            raise NokenError(
                f"--size: `{size}` is not a size in pixels.",
                "Write 1920x1080, or 1080 for a square. A size on paper belongs to --paper.",
            )
        width, height = int(found[1]), int(found[2] or found[1])
        if min(width, height) < FEWEST_PIXELS or max(width, height) > MOST_PIXELS:
            raise NokenError(
                f"the size `{size}` is past the limit.",
                f"Use {FEWEST_PIXELS} to {MOST_PIXELS:,} pixels a side.",
            )
        return cls(width * PIXEL, height * PIXEL, dpi=SCREEN_DPI)

    def __str__(self) -> str:
        if self.is_screen:
            return "{} × {} pixels".format(*self.pixels)
        return f"{self.width:g} × {self.height:g} mm"

    @property
    def is_screen(self) -> bool:
        return self.dpi == SCREEN_DPI

    @property
    def short_side(self) -> float:
        return min(self.width, self.height)

    @property
    def sheet(self) -> Array:
        return np.array([self.width, self.height]) + 2 * self.bleed

    @property
    def room(self) -> Array:
        """Within the margins. Without any, a picture runs on into the bleed."""
        return self.sheet - 2 * (self.margin + self.bleed) if self.margin else self.sheet

    @property
    def pixels(self) -> Array:
        return np.asarray((self.sheet / INCH * self.dpi).round().astype(int))

    @property
    def svg_size(self) -> list[str]:
        if self.is_screen:
            return [str(side) for side in self.pixels]
        return [f"{side:g}mm" for side in self.sheet]

    def scale(self, size: Array) -> float:
        """Millimetres to a unit of a picture of this size."""
        return float((self.room / size).min())

    def view(self, size: Array) -> Array:
        """The whole sheet in such a picture's units: x, y, width and height."""
        sheet = self.sheet / self.scale(size)
        return np.concatenate([(size - sheet) / 2, sheet])
