"""What a word is about in this text: its kin there have a say, and so has the text's main subject.

Only which words occur counts, and not their order. The figures were set on tuning texts, for
planted themes to share a colour while word class explains little of it.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from generator.space.senses import Senses
from generator.space.sorting import Evidence, Sorting
from generator.space.table import Array

# Fits are in deviations above the vocabulary's median word.
LISTED = 3.0  # added to the fit that a listed word lends to its kin
AKIN, SAY, MOST_SAY = 0.27, 12.0, 8.0  # past this cosine kin have a say, where a word's own is 1
COMPANY = 1.2  # fit gained, times the logarithm of all the say
CLEAR, FEW = 4.0, 5  # the fit of a word that tells the text's subject; a count that tells little
MAIN_SUBJECT = 2.5  # fit gained, times the square of a subject's share of the clear words
STRANGER = 1.2  # fit lost in a subject that has no clear word; less, if it has some
CERTAIN = 4.75  # the fit that a word needs without surprise
BY_SURPRISE = 3.6  # what full surprise takes off that
LEAST_FIT = 1.0  # below which neither company nor surprise gives a word a subject
SOFTNESS = 1.2  # the odds of a second subject fall e times for each such step of fit
NEVER = 2.0  # more surprise than a word can have
ROWS = 500  # words whose kin are found at once


@dataclass(frozen=True, eq=False)
class Shading:
    """Each array has an entry for each word."""

    needs: Array  # the surprise from which it has its subject
    seconds: Array  # the next best subject
    leanings: Array  # towards that one, from 0 to a half


def sort_in_context(evidence: Evidence, senses: Senses) -> tuple[Sorting, Shading]:
    listed, telling = evidence.listed, senses.are_telling(evidence.words)
    own = evidence.fits + LISTED * listed
    heard, say = own.copy(), np.ones(len(own))
    heard[telling], say[telling] = _hear_kin(own[telling], senses.of(evidence.words)[telling])

    clear = telling & (own.max(axis=1) > CLEAR)
    counts = np.bincount(own[clear].argmax(axis=1), minlength=own.shape[1])
    scores = evidence.overrule(heard + MAIN_SUBJECT * (counts / (counts.sum() + FEW)) ** 2)
    ranked = np.argsort(-scores, axis=1, kind="stable")[:, :2]  # one, if there is only one subject
    best = np.take_along_axis(scores, ranked, axis=1)
    leanings = scipy.special.expit((best[:, -1] - best[:, 0]) / SOFTNESS)

    support = np.maximum(own, heard).max(axis=1) + COMPANY * np.log(say)
    support -= STRANGER / (1 + counts[ranked[:, 0]])
    needs = ((CERTAIN - support) / BY_SURPRISE).clip(0)
    hopeless = evidence.plain | (heard.max(axis=1) < LEAST_FIT) | (~telling & (needs > 0))
    needs = np.where(listed.any(axis=1), 0, np.where(hopeless, NEVER, needs))
    sorting = Sorting(ranked[:, 0], evidence.alone().confidence)
    return sorting, Shading(needs, ranked[:, -1], leanings)


def _hear_kin(fits: Array, meant: Array) -> tuple[Array, Array]:
    """Each word's fits averaged with its kin's, and the total say, with its own."""
    heard, say = np.empty_like(fits), np.empty(len(fits))
    for start in range(0, len(fits), ROWS):
        rows = slice(start, start + ROWS)
        weights = SAY * (meant[rows] @ meant.T - AKIN).clip(0)
        np.fill_diagonal(weights[:, start:], 0)
        weights *= MOST_SAY / np.maximum(weights.sum(axis=1, keepdims=True), MOST_SAY)
        say[rows] = 1 + weights.sum(axis=1)
        heard[rows] = (fits[rows] + weights @ fits) / say[rows, None]
    return heard, say
