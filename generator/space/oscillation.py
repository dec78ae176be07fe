"""Whether curves of counts rise anywhere by more than sampling explains.

A smooth curve that only falls can be drawn through any counts that only fall. So the null
hypothesis is every such curve at once, and only a rise can tell against it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from generator.space.table import Array


@dataclass(frozen=True)
class Rises:
    steps: int  # from one level to the next, in all curves
    rising: int
    p: float
    worst: int  # the index of the curve with the clearest rise


def find_rises(curves: Sequence[Array], total: int) -> Rises:
    """Each curve is a count of `total` at each level.

    The curves are tested together, for small rises in many, and singly, for a large rise in one.
    Each way gets half of the false alarms, and the single tests share theirs (Bonferroni).
    """
    misfits, freedoms = np.array([_misfit(counts, total) for counts in curves]).T
    singly = _tail(misfits, freedoms)
    together = _tail(misfits.sum(), freedoms.sum())
    p = 2 * min(float(together), len(curves) * float(singly.min()))
    steps = np.concatenate([np.diff(counts) for counts in curves])
    return Rises(len(steps), int((steps > 0).sum()), min(1.0, p), int(singly.argmin()))


def _misfit(counts: Array, total: int) -> tuple[float, int]:
    """Pearson's chi-squared against the likeliest falling curve, and its degrees of freedom.

    That curve is level wherever the counts rise, and each level step frees one degree (Wollan and
    Dykstra's conditional test). Stretches of none or of all can show nothing.
    """
    fitted = scipy.optimize.isotonic_regression(counts, increasing=False).x
    variance = fitted * (1 - fitted / total)
    telling = variance > 1e-9
    misfit = ((counts - fitted)[telling] ** 2 / variance[telling]).sum()
    level = np.isclose(fitted[1:], fitted[:-1]) & telling[1:]
    return float(misfit), int(level.sum())


def _tail(misfit: Array, freedom: Array) -> Array:
    return np.where(freedom > 0, scipy.special.chdtrc(np.maximum(freedom, 1), misfit), 1.0)
