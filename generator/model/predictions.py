"""What the model expects at each position of a text, and text that it writes itself."""

from dataclasses import dataclass

import torch

from generator.model.network import Tokens
from generator.model.ways import Way
from generator.space.table import Array

# A placeholder typed into a text is struck out like padding; its score must still be finite.
LOWEST = -100


@dataclass(frozen=True)
class Predictions:
    likeliest: Array  # the token, at each place
    surprisal: Array  # of the token that came there
    expected: Array  # for each token of the vocabulary, its mean log-probability over the places


@torch.inference_mode()
def predict(way: Way, window: list[int], count: int, piece: int) -> Predictions:
    """At the window's last `count` places. The logits of `piece` places exist at once."""
    network, end = way.network, len(window) - 1
    text, batch = network.tensor([window]), way.batch(end)
    likeliest, chances, totals, read = [], [], [], 0
    for start in range(end - count, end, piece):
        stop = min(start + piece, end)
        logits = batch.read(Tokens(text[:, read:stop]), keep=stop - start)
        scores, read = network.log_probabilities(logits[0]), stop
        likeliest.append(scores.argmax(dim=1))
        chances.append(scores.gather(1, text[0, start + 1 : stop + 1, None])[:, 0])
        totals.append(scores.sum(dim=0))
    expected = torch.stack(totals).sum(dim=0) / count
    parts = torch.cat(likeliest), -torch.cat(chances).clamp(min=LOWEST), expected.clamp(min=LOWEST)
    return Predictions(*(part.cpu().numpy() for part in parts))


@torch.inference_mode()
def sample(way: Way, opening: list[int], chances: Array) -> tuple[Array, Array]:
    """Sample texts by `chances` [texts, tokens] in [0, 1). Returns their ids and predictions."""
    network, steps = way.network, []
    batch = way.batch(len(opening) + chances.shape[1])
    unread = network.tensor([opening] * len(chances))
    for chance in network.tensor(chances.T.astype("float32")):
        scores = network.log_probabilities(batch.read(Tokens(unread))[:, 0])
        totals = scores.exp().cumsum(dim=1)
        unread = torch.searchsorted(totals, chance[:, None] * totals[:, -1:])
        steps.append((unread[:, 0], scores.argmax(dim=1)))
    sampled, predicted = (torch.stack(part, 1).cpu().numpy() for part in zip(*steps, strict=True))
    return sampled, predicted
