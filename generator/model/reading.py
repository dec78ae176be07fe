"""What the model expects at each position of a text, and text that it writes itself."""

import torch

from generator.model.network import Network
from generator.space.table import Array

PIECE = 256  # positions whose logits exist at once; each costs four bytes a token of vocabulary


@torch.inference_mode()
def predict(network: Network, window: list[int], count: int) -> tuple[Array, Array]:
    """The likeliest token at each of the window's last `count` places, and the surprisal there."""
    inputs, end = network.embed([window[:-1]]), len(window) - 1
    cache, size = network.new_cache(end), PIECE if network.resumable else count
    parts, read = [], 0
    for start in range(end - count, end, size):
        stop = min(start + size, end)
        logits = network.logits(inputs[:, read:stop], cache, keep=stop - start)
        scores, read = network.log_probabilities(logits[0]), stop
        actual = network.tensor(window[start + 1 : stop + 1])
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
