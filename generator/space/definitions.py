"""Definitions, and the ways in which their words are compared."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import TypedDict


class Definition(TypedDict):
    text: str
    token_ids: list[int]
    widths: list[int]  # the characters of `text` that each token completes
    distance: float  # from the cloud's origin, in token radii


# Function words, and the words that frame any definition whatever it defines.
_EMPTY = """
a about after all also among an and another any anyone anything are as at based be because been
being between both but by called can certain consisting consists could defined definition did do
does each either especially etc follows for form from generally given had has have having he her
his how however i if in including into is it its itself kind known like made may means more most
much must no not of often on one or other others our out over particular people person refers said
same set she should so some someone something sort specific such term than that the their them
then there these they thing things this those through to two type typical typically under up use
used uses using usually very was way we were what when where whether which while who whom whose
will with within word would you your
"""
EMPTY_WORDS = frozenset(_EMPTY.split())
PHRASE_LENGTHS = (3, 4, 5)
WORD = re.compile(r"[^\W\d_]+")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def content_words(text: str) -> list[str]:
    return list(dict.fromkeys(w for w in words(text) if len(w) > 2 and w not in EMPTY_WORDS))


def keystrings(reference: str, own_word: str) -> list[str]:
    """A definition's content words, less a final s, and less the word that it defines."""
    stems = (re.sub(r"(?<=\w{3}[^siu])s$", "", word) for word in content_words(reference))
    own = own_word.strip().lower()
    return list(dict.fromkeys(stem for stem in stems if not (own and stem.startswith(own))))


def matcher(keywords: Iterable[str]) -> re.Pattern[str]:
    """Keywords match in any case at the start of a word: "hole" finds "holes" but not "whole"."""
    longest_first = sorted(filter(None, map(str.strip, keywords)), key=len, reverse=True)
    choices = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(rf"(?<![0-9A-Za-zÀ-ɏЀ-ӿ])(?:{choices})", re.IGNORECASE)


def shared_tokens(definition: Definition, reference: Definition) -> int:
    """How many tokens two definitions have in common before they diverge."""
    return [*map(operator.eq, definition["token_ids"], reference["token_ids"]), False].index(False)


def sort_into_themes(
    definitions: Sequence[Definition], themes: dict[str, list[str]]
) -> tuple[dict[str, list[Definition]], list[Definition]]:
    """The definitions of each theme, and those of none. One definition may be in several."""
    patterns = {name: matcher(keywords) for name, keywords in themes.items()}
    anything = matcher(keyword for keywords in themes.values() for keyword in keywords)
    return (
        {name: [d for d in definitions if p.search(d["text"])] for name, p in patterns.items()},
        [d for d in definitions if not anything.search(d["text"])],
    )


def frequent_phrases(
    texts: Sequence[str], count: int, hidden: Callable[[str], bool]
) -> list[tuple[str, int]]:
    """The runs of three to five words that most texts hold, commonest first.

    One that shares two words in a row with a commoner one is passed over. Hidden texts count, but
    a phrase is listed only if some other text shows it.
    """
    tally: Counter[tuple[str, ...]] = Counter()
    shown: set[tuple[str, ...]] = set()
    for text in texts:
        said = words(text)
        runs = {tuple(said[i : i + n]) for n in PHRASE_LENGTHS for i in range(len(said) - n + 1)}
        tally.update(runs)
        if not hidden(text):
            shown |= runs
    chosen: list[tuple[str, int]] = []
    taken: set[tuple[str, str]] = set()
    recurring = [run for run in shown if tally[run] > 1]
    for run in sorted(recurring, key=lambda run: (-tally[run], -len(run), run)):
        phrase = " ".join(run)
        if len(chosen) < count and taken.isdisjoint(pairwise(run)):
            chosen.append((phrase, tally[run]))
            taken.update(pairwise(run))
    return chosen
