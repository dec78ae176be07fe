"""Takes out of a text what belongs to its file rather than to its author."""

import re
import statistics
import textwrap
from itertools import pairwise

from generator.source import unspaced
from generator.source.reading import trim

HEADER = re.compile(
    r"^\*\*\* ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]*\*\*\*", re.I | re.M
)
FOOTER = re.compile(
    r"^(?:\*+ ?END OF TH(?:E|IS)(?: COPYRIGHTED)?|End of(?: the| this)?) Project Gutenberg",
    re.I | re.M,
)
# The licence of the oldest files, which stands before the book or after it.
SMALL_PRINT_START = re.compile(r"^\*+ ?START[* ]+THE SMALL PRINT", re.I | re.M)
SMALL_PRINT_END = re.compile(
    r'^(?:\*+ ?END[* ]+THE SMALL PRINT.*(?:\n.*\*END\*)?|\["Small Print" V.*)', re.I | re.M
)
CREDIT = re.compile(
    r"\A\s*(?:Produced|E-?text prepared|Transcribed|Scanned|This [eE]-?(?:text|[bB]ook) was \w+)"
    r" (?:by|from) .*?\n\n",
    re.S,
)
# A note may go on for more paragraphs, about scans or other volumes.
NOTE = re.compile(
    r"\A\s*Note: +(?:Project Gutenberg|Images of the original).*?\n\n"
    r"(?:\s*(?:Project Gutenberg (?:also )?has|Images of the original).*?\n\n)*",
    re.S,
)
CODE = re.compile(r"[{}=<>\\|]|\w\(|^(?:#|//|[-*+] |\d+[.)] )")
# After a hyphen that waits for a later word: nine- or ten-year, Ein- und Ausgang.
SUSPENDING = re.compile(r"(?:and|n?or|and/or|und|oder|bis|sowie|och|og|eller)(?: |$)|to \w+-")
NARROWEST, WIDEST = 55, 130  # margins at which prose is wrapped; verse is mostly narrower


def strip_gutenberg(text: str) -> str:
    if header := HEADER.search(text):
        text = text[header.end() :]
    elif not SMALL_PRINT_END.search(text):
        return trim(text)
    text = FOOTER.split(text, maxsplit=1)[0]
    if small_print := SMALL_PRINT_END.search(text):
        after = text[small_print.end() :]
        text = after if after.strip() else SMALL_PRINT_START.split(text, maxsplit=1)[0]
    return trim(NOTE.sub("", CREDIT.sub("", text)))


def unwrap(text: str, always: bool = False) -> str:
    """Join the lines of paragraphs that were broken only to fit a margin.

    Such a text has one margin, up to which its lines are filled, and its lines begin in lower case
    wherever a sentence runs on. Verse has a ragged edge, or a capital on every line.
    """
    text = unspaced.unwrap(text)
    parts = re.split(r"(\n{2,})", text)
    paragraphs = [textwrap.dedent(part).split("\n") for part in parts[::2]]
    running = [lines for lines in paragraphs if _runs_on(lines) and len(lines[0]) > 48]
    widths = [len(line) for lines in running for line in lines[:-1]]
    margin = statistics.quantiles(widths, n=10, method="inclusive")[-1] if len(widths) > 1 else 0
    full = [filled for lines in running for filled in _filled(lines, margin)]
    # A few lines of verse can look wrapped by chance, but not as exactly as a machine wraps.
    needed = 1.0 if len(full) < 12 else 0.85
    if not always and not (NARROWEST <= margin <= WIDEST and statistics.mean(full) >= needed):
        return text
    for index, lines in enumerate(paragraphs):
        flush = len(lines) == 2 and parts[2 * index][:1] != " " and lines[1][:1] != " "
        if always or ((_runs_on(lines) or flush) and statistics.mean(_filled(lines, margin)) > 0.5):
            parts[2 * index] = _join(lines)
    return "".join(parts)


def _join(lines: list[str]) -> str:
    lines = [line.strip() for line in lines if line.strip()]
    ended = [line + _gap(line, following) for line, following in pairwise(lines)]
    return re.sub(" +", " ", "".join([*ended, *lines[-1:]]))


def _gap(line: str, following: str) -> str:
    if re.search(r"\w-$", line):
        return " " if SUSPENDING.match(following) else ""
    return unspaced.gap(line, following)


def _runs_on(lines: list[str]) -> bool:
    """Whether a third of its later lines begin in lower case, and no more look like code."""
    rest = lines[1:]
    like_code = sum(line[:1] in " \t" or bool(CODE.search(line)) for line in rest)
    in_lower_case = sum(line.lstrip("\"'‘“«(_")[:1].islower() for line in rest)
    return bool(rest) and 3 * like_code <= len(rest) <= 3 * in_lower_case


def _filled(lines: list[str], margin: float) -> list[bool]:
    """For each line break: would the next word have reached the margin?"""
    return [
        len(line) + 1 + len(following.split(" ")[0]) >= margin - 2
        for line, following in pairwise(lines)
    ]
