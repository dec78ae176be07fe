"""The figure of a `path`, by its main subject or its voice: meanders, loops or a spiral."""

from dataclasses import dataclass

import numpy as np

from generator.draw.design import Marks
from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array


@dataclass(frozen=True)
class Course:
    """A line whose heading swings to and fro, as a river's does, while it also turns."""

    heading: float  # at first, in degrees clockwise from east
    swings: float
    swing: float  # radians
    turns: float
    haste: float  # how much tighter it is at the end

    def points(self, count: int, variation: int) -> Array:
        """[count, 2], which fill the unit square."""
        steps = np.linspace(0, 1, count)
        gone = (steps + self.haste * steps**3) / (1 + self.haste)
        swinging = self.swing * np.sin(2 * np.pi * self.swings * gone + 1)
        headings = np.radians(self.heading) + swinging + 2 * np.pi * self.turns * gone
        headings += GOLDEN_ANGLE * variation
        return spanning(np.column_stack([np.cos(headings), np.sin(headings)]).cumsum(axis=0))


# In the order of `source/subjects.py`. An author's own subjects take them in turn.
COURSES = [
    Course(-90, 2.6, 1.88, 0, 0.3),  # water
    Course(20, 3, 0.45, 2.1, 0.1),  # sky and light
    Course(150, 3.1, 0.6, 3.1, 0.5),  # plants and earth
    Course(150, 5, 0.3, -2.3, 0.7),  # creatures
    Course(20, 1.7, 1.95, 0.1, 0.3),  # body
    Course(70, 0, 0, 2.6, 0.9),  # food and home
    Course(-80, 2.05, 0.62, 3.05, 0.15),  # love and feeling
    Course(60, 3.2, 0.55, -3.2, 0.9),  # spirit
    Course(225, 2.2, 2.75, 0, 0.3),  # war and contest
    Course(0, 3, 1.85, 0, 0),  # law and money
    Course(10, 4, 0.6, 3.05, 0),  # making and science
    Course(170, 2.6, 2.68, 0, 0.6),  # words and music
]
# Of those, the one for prose or verse, by the persons that it dwells on.
BY_VOICE = {
    "prose": {(): 9, ("I",): 6, ("he",): 0, ("I", "he"): 2},
    "verse": {(): 10, ("I",): 1, ("he",): 4, ("I", "he"): 7},
}


def course_of(marks: Marks) -> Course:
    """That of the voice, or of the subject with most ink. A blend of two would have cusps."""
    if marks.flows:  # one word can change the main subject of a mixed text, but seldom its voice
        shares = {"I": marks.voice.speaker, "he": marks.voice.others}
        persons = tuple(person for person, share in shares.items() if share >= 0.5)
        return COURSES[BY_VOICE["verse" if marks.voice.verse >= 0.5 else "prose"][persons]]
    ink = np.bincount(marks.subjects[marks.loud], marks.ink[marks.loud], minlength=1)
    return COURSES[ink.argmax() % len(COURSES)]


def spanning(points: Array) -> Array:
    return np.asarray((points - points.min(axis=0)) / np.ptp(points, axis=0))
