"""Messages and progress. Whatever is printed is printed as text, never as markup or controls."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from generator import display

LOG_INTERVAL = 30  # seconds between progress lines when the output is a file


def say(message: str) -> None:
    _write(message, sys.stdout)


def warn(message: str) -> None:
    _write(message, sys.stderr)


def _write(message: str, stream: TextIO) -> None:
    encoded = display.safe(message).encode(stream.encoding or "utf-8", "backslashreplace")
    print(encoded.decode(stream.encoding or "utf-8"), file=stream, flush=True)


@contextmanager
def progress() -> Iterator[Callable[[str, float, float], None]]:
    """Yields `report(doing, done, total)`. The clock corrects its estimates, in seconds."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TaskProgressColumn(),
        TextColumn("{task.fields[left]}"),
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", left="")
    started = logged = time.monotonic()

    def report(doing: str, done: float, total: float) -> None:
        nonlocal logged
        now = time.monotonic()
        pace = (now - started + 10) / (done + 10)  # trust the estimate until some work is done
        left = f"about {display.duration(max(total - done, 0) * pace)} left"
        bar.update(
            task, description=display.one_line(doing), completed=done, total=total, left=left
        )
        if bar.disable and now - logged > LOG_INTERVAL:
            logged = now
            warn(f"{doing}: {done / total:.0%}, {left}")

    with bar:
        yield report
