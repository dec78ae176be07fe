"""The definitions behind a number, as they are published: grouped, marked and cut into pages."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup, escape

from generator.basics import display
from generator.space.definition import Definition, commonest

LINES_A_PAGE = 2500  # which keeps a page well under a megabyte
FEWEST_LINES = 100  # of each group on the first page


@dataclass(frozen=True)
class Group:
    anchor: str
    title: str
    definitions: Sequence[Definition]
    note: str = ""
    keywords: re.Pattern[str] | None = None
    reference: Definition | None = None
    ticked: Collection[str] = ()  # the texts that pass some test, which the page must name

    @property
    def withheld(self) -> int:
        return sum(definition.withheld for definition in self.definitions)


@dataclass(frozen=True)
class Line:
    text: str
    html: Markup
    count: int
    again: bool  # the same definitions are listed further up the page


@dataclass(frozen=True)
class Section:
    """The part of a group that is on one page."""

    file: str
    group: Group
    lines: list[Line]
    following: str | None  # the file with the next part


def paginate(stem: str, groups: Sequence[Group], overlap: bool) -> Iterator[Section]:
    """Each group begins on `STEM.html`, and a long one runs on to pages of its own.

    With `overlap`, a text that is in several groups is the same definitions each time.
    """
    tallies = [commonest(group.definitions) for group in groups]
    room = LINES_A_PAGE
    if sum(map(len, tallies)) > LINES_A_PAGE:
        room = max(FEWEST_LINES, LINES_A_PAGE // len(groups))
    on_first_page: set[str] = set()
    for group, tally in zip(groups, tallies, strict=True):
        later_starts = range(room, len(tally), LINES_A_PAGE)
        files = [f"{stem}.html", *(f"{stem}-{group.anchor}-{n}.html" for n in later_starts)]
        for number, (start, stop) in enumerate(pairwise([0, *later_starts, len(tally)])):
            listed = on_first_page if overlap and start == 0 else set()
            lines = [
                Line(
                    found.text,
                    mark(found, group.reference, group.keywords),
                    n,
                    found.text in listed,
                )
                for found, n in tally[start:stop]
            ]
            listed.update(line.text for line in lines)
            following = files[number + 1] if stop < len(tally) else None
            yield Section(files[number], group, lines, following)


def mark(
    definition: Definition, reference: Definition | None, keywords: re.Pattern[str] | None = None
) -> Markup:
    """A definition with its keywords marked, and the part that it shares with the reference."""
    text = display.safe(definition.text)
    shared = definition.shared_tokens(reference) if reference else 0
    fork = sum(definition.widths[:shared])
    spans = [found.span() for found in keywords.finditer(text)] if keywords else []
    cuts = sorted({0, fork, len(text), *(edge for span in spans for edge in span)})
    before, after = "", ""
    for start, stop in pairwise(cuts):
        piece = str(escape(display.one_line(text[start:stop])))
        if any(first <= start < last for first, last in spans):
            piece = f"<mark>{piece}</mark>"
        if stop <= fork:
            before += piece
        else:
            after += piece
    return Markup(f"<u>{before.lstrip()}</u>{after}" if before else after.lstrip())
