"""Centres that the model cannot define. They have no meaning to lose, and so no half-life."""

import re
from itertools import groupby
from typing import Literal

import numpy as np

from generator.space import keywords
from generator.space.definition import Definition
from generator.space.meaning import Aptness, Meaning

Flaw = Literal["blank", "stutter", "circular", "unrelated", "stock"]
REASONS: dict[Flaw, str] = {
    "blank": "its definition has no words",
    "stutter": "its definition stutters",
    "circular": "its definition is merely circular",
    "unrelated": "its definition has little to do with it",
    "stock": "random points often get the same definition",
}
FEWEST_REPEATS = 3
MOST_NEARER = 0.25  # of random points, whose definitions suit a word better than its own does
MOST_CHANCE = 0.1  # of a random point keeping the meaning
# "A thief is a person who…" only restates the question.
ECHO = re.compile(r"\W*(?:(?:is|are|means|refers)\b|:)", re.IGNORECASE)
QUALIFIER = re.compile(r"\b(?:that|who|which|where|when|used|with|in|for|to|by)\b", re.IGNORECASE)


def find_flaw(reference: Definition, word: str, meaning: Meaning | None) -> Flaw | None:
    text = reference.wording.unseal()
    aptness = meaning.aptness if meaning else None
    if _stutters(reference):
        return "stutter"
    if not keywords.WORD.search(text):
        return "blank"
    if _leads_with(word, text) and _says_little_else(reference, word, aptness):
        return "circular"
    if aptness and np.greater(aptness.random, aptness.own).mean() > MOST_NEARER:
        return "unrelated"
    if meaning and (meaning.chance > MOST_CHANCE or not meaning.keeps([reference]).all()):
        return "stock"
    return None


def _stutters(definition: Definition) -> bool:
    """Whether half of it is one run of tokens, over and over."""
    ids = definition.tokens.unseal()
    for period in range(1, len(ids) // FEWEST_REPEATS + 1):
        echoes = (earlier == later for earlier, later in zip(ids, ids[period:], strict=False))
        longest = max((len(list(run)) for same, run in groupby(echoes) if same), default=0)
        if period + longest >= max(FEWEST_REPEATS * period, len(ids) / 2):
            return True
    return False


def _says_little_else(reference: Definition, word: str, aptness: Aptness | None) -> bool:
    if aptness and aptness.struck < aptness.own / 2:
        return True
    return not keywords.keystrings(reference, word).unseal()


def _leads_with(word: str, text: str) -> bool:
    """Whether the word comes before anything has been said of it.

    "A radio station that…" and "a person who is a thief" do. "A device that converts energy into
    radio waves" does not.
    """
    uses = keywords.whole_words([word]).finditer(text)
    use = next((use for use in uses if not ECHO.match(text, use.end())), None)
    if use is None:
        return False
    qualifier = QUALIFIER.search(text, 0, use.start())
    said = keywords.WORD.findall(text[qualifier.end() : use.start()].lower()) if qualifier else []
    return keywords.EMPTY_WORDS.issuperset(said)
