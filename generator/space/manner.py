"""A text's manner as the model hears it: which sorts of word it keeps expecting there.

What it expects changes far less within a text than what is written. The lists are model-written,
and the figures were set on tuning texts with the default model.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.space.voice import Traits
from generator.space.words import SplitText

# These are a fifth of most English texts. "Is", "of" and "we" are left out, as common in Dutch.
ENGLISH = """the and that it with you your this are from not his they she our were what when there
would"""
LEAST_ENGLISH = 0.06  # of a text's words


@dataclass(frozen=True)
class Scale:
    """The mean log-probability of some words, less that of their opposites, in nats."""

    words: str
    opposites: str
    usual: float
    reach: float  # this far from the usual, a trait is three quarters of the way to its most


SCALES = (
    Scale(
        """I me my myself we our mom dad dear kid baby father mother wife love laugh kiss cried
        remember hug happy sorry friend birthday""",
        """applicable specified subsequent implementation procedure components measurement density
        respectively relevant parameters thermal regulations mechanism sufficient indicates
        configuration provision diameter approximately""",
        usual=3.6,
        reach=3.3,
    ),
    Scale(
        """amid upon mighty honor faith soul mercy ancient vast sorrow dwell forth glory sacred
        beneath sought noble king sons justice""",
        """email phone okay basically online maybe video info plastic stuff update app battery
        pizza kids check pretty laptop coffee quick""",
        usual=-0.4,
        reach=2.5,
    ),
    Scale(
        """orbit galaxies oceans evolve planets worlds stars universe clouds spectrum phenomena
        infinite species creatures dreams light patterns forests cosmic eternal""",
        """shop sold cash bag money newspaper stock receipt telephone purchased ticket counter
        pounds bill office packet customer rent hotel van""",
        usual=-1.75,
        reach=1.8,
    ),
    Scale(
        """wet mud butter brush timber stone rope dried brown wooden grass bowl dust bucket thick
        leaves smoke iron boots damp""",
        """believe explain reason idea understand opinion question honest decision true argument
        meaning agree important because understanding problem discuss admit wrong""",
        usual=0.7,
        reach=2.25,
    ),
)
POLES = tuple((tuple(scale.words.split()), tuple(scale.opposites.split())) for scale in SCALES)


@dataclass(frozen=True)
class Manner(Traits):
    """A trait for each scale, in their order, from -1 to 1; and the verse of its voice."""

    personal: float = 0.0  # or impersonal
    solemn: float = 0.0  # or casual
    wonder: float = 0.0  # or errands
    things: float = 0.0  # or ideas
    verse: float = 0.0

    @classmethod
    def of(cls, readings: Sequence[float], verse: float) -> "Manner":
        pairs = zip(readings, SCALES, strict=True)
        personal, solemn, wonder, things = (
            float(np.tanh((reading - scale.usual) / scale.reach)) for reading, scale in pairs
        )
        return cls(personal, solemn, wonder, things, verse)


def can_be_heard(split: SplitText) -> bool:
    """The scales are English. On them, any other language is impersonal and full of ideas."""
    return bool(np.isin(split.distinct, ENGLISH.split())[split.entries].mean() >= LEAST_ENGLISH)
