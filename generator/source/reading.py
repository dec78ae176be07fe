"""The one way in for an author's files, however they were saved."""

import re
import unicodedata
from pathlib import Path

import chardet

from generator.errors import NokenError
from generator.source.typed import as_seen

MOST_CHARACTERS = 2_000_000
NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a .docx or another zipped document",
    b"\xd0\xcf\x11\xe0": "a Word .doc",
    b"{\\rtf": "an RTF document",
}
# The common ones. Each rare one that is added draws short Windows-1252 files to itself.
ENCODINGS = [
    *["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
    *["cp1252", "mac-roman", "cp1250", "iso8859-2", "cp1254", "cp1257", "cp1258"],
    *["cp1251", "koi8-r", "koi8-u", "cp866", "iso8859-5", "cp1253", "iso8859-7"],
    *["cp1255", "cp1256", "cp874", "cp932", "euc-jp", "iso2022-jp-2", "gb18030", "big5", "cp949"],
]
# Word and DOS leave these controls in plain text, and chardet would take them for binary data.
CONTROLS_AS_SPACES = bytes.maketrans(b"\v\f\x1a\x1e\x1f", b"     ")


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
    if path.stat().st_size > 4 * MOST_CHARACTERS:
        raise _too_long(path.name)
    data = path.read_bytes()
    for signature, what in NOT_TEXT.items():
        if data.startswith(signature):
            raise NokenError(f"{path.name} is {what}.", "Save it as plain text, in UTF-8.")
    return as_read(_decode(data, path.name), path.name)


def as_read(text: str, name: str) -> str:
    """With composed accents and LF line ends. Line numbers stay as they are."""
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))
    if len(text) > MOST_CHARACTERS:
        raise _too_long(name)
    return text.removesuffix("\x1a")


def _too_long(name: str) -> NokenError:
    return NokenError(
        f"{name} is longer than the limit of {MOST_CHARACTERS:,} characters.",
        "Split it into several files.",
    )


def _decode(data: bytes, name: str) -> str:
    found = chardet.detect(
        data.translate(CONTROLS_AS_SPACES),
        max_bytes=4 * MOST_CHARACTERS,
        include_encodings=ENCODINGS,
        prefer_superset=True,
        no_match_encoding=None,
        empty_input_encoding="cp1252",
    )
    unclear = NokenError(
        f"{name} is not text, or its encoding is unclear.", "Save it again as UTF-8."
    )
    if found["encoding"] is None:
        raise unclear
    try:
        text = data.decode(found["encoding"])
    except UnicodeDecodeError as error:  # it ends in the middle of a character
        raise unclear from error
    # A few accents are weak evidence: a guess from them must not turn "Brontë" into "Brontė".
    unsure = found["confidence"] <= chardet.MINIMUM_THRESHOLD
    if unsure and text != data.decode("cp1252", errors="replace"):
        raise unclear
    return text


def trim(text: str) -> str:
    """Drop what cannot be seen: invisible characters, spaces that end lines, outer blank lines."""
    lines = as_seen(text).split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines).rstrip().lstrip("\n")
