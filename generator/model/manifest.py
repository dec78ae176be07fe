"""Which files make a model, on the Hub and in a folder alike, and whether they can be used.

`names` are the files that a model has. For a model on the Hub, its `folder` may not hold them yet.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from generator.errors import NokenError

CONFIG, TOKENIZER, TOKENIZER_CONFIG = "config.json", "tokenizer.json", "tokenizer_config.json"
CHAT_TEMPLATE = "chat_template.jinja"
SETTINGS = [CONFIG, TOKENIZER_CONFIG, "special_tokens_map.json", "added_tokens.json"]
VOCABULARIES = [
    TOKENIZER,
    "tekken.json",
    "vocab.json",
    "vocab.txt",
    "merges.txt",
    "*.model",
    "tokenizer.model.v*",
    "*.tiktoken",
]
DESCRIPTION = [*SETTINGS, *VOCABULARIES, "generation_config.json"]  # never code
INDEXES = ["model.safetensors.index.json", "pytorch_model.bin.index.json"]
CHECKPOINTS = [  # in the order in which transformers looks for them
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
]
QUANTISED = ["quantization_config", "quantization", "compression_config"]  # keys of a config

POINTER = re.compile(rb"version https://git-lfs\S+\s+oid sha256:([0-9a-f]{64})\s+size (\d+)\s*")
POINTER_BYTES = 200  # more than any pointer has, and fewer than any checkpoint


@dataclass(frozen=True)
class Pointer:
    """What git-LFS leaves in place of a file that it has not fetched."""

    sha256: str
    size: int


def pointer(path: Path) -> Pointer | None:
    if not path.is_file() or path.stat().st_size > POINTER_BYTES:
        return None
    found = POINTER.fullmatch(path.read_bytes())
    return Pointer(found[1].decode(), int(found[2])) if found else None


def names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*") if path.is_file()}


def description(names: Collection[str]) -> list[str]:
    """The config and the tokenizer."""
    return _matching(names, DESCRIPTION)


def essentials(names: Collection[str]) -> list[str]:
    """The description, less the vocabulary's other forms where tokenizer.json stands for them."""
    return _matching(
        names, [*SETTINGS, TOKENIZER] if TOKENIZER in names else SETTINGS + VOCABULARIES
    )


def weights(folder: Path, names: Collection[str]) -> list[str]:
    """The checkpoint that transformers would load: one file, or an index and all that it names."""
    named = read_json(folder / CONFIG).get("transformers_weights")
    choices = [str(named)] if named else CHECKPOINTS
    first = next((name for name in choices if name in names), None)
    if first is None:
        return []
    places = read_json(folder / first).get("weight_map") if first.endswith(".json") else None
    shards = set(map(str, places.values())) if isinstance(places, dict) else set()
    return [first, *sorted(shards)]


def has_vocabulary(names: Collection[str]) -> bool:
    return bool(_matching(names, VOCABULARIES))


def is_described(folder: Path, names: Collection[str]) -> bool:
    """Whether the folder holds the config and the tokenizer."""
    return CONFIG in names and has_vocabulary(names) and _holds(folder, essentials(names))


def has_weights(folder: Path) -> bool:
    needed = weights(folder, names_in(folder))
    return bool(needed) and _holds(folder, needed)


def is_whole(folder: Path) -> bool:
    return is_described(folder, names_in(folder)) and has_weights(folder)


def read_json(path: Path) -> dict[str, Any]:
    """The settings in a file, or none if it is absent."""
    if not path.is_file() or pointer(path):
        return {}
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise NokenError(f"model: {path} is damaged: {error}", "Fetch or save it again.") from error


def check_description(model: str, folder: Path, names: Collection[str]) -> None:
    if CONFIG not in names:
        raise NokenError(
            f"model: `{model}` holds no {CONFIG}.",
            "Name a model that `save_pretrained` wrote, with its tokenizer.",
        )
    _refuse_pointers(model, folder, essentials(names))
    config = read_json(folder / CONFIG)
    parts = [config, *(part for part in config.values() if isinstance(part, dict))]
    if "quantize_config.json" in names or any(part.get(key) for part in parts for key in QUANTISED):
        raise NokenError(
            f"model: `{model}` is quantised, and rounding looks like decay.",
            'Use the model that it was made from. To save memory, set dtype = "bfloat16".',
        )
    if not has_vocabulary(names):
        raise NokenError(
            f"model: `{model}` has no tokenizer.",
            "Save the model and its tokenizer into one folder, and set `model` to that.",
        )


def check_weights(model: str, folder: Path, names: Collection[str]) -> None:
    needed = weights(folder, names)
    if not needed:
        raise NokenError(
            f"model: `{model}` has no PyTorch weights: no model.safetensors or pytorch_model.bin.",
            "Restore them, or choose a model that `save_pretrained` wrote.",
        )
    if absent := [name for name in needed if name not in names]:
        raise NokenError(
            f"model: `{model}` lacks {absent[0]}, a part of its weights.",
            "Restore it, or save the model again.",
        )
    _refuse_pointers(model, folder, needed)


def check_folder(folder: Path) -> None:
    names = names_in(folder)
    check_description(str(folder), folder, names)
    check_weights(str(folder), folder, names)


def _refuse_pointers(model: str, folder: Path, needed: list[str]) -> None:
    for name in needed:
        if pointer(folder / name):
            raise NokenError(
                f"model: {name} of `{model}` is a git-LFS pointer, not the file itself.",
                "Run `git lfs install` and `git lfs pull` in the model's repository.",
            )


def _holds(folder: Path, needed: list[str]) -> bool:
    return all((folder / name).is_file() and not pointer(folder / name) for name in needed)


def _matching(names: Collection[str], patterns: list[str]) -> list[str]:
    top = sorted(name for name in names if "/" not in name and not name.startswith("."))
    return [name for name in top if any(fnmatchcase(name, pattern) for pattern in patterns)]
