"""A placard's words and colours, as the templates take them."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import regex
from rich.cells import cell_len

from generator.basics import display
from generator.basics.sealed import WITHHELD
from generator.draw.colour import from_hex, to_hex
from generator.draw.palettes import Palette
from generator.kinds.placard import Reading, Wording
from generator.show.typesetting import can_set
from generator.show.work import Work

LONGEST_VERSE = 100  # characters, in the typical line of a poem
LONGEST_TITLE, LONGEST_QUOTATION, EXAMPLES = 160, 40, 3
FAINT = 0.68  # of the way from the ground to the ink
# The lightness of a tinted word, which must be read against a light ground or a dark one.
ON_LIGHT, ON_DARK = (0.25, 0.63), (0.66, 0.95)
GREY = 0.006  # in chroma
# A join that a change of colour would break: within a letter, or within a word of a joined script.
JOINED = regex.compile(
    r"(?s).[\p{M}\p{Emoji_Modifier}\u200d]|\u200d.|\p{Regional_Indicator}{2}"
    r"|[\p{Joining_Type=D}\p{M}][\p{Joining_Type=D}\p{Joining_Type=R}]|\p{InSC=Virama}\p{L}"
)


@dataclass(frozen=True)
class Span:
    text: str
    reading: int  # the one with which it appears
    ink: str | None = None  # None for the faint one
    heavy: bool = False


@dataclass(frozen=True)
class Line:
    """Of verse, or a paragraph of prose."""

    spans: list[Span]
    opens: bool  # a stanza

    @property
    def length(self) -> int:
        return sum(cell_len(span.text) for span in self.spans)


def heading(work: Work) -> dict[str, object]:
    """What every sheet has."""
    placard, palette = work.placard, work.picture.palette
    return {
        "title": _settable(display.shorten(work.title, LONGEST_TITLE)),
        "author": display.shorten(placard.author or "", LONGEST_TITLE),
        "date": display.one_line(placard.date or ""),
        "ground": palette.ground,
        "ink": palette.ink,
        "faint": faint(palette),
    }


def explanation(work: Work) -> dict[str, object]:
    placard = work.placard
    story = placard.story
    if (surprise := placard.greatest_surprise) and (word := quotable(surprise.text)):
        guess = quotable(surprise.expected)
        story += f" It was most surprised by “{word}”"
        story += f", where it expected “{guess}”." if guess else "."
    key = [
        {
            "colour": entry.colour,
            "name": display.shorten(entry.name, LONGEST_TITLE),
            "examples": list(filter(None, map(quotable, entry.examples)))[:EXAMPLES],
        }
        for entry in placard.key
    ]
    return {
        "story": display.safe(story),
        "guide": placard.guide,
        "key": key,
        "colophon": f"Drawn with Noken, from the language model {display.one_line(work.model)}.",
    }


def quotable(words: str | None) -> str:
    """Nothing, if they would not read as words. A model's guess may be any bytes at all."""
    words = display.shorten(words or "", LONGEST_QUOTATION)
    is_legible = any(map(str.isalnum, words)) and "\ufffd" not in words and can_set(words)
    return words if is_legible and WITHHELD not in words else ""


def faint(palette: Palette) -> str:
    ground, ink = from_hex(palette.ground, palette.ink)
    return to_hex((ground + FAINT * (ink - ground))[None])[0]


def language(wording: Wording) -> dict[str, object]:
    """Its direction is that of most of its letters."""
    text = "".join(reading.text for reading in wording.readings)
    kinds = [unicodedata.bidirectional(character) for character in text]
    return {
        "language": (wording.language or "en").split("-")[0].lower(),
        "hyphenate": wording.language is not None,
        "leftward": kinds.count("R") + kinds.count("AL") > kinds.count("L"),
    }


def lines(wording: Wording, palette: Palette) -> list[Line]:
    rows: list[list[Span]] = [[]]
    for span in _spans(wording, palette):
        for index, text in enumerate(span.text.split("\n")):
            if index:
                rows.append([])
            if text:
                rows[-1].append(replace(span, text=_settable(text)))
    is_blank = [not "".join(span.text for span in row).strip() for row in rows]
    return [
        Line(row, opens=index > 0 and is_blank[index - 1])
        for index, row in enumerate(rows)
        if not is_blank[index]
    ]


def is_verse(lines: Sequence[Line]) -> bool:
    """By the line in which the typical character stands."""
    lengths = [line.length for line in lines]
    return bool(np.median(np.repeat(lengths, lengths)) <= LONGEST_VERSE)


def _spans(wording: Wording, palette: Palette) -> Iterator[Span]:
    """Spaces are never tinted. A word's closing marks appear with it, and the spaces after them."""
    for index, reading in _whole_letters(wording.readings):
        word = reading.text.strip()
        spaces, _, after = reading.text.partition(word) if word else (reading.text, "", "")
        closing, *opening = regex.split(r"(?<=\s)(?=\S+$)", reading.before + spaces, maxsplit=1)
        yield Span(closing, max(index - 1, 0))
        yield Span("".join(opening), index)
        ink = _legible(reading.colour, palette.dark) if reading.colour else None
        yield Span(word, index, ink, heavy=bool(ink) and not wording.in_pieces)
        yield Span(after, index)
    yield Span(wording.ending, len(wording.readings) - 1)


def _whole_letters(readings: Sequence[Reading]) -> Iterator[tuple[int, Reading]]:
    """Tokens that must be shaped together become one, at the place of the last of them."""
    held = readings[0]
    for index, reading in enumerate(readings[1:]):
        if not reading.before and JOINED.match(held.text[-1:] + reading.text[:1]):
            chief = max(held, reading, key=lambda each: each.surprise)
            held = replace(chief, before=held.before, text=held.text + reading.text)
        else:
            yield index, held
            held = reading
    yield len(readings) - 1, held


def _settable(text: str) -> str:
    """With places to break in an address, or in any other word that is longer than a line."""
    return regex.sub(
        r"[!-~]{24}(?=[!-~])", "\\g<0>\u200b", display.safe(text.replace("\t", "    "))
    )


@cache
def _legible(colour: str, on_dark: bool) -> str:
    lab = from_hex(colour)
    darkest, lightest = ON_DARK if on_dark else ON_LIGHT
    if np.hypot(*lab[0, 1:]) < GREY:  # or it would be lost among the faint words
        lab[:, 0] = lightest if on_dark else darkest
    lab[:, 0] = lab[:, 0].clip(darkest, lightest)
    lab[:, 1:] *= 1.15
    return to_hex(lab)[0]
