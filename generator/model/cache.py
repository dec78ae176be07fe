"""Attention caches that are allocated once, where transformers' own is copied at every step."""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import Cache, DynamicCache, PreTrainedConfig
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer


class RoomyLayer(DynamicLayer):
    """Keys and values are views of buffers of shape [rows, heads, capacity, head width]."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self.capacity = capacity
        self.buffers: list[Tensor] = []

    def update(
        self, key_states: Tensor, value_states: Tensor, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        rows, _, count, _ = key_states.shape
        start = self.get_seq_length()
        if not self.is_initialized:
            self.lazy_initialization(key_states, value_states)
            self.buffers = [self._allocate(like, rows) for like in (key_states, value_states)]
        for buffer, states in zip(self.buffers, (key_states, value_states), strict=True):
            buffer[:rows, :, start : start + count] = states
        return self._expose(rows, start + count)

    def reorder_cache(self, beam_idx: Tensor) -> None:
        """Make row i a copy of row `beam_idx[i]`, touching only the rows that change."""
        if not self.is_initialized:
            return
        sources, length, old = beam_idx.to(self.device), self.get_seq_length(), self.buffers
        moved = torch.arange(len(sources), device=self.device)
        if len(sources) > len(old[0]):
            self.buffers = [self._allocate(like, len(sources)) for like in old]
        else:
            moved = moved[sources != moved]
        for buffer, source in zip(self.buffers, old, strict=True):
            buffer[moved, :, :length] = source[sources[moved], :, :length]
        self._expose(len(sources), length)

    def _allocate(self, like: Tensor, rows: int) -> Tensor:
        return like.new_empty(rows, like.shape[1], self.capacity, like.shape[3])

    def _expose(self, rows: int, length: int) -> tuple[Tensor, Tensor]:
        keys, values = (buffer[:rows, :, :length] for buffer in self.buffers)
        self.keys, self.values = keys, values
        return keys, values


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
