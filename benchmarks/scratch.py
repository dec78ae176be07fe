"""A throwaway site, in which whole processes are timed."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from benchmarks.harness import ROOT

TEXTS = sorted((ROOT / "benchmarks" / "texts").glob("*.txt"))
NOKEN = [sys.executable, str(ROOT / "build.py")]


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # at the peak of its largest process
    said: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.folder, self.source = folder, folder / "site_src"

    def start(self, *command: str, **variables: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def noken(self, *arguments: str, **variables: str) -> Cost:
        return self._run(*NOKEN, *arguments, **variables)

    def python(self, program: str) -> Cost:
        return self._run(sys.executable, "-c", f"import noken, pathlib; {program}")

    def exhibit(self, name: str, kind: str, **keys: object) -> None:
        front = tomlkit.dumps({"kind": kind, **keys})
        (self.source / "exhibits" / f"{name}.md").write_text(f"+++\n{front}+++\n", "utf-8")

    def text(self, name: str, words: int) -> Path:
        """A file of about so many words, from the benchmark's texts."""
        whole = "\n\n".join(path.read_text("utf-8") for path in TEXTS)
        path = self.folder / f"{name}.txt"
        path.write_text(" ".join(whole.split(" ")[:words]), "utf-8")
        return path

    def _run(self, *command: str, **variables: str) -> Cost:
        started = time.perf_counter()
        with self.start(*command, **variables) as process:
            assert process.stdout
            said = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(said)
        unit = 1 if sys.platform == "darwin" else 1024
        return Cost(time.perf_counter() - started, usage.ru_maxrss * unit / 1e9, said)


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="noken-") as folder:
        yield Scratch(Path(folder))
