"""What a model's config says about the lengths of text that it can read, and how."""

import re
from collections.abc import Iterator
from typing import Any

USUAL_CONTEXT = 2048  # for models that state none
CONTEXTS = ("max_position_embeddings", "max_seq_len", "max_target_positions")
# Settings that make a model treat texts in another way once they pass some length: windows, chunks,
# sparse attention and rescaled positions. A name that matches by accident costs only speed.
THRESHOLD = re.compile(
    r"window(_size|_len)?$|local_attention$|chunk_(size|length)$|block_size$|index_topk$|_budget$"
    r"|^original_max_position|floor|_extent$|mem_len$|compress"
)


def context(config: Any, skeleton: Any) -> int:
    """The most tokens that the model reads."""
    stated = (getattr(config, name, None) for name in CONTEXTS)
    length = next((n for n in stated if n and n > 0), USUAL_CONTEXT)
    # RoBERTa and its kin number positions from just after their padding id.
    for name, module in skeleton.named_modules():
        padding = getattr(module, "padding_idx", None)
        if name.endswith("position_embeddings") and padding is not None:
            return min(length, module.num_embeddings - padding - 1)
    return length


def thresholds(config: Any) -> list[int]:
    """The lengths beyond which the model may behave in a way that shorter texts do not show."""
    return [value for name, value in _numbers(config.to_dict()) if THRESHOLD.search(name)]


def _numbers(settings: dict[Any, Any]) -> Iterator[tuple[str, int]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _numbers(value)
        elif type(value) is int:
            yield str(name), value
