"""Messages and progress. Whatever is printed is printed as text, never as markup or controls."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from generator.basics import display

LOG_INTERVAL = 30  # seconds between progress lines when the output is a file
TRUST = 10  # seconds of work, until which the estimates count for more than the clock


def say(message: str) -> None:
    _write(message, sys.stdout)


def warn(message: str) -> None:
    _write(message, sys.stderr)


def _write(message: str, stream: TextIO) -> None:
    encoded = display.safe(message).encode(stream.encoding or "utf-8", "backslashreplace")
    print(encoded.decode(stream.encoding or "utf-8"), file=stream, flush=True)


class Progress:
    """Work is counted in estimated seconds, which the clock corrects."""

    def __init__(self) -> None:
        from rich import progress as bars
        from rich.console import Console

        console = Console(stderr=True)
        self.bar = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(bar_width=20),
            bars.TaskProgressColumn(),
            bars.TextColumn("{task.fields[left]}"),
            console=console,
            transient=True,
            refresh_per_second=2,
            disable=not console.is_terminal,
        )
        self._task = self.bar.add_task("", left="")
        self._started = self._logged = time.monotonic()
        self._done = self._total = 0.0

    def expect(self, seconds: float) -> None:
        """Say how much work is left."""
        self._total = self._done + seconds

    def advance(self, doing: str, seconds: float) -> None:
        self._done += seconds
        now, done, total = time.monotonic(), min(self._done, self._total), self._total
        pace = (now - self._started + TRUST) / (done + TRUST)
        left = f"about {display.duration((total - done) * pace)} left"
        step = display.one_line(doing)
        self.bar.update(self._task, description=step, completed=done, total=total, left=left)
        if self.bar.disable and now - self._logged > LOG_INTERVAL:
            self._logged = now
            warn(f"{doing}: {done / total:.0%}, {left}")


@contextmanager
def progress() -> Iterator[Progress]:
    shown = Progress()
    with shown.bar:
        yield shown
