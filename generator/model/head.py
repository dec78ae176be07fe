"""The model's last layer, in float32, with a quick way to the best real token."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import torch
from torch import Tensor, nn

from generator.model.kernels import PackedLinear, thin_product
from generator.model.shortlist import Shortlist, can_shortlist

SHORTLIST_ROWS = 24  # with fewer, reading the weights costs more than multiplying by them


def widen(linear: nn.Module) -> None:
    """Make a 16-bit head compute in float32. In bfloat16, Pythia's logits are eight nats apart."""
    for name, value in list(linear.named_parameters(recurse=False)):
        # A new parameter, because the old one may be the input embedding too.
        setattr(linear, name, nn.Parameter(value.float(), requires_grad=False))
    linear.register_forward_pre_hook(lambda _, inputs: inputs[0].float())


class Head(nn.Module):
    """Stands in for the model's own head, so that whatever the model does around it still happens.

    While it is `idle`, it skips the logits, and only keeps what it was given last in `state`.
    """

    def __init__(self, linear: nn.Linear, padding: Tensor, pack: bool) -> None:
        super().__init__()
        self.linear, self.pack = linear, pack
        self.shortlists = pack and can_shortlist()
        beyond = linear.out_features - len(padding)
        self.padding = nn.functional.pad(padding, (0, beyond), value=-torch.inf)
        # Whether the model keeps the order of this layer's scores. Soft caps and scales do.
        self.has_last_word = False
        self.is_idle = False
        self.state = torch.empty(0)  # [rows, width]

    @property
    def weight(self) -> Tensor:
        return self.linear.weight

    @property
    def bias(self) -> Tensor | None:
        return self.linear.bias

    @contextmanager
    def idle(self) -> Iterator[None]:
        """Unless the model does more with the scores than keep their order."""
        before, self.is_idle = self.is_idle, self.has_last_word
        try:
            yield
        finally:
            self.is_idle = before

    def forward(self, hidden: Tensor) -> Tensor:
        if not self.is_idle:
            return self._product(hidden.float())
        self.state = hidden[:, -1].float()
        return hidden[..., :1]

    def best(self, hidden: Tensor) -> Tensor:
        if self.shortlists and len(hidden) >= SHORTLIST_ROWS:
            return self._shortlist.best(hidden)
        if self.pack and len(hidden) < SHORTLIST_ROWS:
            return (thin_product(hidden, self.weight) + self._offset).argmax(dim=1)
        logits = (self.linear(rows).to(self.padding.device) for rows in hidden.split(256))
        return torch.cat([piece.add_(self.padding).argmax(dim=1) for piece in logits])

    def _product(self, hidden: Tensor) -> Tensor:
        return self._packed(hidden) if self.pack else self.linear(hidden)

    @cached_property
    def _packed(self) -> PackedLinear:
        return PackedLinear(self.weight.detach(), self.linear.bias)

    @cached_property
    def _offset(self) -> Tensor:
        return self.padding if self.bias is None else self.padding + self.bias

    @cached_property
    def _shortlist(self) -> Shortlist:
        return Shortlist(self.weight.detach(), self._offset)
