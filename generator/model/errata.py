"""Which questions the first release answered wrongly. They now have keys of their own."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from generator.model import manifest

if TYPE_CHECKING:
    from generator.model.vocabulary import Vocabulary

MISRUN = {  # each `model_type` whose layers gave other probabilities than the plain model's
    "bamba",
    "falcon_h1",
    "gemma3n",
    "gemma3n_text",
    "git",
    "moshi",
    "openai-gpt",
    "recurrent_gemma",
    "roberta",
    "rwkv",
    "xlnet",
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
