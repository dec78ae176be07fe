"""Attention caches that are allocated once, where transformers' own is copied at every step."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import Cache, DynamicCache, PreTrainedConfig
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer


@dataclass(frozen=True)
class Moves:
    """How row i of a batch becomes a copy of row `rows[i]`, touching only the rows that change."""

    count: int
    sources: Tensor
    targets: Tensor

    @classmethod
    def to(cls, rows: Tensor) -> "Moves":
        """An accelerator is waited for here, so it is done once for all layers."""
        targets = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
        return cls(len(rows), rows[targets], targets)


class RoomyLayer(DynamicLayer):
    """Keys and values are views of buffers of shape [capacity, rows, heads, head width].

    So a step writes one run of memory, and attention reads a few long ones and not many short.
    """

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.buffers: list[Tensor] = []

    def update(
        self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        rows, _, count, _ = key_states.shape
        start, both = self.get_seq_length(), (key_states, value_states)
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
            self.buffers = [x.new_empty(self.capacity, rows, x.shape[1], x.shape[3]) for x in both]
        for buffer, states in zip(self.buffers, both, strict=True):
            buffer[start : start + count, :rows] = states.permute(2, 0, 1, 3)
        return self._expose(rows, start + count)

    def move(self, moves: Moves) -> None:
        """A batch may shrink, or grow from a single row."""
        length = self.get_seq_length()
        for index, buffer in enumerate(self.buffers):
            used = buffer[:length]
            if moves.count > buffer.shape[1]:
                self.buffers[index] = used.new_empty(self.capacity, moves.count, *used.shape[2:])
                self.buffers[index][:length] = used
            else:
                moved = used.index_select(1, moves.sources.to(self.device))
                used.index_copy_(1, moves.targets.to(self.device), moved)
        self._expose(moves.count, length)

    def _expose(self, rows: int, length: int) -> tuple[Tensor, Tensor]:
        keys, values = (buffer[:length, :rows].permute(1, 2, 0, 3) for buffer in self.buffers)
        self.keys, self.values = keys, values
        return keys, values


def select(cache: Cache, rows: Tensor) -> None:
    """Go on with these rows alone, in this order."""
    moves = Moves.to(rows)
    for layer in cache.layers:
        if not isinstance(layer, RoomyLayer):
            layer.reorder_cache(rows)
        elif layer.is_initialized:
            layer.move(moves)


def roomy_cache(config: PreTrainedConfig, capacity: int) -> DynamicCache:
    """Sliding-window and recurrent layers keep the cache that transformers gives them."""
    cache = DynamicCache(config=config)
    cache.layers = [
        RoomyLayer(capacity) if type(layer) is DynamicLayer else layer for layer in cache.layers
    ]
    return cache


def holds_only_attention(cache: Cache) -> bool:
    return all(type(layer) in (RoomyLayer, DynamicSlidingWindowLayer) for layer in cache.layers)


@dataclass
class PathStep:
    """The places in a tree's cache that one batch of paths reads and writes."""

    visible: Tensor = field(default_factory=Tensor)  # [rows, positions], the new ones last
    new: int = 0  # positions that each row adds
    total: int = 0  # places in use


class PathLayer(DynamicLayer):
    """Keeps each position's key and value once, and gathers every row's ancestors."""

    def __init__(self, step: PathStep) -> None:
        super().__init__()
        self.step = step
        self.pools: dict[int, Tensor] = {}  # keys, then values: [places, heads, head width]

    def get_seq_length(self) -> int:
        return self.step.visible.shape[1] - self.step.new

    def update(self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any) -> Any:
        return self._gather(0, key_states), self._gather(1, value_states)

    def _gather(self, which: int, states: Tensor) -> Tensor:
        visible = self.step.visible.to(states.device)
        pool = self.pools.get(which, states.new_empty(0, states.shape[1], states.shape[3]))
        if len(pool) < self.step.total:
            wanted = self.step.total * 3 // 2 + 256
            pool = torch.cat([pool, pool.new_empty(wanted - len(pool), *pool.shape[1:])])
        self.pools[which] = pool
        pool[visible[:, -self.step.new :]] = states.transpose(1, 2)
        return pool.index_select(0, visible.flatten()).unflatten(0, visible.shape).transpose(1, 2)
