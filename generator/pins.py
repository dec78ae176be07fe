"""`results/models.json`: which commit each model name stands for, so keys need no network."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from generator.errors import NokenError
from generator.files import write_atomically
from generator.keys import digest
from generator.model.identity import ModelId
from generator.source.settings import ModelSettings
from generator.store import FORMAT_VERSION, refuse_newer

WEIGHTS = {".safetensors", ".bin", ".model"}
DESCRIPTION = {".json", ".txt", ".tiktoken"}


class Pins:
    def __init__(self, source: Path, frozen: bool = False, memo: Path | None = None) -> None:
        """`memo` is a folder in which to remember the hashes of model folders."""
        self.source, self.frozen, self.memo = source, frozen, memo
        self.path = source / "results" / "models.json"
        self.current: dict[str, Any] = {}

    def identify(self, settings: ModelSettings) -> ModelId:
        label = "@".join(filter(None, [settings.model, settings.revision]))
        folder = self.source / Path(settings.model).expanduser()
        if label not in self.current:
            self.current[label] = self._pin(settings, folder, self._read().get(label))
        pin = self.current[label]
        if pin["revision"].startswith("folder-"):  # pages show its name, never its path
            return ModelId(folder.name, pin["revision"], settings.dtype, folder, pin["parameters"])
        return ModelId(settings.model, pin["revision"], settings.dtype, None, pin["parameters"])

    def save(self) -> None:
        recorded = self._read()
        if not self.frozen and recorded | self.current != recorded:
            record = {"format_version": FORMAT_VERSION, "models": recorded | self.current}
            text = json.dumps(record, indent=2, sort_keys=True)
            write_atomically(self.path, f"{text}\n".encode())

    def _pin(self, settings: ModelSettings, folder: Path, recorded: Any) -> Any:
        if folder.is_dir():
            files = sorted(f for f in folder.iterdir() if f.suffix in WEIGHTS | DESCRIPTION)
            return {"revision": f"folder-{self._hash(files)}", "parameters": _parameters(files)}
        if recorded:
            return recorded
        if self.frozen:
            raise NokenError(
                f"no results are stored for the model `{settings.model}`.",
                "Build once without --frozen, and commit results/.",
            )
        from generator.model import hub

        revision, parameters = hub.resolve(settings.model, settings.revision)
        return {"revision": revision, "parameters": parameters}

    def _read(self) -> dict[str, Any]:
        if not self.path.exists():
            return {}
        try:
            record = json.loads(self.path.read_bytes())
            refuse_newer(record, self.path)
            return {
                label: {"revision": str(pin["revision"]), "parameters": pin["parameters"]}
                for label, pin in record["models"].items()
            }
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError) as error:
            raise NokenError(
                "is damaged, or holds a merge conflict.",
                "Restore it from git, or delete it to pin each model's current revision again.",
                self.path,
            ) from error

    def _hash(self, files: list[Path]) -> str:
        """Gigabytes take long to hash, so the hash is kept until a file is touched in any way."""
        states = [(str(f.resolve()), f.stat().st_size, f.stat().st_ctime_ns) for f in files]
        changed = [(f.stat().st_ino, f.stat().st_mtime_ns) for f in files]
        note = self.memo / digest([states, changed]) if self.memo else None
        if note and note.exists():
            return note.read_text()
        found = digest({file.name: _content_hash(file) for file in files})
        if note:
            with suppress(OSError):
                write_atomically(note, found.encode())
        return found


def _content_hash(path: Path) -> str:
    with path.open("rb") as file:
        if path.suffix in WEIGHTS:
            return hashlib.file_digest(file, "sha256").hexdigest()
        return hashlib.sha256(file.read().replace(b"\r\n", b"\n")).hexdigest()  # git converts these


def _parameters(files: list[Path]) -> int:
    """Within a factor of 1.5, whether the weights are saved in two bytes or in four."""
    return sum(file.stat().st_size for file in files if file.suffix in WEIGHTS) // 3
