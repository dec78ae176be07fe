"""The plain way of running a model: no cache, and the whole text again at every step."""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from generator.model.network import Network, Tokens
from generator.model.ways import Choice
from generator.space.trees import Path

POSITIONS = 1024  # in one pass; some models return logits for all of them


class Afresh:
    remembers = False

    def __init__(self, network: Network, batched: bool) -> None:
        self.network, self.batched = network, batched
        self.name = "no cache" if batched else "no cache, one text at a time"

    def batch(self, capacity: int) -> "_Batch":
        return _Batch(self)

    def tree(self, prompt: Tokens) -> "_Tree":
        return _Tree(self, prompt)

    def logits(self, tokens: Tokens, keep: int) -> Tensor:
        together = max(1, POSITIONS // tokens.steps) if self.batched else 1
        if len(tokens) <= together:
            return self.network.logits(tokens, keep)
        groups = torch.arange(len(tokens), device=self.network.device).split(together)
        # Each is copied, since a view would hold on to the logits that are not kept.
        return torch.cat([self.network.logits(tokens.select(g), keep).clone() for g in groups])


class _Batch:
    def __init__(self, way: Afresh) -> None:
        self.way = way
        self.texts: Tokens | None = None

    def read(self, tokens: Tokens, keep: int = 1) -> Tensor:
        self.texts = tokens if self.texts is None else self.texts.then(tokens.ids)
        return self.way.logits(self.texts, keep)

    def choose(self, tokens: Tokens) -> Choice:
        return Choice.among(self.read(tokens)[:, 0], self.way.network)

    def select(self, rows: Tensor) -> None:
        if self.texts is not None:
            self.texts = self.texts.select(rows)


class _Tree:
    def __init__(self, way: Afresh, prompt: Tokens) -> None:
        self.way, self.prompt = way, prompt

    def read(self, paths: Sequence[Path]) -> Tensor:
        """Paths of one length go together, so that nothing is padded."""
        by_length = defaultdict(list)
        for path in paths:
            by_length[len(path)].append(path)
        found: dict[Path, Tensor] = {}
        for group in by_length.values():
            written = self.way.network.tensor(group).long()
            prompts = self.prompt.select(written.new_zeros(len(group)))
            found.update(zip(group, self.way.logits(prompts.then(written), 1)[:, 0], strict=True))
        return torch.stack([found[path] for path in paths])
