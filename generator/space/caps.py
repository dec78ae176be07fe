"""How much of a sphere lies near one direction."""

import math

import numpy as np
import scipy

STEPS = 100_000


def log10_cap(degrees: float, width: int) -> float:
    """The share of all directions in `width` dimensions that lie within an acute angle of one.

    The density of angles goes as sin^(width − 2). It would underflow, so it is integrated
    relative to its value at the rim.
    """
    rim = math.radians(max(degrees, 1e-6))
    angles = np.linspace(0, rim, STEPS)
    relative = np.trapezoid((np.sin(angles) / math.sin(rim)) ** (width - 2), angles)
    at_rim = (width - 2) * math.log(math.sin(rim)) - scipy.special.betaln((width - 1) / 2, 0.5)
    return (math.log(relative) + at_rim) / math.log(10)
