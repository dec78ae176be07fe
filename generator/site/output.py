"""The output folder: written aside, moved into place whole, and never robbed of others' files."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from generator.basics import terminal
from generator.basics.keys import digest
from generator.errors import NokenError

MANIFEST = ".noken-files"  # what the last build wrote, one path a line
HARMLESS = {".nojekyll", ".DS_Store", ".gitkeep", ".git", "CNAME"}
AT_CWD, RENAME_EXCHANGE = -100, 2


class Output:
    def __init__(self, folder: Path, source: Path) -> None:
        self.folder = folder.resolve()
        if self.folder.is_relative_to(source.resolve()) or source.resolve().is_relative_to(
            self.folder
        ):
            raise NokenError(
                f"the output folder overlaps the source folder {source}.",
                "Give --output a folder beside it.",
                folder,
            )
        if self.folder.exists() and not (self.folder / MANIFEST).is_file():
            names = (
                {p.name for p in self.folder.iterdir()} if self.folder.is_dir() else {folder.name}
            )
            if foreign := sorted(names - HARMLESS):
                raise NokenError(
                    f"holds files that Noken did not write, such as {foreign[0]}.",
                    "Give --output a new or empty folder.",
                    folder,
                )
        # Beside the output, so that a rename can move one into the other and it is never published.
        self.work = self.folder.with_name(f".{self.folder.name}.noken")
        self.model_memo = self.work / "models"  # so that a model's folder is not hashed again
        self._next, self._last = self.work / "next", self.work / "last"
        self._seal = self.work / "seal"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One build at a time. Clears up after one that was killed."""
        self.work.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.work / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            terminal.warn(f"Waiting for another build of {self.folder}.")
            lock.acquire()
        try:
            (self.work / ".gitignore").write_text("*\n")
            self._clear_up()
            yield
        finally:
            self._clear_up()
            lock.release()

    def is_made_from(self, stamp: str) -> bool:
        """Whether the last build had this stamp, and nothing has touched its files since."""
        try:
            return self._seal.read_text() == self._sealed(stamp)
        except FileNotFoundError:
            return False

    def replace(self, files: Iterable[tuple[str, bytes]], stamp: str) -> int:
        """Make the folder hold `files`, and whatever in it Noken did not write."""
        written = set()
        for name, content in files:
            path = self._next / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            written.add(name)
        (self._next / MANIFEST).write_bytes("".join(f"{n}\n" for n in sorted(written)).encode())
        if self.folder.exists():
            self._carry_over()
            self._swap()
        else:
            self._next.rename(self.folder)
        self._seal.write_text(self._sealed(stamp))
        return len(written)

    def _sealed(self, stamp: str) -> str:
        found = ((self.folder / name).stat() for name in [MANIFEST, *self._written()])
        return digest([stamp, [[each.st_size, each.st_mtime_ns] for each in found]])

    def _written(self) -> list[str]:
        manifest = self.folder / MANIFEST
        return manifest.read_text("utf-8").split("\n")[:-1] if manifest.exists() else []

    def _carry_over(self) -> None:
        ours = {MANIFEST, ".nojekyll", *self._written()}
        for path in self.folder.rglob("*"):
            name = path.relative_to(self.folder).as_posix()
            target = self._next / name
            if name in ours:
                continue
            if path.is_dir() and not path.is_symlink():
                if not any(path.iterdir()):
                    target.mkdir(parents=True, exist_ok=True)
            elif target.exists():
                raise NokenError("is yours, and the site needs its name.", "Move it away.", path)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, target, follow_symlinks=False)

    def _swap(self) -> None:
        """In one step where the system can. Elsewhere `_clear_up` mends a crash between the two."""
        exchange = sys.platform == "linux" and getattr(ctypes.CDLL(None), "renameat2", None)
        old, new = os.fsencode(self.folder), os.fsencode(self._next)
        if not exchange or exchange(AT_CWD, old, AT_CWD, new, RENAME_EXCHANGE) != 0:
            self.folder.rename(self._last)
            self._next.rename(self.folder)

    def _clear_up(self) -> None:
        if self._last.exists() and not self.folder.exists():
            self._last.rename(self.folder)
        for leftover in (self._next, self._last):
            if leftover.exists():
                shutil.rmtree(leftover)
