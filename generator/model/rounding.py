"""How far two right computations of one model's probabilities may lie apart."""

import math

import torch
from torch import Tensor

# Of the spread of the logits. On a CPU, SmolLM2-135M and GPT-2 stay within a fifth of each.
SHARES = {torch.float32: 3e-4, torch.float16: 0.04, torch.bfloat16: 0.15}
SAMPLE = 2000  # tokens that are enough to measure the spread
QUARTILE = 0.6745  # half of a normal distribution lies within this many deviations


def allowance(logits: Tensor, dtype: torch.dtype) -> Tensor:
    """[...]: nats of error in a typical token's log probability, for logits [..., tokens].

    It is relative to their spread, so that a model that finds all tokens about equally likely is
    held to as much. Medians keep untrained and masked tokens, which lie far off, out of it.
    """
    sample = logits[..., :: math.ceil(logits.shape[-1] / SAMPLE)].float()
    middle = sample.median(dim=-1).values
    spread = (sample - middle[..., None]).abs().median(dim=-1).values / QUARTILE
    # The logits are float32 in any case, and so are log probabilities, which are about ten in size.
    last = torch.finfo(torch.float32).eps * (middle.abs() + 10)
    return SHARES[dtype] * spread + 4 * last


def slack(logits: Tensor, dtype: torch.dtype) -> Tensor:
    """The same, for the worst token, or for the gap between two."""
    return 4 * allowance(logits, dtype)
