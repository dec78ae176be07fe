"""Words as swellings along a line. Those that overlap lie side by side, like a rope's strands."""

from dataclasses import dataclass

import numpy as np

from generator.space.table import Array


@dataclass(frozen=True)
class Plait:
    spans: Array  # [strands, 2]: the distances along the line at which each begins and ends
    areas: Array
    taper: float  # from 0, for blunt ends, to 1

    def widths(self, along: Array) -> Array:
        """[strands, distances]"""
        starts, lengths = self.spans[:, :1], np.diff(self.spans)
        profile = np.sin(np.pi * ((along - starts) / lengths).clip(0, 1)).clip(0)
        mean = 0.69 - 0.15 * self.taper  # of the profile, raised to the power below
        return np.asarray(
            profile ** (0.75 + 0.8 * self.taper) * self.areas[:, None] / lengths / mean
        )

    def strand(self, index: int, along: Array) -> tuple[Array, Array]:
        """How far its middle lies to one side of the line, and half its width."""
        widths = self.widths(along)
        aside = widths[:index].sum(axis=0) - widths[index + 1 :].sum(axis=0)
        return aside / 2, widths[index] / 2
