"""Telling one model folder from another, by the content of the files that make the model."""

import hashlib
import itertools
import math
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from generator.files import write_atomically
from generator.keys import digest
from generator.model import manifest

PREFIX = "folder-"  # of a revision that is no commit on the Hub
TEXT = {".json", ".txt", ".tiktoken"}
FIRST_HASHED = TEXT | {".safetensors", ".bin", ".model"}  # the first release took all such files
MOST_GUESSES = 20_000


class Folder:
    def __init__(self, path: Path, memo: Path | None = None) -> None:
        """`memo` is a folder in which to remember the hashes of files."""
        self.path, self.memo = path, memo
        self.names = manifest.names_in(path)
        self.weights = [name for name in manifest.weights(path, self.names) if name in self.names]

    @cached_property
    def files(self) -> dict[str, str]:
        """The hash of each of the model's files that is here, itself or as a git-LFS pointer."""
        return {name: self._hash(name) for name in manifest.description(self.names) + self.weights}

    @property
    def parameters(self) -> int:
        """Within a factor of 1.5, whether the weights are saved in two bytes or in four."""
        return sum(_size(self.path / name) for name in self.weights) // 3

    def lacks(self, pinned: dict[str, str]) -> list[str]:
        """Those of a pin's files without which the folder would load as another model."""
        spare = set(manifest.description(pinned)) - set(manifest.essentials(pinned))
        return sorted(pinned.keys() - spare - self.names)

    def was_first_pinned_as(self, pinned: str) -> bool:
        """Whether the model's files, with some of the others here, give the first release's pin."""
        hashed = {name for name in self.names if Path(name).suffix in FIRST_HASHED}
        own = {name: found for name, found in self.files.items() if name in hashed}
        if revision(own) == pinned:
            return True
        others = self._other_files
        # Nearly all of them or nearly none are the likeliest choices, and the fewest.
        counts = sorted(range(len(others) + 1), key=lambda count: math.comb(len(others), count))
        choices = (c for count in counts for c in itertools.combinations(others.items(), count))
        guesses = itertools.islice(choices, MOST_GUESSES)
        return any(revision(own | dict(choice)) == pinned for choice in guesses)

    @cached_property
    def _other_files(self) -> dict[str, str]:
        others = sorted(self.names - self.files.keys())
        return {name: self._hash(name) for name in others if Path(name).suffix in FIRST_HASHED}

    def _hash(self, name: str) -> str:
        """Gigabytes take long to hash, so the hash is kept until the file is touched in any way."""
        path = self.path / name
        state = path.stat()
        stamp = [
            str(path.resolve()),
            state.st_size,
            state.st_ino,
            state.st_ctime_ns,
            state.st_mtime_ns,
        ]
        note = self.memo / digest(stamp) if self.memo else None
        if note and note.exists():
            return note.read_text()
        found = _content_hash(path)
        if note:
            with suppress(OSError):
                write_atomically(note, found.encode())
        return found


def revision(files: dict[str, str]) -> str:
    return PREFIX + digest(files)


def _content_hash(path: Path) -> str:
    if pointer := manifest.pointer(path):
        return pointer.sha256
    with path.open("rb") as file:
        if path.suffix in TEXT:  # git converts their line ends
            return hashlib.sha256(file.read().replace(b"\r\n", b"\n")).hexdigest()
        return hashlib.file_digest(file, "sha256").hexdigest()


def _size(path: Path) -> int:
    pointer = manifest.pointer(path)
    return pointer.size if pointer else path.stat().st_size
