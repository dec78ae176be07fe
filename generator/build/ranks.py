"""Sharing a build between the processes of `torchrun` or `accelerate launch`.

Rank 0 plans and renders. In each round it deals the missing blocks out, and every rank writes its
own into the results folder, which all must share.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from generator.errors import NokenError
from generator.results.lookup import Task
from generator.results.store import Store


def rank() -> int:
    return int(os.environ.get("RANK", 0)) if _size() > 1 else 0


def _size() -> int:
    return int(os.environ.get("WORLD_SIZE", 1)) if "MASTER_ADDR" in os.environ else 1


@contextmanager
def leading() -> Iterator[None]:
    """Around rank 0's computing: joins the others, and dismisses them at the end."""
    if _size() == 1:
        yield
        return
    from generator.model.group import exchange, joined

    with joined():
        yield
        exchange(None)


@contextmanager
def share(tasks: list[Task], store: Store) -> Iterator[list[Task]]:
    """Yields rank 0's share of the tasks, and then waits for the other shares."""
    if _size() == 1:
        yield tasks
        return
    from generator.model.group import exchange

    exchange((tasks, store.root))
    yield tasks[:: _size()]
    for failure in exchange(None):
        if failure:
            raise failure


def follow(run: Callable[[list[Task], Store], Iterable[Task]]) -> None:
    """The whole life of every other rank."""
    from generator.model.group import exchange, joined

    with joined():
        while dealt := exchange(None)[0]:
            tasks, root = dealt
            failure = None
            try:
                list(run(tasks[rank() :: _size()], Store(root)))
            except (NokenError, OSError) as error:
                failure = error
            exchange(failure)
