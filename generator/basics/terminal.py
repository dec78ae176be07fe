"""Messages and progress. Whatever is printed is printed as text, never as markup or controls."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from generator.basics import display

FIRST_LINE, LOG_INTERVAL = (
    5,
    30,
)  # seconds before and between progress lines, when the output is a file
TRUST = 10  # seconds of work, until which the estimates count for more than the clock


@dataclass
class Status:
    """The latest that was said of the work in hand, which `serve` shows in the browser."""

    doing: str = ""
    share: float = 0  # of this stage that is done

    def set(self, doing: str, share: float = 0) -> None:
        self.doing, self.share = display.one_line(doing), share


status = Status()


def say(message: str) -> None:
    _write(message, sys.stdout)


def warn(message: str) -> None:
    _write(message, sys.stderr)


def _write(message: str, stream: TextIO) -> None:
    encoded = display.safe(message).encode(stream.encoding or "utf-8", "backslashreplace")
    print(encoded.decode(stream.encoding or "utf-8"), file=stream, flush=True)


def is_watched() -> bool:
    """Whether someone sees messages as they come: in a terminal, or in a notebook."""
    return sys.stderr.isatty() or "ipykernel" in sys.modules


class Progress:
    """Work is counted in estimated seconds, which the clock corrects."""

    def __init__(self) -> None:
        from tqdm import tqdm

        self.bar = tqdm(
            total=1,
            bar_format="{desc} {bar:20} {percentage:3.0f}%{postfix}",
            mininterval=0.5,
            miniters=0,
            leave=False,
            disable=not is_watched(),
        )
        self._started = time.monotonic()
        self._next_line = self._started + FIRST_LINE
        self._done = self._total = 0.0

    def expect(self, seconds: float) -> None:
        """Say how much work is left."""
        self._total = self._done + seconds

    def advance(self, doing: str, seconds: float) -> None:
        self._done = min(self._done + seconds, self._total)
        now, share = time.monotonic(), self._done / self._total
        pace = (now - self._started + TRUST) / (self._done + TRUST)
        left = f"about {display.duration((self._total - self._done) * pace)} left"
        status.set(f"{doing}: {share:.0%}, {left}", share)
        if not self.bar.disable:
            step = display.one_line(doing)
            self.bar.set_postfix_str(left, refresh=False)
            self.bar.set_description_str(step, refresh=step != self.bar.desc)
            self.bar.update(share - self.bar.n)
        elif now > self._next_line:
            self._next_line = now + LOG_INTERVAL
            warn(f"{doing}: {share:.0%}, {left}")


@contextmanager
def progress() -> Iterator[Progress]:
    shown = Progress()
    with shown.bar:
        yield shown
