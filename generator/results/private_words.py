"""What is left of a private text's words: enough to draw it, and too little to find it again."""

from dataclasses import replace

import numpy as np

from generator.space.passage import WordColumns
from generator.space.sunflower import sunflower
from generator.space.table import Array
from generator.space.words import NONE

LEVELS = 4  # of surprise, which is about as many as the eye tells apart
SPREAD = 0.1  # of the map: the radius of a subject's region


def blur(columns: WordColumns) -> tuple[WordColumns, Array]:
    """The columns without order, places or fine surprises, and each word's new position.

    Within a band, words go by subject and then by surprise. A word's place on the shared map would
    name it, so each subject's words fill its region from the middle outwards instead.
    """
    levels = np.minimum(np.floor(columns.surprise * LEVELS), LEVELS - 1)
    surprise = np.where(columns.foreseen, 0, (levels + 0.5) / LEVELS)
    # Ties must not stay in reading order. The last digits of a word's figures serve as dice.
    dice = 1e4 * (columns.surprise + columns.places.sum(axis=1)) % 1
    order = np.lexsort([dice, columns.subjects, -surprise, columns.nearest, columns.bands])
    upright = np.zeros(len(order))  # a second subject would go far to name a word
    coarse = replace(columns, surprise=surprise, seconds=columns.nearest, leanings=upright)
    ordered = coarse.take(order)

    places = np.empty_like(ordered.places)
    for subject in np.unique(ordered.nearest):
        inside = np.flatnonzero(ordered.nearest == subject)
        strongest = np.lexsort([-ordered.surprise[inside], ordered.subjects[inside] == NONE])
        places[inside[strongest]] = SPREAD * sunflower(len(inside), in_unit_disc=len(inside))
    anonymous = np.arange(len(order))
    return replace(ordered, places=ordered.homes + places, entries=anonymous), np.argsort(order)
