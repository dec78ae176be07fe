"""Faster float32 stand-ins for a few modules. They know no architecture."""

import platform
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.activations import NewGELUActivation
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask
from transformers.pytorch_utils import Conv1D

TYPICAL_ROWS = 256


class PackedLinear(nn.Module):
    """A linear layer whose weights are laid out once for oneDNN, not again at every product."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)
        self.bias = bias

    @property
    def weight(self) -> Tensor:
        """For the few architectures that read a layer's weights instead of calling it."""
        return self.packed.to_dense()

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.bias, "none", [], "")


def thin_product(inputs: Tensor, weight: Tensor) -> Tensor:
    """`inputs @ weight.T` for a few rows, where `can_pack`. It reads the weights as they are."""
    return torch.ops.mkldnn._linear_pointwise(weight, inputs.contiguous(), None, "none", [], "").T


def can_pack() -> bool:
    """The operators are private to torch, so any release may move or change them."""
    if platform.machine() not in ("x86_64", "AMD64"):
        return False
    chance = torch.Generator().manual_seed(0)
    inputs, weight = (torch.randn(rows, 32, generator=chance) for rows in (5, 48))
    bias = torch.randn(48, generator=chance)
    try:
        found = [PackedLinear(weight, bias)(inputs[None])[0], thin_product(inputs, weight) + bias]
        return all(torch.allclose(each, inputs @ weight.T + bias, atol=1e-4) for each in found)
    except Exception:
        return False


def _grouped_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **kwargs: Any
) -> tuple[Tensor, None]:
    """Let the heads that share keys read them together, and not each from a copy."""
    rows, heads, steps, width = query.shape
    is_masked_alike = steps == 1 if mask is None else mask.shape[1:3] == (1, steps)
    if not is_masked_alike or kwargs.get("position_bias") is not None:
        return sdpa_attention_forward(module, query, key, value, mask, **kwargs)
    groups = key.shape[1]
    mixed = nn.functional.scaled_dot_product_attention(
        query.reshape(rows, groups, -1, width),
        key,
        value,
        None if mask is None else mask.repeat(1, 1, heads // groups, 1),
        scale=kwargs.get("scaling"),
    )
    return mixed.reshape(rows, heads, steps, -1).transpose(1, 2).contiguous(), None


AttentionInterface.register("grouped_sdpa", _grouped_attention)
AttentionMaskInterface.register("grouped_sdpa", sdpa_mask)


def tune(model: Any, pack: bool) -> None:
    """Swap modules in place. The head is left to `Head`."""
    head = model.get_output_embeddings()
    for parent in [module for module in model.modules() if next(module.children(), None)]:
        for name, child in list(parent.named_children()):
            if type(child) is NewGELUActivation:
                setattr(parent, name, nn.GELU(approximate="tanh"))
            elif pack and type(child) in (nn.Linear, Conv1D) and child is not head:
                weight = child.weight.T if type(child) is Conv1D else child.weight
                setattr(parent, name, PackedLinear(weight.detach(), child.bias))
    if pack and model.config._attn_implementation == "sdpa" and model._supports_attention_backend:
        model.set_attn_implementation("grouped_sdpa")
