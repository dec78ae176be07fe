"""JSON, CSV and scripts in which every string stays a string."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Protocol

from generator.basics import display
from generator.basics.keys import digest

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


class Publishable(Protocol):
    def as_json(self) -> object: ...


def _as_json(value: Publishable) -> object:
    return value.as_json()


def to_json(value: object) -> bytes:
    text = json.dumps(
        value, default=_as_json, ensure_ascii=False, allow_nan=False, separators=(",", ":")
    )
    return text.replace("<", "\\u003c").encode()


def to_script(name: str, value: object) -> bytes:
    """Data as a script, because a page opened from file:// may not fetch."""
    return b"window.%s=%s;" % (name.encode(), to_json(value))


def to_csv(records: Sequence[Mapping[str, object]]) -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before whatever it would calculate."""

    @cache  # most texts are in many rows
    def guarded(text: str) -> str:
        return f"'{display.safe(text)}" if FORMULA.match(text) else display.safe(text)

    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerows(record.keys() for record in records[:1])
    writer.writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in record.values()]
        for record in records
    )
    return buffer.getvalue().encode("utf-8-sig")


def slug(label: str) -> str:
    """A name for a file or an anchor. Labels that differ only in case or symbols stay distinct."""
    plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain))[:40]
    return f"{stem or 'x'}-{digest(label)[:6]}"
