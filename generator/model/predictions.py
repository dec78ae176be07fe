"""What the model expects at each position of a text, and text that it writes itself."""

from collections.abc import Iterator

import torch
from torch import Tensor

from generator.model.network import Tokens
from generator.model.ways import Way
from generator.space.table import Array

# A placeholder typed into a text is struck out like padding; its score must still be finite.
LOWEST = -100


@torch.inference_mode()
def predict(way: Way, window: list[int], count: int, piece: int) -> tuple[Array, Array]:
    """The likeliest token at each of the window's last `count` places, and the surprisal there."""
    parts = []
    for scores, actual in _scores(way, window, count, piece):
        chance = scores.gather(1, actual[:, None])[:, 0].clamp(min=LOWEST)
        parts.append((scores.argmax(dim=1), -chance))
    predicted, surprisal = (torch.cat(part).cpu().numpy() for part in zip(*parts, strict=True))
    return predicted, surprisal


@torch.inference_mode()
def expect(way: Way, window: list[int], count: int, piece: int) -> Array:
    """Each token's mean log-probability over the window's last `count` places."""
    totals = [scores.sum(dim=0) for scores, _ in _scores(way, window, count, piece)]
    return (torch.stack(totals).sum(dim=0) / count).clamp(min=LOWEST).cpu().numpy()


def _scores(way: Way, window: list[int], count: int, piece: int) -> Iterator[tuple[Tensor, Tensor]]:
    """For `piece` places at a time: the log-probabilities there, and the tokens that came."""
    network, end = way.network, len(window) - 1
    text, batch, read = network.tensor([window]), way.batch(end), 0
    for start in range(end - count, end, piece):
        stop = min(start + piece, end)
        logits = batch.read(Tokens(text[:, read:stop]), keep=stop - start)
        yield network.log_probabilities(logits[0]), text[0, start + 1 : stop + 1]
        read = stop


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
