"""Greedy definitions of a batch of vectors, with the tokens that `generate` gives."""

import torch
from torch import Tensor
from transformers import Cache

from generator.model.network import Network
from generator.space.table import Array

Frame = tuple[list[int], list[int]]  # the prompt's tokens before and after its slot
# Steps between looks at which rows have finished. On an accelerator each look is a wait.
CPU_STRIDE, ACCELERATOR_STRIDE = 1, 6


@torch.inference_mode()
def decode(
    network: Network, frame: Frame, vectors: Array, length: int, stops: Array
) -> list[list[int]]:
    """Continue the prompt for each of `vectors`, up to a token in `stops` or to `length` tokens."""
    cache, inputs = _begin(network, frame, vectors, length)
    is_stop = network.tensor(stops)
    stride = CPU_STRIDE if network.device.type == "cpu" else ACCELERATOR_STRIDE
    rows = torch.arange(len(vectors), device=network.device)  # the rows still in the batch
    done = torch.zeros_like(rows, dtype=torch.bool)
    written = rows.new_full((len(vectors), length), -1)
    finite = network.tensor(True)
    for step in range(length):
        tokens = network.choose(inputs, cache)
        finite &= network.head.finite.to(network.device)
        written[rows, step] = tokens.masked_fill(done, -1)
        done |= is_stop[tokens]
        if (step + 1) % stride == 0 and step + 1 < length and done.any():
            keep = _survivors(done)
            if not len(keep):
                break
            cache.reorder_cache(keep)
            rows, tokens, done = rows[keep], tokens[keep], done[keep]
        inputs = network.embed(tokens[:, None])
    network.require(finite)
    return [[token for token in row if token >= 0] for row in written.tolist()]


def _begin(network: Network, frame: Frame, vectors: Array, length: int) -> tuple[Cache, Tensor]:
    """Read the words before the slot once for all rows. Returns the cache and the next inputs."""
    before, after = frame
    cache = network.new_cache(len(before) + len(after) + length)
    if before and network.resumable:
        network.choose(network.embed([before]), cache)
        cache.reorder_cache(network.tensor([0] * len(vectors)))
        before = []
    slot = network.tensor(vectors.astype("float32")).to(network.dtype)[:, None]
    left, right = (network.embed([ids]).expand(len(vectors), -1, -1) for ids in (before, after))
    return cache, torch.cat([left, slot, right], dim=1)


def _survivors(done: Tensor) -> Tensor:
    """The unfinished rows, ordered so that few move: the last ones fill the gaps."""
    alive = (~done).nonzero()[:, 0]
    keep = torch.arange(len(alive), device=done.device)
    keep[done[: len(alive)]] = alive[alive >= len(alive)]
    return keep
