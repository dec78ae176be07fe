"""When each word of a film is read. It lingers on a word as far as the word surprised."""

from dataclasses import dataclass

import numpy as np

from generator.kinds.placard import Reading
from generator.show import lettering
from generator.show.work import Work
from generator.space.table import Array

# A longer text is read faster: a haiku takes 7 seconds, a sonnet 30, and 300 words 51.
PACE, HASTE, LONGEST = 1.85, 0.58, 180
WORDS_A_TOKEN = 0.75
OPENING, CLOSING = 0.8, 3.5  # seconds of stillness, in a film that is long enough
LINGER, LINE_PAUSE = 3.5, 1.0  # in times a foreseen word's
FASTEST = 20  # words a second; past it they would only flicker
GUESSING = 0.45  # of a word's time, in which the model's guess stands in its place


@dataclass(frozen=True)
class Timing:
    seconds: float
    readings: list[Reading]
    starts: Array  # of each, in seconds
    arrivals: Array  # when the word itself appears
    cells: Array  # when each shape begins to bloom

    @property
    def shows_words(self) -> bool:
        return 0 < len(self.readings) <= FASTEST * self.seconds

    @classmethod
    def of(cls, work: Work) -> "Timing":
        """A private text's shapes bloom in their own order, which tells nothing of the words'."""
        wordings, count = work.placard.wordings, len(work.picture.cells.shapes)
        readings = [reading for wording in wordings for reading in wording.readings]
        surprises = np.array([reading.surprise for reading in readings] or np.zeros(count))
        lengths = 1 + LINGER * surprises**2
        for index, reading in enumerate(readings[1:]):
            lengths[index] += LINE_PAUSE * ("\n" in reading.before + reading.text)

        words = len(lengths) * (WORDS_A_TOKEN if any(each.in_pieces for each in wordings) else 1)
        usual = OPENING + min(PACE * words**HASTE, LONGEST) + CLOSING
        seconds = work.request.seconds or round(usual)
        opening, closing = min(OPENING, 0.1 * seconds), min(CLOSING, 0.45 * seconds)
        lengths *= (seconds - opening - closing) / lengths.sum()
        starts = opening + lengths.cumsum() - lengths
        if not readings:
            return cls(seconds, [], starts, starts, starts)
        is_guessed = np.array([bool(lettering.quotable(each.expected)) for each in readings])
        arrivals = starts + GUESSING * lengths * is_guessed
        cells = np.full(count, arrivals[-1])  # a shape of no word waits for the end
        np.minimum.at(cells, [reading.cell for reading in readings], arrivals)
        return cls(seconds, readings, starts, arrivals, cells)
