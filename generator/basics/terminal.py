"""Messages and progress. Whatever is printed is printed as text, never as markup or controls."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from generator.basics import display

# Seconds before and between lines of progress, when the output is a file.
FIRST_LINE, LOG_INTERVAL = 5, 30
TICK = 0.5
PATIENCE = 15  # seconds by which a step may overrun, as the first of a batch does
MOST_SHOWN = 0.99  # of the work, until it is over
TRUST = 10  # seconds of work, until which the estimates count for more than the clock


@dataclass
class Status:
    """The latest that was said of the work in hand, which `serve` shows in the browser."""

    doing: str = ""
    share: float = 0  # of this stage that is done

    def set(self, doing: str, share: float = 0) -> None:
        self.doing, self.share = display.one_line(doing), share


status = Status()
_interludes: list[str] = []


@contextmanager
def interlude(doing: str) -> Iterator[None]:
    """For work that a step must wait for, which a progress bar names in the step's place."""
    _interludes.append(doing)
    try:
        yield
    finally:
        _interludes.pop()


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
            leave=False,
            disable=not is_watched(),
        )
        self._started = self._begun = time.monotonic()  # all the work, and the step in hand
        self._next_line = self._started + FIRST_LINE
        self._doing = ""
        self._done = self._step = self._total = 0.0

    def expect(self, seconds: float) -> None:
        """Say how much work is left, now that the step in hand is over."""
        self.begin(self._doing, 0)
        self._total = self._done + seconds

    def begin(self, doing: str, seconds: float) -> None:
        """End the step in hand, and begin one that should take so long."""
        is_new = doing != self._doing
        self._done += self._step
        self._doing, self._step, self._begun = doing, seconds, time.monotonic()
        if is_new:
            self.show()

    def show(self) -> None:
        if not self._doing:
            return
        share, timing = self._reckon()
        doing = [self._doing, *_interludes][-1]
        status.set(f"{doing}: {share:.0%}, {timing}", share)
        if not self.bar.disable:
            self.bar.n = share
            self.bar.set_postfix_str(timing, refresh=False)
            self.bar.set_description_str(display.one_line(doing))
        elif time.monotonic() > self._next_line:
            self._next_line = time.monotonic() + LOG_INTERVAL
            warn(status.doing)

    def _reckon(self) -> tuple[float, str]:
        """The share done, and the time left. Where the estimate has failed, the time so far."""
        pace = (self._begun - self._started + TRUST) / (self._done + TRUST)
        spent = time.monotonic() - self._begun
        done = self._done + min(self._step, spent / pace)
        left = (self._total - done) * pace
        share = min(done / self._total, MOST_SHOWN) if self._total else 0
        if left < 1 or spent > 2 * self._step * pace + PATIENCE:
            return share, f"{display.duration(time.monotonic() - self._started)} so far"
        return share, f"about {display.duration(left)} left"


@contextmanager
def progress() -> Iterator[Progress]:
    """It moves on by itself during a long step."""
    shown, ended = Progress(), threading.Event()

    def tick() -> None:
        while not ended.wait(TICK):
            shown.show()

    ticker = threading.Thread(target=tick, daemon=True)
    with shown.bar:
        ticker.start()
        try:
            yield shown
        finally:
            ended.set()
            ticker.join()
