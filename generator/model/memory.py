"""How much memory is free, and what to do when it runs out."""

import ctypes
import gc
import itertools
import platform
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil
import torch

from generator.errors import NokenError

T = TypeVar("T")
Item = TypeVar("Item")
# The primitive is oneDNN's. With "descriptor" after it, it means a shape that is not supported.
EXHAUSTED = re.compile(
    r"out of memory|allocate memory|bad_alloc|create a primitive(?! desc)"
    r"|invalid buffer size"  # MPS, for one tensor that is larger than it can ever hold
    r"|CUBLAS_STATUS_ALLOC_FAILED",
    re.IGNORECASE,
)
OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
KEPT_BYTES, LARGEST_KEPT = 2**30, 2**25  # in all, and in one piece


@dataclass(frozen=True)
class _Controller:
    """Where a version of Linux's control groups keeps its accounts of memory."""

    folder: str
    limit: str
    usage: str
    cached: tuple[str, str]  # the entries of memory.stat that the kernel takes back at need


_CONTROLLERS = {
    "": _Controller("", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": _Controller(
        "memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def available() -> int:
    """Bytes of main memory. A container that passes its limit is killed, with no error to catch."""
    return min([psutil.virtual_memory().available, *_room_in_groups()])


def _room_in_groups() -> Iterator[int]:
    """What is left in each control group that holds this process, from its own to the root."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []:
        _, name, path = line.split(":", 2)
        if controller := _CONTROLLERS.get(name):
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                if (room := _room(GROUPS / controller.folder / group, controller)) is not None:
                    yield room


def _room(group: Path, controller: _Controller) -> int | None:
    try:
        limit = int((group / controller.limit).read_text())
        usage = int((group / controller.usage).read_text())
        entries = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
    except (OSError, ValueError):  # a container hides the group, or its limit is "max"
        return None
    return max(0, limit - usage + sum(int(entries.get(name, 0)) for name in controller.cached))


def is_exhausted(error: Exception) -> bool:
    """Only CUDA has an exception class for it; the CPU, MPS and the system say so in words."""
    if isinstance(error, NokenError):  # already explained
        return False
    return isinstance(error, MemoryError) or bool(EXHAUSTED.search(str(error)))


def keep_what_is_freed() -> None:
    """Or glibc hands each batch's memory back, and the system must clear it again for the next."""
    if _GLIBC:
        _GLIBC.mallopt(M_TRIM_THRESHOLD, KEPT_BYTES)
        _GLIBC.mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT)


def release() -> None:
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
    torch.cuda.empty_cache()
    if torch.backends.mps.is_available():
        torch.mps.empty_cache()


@dataclass
class Backoff:
    """Does work in pieces of `size`, which halves whenever memory runs out."""

    device: torch.device
    doing: str  # for the message, when a piece of one is too much
    size: int = 1

    def attempt(self, work: Callable[[], T]) -> T:
        """`work` may read `size`, and is begun again whenever that changes."""
        while True:
            try:
                return work()
            except Exception as error:
                if not is_exhausted(error):
                    raise
            release()  # outside the handler, whose traceback holds the failed attempt's memory
            if self.size == 1:
                raise NokenError(
                    f"{self.device.type} ran out of memory while {self.doing}.",
                    'Close other programs, set dtype = "bfloat16", or choose a smaller model.',
                )
            self.size //= 2

    def map(self, work: Callable[[list[Item]], list[T]], items: Iterable[Item]) -> Iterator[T]:
        """`work` gives one result for each item of a batch."""
        waiting, taken = iter(items), list[Item]()
        while True:
            taken += itertools.islice(waiting, max(0, self.size - len(taken)))
            if not taken:
                return
            results = self._begin(work, taken)
            del taken[: len(results)]
            yield from results

    def _begin(self, work: Callable[[list[Item]], list[T]], taken: list[Item]) -> list[T]:
        """The results for as many of `taken` as fit."""
        allowed = self.size
        self.size = tried = min(allowed, len(taken))
        results = self.attempt(lambda: work(taken[: self.size]))
        if self.size == tried:  # a short batch says nothing about how long one may be
            self.size = allowed
        return results
