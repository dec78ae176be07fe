"""Which tokens a model seems never to have learnt, judged by its embedding tables alone.

After Land and Bartolo, "Fishing for Magikarp" (2024). Training pushes the output rows of all tokens
that never occur in one same direction, and weight decay shrinks their input rows.
"""

from dataclasses import dataclass

import numpy as np

from generator.space.table import Array, row_lengths, unit

SAME = 0.9999  # the cosine between a token's two rows, where the tables are tied


@dataclass(frozen=True)
class Suspicion:
    scores: Array  # [rows]: standard deviations from the typical token; the lowest is least trained
    is_tied: bool


def suspect(inputs: Array, outputs: Array, real: Array, unused: Array) -> Suspicion:
    """`real` and `unused` are ids. A tied row grows as an output, so its length says nothing."""
    heading = unit(outputs[unused].mean(axis=0))
    away = 1 - outputs @ heading / np.maximum(row_lengths(outputs), 1e-30)
    some = real[:: max(1, len(real) // 100)]
    is_tied = inputs.shape[1] == outputs.shape[1] and bool(
        np.median((unit(inputs[some]) * unit(outputs[some])).sum(axis=1)) > SAME
    )
    signs = [away] if is_tied else [away, row_lengths(inputs)]
    rows = real.max() + 1  # the two tables may be padded differently
    return Suspicion(np.min([_standard(sign[:rows], real) for sign in signs], axis=0), is_tied)


def _standard(values: Array, real: Array) -> Array:
    return (values - np.median(values[real])) / max(float(values[real].std()), 1e-12)
