"""A point as an author gives it. Words are left to the model; a file's row is read here."""

import numbers
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from generator.errors import NokenError
from generator.source import arrays
from generator.space.notation import split_radius
from generator.space.points import Row, Written

LONGEST = 1000  # characters
_ENDINGS = "|".join(map(re.escape, [".npy", ".npz", ".safetensors", *sorted(arrays.PICKLES)]))
# [LABEL =] FILE[:ARRAY][:ROW]
FILE_ROW = re.compile(
    rf"""\s* (?: (?P<label>[^=]+?) \s*=\s* )?
    (?P<file> .*\w.*? (?:{_ENDINGS}) )
    (?: :(?P<array>.*?[^\d\s:].*?) )?? (?: :\s*(?P<row>\d+) )? \s*""",
    re.VERBOSE | re.IGNORECASE,
)
NAMES_A_FILE = re.compile(r"\w\.(?:npy|npz|safetensors)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class PointSetting:
    written: str | int  # as the author wrote it
    point: Written | Row
    label: str = ""  # of a row
    source: str = ""  # where a row came from

    @property
    def called(self) -> str:
        """By which the author's other settings refer to it."""
        return self.label or str(self.written).strip() or str(self.written)


def read_point(given: object, find_file: Callable[[str], Path]) -> PointSetting:
    if isinstance(given, PointSetting):
        return given
    if isinstance(given, numbers.Integral) and not isinstance(given, bool) and int(given) >= 0:
        return PointSetting(int(given), Written(int(given)))
    if isinstance(given, np.ndarray) and given.ndim == 1:
        return PointSetting(
            "a vector", Row(arrays.checked(given, "the array")), "vector", "an array"
        )
    if not isinstance(given, str) or not 0 < len(given) <= LONGEST:
        raise NokenError(
            f"{given!r:.60} is not a point.",
            "Give a word, a phrase or a sum in quotes, a token id, or a row such as v.npy:0.",
        )
    text, radius = split_radius(given)
    if found := FILE_ROW.fullmatch(text):
        return _read_row(given, found, radius, find_file(found["file"]))
    if NAMES_A_FILE.search(text):
        raise NokenError(
            f"`{given}` names a file, but not one row of it.",
            "Write LABEL = FILE:ROW, or LABEL = FILE:ARRAY:ROW, and end a direction with @ 1.",
        )
    return PointSetting(given, Written(unicodedata.normalize("NFC", given)))


def _read_row(written: str, found: re.Match[str], radius: float | None, path: Path) -> PointSetting:
    array, row = found["array"], found["row"]
    rows = arrays.read_rows(path, array, None if row is None else int(row))
    if len(rows) > 1:
        raise NokenError(
            f"`{written}` is {len(rows):,} rows.", "Add a colon and the number of one, from 0."
        )
    # Only the file's name is published, never its path.
    source = " of ".join(filter(None, [row and f"row {row}", array, path.name]))
    label = found["label"] or " ".join(filter(None, [array or path.stem, row]))
    if radius is not None:
        source = f"the direction of {source}"
    return PointSetting(written, Row(rows[0], radius), label, source)
