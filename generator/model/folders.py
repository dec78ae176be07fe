"""Telling one model folder from another, by the content of the files that make the model."""

import hashlib
import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from generator.basics.files import write_atomically
from generator.basics.keys import digest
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
        # A frozen build may not complete the pin, and the other files may be gone by the next.
        question = [pinned, self.files]
        if self._recall(question):
            return True
        found = pinned in itertools.islice(self._first_revisions(), MOST_GUESSES)
        if found:
            self._remember(question, pinned)
        return found

    def _first_revisions(self) -> Iterator[str]:
        """What the first release would have made of the model with each choice of other files."""
        own = {name: self.files[name] for name in self.files if Path(name).suffix in FIRST_HASHED}
        yield revision(own)
        others = self._other_files
        # Nearly all of them or nearly none are the likeliest choices, and the fewest.
        for count in sorted(range(len(others) + 1), key=partial(math.comb, len(others))):
            for choice in itertools.combinations(others.items(), count):
                yield revision(own | dict(choice))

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
        if not (found := self._recall(stamp)):
            found = _content_hash(path)
            self._remember(stamp, found)
        return found

    def _recall(self, question: object) -> str | None:
        note = self.memo / digest(question) if self.memo else None
        return note.read_text() if note and note.exists() else None

    def _remember(self, question: object, answer: str) -> None:
        if self.memo:
            with suppress(OSError):
                write_atomically(self.memo / digest(question), answer.encode())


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
