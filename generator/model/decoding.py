"""Greedy definitions of a batch of vectors, with the tokens that `generate` gives."""

import torch
from torch import Tensor

from generator.model.network import Frame, Tokens
from generator.model.ways import Way
from generator.space.table import Array

# Steps between looks at which rows have finished. On an accelerator each look is a wait.
CPU_STRIDE, ACCELERATOR_STRIDE = 1, 6


@torch.inference_mode()
def decode(way: Way, frame: Frame, vectors: Array, length: int, stops: Array) -> list[list[int]]:
    """Continue the prompt for each of `vectors`, up to a token in `stops` or to `length` tokens."""
    network = way.network
    unread = network.prompt(frame, vectors)
    batch = way.batch(unread.steps + length)
    is_stop = network.tensor(stops)
    stride = CPU_STRIDE if network.device.type == "cpu" else ACCELERATOR_STRIDE
    rows = torch.arange(len(vectors), device=network.device)  # the rows still in the batch
    done = torch.zeros_like(rows, dtype=torch.bool)
    written = rows.new_full((len(vectors), length), -1)
    finite = done.new_ones(())
    for step in range(length):
        choice = batch.choose(unread)
        tokens = choice.tokens
        finite &= choice.finite
        written[rows, step] = tokens.masked_fill(done, -1)
        done |= is_stop[tokens]
        if (step + 1) % stride == 0 and step + 1 < length and (finished := int(done.sum())):
            if finished == len(done):
                break
            keep = _survivors(done, len(done) - finished)
            batch.select(keep)
            rows, tokens, done = rows[keep], tokens[keep], done[keep]
        unread = Tokens(tokens[:, None])
    network.require(finite)
    return [[token for token in row if token >= 0] for row in written.tolist()]


def _survivors(done: Tensor, count: int) -> Tensor:
    """The `count` unfinished rows, ordered so that few move: the last ones fill the gaps.

    Indexing by a mask would be plainer, and would wait for an accelerator.
    """
    gaps, latecomers = done[:count], count + done[count:].byte().argsort(stable=True)
    fillers = latecomers[(gaps.cumsum(dim=0) - 1).clamp_min(0)]
    return fillers.where(gaps, torch.arange(count, device=done.device))
