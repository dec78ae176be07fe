"""The float32 argmax of a language-model head, found with an 8-bit product.

The 8-bit scores only rule tokens out. Every token that comes within a wide margin of the best is
scored again in float32, and the winner is chosen among those.
"""

import torch
from torch import Tensor

MARGIN = 8  # standard deviations of the rounding error in the gap between two scores
SHARD = 2048  # tokens scored at once, few enough that their scores stay in the processor's cache
WEIGHT_STEPS = 63  # seven bits: with eight, AVX2's 16-bit partial sums saturate
INPUT_STEPS = 127


class Shortlist:
    def __init__(self, weight: Tensor, offset: Tensor) -> None:
        """`weight` is [tokens, width]; `offset` is the bias, and -inf for padding rows."""
        self.weight, self.offset = weight, offset
        # A shift shared by all tokens changes no argmax, and would only use up bits.
        mean = weight.mean(dim=0)
        self.spread = weight.std(dim=0).clamp_min(1e-12)
        self.shards = []
        longest = coarsest = 0.0
        for shard in weight.split(SHARD):
            shard = (shard - mean) / self.spread
            shard = torch.nn.functional.pad(shard, (0, 0, 0, SHARD - len(shard)))
            steps = shard.abs().amax(dim=1).clamp_min(1e-12) / WEIGHT_STEPS
            rounded = (shard / steps[:, None]).round().to(torch.int8)
            self.shards.append((torch.ops.onednn.qlinear_prepack(rounded, None), steps))
            longest = max(longest, float(shard.norm(dim=1).max()))
            coarsest = max(coarsest, float(steps.max()))
        self.longest, self.coarsest = longest, coarsest
        self.zeros = torch.zeros(SHARD, dtype=torch.long)

    def best(self, hidden: Tensor) -> Tensor:
        """The best token for each row of `hidden`."""
        # What the rows share is scored exactly, once; only their differences are rounded.
        shared = hidden.mean(dim=0)
        base = torch.addmv(self.offset, self.weight, shared)
        base = torch.nn.functional.pad(base, (0, -len(base) % SHARD), value=-torch.inf)
        rest = (hidden - shared) * self.spread
        steps = rest.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / INPUT_STEPS
        rounded = (rest / steps).round().add(128).to(torch.uint8)
        # Rounding to steps of size s errs by s/√12 in each term; a gap has two scores' errors.
        error = torch.hypot(steps * self.longest, rest.norm(dim=1, keepdim=True) * self.coarsest)
        margin = MARGIN * error / 6**0.5 + 1e-3

        floor = torch.full_like(margin, torch.finfo(margin.dtype).min)
        close = []
        for (packed, weight_steps), shard_base in zip(self.shards, base.split(SHARD), strict=True):
            scores = torch.ops.onednn.qlinear_pointwise(
                rounded, 1.0, 128, packed, weight_steps, self.zeros,
                None, 1.0, 0, torch.float32, "none", [], "",
            )  # fmt: skip
            torch.addcmul(shard_base, scores, steps, out=scores)
            floor = torch.maximum(floor, scores.amax(dim=1, keepdim=True) - margin)
            close.append(~(scores.sub_(floor).amax(dim=0) < 0))  # NaN rules nothing out
        tokens = torch.cat(close)[: len(self.weight)].nonzero()[:, 0]
        return tokens[torch.addmm(self.offset[tokens], hidden, self.weight[tokens].T).argmax(dim=1)]
