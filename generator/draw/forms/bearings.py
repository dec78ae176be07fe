"""The shape that a text gives its plume, by its manner or else by its voice; and that in words."""

import numpy as np

from generator.draw.forms.stream import ALONG, Bearing
from generator.space.manner import Manner
from generator.space.voice import Voice

EASED = np.tanh(ALONG / 1.6) / np.tanh(1 / 1.6)  # so that a line straightens beyond its body
# In radians, at the most of each trait of a manner, and then of a voice.
RISE, WEIGHED_DOWN = 0.6, 0.5
TIGHTEST = 5.0  # of all its bends together, or an end would coil up into itself
UPRIGHT, SLOPE = 1.5, 0.5
TAIL_CURL, HEAD_CURL, BOW, SWAY, SCROLL = 4.6, 4.0, 0.7, 0.22, 0.8
BY_WONDER, AWAY_FROM_CURL, BY_WEIGHT = 0.85, 0.3, 0.6  # how far its thickest part moves along it
SEEN = 0.5  # the strength from which a caption names a trait


def bearing_of(traits: Manner | Voice, aspect: float, gesture: float = 1) -> Bearing:
    """A long sheet turns it towards its own length. With less gesture it is straighter."""
    wide, tall = (0.7 * np.tanh(np.log([aspect, 1 / aspect]))).clip(0)
    if isinstance(traits, Voice):
        return _by_voice(traits.times(gesture), wide, tall)
    full = _by_manner(traits, wide, tall)
    return Bearing(full.turn, gesture * full.bends, gesture * full.flare)


def caption(traits: Manner | Voice, is_turned: bool) -> str:
    """It names the traits that can be seen. A turned plume shows only its bends."""
    if isinstance(traits, Manner):
        source, (slopes, bends) = "manner that the model hears in the text", _of_manner(traits)
    else:
        source, (slopes, bends) = "text’s voice", _of_voice(traits)
    effects = bends if is_turned else slopes | bends
    seen = "; ".join(effect for effect, strength in effects.items() if strength >= SEEN)
    shape = f"The whole takes its shape from the {source}" + (f": {seen}." if seen else ".")
    return f"Each stroke is a word, the larger the more surprising. {shape}"


def _by_manner(manner: Manner, wide: float, tall: float) -> Bearing:
    """Prose winds like an S. Verse winds the other way, and rolls up into a wave."""
    prose, verse = 1 - manner.verse, manner.verse
    winding = prose * (1.7 + 2.2 * manner.personal) - verse * (0.5 + 1.3 * manner.personal)
    hollow = prose * 1.8 * manner.things + verse * (2.5 + 1.2 * manner.things)
    easing = (1 + ((abs(winding) + abs(hollow)) / TIGHTEST) ** 6) ** (-1 / 6)
    turn = WEIGHED_DOWN * _heaviness(manner) - RISE
    return Bearing(
        turn=turn * (1 - wide - tall) - UPRIGHT * tall,
        bends=easing * (winding * EASED**2 - hollow * (0.6 * EASED + 0.4 * EASED**3)),
        flare=BY_WONDER * manner.wonder,
    )


def _heaviness(manner: Manner) -> float:
    return manner.solemn + (manner.things - manner.wonder) / 2 - 0.4 * manner.personal


def _of_manner(manner: Manner) -> tuple[dict[str, float], dict[str, float]]:
    is_verse = manner.verse >= SEEN
    slopes = {
        "a solemn tone weighs it down": min(manner.solemn, _heaviness(manner)),
        "a casual tone lifts it": -max(manner.solemn, _heaviness(manner)),
    }
    bends = {
        "short lines roll it up like a wave": manner.verse,
        "a personal voice curls it": manner.personal,
        "an impersonal voice smooths it": -manner.personal,
        f"talk of things {'tightens' if is_verse else 'cups'} it": manner.things,
        f"talk of ideas {'loosens' if is_verse else 'arches'} it": -manner.things,
        "wonder spreads its tail": manner.wonder,
        "daily business thickens its head": -manner.wonder,
    }
    return slopes, bends


def _by_voice(voice: Voice, wide: float, tall: float) -> Bearing:
    to_tail, to_head = ((1 + EASED) / 2).clip(0), ((1 - EASED) / 2).clip(0)
    nobody, both = (1 - voice.speaker) * (1 - voice.others), voice.speaker * voice.others
    bends = (
        (SWAY * nobody + SCROLL * both) * np.cos(2.9 * EASED)
        - TAIL_CURL * voice.speaker * to_tail**1.8
        - HEAD_CURL * voice.others * to_head**2.2
        - BOW * voice.listener * EASED
    )
    # A speaker moves freely between tenses, so they tell less of such a text.
    turn = SLOPE * voice.past * (1 - 0.7 * voice.speaker)
    turn += 0.25 * voice.speaker - 0.25 * nobody - 0.45 * both  # so that each sits well in a square
    turn -= UPRIGHT * (voice.verse * (1 - wide) + (1 - voice.verse) * tall * (1.6 * nobody - 0.6))
    turn += 0.13 * nobody * np.sin(4 * turn)  # a straight line has more room on a diagonal
    flare = AWAY_FROM_CURL * (voice.others - voice.speaker) + BY_WEIGHT * voice.weight - 0.1
    return Bearing(turn, bends, flare)


def _of_voice(voice: Voice) -> tuple[dict[str, float], dict[str, float]]:
    tense = voice.past * (1 - voice.speaker) * (1 - voice.verse)
    slopes = {
        "verse stands it up": voice.verse,
        "prose lays it down": 1 - voice.verse,
        "the past tense makes it fall": tense,
        "the present tense makes it rise": -tense,
    }
    bends = {
        "“I” or “we” curls its tail": voice.speaker,
        "“he” or “she” curls its head": voice.others,
        "“you” bows it": voice.listener,
    }
    return slopes, bends
