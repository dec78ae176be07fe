"""Finding models on the Hugging Face Hub, and downloading no more of them than is needed."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.utils.tqdm import enable_progress_bars

from generator.errors import NokenError
from generator.model.identity import ModelId

PATIENCE = 6  # seconds to wait for the Hub's first answer
DESCRIPTION = ["*.json", "*.txt", "*.model", "*.tiktoken"]  # config and tokenizer; never code
WEIGHTS = [["model*.safetensors"], ["pytorch_model*.bin"]]  # best first; one kind is enough


@contextmanager
def _reaching(name: str) -> Iterator[None]:
    try:
        yield
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, ValueError) as error:
        raise NokenError(
            f"model: `{name}` is neither a folder nor a model and revision that the Hub offers.",
            "Check its spelling. For a private or gated model, run `hf auth login`.",
        ) from error
    except (httpx2.HTTPError, errors.OfflineModeIsEnabled, errors.EntryNotFoundError) as error:
        raise NokenError(
            f"model: `{name}` is not on this machine, and the Hub did not supply it.",
            "Check the name and the connection, or set `model` to a folder that holds it.",
        ) from error


def show_downloads() -> None:
    if sys.stderr.isatty() and not hub.constants.HF_HUB_DISABLE_PROGRESS_BARS:
        enable_progress_bars()


def resolve(name: str, revision: str | None) -> tuple[str, int | None]:
    """The commit that a branch or tag points to now, and the number of parameters if known."""
    try:
        with _reaching(name):
            info = hub.model_info(name, revision=revision, timeout=PATIENCE)
            commit = str(info.sha)
            return commit, info.safetensors.total if info.safetensors else _guess_size(name, commit)
    except NokenError as unreachable:
        try:
            return hub.resolve_revision(
                name, revision=revision, local_files_only=True
            ).resolved, None
        except (errors.RevisionResolutionError, ValueError):
            raise unreachable from None


def _guess_size(name: str, commit: str) -> int | None:
    """The Hub counts only safetensors, and GPT-J has none. A layer has about 12 width² weights."""
    config = json.loads(
        Path(hub.hf_hub_download(name, "config.json", revision=commit)).read_bytes()
    )
    width = config.get("hidden_size") or config.get("n_embd") or 0
    layers = config.get("num_hidden_layers") or config.get("n_layer") or 0
    return int(width * (12 * layers * width + config.get("vocab_size", 0))) or None


def fetch_description(model: ModelId) -> Path:
    """A folder with the model's config and tokenizer."""
    return _fetch(model, [DESCRIPTION])


def fetch_weights(model: ModelId) -> Path:
    """The same folder, with the weights."""
    return _fetch(model, WEIGHTS)


def _fetch(model: ModelId, choices: list[list[str]]) -> Path:
    if model.folder:
        if not (model.folder / "config.json").is_file():
            raise NokenError(
                f"model: {model.folder} holds no config.json.",
                "Name a folder that `save_pretrained` wrote, with the tokenizer in it too.",
            )
        return model.folder
    for patterns in choices:
        try:
            folder = _snapshot(model, patterns, offline=True)
        except errors.LocalEntryNotFoundError:
            continue
        if any(folder.glob(patterns[0])):
            return folder
    with _reaching(model.name):
        # Downloads retry for minutes, so first ask something that fails at once.
        hub.model_info(model.name, revision=model.revision, timeout=PATIENCE)
        for patterns in choices:
            folder = _snapshot(model, patterns, offline=False)
            if any(folder.glob(patterns[0])):
                return folder
    raise NokenError(
        f"model: `{model.name}` has no PyTorch checkpoint.",
        "Choose a causal language model that transformers loads.",
    )


def _snapshot(model: ModelId, patterns: list[str], offline: bool) -> Path:
    folder = hub.snapshot_download(
        model.name,
        revision=model.revision,
        allow_patterns=patterns,
        ignore_patterns=["*/*"],
        local_files_only=offline,
    )
    return Path(folder)
