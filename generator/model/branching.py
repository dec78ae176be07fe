"""Next-token distributions at many points of a tree of continuations, sharing all earlier work."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import Cache
from transformers.cache_utils import DynamicLayer

from generator.model.decoding import Frame
from generator.model.network import Network
from generator.space.table import Array

Path = tuple[int, ...]  # the tokens written after the prompt


@dataclass
class _Step:
    """Each position that has been computed owns a slot. These are the slots of one batch."""

    visible: Tensor = field(default_factory=Tensor)  # [rows, positions], the new ones last
    new: int = 0  # positions that each row adds
    total: int = 0


class _PathLayer(DynamicLayer):
    """Keeps each position's key and value once, and gathers every row's ancestors."""

    def __init__(self, step: _Step) -> None:
        super().__init__()
        self.step = step
        self.pools: dict[int, Tensor] = {}  # keys, then values: [slots, heads, head width]

    def get_seq_length(self) -> int:
        return self.step.visible.shape[1] - self.step.new

    def update(self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any) -> Any:
        return self._gather(0, key_states), self._gather(1, value_states)

    def _gather(self, which: int, states: Tensor) -> Tensor:
        visible = self.step.visible.to(states.device)
        pool = self.pools.get(which, states.new_empty(0, states.shape[1], states.shape[3]))
        if len(pool) < self.step.total:
            pool = torch.cat([pool, pool.new_empty(self.step.total // 2 + 256, *pool.shape[1:])])
        self.pools[which] = pool
        pool[visible[:, -self.step.new :]] = states.transpose(1, 2)
        return pool.index_select(0, visible.flatten()).unflatten(0, visible.shape).transpose(1, 2)


class Branches:
    """Ask for a path only after its parent. The first call asks for the empty path alone."""

    def __init__(self, network: Network, frame: Frame, vector: Array) -> None:
        self.network = network
        slot = network.tensor(vector.astype("float32")).to(network.dtype)[None]
        self.prompt = torch.cat([network.embed(frame[0]), slot, network.embed(frame[1])])
        self.slots: dict[Path, list[int]] = {}
        self.step = _Step()
        self.cache = Cache(layers=[_PathLayer(self.step) for _ in network.new_cache(1).layers])
        # Rows of unequal length need a model that takes their positions.
        arguments = inspect.signature(network.model.forward).parameters
        self.share = network.resumable and "position_ids" in arguments

    @torch.inference_mode()
    def top(self, paths: Sequence[Path], count: int) -> list[list[tuple[int, float]]]:
        """The `count` likeliest next tokens after each path, with their probabilities."""
        logits = self._shared(paths) if self.share else torch.cat([*map(self._alone, paths)])
        scores, ids = self.network.log_probabilities(logits[:, 0]).topk(count)
        rows = zip(ids.tolist(), scores.exp().tolist(), strict=True)
        return [list(zip(*row, strict=True)) for row in rows]

    def _alone(self, path: Path) -> Tensor:
        inputs = torch.cat([self.prompt, self.network.embed(list(path))])
        return self.network.logits(inputs[None], None)

    def _shared(self, paths: Sequence[Path]) -> Tensor:
        network, step = self.network, self.step
        inputs = network.embed([p[-1:] for p in paths]) if self.slots else self.prompt[None]
        step.new = inputs.shape[1]
        for path in paths:
            self.slots[path] = self.slots.get(path[:-1], []) + list(
                range(step.total, step.total + step.new)
            )
            step.total += step.new
        rows = [self.slots[path] for path in paths]
        longest = max(map(len, rows))
        padded = network.tensor([[-1] * (longest - len(row)) + row for row in rows])
        step.visible, present = padded.clamp_min(0), (padded >= 0).long()
        positions = present.cumsum(dim=1)[:, -step.new :] - 1
        return network.logits(inputs, self.cache, attention_mask=present, position_ids=positions)
