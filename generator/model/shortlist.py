"""The float32 argmax of a language-model head, found with an 8-bit product.

The 8-bit scores only rule tokens out. Each is raised by the most that rounding can have taken from
it, and a token is dropped only if it then still falls short of another's float32 score. The winner
is chosen among the rest in float32, so only float32's own rounding can change it.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from generator.model.kernels import thin_product

SHARD = 2048  # tokens scored at once, few enough that their scores stay in the processor's cache
WEIGHT_STEPS = 63  # seven bits: with eight, AVX2's 16-bit partial sums saturate
INPUT_STEPS = 127
FLOAT_MARGIN = 1e-3  # for the rounding of the float32 sums on either side


@dataclass(frozen=True)
class _Shard:
    packed: Tensor
    steps: Tensor  # [tokens]: what one unit of each rounded weight is worth
    lengths: Tensor  # [2, tokens]: of the weights, and of their rounding errors


class Shortlist:
    def __init__(self, weight: Tensor, offset: Tensor) -> None:
        """`weight` is [tokens, width]; `offset` is the bias, and -inf for padding rows."""
        self.weight, self.offset = weight, offset
        # A shift shared by all tokens changes no argmax, and would only use up bits.
        self.mean = weight.mean(dim=0)
        self.spread = weight.std(dim=0).clamp_min(1e-12)
        self.shards = [_pack((part - self.mean) / self.spread) for part in weight.split(SHARD)]
        self.zeros = torch.zeros(SHARD, dtype=torch.long)

    def best(self, hidden: Tensor) -> Tensor:
        """The best token for each row of `hidden`."""
        # What the rows share is scored exactly, once; only their differences are rounded.
        shared = hidden.mean(dim=0)
        base = self.offset + thin_product(shared[None], self.weight)[0]
        base = torch.nn.functional.pad(base, (0, -len(base) % SHARD), value=-torch.inf)
        own = hidden - shared
        rest = own * self.spread
        rounded, steps = _round(rest, INPUT_STEPS)
        # For x and w rounded to x' and w': x·w − x'·w' ≤ |x − x'| |w| + |x'| |w − w'|.
        lengths = torch.stack([rest - rounded * steps, rounded * steps], dim=1).norm(dim=2)
        inputs = rounded.add(128).to(torch.uint8)
        # The ceilings below lack what the mean weight adds to all of a row's scores.
        lacking = own @ self.mean + FLOAT_MARGIN

        best = hidden.new_zeros(len(hidden), dtype=torch.long)
        record = hidden.new_full((len(hidden),), torch.finfo(hidden.dtype).min)
        for first, shard in zip(range(0, len(base), SHARD), self.shards, strict=True):
            ceilings = torch.ops.onednn.qlinear_pointwise(
                inputs, 1.0, 128, shard.packed, shard.steps, self.zeros,
                None, 1.0, 0, torch.float32, "none", [], "",
            )  # fmt: skip
            torch.addcmul(base[first : first + SHARD], ceilings, steps, out=ceilings)
            ceilings.addmm_(lengths, shard.lengths)
            floor = record - lacking
            rows = (ceilings.amax(dim=1) > floor).nonzero()[:, 0]
            if not len(rows):
                continue
            hopeful = ceilings[rows].sub_(floor[rows, None]).amax(dim=0) > 0
            tokens = first + hopeful.nonzero()[:, 0]
            exact = torch.addmm(self.offset[tokens], hidden[rows], self.weight[tokens].T).max(dim=1)
            best[rows] = tokens[exact.indices].where(exact.values > record[rows], best[rows])
            record[rows] = torch.maximum(record[rows], exact.values)
        return best


def _round(vectors: Tensor, most: int) -> tuple[Tensor, Tensor]:
    """Whole numbers of up to `most`, and [rows, 1] what one unit of each row is worth."""
    steps = vectors.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / most
    return (vectors / steps).round(), steps


def _pack(weight: Tensor) -> _Shard:
    weight = torch.nn.functional.pad(weight, (0, 0, 0, SHARD - len(weight)))
    rounded, steps = _round(weight, WEIGHT_STEPS)
    lengths = torch.stack([weight.norm(dim=1), (weight - rounded * steps).norm(dim=1)])
    packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
    return _Shard(packed, steps[:, 0], lengths)


def can_shortlist() -> bool:
    """The operators are private to torch, so any release may move or change them."""
    chance = torch.Generator().manual_seed(0)
    hidden, weight = (torch.randn(rows, 32, generator=chance) for rows in (24, 2 * SHARD))
    try:
        found = Shortlist(weight, torch.zeros(len(weight))).best(hidden)
        return torch.equal(found, (hidden @ weight.T).argmax(dim=1))
    except Exception:
        return False
