"""Line breaks in Chinese and Japanese, which have no spaces and wrap at any character."""

import statistics
from itertools import pairwise

import regex

CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー・\u3000-\u303f\uff01-\uff65]")
PAUSE = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}\p{Pf}…—]$")
NARROWEST, WIDEST = 36, 130  # margins, in columns; a character takes two
SURE_MARGIN = 55  # verse is narrower, so at this width one full line is enough
SLACK = 4  # columns; no line may begin with a stop, so the margin is not exact


def gap(line: str, following: str) -> str:
    """What stood where a paragraph was broken between these lines."""
    sides = [bool(CHARACTER.match(char)) for char in (line[-1], following[0])]
    return "" if all(sides) or (any(sides) and _is_unspaced(line + following)) else " "


def unwrap(text: str) -> str:
    """Join the lines that were filled up to a margin.

    Verse is ragged, or else its lines end with a pause. A paragraph may end without a blank line,
    so each line is judged by itself.
    """
    if not CHARACTER.search(text):
        return text
    lines = text.split("\n")
    breaks = {
        index: (line, following)
        for index, (line, following) in enumerate(pairwise(lines))
        if _is_unspaced(line) and following[:1].strip()
    }
    abrupt = {index for index in breaks if not PAUSE.search(lines[index])}
    if not abrupt:
        return text
    margin = statistics.median_high(_width(lines[index]) for index in abrupt)
    full = {index for index, pair in breaks.items() if _fills(*pair, margin)}
    if not (
        (NARROWEST if len(full) > 1 else SURE_MARGIN) <= margin <= WIDEST
        and len(full & abrupt) >= 0.75 * len(abrupt)
        and len(full & abrupt) >= 0.5 * len(full)
    ):
        return text
    ends = [gap(*breaks[index]) if index in full else "\n" for index in range(len(lines))]
    return "".join(line + end for line, end in zip(lines, ends, strict=True)).removesuffix("\n")


def _is_unspaced(text: str) -> bool:
    """Do such characters take at least half of its width?"""
    return 3 * len(CHARACTER.findall(text)) >= len(text) > 0


def _width(line: str) -> int:
    return len(line) + len(CHARACTER.findall(line)) + len(regex.findall("[“”‘’…—]", line))


def _fills(line: str, following: str, margin: int) -> bool:
    latin_word = regex.split(r"[^!-~]", following, maxsplit=1)[0]
    return margin - SLACK - len(latin_word) <= _width(line) <= margin + 2 * SLACK
