"""Messages between the ranks of one launch."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from torch import distributed

from generator.errors import NokenError


@contextmanager
def joined() -> Iterator[None]:
    distributed.init_process_group("gloo", timeout=timedelta(days=7))  # a round may take hours
    try:
        yield
    finally:
        distributed.destroy_process_group()


def exchange(message: Any) -> list[Any]:
    """Wait for all ranks, and return what each of them said."""
    messages = [None] * distributed.get_world_size()
    try:
        distributed.all_gather_object(messages, message)
    except RuntimeError as error:
        raise NokenError("another rank has stopped.", "See its message.") from error
    return messages
