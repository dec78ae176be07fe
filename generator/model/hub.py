"""Finding models on the Hugging Face Hub, and downloading no more of them than is needed."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils.tqdm import enable_progress_bars

from generator.basics import terminal
from generator.errors import NokenError, UnreachableError
from generator.model import manifest
from generator.model.identity import ModelId

PATIENCE = 6  # seconds to wait for the Hub's first answer


@contextmanager
def _reaching(name: str) -> Iterator[None]:
    try:
        yield
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError, ValueError) as error:
        raise NokenError(
            f"model: `{name}` is neither a folder nor a model and revision that the Hub offers.",
            "Check its spelling. For a private or gated model, run `hf auth login`.",
        ) from error
    except (
        httpx2.HTTPError,
        errors.OfflineModeIsEnabled,
        errors.EntryNotFoundError,
        errors.RevisionResolutionError,
    ) as error:
        raise UnreachableError(
            f"model: `{name}` is not on this machine, and the Hub did not supply it.",
            "Check the name and the connection, or set `model` to a folder that holds it.",
        ) from error


def show_downloads() -> None:
    if terminal.is_watched() and not hub.constants.HF_HUB_DISABLE_PROGRESS_BARS:
        enable_progress_bars()


def resolve(name: str, revision: str | None) -> tuple[str, int | None]:
    """The commit that a branch or tag points to now, and the number of parameters if known."""
    try:
        with _reaching(name):
            info = hub.model_info(name, revision=revision, timeout=PATIENCE)
            commit = str(info.sha)
            hub.resolve_revision(name, revision=revision)  # notes it in the cache, for offline use
            if info.safetensors:
                return commit, info.safetensors.total
            with suppress(errors.RemoteEntryNotFoundError):
                hub.hf_hub_download(name, manifest.CONFIG, revision=commit)
    except NokenError:
        if not (cached := _cached_commit(name, revision)):
            raise
        commit = cached
        terminal.warn(f"The Hub did not supply `{name}`. Using the copy here, commit {commit:.7}.")
    return commit, _guess_size(_snapshot(name, commit))


def find_description(model: ModelId) -> Path | None:
    """A folder with the model's config and tokenizer, if they are on this machine."""
    folder = _snapshot(model.name, model.revision)
    names = _listing(model) or manifest.names_in(folder)
    return folder if manifest.is_described(folder, names) else None


def is_here(model: ModelId) -> bool:
    """Whether it can be loaded without asking the Hub anything."""
    folder = model.folder or (find_description(model) if _listing(model) else None)
    return bool(folder and manifest.has_weights(folder))


def fetch_description(model: ModelId) -> Path:
    """A folder with the model's config and tokenizer."""
    if model.folder:
        manifest.check_description(str(model.folder), model.folder, manifest.names_in(model.folder))
        return model.folder
    if not _listing(model) or not find_description(model):
        try:
            _download(model, manifest.DESCRIPTION + manifest.INDEXES)
        except NokenError:
            if not find_description(model):
                raise
    folder = _snapshot(model.name, model.revision)
    manifest.check_description(model.name, folder, _listing(model) or manifest.names_in(folder))
    return folder


def fetch_chat_template(model: ModelId) -> str | None:
    """The template, if it has a file of its own. Otherwise the tokenizer's settings may hold it."""
    path = (model.folder or _snapshot(model.name, model.revision)) / manifest.CHAT_TEMPLATE
    if not model.folder and not path.exists() and path.name in _listing(model):
        _download(model, [path.name])
    return path.read_text("utf-8") if path.exists() else None


def check_weights(model: ModelId) -> None:
    """Refuse a model whose weights are not to be had, without fetching them."""
    if model.folder:
        manifest.check_folder(model.folder)
        if model.lacks:
            raise NokenError(
                f"model: {model.folder} lacks {model.lacks[0]}, which it had when it was pinned.",
                "Restore it. If the model is meant to change, delete its entry in "
                "results/models.json.",
            )
        return
    folder, sizes = _snapshot(model.name, model.revision), _listing(model)
    if not sizes or manifest.has_weights(folder):
        return
    manifest.check_weights(model.name, folder, sizes)
    for name in manifest.weights(folder, sizes):
        if sizes[name] <= manifest.POINTER_BYTES and not name.endswith(".json"):
            raise NokenError(
                f"model: {name} of `{model.name}` is a git-LFS pointer, not the file itself.",
                "It was uploaded without its content. Choose another `revision` or model.",
            )


def fetch_weights(model: ModelId) -> Path:
    """The folder of the model's description, with its weights."""
    folder = model.folder or _snapshot(model.name, model.revision)
    if model.folder or manifest.has_weights(folder):
        check_weights(model)
        return folder
    _download(model, manifest.DESCRIPTION + manifest.INDEXES)
    check_weights(model)
    _download(model, [glob.escape(name) for name in manifest.weights(folder, _listing(model))])
    return folder


def _download(model: ModelId, patterns: list[str]) -> None:
    with _reaching(model.name):
        # Downloads retry for minutes, so first ask something that fails at once.
        hub.model_info(model.name, revision=model.revision, timeout=PATIENCE)
        hub.snapshot_download(
            model.name, revision=model.revision, allow_patterns=patterns, ignore_patterns=["*/*"]
        )
    with suppress(NokenError), _reaching(model.name):  # the branch may have been deleted since
        hub.resolve_revision(model.name, revision=model.branch)  # as in `resolve`


def _listing(model: ModelId) -> dict[str, int]:
    """The repository's files and their sizes, as the first download noted them."""
    try:
        files = hub.get_cached_repo_tree(model.name, revision=model.revision)
    except errors.CachedRepoTreeNotFoundError:
        return {}
    return {file.path: file.size for file in files}


def _cache(name: str) -> Path:
    repository = repo_folder_name(repo_id=name, repo_type="model")
    return Path(hub.constants.HF_HUB_CACHE).expanduser() / repository


def _snapshot(name: str, commit: str) -> Path:
    return _cache(name) / "snapshots" / commit


def _cached_commit(name: str, revision: str | None) -> str | None:
    """The commit that was last seen under this name, or one that is here with its weights."""
    try:
        cache = _cache(name)
    except errors.HFValidationError:
        return None
    refs = {
        path.relative_to(cache / "refs").as_posix(): path.read_text("utf-8").strip()
        for path in cache.glob("refs/**/*")
        if path.is_file()
    }
    snapshots = sorted(cache.glob("snapshots/*"), key=lambda path: -path.stat().st_mtime)
    commits = [path.name for path in snapshots]
    wanted = revision or "main"
    found = [
        commit for commit in commits if commit == refs.get(wanted) or commit.startswith(wanted)
    ]
    if wanted == "main":  # a download by commit leaves no ref, and a branch may have moved on
        found += [commit for commit in commits if commit not in refs.values()]
    whole = [commit for commit in found if manifest.has_weights(_snapshot(name, commit))]
    return next(iter(whole or found), None)


def _guess_size(folder: Path) -> int | None:
    """The Hub counts only safetensors, and GPT-J has none. A layer has about 12 width² weights."""
    config = manifest.read_json(folder / manifest.CONFIG)
    width = config.get("hidden_size") or config.get("n_embd")
    layers = config.get("num_hidden_layers") or config.get("n_layer")
    tokens = config.get("vocab_size")
    if isinstance(width, int) and isinstance(layers, int) and isinstance(tokens, int):
        return width * (12 * layers * width + tokens)
    return None
