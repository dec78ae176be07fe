"""JSON, CSV and scripts in which every string stays a string."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from generator import display
from generator.keys import digest

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def to_json(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").encode()


def to_script(name: str, value: Any) -> bytes:
    """Data as a script, because a page opened from file:// may not fetch."""
    return b"window.%s=%s;" % (name.encode(), to_json(value))


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before whatever it would calculate."""

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return "'" * bool(FORMULA.match(value)) + display.safe(value)

    buffer = io.StringIO()
    csv.writer(buffer).writerows([header, *(map(cell, row) for row in rows)])
    return buffer.getvalue().encode("utf-8-sig")


def slug(label: str) -> str:
    """A name for a file or an anchor. Labels that differ only in case or symbols stay distinct."""
    plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", plain))[:40]
    return f"{stem or 'x'}-{digest(label)[:6]}"
