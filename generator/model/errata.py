"""Which questions the first release answered wrongly. They now have keys of their own."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from generator.model import manifest

if TYPE_CHECKING:
    from generator.model.vocabulary import Vocabulary

# By `model_type`, the folders of results/ whose answers were not the plain model's.
ALL = ("definitions", "trees", "predictions", "references")
MISRUN: dict[str, tuple[str, ...]] = {
    "bamba": ("definitions", "references"),
    "camembert": ALL,
    "data2vec-text": ALL,
    "falcon_h1": ALL,
    "gemma3n": ALL,
    "gemma3n_text": ALL,
    "git": ("trees",),
    "moshi": ("definitions", "predictions", "references"),
    "mvp": ALL,
    "openai-gpt": ("definitions", "predictions", "references"),
    "prophetnet": ("trees", "predictions"),
    "recurrent_gemma": ("definitions", "references"),
    "roberta": ALL,
    "roberta-prelayernorm": ALL,
    "rwkv": ("definitions", "predictions", "references"),
    "xlm": ("trees", "predictions", "references"),
    "xlm-roberta": ALL,
    "xlnet": ALL,
    "xmod": ALL,
}


def architecture(folder: Path) -> str:
    return str(manifest.read_json(folder / manifest.CONFIG).get("model_type", "unknown"))


def misframed(folder: Path, prompts: list[str]) -> dict[str, bool]:
    """For each prompt, whether other tokens were put around its slot than are now."""
    if _is_plain(folder, prompts):
        return dict.fromkeys(prompts, False)
    from generator.model.vocabulary import Vocabulary  # imports torch

    vocabulary = Vocabulary(folder, folder.name)
    return {
        prompt: _first_frame(vocabulary, prompt) != vocabulary.frame(prompt) for prompt in prompts
    }


def _first_frame(vocabulary: Vocabulary, prompt: str) -> tuple[list[int], list[int]]:
    before, after = prompt.split("{}")
    return vocabulary.opening + vocabulary.encode(before), vocabulary.encode(after)


def _is_plain(folder: Path, prompts: list[str]) -> bool:
    """Whether the files alone show a tokenizer that adds no space, and no special token in use."""
    tokenizer = manifest.read_json(folder / manifest.TOKENIZER)
    settings = manifest.read_json(folder / manifest.TOKENIZER_CONFIG)
    steps = json.dumps([tokenizer.get("normalizer"), tokenizer.get("pre_tokenizer")])
    adds_space = '"add_prefix_space": true' in steps or '"Prepend"' in steps
    if "ByteLevel" not in steps or adds_space or settings.get("add_prefix_space"):
        return False
    try:
        special = [token["content"] for token in tokenizer["added_tokens"] if token["special"]]
    except (KeyError, TypeError):
        return False
    marks = ["<", "[", *special]  # the tokenizer's class may add special tokens of its own
    return not any(mark in prompt for mark in marks for prompt in prompts)
