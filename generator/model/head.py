"""The model's last layer, kept in float32, with a quick way to the best real token."""

from functools import cached_property

import torch
from torch import Tensor, nn

from generator.model.kernels import PackedLinear
from generator.model.shortlist import Shortlist

SHORTLIST_ROWS = 24  # with fewer, reading the weights costs more than multiplying by them


class Head(nn.Module):
    """Stands in for the model's own head, so that whatever the model does around it still happens.

    While `choosing`, it keeps the best token in `choice` and skips the logits. Soft caps and
    scales, which models apply after the head, do not change which token is best.
    """

    def __init__(self, linear: nn.Linear, real: Tensor, onednn: bool) -> None:
        super().__init__()
        if linear.weight.dtype != torch.float32:
            # A new parameter, because the old one may be the input embedding too.
            for name, value in list(linear.named_parameters()):
                setattr(linear, name, nn.Parameter(value.float(), requires_grad=False))
        self.linear, self.onednn = linear, onednn
        self.padding = torch.full((linear.out_features,), -torch.inf, device=real.device)
        self.padding[real] = 0
        self.choosing = False
        self.choice = torch.empty(0)
        self.finite = torch.empty(0)

    @property
    def weight(self) -> Tensor:
        return self.linear.weight

    def forward(self, hidden: Tensor) -> Tensor:
        if not self.choosing:
            return self._product(hidden.float())
        self.choice = self._best(hidden[:, -1].float())
        self.finite = hidden[:, -1].isfinite().all()
        return hidden[..., :1]

    def _best(self, hidden: Tensor) -> Tensor:
        if self.onednn and len(hidden) >= SHORTLIST_ROWS:
            return self._shortlist.best(hidden)
        logits = (self.linear(rows).to(self.padding.device) for rows in hidden.split(256))
        return torch.cat([piece.add_(self.padding).argmax(dim=1) for piece in logits])

    def _product(self, hidden: Tensor) -> Tensor:
        return self._packed(hidden) if self.onednn else self.linear(hidden)

    @cached_property
    def _packed(self) -> PackedLinear:
        return PackedLinear(self.weight.detach(), self.linear.bias)

    @cached_property
    def _shortlist(self) -> Shortlist:
        bias = 0 if self.linear.bias is None else self.linear.bias
        return Shortlist(self.weight.detach(), self.padding + bias)
