"""The one exception that users see: what is wrong, where, and what to do about it."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class NokenError(ValueError):
    """A fault that the user can mend. The command line prints it without a traceback.

    It is a ValueError so that pydantic adds the key when a validator raises it.
    """

    def __init__(self, problem: str, remedy: str = "", where: str | Path = "") -> None:
        super().__init__(problem, remedy, where)
        self.problem, self.remedy, self.where = problem, remedy, where

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        return place + self.problem + (f"\n  {self.remedy}" if self.remedy else "")


class UnreachableError(NokenError):
    """The Hub did not answer, so nothing is known against the model itself."""


@contextmanager
def blame(where: str | Path) -> Iterator[None]:
    """Name the source file in errors raised by code that does not know it."""
    try:
        yield
    except NokenError as error:
        if error.where:
            raise
        raise NokenError(error.problem, error.remedy, where) from error


@contextmanager
def collect(errors: list[NokenError], where: Path) -> Iterator[None]:
    """Note an error, unless it is already noted, and go on."""
    try:
        with blame(where):
            yield
    except NokenError as error:
        if str(error) not in map(str, errors):
            errors.append(error)


def raise_together(errors: list[NokenError]) -> None:
    """Report every fault of a pass at once, so that mending them takes one round."""
    if len(errors) > 1:
        raise NokenError("\n".join(map(str, errors)))
    if errors:
        raise errors[0]


def explain(error: Exception) -> str:
    """Any failure as a message, with the remedy where the system's own words have none."""
    if not isinstance(error, OSError):
        return str(error)
    remedy = {
        errno.ENOSPC: "Free some disk space",
        errno.EDQUOT: "Free some disk space",
        errno.EFBIG: "Free some disk space",
        errno.EACCES: "Check the folder's permissions",
        errno.EROFS: "Work in a folder that can be written",
    }.get(error.errno or 0, "Check the path")
    advice = f"{remedy}, and run the command again. The gallery and finished results are kept."
    return str(NokenError(f"{error.strerror or error}.", advice, error.filename or ""))
