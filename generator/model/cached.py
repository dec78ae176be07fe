"""The fast way of running a model: each position is computed once, and kept in a cache."""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import Cache

from generator.model.cache import PathLayer, PathStep, holds_only_attention, roomy_cache, select
from generator.model.network import Network, Tokens
from generator.model.ways import Choice
from generator.space.trees import Path


class Cached:
    name = "cached"
    remembers = True

    def __init__(self, network: Network) -> None:
        self.network = network

    @property
    def only_attends(self) -> bool:
        """The state of a recurrent layer cannot be taken apart by position."""
        return holds_only_attention(self.new_cache(1))

    def new_cache(self, capacity: int) -> Cache:
        return roomy_cache(self.network.model.config, capacity)

    def batch(self, capacity: int) -> "_Batch":
        return _Batch(self, capacity)

    def tree(self, prompt: Tokens) -> "_Tree":
        if not self.only_attends or "position_ids" not in self.network.arguments:
            raise NotImplementedError("paths of unequal length need attention and their positions")
        return _Tree(self, prompt)


class _Batch:
    def __init__(self, way: Cached, capacity: int) -> None:
        self.network, self.shares_prefix = way.network, way.only_attends
        self.cache = way.new_cache(capacity)
        self.length = 0

    def read(self, tokens: Tokens, keep: int = 1) -> Tensor:
        if self.shares_prefix and 0 < tokens.slot <= tokens.steps - keep:
            tokens = self._read_prefix(tokens)
        start, self.length = self.length, self.length + tokens.steps
        extra = {}
        if "position_ids" in self.network.arguments:  # not every model counts what is cached
            positions = torch.arange(start, self.length, device=self.network.device)
            extra["position_ids"] = positions[None]
        return self.network.logits(tokens, keep, self.cache, **extra)

    def _read_prefix(self, prompts: Tokens) -> Tokens:
        """Read the words before the slot once for all rows. Returns what is left."""
        with self.network.without_logits():
            self.read(Tokens(prompts.ids[:1, : prompts.slot]))
        self.select(prompts.ids.new_zeros(len(prompts)))
        return Tokens(prompts.ids[:, prompts.slot :].contiguous(), prompts.vectors)

    def choose(self, tokens: Tokens) -> Choice:
        head = self.network.head
        if head is None or not head.has_last_word:
            return Choice.among(self.read(tokens)[:, 0], self.network)
        with head.idle():
            self.read(tokens)
        best, finite = head.best(head.state), head.state.isfinite().all()
        return Choice(best.to(self.network.device), finite.to(self.network.device))

    def select(self, rows: Tensor) -> None:
        select(self.cache, rows)


class _Tree:
    """Each position that has been computed owns a place in the cache."""

    def __init__(self, way: Cached, prompt: Tokens) -> None:
        self.network, self.prompt = way.network, prompt
        self.places: dict[Path, list[int]] = {}  # of the prompt and of each token of the path
        self.step = PathStep()
        self.cache = Cache(layers=[PathLayer(self.step) for _ in way.new_cache(1).layers])

    def read(self, paths: Sequence[Path]) -> Tensor:
        network, step = self.network, self.step
        tokens = Tokens(network.tensor([path[-1:] for path in paths])) if paths[0] else self.prompt
        unused = itertools.count(step.total)
        for path in paths:
            inherited = self.places[path[:-1]] if path else []
            self.places[path] = [*inherited, *itertools.islice(unused, tokens.steps)]
        rows = [self.places[path] for path in paths]
        longest = max(map(len, rows))
        padded = network.tensor([[-1] * (longest - len(row)) + row for row in rows])
        step.visible, step.new, step.total = padded.clamp_min(0), tokens.steps, next(unused)
        present = (padded >= 0).long()
        positions = present.cumsum(dim=1)[:, -step.new :] - 1
        logits = network.logits(
            tokens, 1, self.cache, attention_mask=present, position_ids=positions
        )
        return logits[:, 0]
