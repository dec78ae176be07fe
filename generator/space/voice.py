"""How a text speaks, whatever it speaks of: what stays the same when it changes the subject.

It is counted, with no model. The figures were set on tuning texts.
"""

from collections.abc import Collection
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from generator.space.table import Array
from generator.space.words import LONGEST_VERSE, SplitText

# English, and then such French, German and Spanish words as are not also English ones.
SPEAKERS = """i me my mine myself i'm i've i'll i'd we us our ours we're we've
je j'ai moi mes nous notre nos ich mich mir mein meine wir uns yo mi mis nosotros"""
LISTENERS = """you your yours yourself you're you've you'll thou thee thy thine
tu toi tes vous votre vos dich dir dein deine euch tú tus usted"""
OTHERS = "he him his himself he's she her hers herself she's il elle lui er ihn ihm él ella"
PAST = """was were had did could wasn't didn't couldn't hadn't said went came took gave made told
saw knew found thought began got stood sat heard felt kept fell ran spoke wrote brought grew drew
était étaient avait avaient fut waren hatte hatten wurde había fue estaba"""
PRESENT = """is are am has have do does can will shall may must isn't don't doesn't can't won't it's
i'm says goes comes takes makes est sont suis ont ist sind wird es está"""
BEFORE_PARTICIPLES = "is are am be been being has have a an the"
PARTICIPLE = 0.6  # a word in -ed is less sure to be in the past tense than a listed one
# The share of a text's words at which each kind of pronoun is half way to its most.
OFTEN_SPEAKER, OFTEN_LISTENER, OFTEN_OTHERS = 0.018, 0.022, 0.03
USUAL_LETTERS, LETTERS_SPREAD = 4.2, 0.6
FEW = 20  # words of no voice that are added to each text, so that one word cannot turn a haiku
STEPS = 2  # in each unit, for a private text


@dataclass(frozen=True)
class Traits:
    """Figures that are zero for a text with nothing particular about it."""

    def times(self, share: float) -> Self:
        return type(self)(*(share * figure for figure in astuple(self)))

    def coarse(self) -> Self:
        """Exact figures would confirm a guess at a private text."""
        return type(self)(*(round(STEPS * figure) / STEPS for figure in astuple(self)))


@dataclass(frozen=True)
class Voice(Traits):
    speaker: float = 0.0  # how much it says "I" and "we", from 0 to 1
    listener: float = 0.0  # "you"
    others: float = 0.0  # "he" and "she"
    verse: float = 0.0  # 0 for prose, and 1 for short lines
    past: float = 0.0  # from -1, for the present tense, to 1
    weight: float = 0.0  # from -1, for short words, to 1


def hear(split: SplitText) -> Voice:
    def uses(words: Collection[str]) -> Array:
        return np.asarray(np.array([word in words for word in split.distinct])[split.entries])

    def dwells(pronouns: str, often: float) -> float:
        share = uses(set(pronouns.split())).sum() / (len(split) + FEW)
        return float(share**2 / (share**2 + often**2))

    in_ed = {word for word in split.distinct if len(word) > 4 and word.endswith("ed")}
    leads = uses(set(BEFORE_PARTICIPLES.split()))
    told = uses(in_ed) & ~np.roll(leads, 1) & ~np.roll(leads, 2)
    past = uses(set(PAST.split())).sum() + PARTICIPLE * told.sum()
    present = uses(set(PRESENT.split())).sum()
    excess = sum(len(word) - USUAL_LETTERS for word in split.written) / (len(split) + FEW)
    return Voice(
        speaker=dwells(SPEAKERS, OFTEN_SPEAKER),
        listener=dwells(LISTENERS, OFTEN_LISTENER),
        others=dwells(OTHERS, OFTEN_OTHERS),
        verse=float(np.interp(split.usual_line, [LONGEST_VERSE - 5, LONGEST_VERSE + 1], [1, 0])),
        past=float(np.tanh(1.6 * (past - present) / (past + present + 3))),
        weight=float(np.tanh(excess / LETTERS_SPREAD)),
    )
