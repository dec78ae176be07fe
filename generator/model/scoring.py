"""One whole pass of the untouched model over a stored answer, for `verify` to judge it by."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from generator.model import rounding
from generator.model.network import Network, Tokens
from generator.space.table import Array


@dataclass(frozen=True)
class Scores:
    """What the model expects at some places of a text."""

    chances: Array  # [places, vocabulary]: log probabilities; -inf for padding rows
    slack: Array  # [places]: nats by which rounding alone may move one of them

    @classmethod
    def join(cls, parts: list["Scores"]) -> "Scores":
        return cls(np.vstack([p.chances for p in parts]), np.hstack([p.slack for p in parts]))


@torch.inference_mode()
def score(network: Network, text: Sequence[int | Array], count: int) -> Scores:
    """After each of the last `count` items of `text`: token ids, and at most one vector."""
    ids = network.tensor([[item if isinstance(item, int) else network.stand_in for item in text]])
    tokens = Tokens(ids)
    for place, item in enumerate(text):
        if not isinstance(item, int):
            tokens = Tokens(ids, network.tensor(item[None].astype("float32")), place)
    logits = network.logits(tokens, keep=count)[0]
    slack = rounding.slack(logits, network.dtype)
    return Scores(network.log_probabilities(logits).cpu().numpy(), slack.cpu().numpy())
