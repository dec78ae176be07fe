"""Doing independent pieces of work on all cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
FEWEST_IN_PARALLEL = 4  # fewer pieces are done sooner than other processes start
MOST_PROCESSES = 8


def in_parallel(work: Callable[[T], R], pieces: Sequence[T]) -> Iterator[R]:
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, len(pieces))
    if processes < 2 or len(pieces) < FEWEST_IN_PARALLEL:
        yield from map(work, pieces)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, _become_worker, (gc.get_threshold(),))
    try:
        yield from pool.map(work, pieces)
    finally:
        pool.shutdown(cancel_futures=True)


def _become_worker(thresholds: tuple[int, int, int]) -> None:
    """Use one core, leave Ctrl-C to the parent, and do not outlive it."""
    from threadpoolctl import threadpool_limits

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threadpool_limits(1)
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
