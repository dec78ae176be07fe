"""The one way in for an author's files, however they were saved."""

import re
import unicodedata
from pathlib import Path

import charset_normalizer

from generator.errors import NokenError

MOST_CHARACTERS = 2_000_000
NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a .docx or another zipped document",
    b"\xd0\xcf\x11\xe0": "a Word .doc",
    b"{\\rtf": "an RTF document",
}


def inside(root: Path, name: str | Path) -> Path:
    """The file that a setting or link names, provided that it lies in the source folder."""
    written = str(name).replace("\\", "/")
    # macOS spells accented file names decomposed.
    forms = [root / unicodedata.normalize(form, written) for form in ("NFC", "NFD")]
    path = next((form for form in forms if form.exists()), root / written)
    if not path.resolve().is_relative_to(root.resolve()):
        raise NokenError(f"{name} lies outside the source folder.", f"Copy it into {root}.")
    if not path.is_file():
        raise NokenError(f"there is no file {name}.", f"Paths are relative to {root}.")
    return path


def read_lines(path: Path) -> str:
    """A file's text, with composed accents and LF line ends. Line numbers stay as they are."""
    too_long = NokenError(
        f"{path.name} is longer than the limit of {MOST_CHARACTERS:,} characters.",
        "Split it into several files.",
    )
    if path.stat().st_size > 4 * MOST_CHARACTERS:
        raise too_long
    data = path.read_bytes()
    for signature, what in NOT_TEXT.items():
        if data.startswith(signature):
            raise NokenError(f"{path.name} is {what}.", "Save it as plain text, in UTF-8.")
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise NokenError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252.", "Save it again as UTF-8."
        )
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", str(match)))
    if len(text) > MOST_CHARACTERS:
        raise too_long
    return text.removesuffix("\x1a")


def trim(text: str) -> str:
    """Drop blank lines at either end, and spaces at the ends of lines."""
    return "\n".join(line.rstrip(" \t") for line in text.split("\n")).rstrip().lstrip("\n")
