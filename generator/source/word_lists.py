"""A file of words, as people type it and spreadsheets save it."""

import statistics
from dataclasses import dataclass
from pathlib import Path

import regex

from generator.errors import NokenError
from generator.source.markup import CONVERTERS, REFUSED
from generator.source.reading import read_lines
from generator.source.typed import as_seen

READ_AS_TYPED = {".csv", ".tsv", ".json", ".md"}  # their marks are only separators and comments
SEPARATORS = ",;|•，、；：。「」،؛"
WORD = regex.compile(
    rf"""(?: (?<!\S) \. (?=\p{{Lu}}) )?  # .NET
    [\p{{L}}\p{{N}}_] (?: [^\s{SEPARATORS}]* [\p{{L}}\p{{N}}\p{{M}}_] )?  # may end in a vowel sign
    [+\#]*  # as in C++ and C#
    """,
    regex.VERBOSE,
)
COMMENT = regex.compile(
    rf"""(?: ^ | (?<=[\s{SEPARATORS}]) ) ["“]* [\#＃] .*
    | ^ "? sep= .*  # tells Excel the separator
    | ^ ``` .*  # a fence, pasted along with the list
    """,
    regex.VERBOSE,
)
NUMBER = regex.compile(r"[\d.]+")
NUMBERING = regex.compile(
    r"""^\W* (?: \d+[.)．）、](?!\d) | [a-z][.)]\s | \[[xX]\] ) (?=\W*\w)  # 1.  (2)  a)  [x]
    | (?<=\s) \d+[.)] (?=\ \p{L})  # and further along a line
    """,
    regex.VERBOSE,
)
LONGEST_PHRASE = 4  # words
FEWEST_ON_A_WRAPPED_LINE = 3
FEWEST_ROWS = 5  # for it to be a table


@dataclass(frozen=True)
class Entry:
    """Words with nothing between them but single spaces."""

    line: int
    words: list[str]


def read_word_list(path: Path) -> list[str]:
    if path.suffix.lower() in {*CONVERTERS, *REFUSED} - READ_AS_TYPED:
        raise NokenError(f"{path.name} is not a list of words.", "Save it as .txt or .csv.")
    text = as_seen(read_lines(path))
    lines = [NUMBERING.sub(" ", COMMENT.sub("", line)) for line in text.split("\n")]
    entries = [entry for number, line in enumerate(lines, 1) for entry in _entries(line, number)]
    if not entries:
        raise NokenError(f"{path.name} holds no words.", "Put one on each line.")
    if _has_column_of_numbers(entries):
        raise NokenError(
            f"{path.name} has a column of numbers beside its words.", "Keep only the words."
        )
    punctuated = any(mark in line for line in lines for mark in SEPARATORS)
    usual_length = statistics.median(len(entry.words) for entry in entries)
    if not punctuated and usual_length >= FEWEST_ON_A_WRAPPED_LINE:
        return [word for entry in entries for word in entry.words]
    longest = max(entries, key=lambda entry: len(entry.words))
    if len(longest.words) > LONGEST_PHRASE or (not punctuated and usual_length > 1):
        raise NokenError(
            f"in line {longest.line} of {path.name}, `{' '.join(longest.words):.60}`"
            " could be one entry or several.",
            "Put commas between entries, and # before a title or a remark.",
        )
    return [" ".join(entry.words) for entry in entries]


def _has_column_of_numbers(entries: list[Entry]) -> bool:
    with_numbers = {entry.line for entry in entries if NUMBER.fullmatch(entry.words[0])}
    with_words = {entry.line for entry in entries if not NUMBER.fullmatch(entry.words[0])}
    return len(with_numbers & with_words) >= max(FEWEST_ROWS, len(with_words) - 1)  # less a header


def _entries(line: str, number: int) -> list[Entry]:
    entries: list[Entry] = []
    end = 0
    for word in WORD.finditer(line):
        if entries and line[end : word.start()] in (" ", "\xa0"):
            entries[-1].words.append(word[0])
        else:
            entries.append(Entry(number, [word[0]]))
        end = word.end()
    return entries
