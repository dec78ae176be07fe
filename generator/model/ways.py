"""What every way of running a model offers. `cached.py` is the fast one, `afresh.py` the plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from torch import Tensor

from generator.model.network import Network, Tokens
from generator.space.trees import Path


@dataclass(frozen=True)
class Choice:
    tokens: Tensor  # [rows]: the real token most likely to come next
    finite: Tensor  # whether nothing overflowed; a tensor, so that no accelerator is waited for

    @classmethod
    def among(cls, logits: Tensor, network: Network) -> "Choice":
        """From `logits` [rows, vocabulary]."""
        best = network.strike_padding(logits.to(network.device)).max(dim=-1)
        return cls(best.indices, best.values.isfinite().all())


class Batch(Protocol):
    """Texts of equal length that grow together. Only the first tokens read may have a slot."""

    def read(self, tokens: Tokens, keep: int = 1) -> Tensor:
        """Append `tokens`. Returns the logits [rows, keep, vocabulary] after the last `keep`."""

    def choose(self, tokens: Tokens) -> Choice:
        """Append `tokens`, and name the next."""

    def select(self, rows: Tensor) -> None:
        """Go on with these rows alone, in this order."""


class Tree(Protocol):
    """Continuations of one prompt."""

    def read(self, paths: Sequence[Path]) -> Tensor:
        """The logits [paths, vocabulary] after each path.

        The first call asks for the empty path alone, and a path is asked for after its parent.
        """


class Way(Protocol):
    network: Network
    name: str
    remembers: bool  # whether a text read in pieces costs no more than one read whole

    def batch(self, capacity: int) -> Batch:
        """For texts of up to `capacity` tokens."""

    def tree(self, prompt: Tokens) -> Tree: ...
