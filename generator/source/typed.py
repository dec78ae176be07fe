"""The invisible characters that word processors, web pages and terminals leave in a text."""

import re
import unicodedata

SOFT_HYPHENS = "\xad\x1f"  # Unicode's and Word's
# The zero-width joiner and non-joiner stay: emoji, Persian and Indic scripts are spelt with them.
ZERO_WIDTH = "\u200b\u2060\ufeff"  # space, word joiner, byte-order mark
UNBREAKABLE_HYPHEN = "\x1e"  # Word's
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
BROKEN_WORD = re.compile(rf"[{SOFT_HYPHENS}] *\n *(\S+) *\n?")
BREAKS = str.maketrans({"\v": "\n", "\f": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n"})


def plain_breaks(text: str) -> str:
    """Every sort of line break as LF. A page break beside a line break adds nothing to it."""
    return re.sub(r"(?<=\n)\f|\f(?=\n)", "", text).translate(BREAKS)


def as_seen(text: str) -> str:
    """The text without what its author cannot see, and a model would take for tokens."""
    text = BROKEN_WORD.sub("\\1\n", plain_breaks(TERMINAL_COLOUR.sub("", text)))
    text = re.sub(f"[{SOFT_HYPHENS}{ZERO_WIDTH}]", "", text).replace(UNBREAKABLE_HYPHEN, "-")
    return unicodedata.normalize("NFC", text)
