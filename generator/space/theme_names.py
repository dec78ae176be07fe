"""Names for found themes: the phrase of their definitions that best stands for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from generator.space.found_themes import Encode, Fit, bare
from generator.space.keywords import EMPTY_WORDS
from generator.space.table import Array, unit

# The words between noun phrases. A definition's stock nouns are not among them.
JOINING = EMPTY_WORDS - {"people", "person", "set", "term", "thing", "type", "word"}
BEFORE_VERBS = {"are", "be", "been", "can", "has", "is", "not", "that", "to", "which", "who"}
WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
CLAUSE = r"(?:(?! (?:where|when|in which) )[^,;:.()])+"
DANGLING = 0.85
NARROW = 0.35  # a phrase that marks less than this, beside the best, fits only a corner of a theme
DENIAL = re.compile(r"\bnot (in )?(an?|the) $")
LONGEST = 7  # words
CANDIDATES = 20  # for each theme, that the encoder reads
# Beside a phrase's cosine with its theme, the weights of:
MARKING = 0.5  # how well it picks out the theme's definitions
RIVALRY = 0.5  # its cosine with the nearest other theme
WORDINESS = 0.005  # each of its words


@dataclass(frozen=True)
class Span:
    """Some characters of a bare definition. A name is stored so, to be withheld with it."""

    definition: int
    start: int
    stop: int


def name(texts: Sequence[str], counts: Array, fit: Fit, encode: Encode) -> list[tuple[Span, ...]]:
    """Each theme's possible names, the best first."""
    wholes = [bare(text) for text in texts]
    typical_first = np.argsort(-fit.closeness, kind="stable")
    members = [
        [int(i) for i in typical_first if fit.themes[i] == theme and counts[i]]
        for theme in range(len(fit.stability))
    ]
    centres = np.array([unit(counts[own] @ encode([wholes[i] for i in own])) for own in members])
    held = [_holders(wholes, own) for own in members]
    everywhere = Counter[str]()
    for own_phrases in held:
        everywhere.update({phrase: len(spans) for phrase, spans in own_phrases.items()})

    names: list[tuple[Span, ...]] = []
    for theme, own_phrases in enumerate(held):
        marking = {  # the F1 score of sorting definitions by the phrase alone
            phrase: 2 * len(spans) / (len(members[theme]) + everywhere[phrase])
            for phrase, spans in own_phrases.items()
        }
        fair = [p for p, spans in own_phrases.items() if not _dangles(spans, wholes)]
        phrases = sorted(fair or marking, key=lambda phrase: -marking[phrase])[:CANDIDATES]
        cosines = encode(phrases) @ centres.T
        rivals = np.delete(cosines, theme, axis=1).max(axis=1, initial=0)
        marks = np.sqrt([marking[phrase] for phrase in phrases])
        lengths = np.array([len(phrase.split()) for phrase in phrases])
        scores = cosines[:, theme] - RIVALRY * rivals + MARKING * marks - WORDINESS * lengths
        scores[marks**2 < NARROW * marking[phrases[0]]] -= 1
        best = np.argsort(-scores, kind="stable")
        names.append(tuple(own_phrases[phrases[index]][0] for index in best))
    return names


def _holders(wholes: Sequence[str], members: list[int]) -> dict[str, list[Span]]:
    """Where each phrase is. A theme without any is named by how its most typical member begins."""
    held: dict[str, dict[int, Span]] = defaultdict(dict)
    for index in members:
        for start, stop in _phrases(wholes[index]):
            held[wholes[index][start:stop].lower()].setdefault(index, Span(index, start, stop))
    if not held:
        opening = " ".join(wholes[members[0]].split()[:LONGEST])
        return {opening: [Span(members[0], 0, len(opening))]}
    return {phrase: list(spans.values()) for phrase, spans in held.items()}


def _dangles(spans: list[Span], wholes: Sequence[str]) -> bool:
    """Whether a phrase nearly always goes on with "of" or "to", unless it ends in a proper name."""
    written = wholes[spans[0].definition][spans[0].start : spans[0].stop]
    going_on = sum(wholes[s.definition].startswith((" of ", " to "), s.stop) for s in spans)
    return going_on >= DANGLING * len(spans) and not written.rpartition(" ")[2].istitle()


def _phrases(text: str) -> Iterator[tuple[int, int]]:
    """From the start of one noun phrase to the end of the same or a later one, within a clause."""
    for clause in re.finditer(CLAUSE, text):
        nouns = _noun_phrases(list(WORD.finditer(text, *clause.span())))
        for index, (start, _) in enumerate(nouns):
            if denial := DENIAL.search(text, 0, start):  # without it, the name would mislead
                start = denial.start()
            for _, stop in nouns[index:]:
                words = text[start:stop].lower().split()
                content = [word for word in words if word not in JOINING]
                is_plain = len(set(content)) == len(content) and not text[start].isdigit()
                if len(words) <= LONGEST and is_plain:
                    yield start, stop


def _noun_phrases(words: list[re.Match[str]]) -> list[tuple[int, int]]:
    """Roughly: runs of words that do not join, and do not follow what a verb would."""
    spans, before = [], ""
    for is_joining, grouped in groupby(words, lambda word: word[0].lower() in JOINING):
        run = list(grouped)
        if not is_joining and before not in BEFORE_VERBS:
            spans.append((run[0].start(), run[-1].end()))
        before = run[-1][0].lower()
    return spans
