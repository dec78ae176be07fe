"""What the model expects at each position of a text, and text that it writes itself."""

import torch
from torch import Tensor

from generator.model.network import Network
from generator.space.table import Array

PIECE = 256  # positions whose logits exist at once; each costs four bytes a token of vocabulary


@torch.inference_mode()
def predict(network: Network, window: list[int], count: int) -> tuple[Array, Array]:
    """For each of the window's last `count` tokens: the likeliest token there, and its surprisal."""
    inputs, first = network.embed([window[:-1]]), len(window) - count - 1
    cache = network.new_cache(len(window))
    if first:
        network.choose(inputs[:, :first], cache)
    parts = []
    for start in range(first, len(window) - 1, PIECE):
        piece = inputs[:, start : start + PIECE]
        scores = network.log_probabilities(network.logits(piece, cache, piece.shape[1])[0])
        actual = network.tensor(window[start + 1 : start + 1 + PIECE])
        # A placeholder typed into a text is struck out like padding; its surprisal must be finite.
        chance = scores.gather(1, actual[:, None])[:, 0].clamp(min=-100)
        parts.append((scores.argmax(dim=1), -chance))
    predicted, surprisal = (torch.cat(part).cpu().numpy() for part in zip(*parts, strict=True))
    return predicted, surprisal


@torch.inference_mode()
def improvise(network: Network, opening: list[int], chances: Array) -> tuple[Array, Array]:
    """Sample texts by `chances` [texts, tokens] in [0, 1). Returns their ids and predictions."""
    cache = network.new_cache(len(opening) + chances.shape[1])
    inputs = network.embed([opening] * len(chances))
    steps = []
    for chance in network.tensor(chances.T.astype("float32")):
        scores = network.log_probabilities(network.logits(inputs, cache)[:, 0])
        totals = scores.exp().cumsum(dim=1)
        ids = torch.searchsorted(totals, chance[:, None] * totals[:, -1:])[:, 0]
        steps.append((ids, scores.argmax(dim=1)))
        inputs = network.embed(ids[:, None])
    sampled, predicted = (torch.stack(part, 1).cpu().numpy() for part in zip(*steps, strict=True))
    return sampled, predicted
