"""A film's words, a card at a time. The model's guess stands for a moment where the word will."""

import io
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np
import regex
from PIL import Image, ImageColor

from generator.kinds.placard import Wording
from generator.show import lettering
from generator.show.lettering import Line
from generator.show.paper import PIXEL, SCREEN_DPI, Paper
from generator.show.timing import Timing
from generator.show.typesetting import require_fonts, typeset
from generator.show.work import Work
from generator.space.table import Array

MEASURE, FEWEST_ROWS = 48, 4  # the letters in a row, and the rows on a card
LETTER, ROW = 0.45, 1.42  # their width and height, in em
STOP = regex.compile(r"\p{Sentence_Terminal}\P{L}*\s$|[。！？]\P{L}*$")


@dataclass(frozen=True)
class Card:
    wording: Wording
    lines: list[Line]
    offset: int  # the readings of earlier wordings

    @property
    def readings(self) -> list[int]:
        return sorted({self.offset + span.reading for line in self.lines for span in line.spans})


@dataclass(frozen=True)
class Page:
    moment: float
    png: bytes


class Captions:
    def __init__(self, work: Work, timing: Timing, size: Array) -> None:
        self._work, self._timing, self._size = work, timing, size
        width, height = size.tolist()
        self._em = min(width / (MEASURE * LETTER), height / (FEWEST_ROWS * ROW))
        self._measure, self._rows = width / (LETTER * self._em), round(height / (ROW * self._em))
        self._cards = list(self._deal()) if timing.shows_words else []
        self._spans = [span for card in self._cards for line in card.lines for span in line.spans]
        require_fonts("".join(span.text for span in self._spans))
        self._pages = (page for card in self._cards for page in self._set(card))
        self._next = next(self._pages, None)

    def advance(self, now: float) -> Array | None:
        """The card as it stands, if it has changed."""
        due = None
        while self._next and self._next.moment <= now:
            due, self._next = self._next, next(self._pages, None)
        return np.asarray(Image.open(io.BytesIO(due.png)).convert("RGB")) if due else None

    def every_ink(self) -> Array:
        """Each colour of type as it fades into the ground, for a GIF's palette."""
        palette = self._work.picture.palette
        inks = sorted(
            {span.ink or lettering.faint(palette) for span in self._spans} | {palette.ink}
        )
        ground, *colours = np.array([ImageColor.getrgb(each) for each in [palette.ground, *inks]])
        shares = np.linspace(0, 1, 8)[:, None, None]
        return np.asarray(ground + shares * (np.array(colours) - ground), np.uint8)

    def _deal(self) -> Iterator[Card]:
        """Each stanza or paragraph begins a card."""
        offset = 0
        for wording in self._work.placard.wordings:
            held: list[Line] = []
            for line in lettering.lines(wording, self._work.picture.palette):
                for phrase in self._phrases(line):
                    rows = sum(math.ceil(each.length / self._measure) for each in [*held, phrase])
                    if held and (phrase.opens or rows > self._rows):
                        yield Card(wording, held, offset)
                        held = []
                    held.append(phrase)
            yield Card(wording, held, offset)
            offset += len(wording.readings)

    def _phrases(self, line: Line) -> Iterator[Line]:
        """A long line in its sentences, and a long sentence in as much as a card holds."""
        most = 0.88 * self._measure * self._rows
        phrase = replace(line, spans=[])
        for span in line.spans:
            so_far = "".join(each.text for each in phrase.spans)
            is_stop = line.length > 1.5 * self._measure and STOP.search(so_far)
            if (is_stop or phrase.length > most) and span.text[:1].isalnum():
                yield phrase
                phrase = Line([], opens=False)
            phrase.spans.append(span)
        yield phrase

    def _set(self, card: Card) -> Iterator[Page]:
        timing, moments, states = self._timing, [], []
        for index in card.readings:
            own = index - card.offset
            if timing.starts[index] < timing.arrivals[index]:
                guess = lettering.quotable(timing.readings[index].expected)
                states.append({"reading": own, "guess": guess})
                moments.append(timing.starts[index])
            states.append({"reading": own, "guess": None})
            moments.append(timing.arrivals[index])
        data = {
            **lettering.heading(self._work),
            "wording": lettering.language(card.wording),
            "size": self._em * PIXEL,
            "lines": [asdict(line) for line in card.lines],
            "states": states,
        }
        width, height = (self._size * PIXEL).tolist()
        pages = typeset("captions", data, {}, Paper(width, height, dpi=SCREEN_DPI), "png")
        return map(Page, moments, pages)
