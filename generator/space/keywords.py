"""The words of definitions: keystrings, vocabulary and recurring phrases."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from generator.basics.sealed import Sealed
from generator.space import statistics
from generator.space.definition import Definition
from generator.space.statistics import Estimate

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
_SPACED = "[0-9A-Za-zÀ-ɏЀ-ӿ]"  # a letter of a script that puts spaces between its words


def lower_words(text: str) -> list[str]:
    """Figures count as words."""
    return re.findall(r"\w+", text.lower())


def is_content_word(word: str) -> bool:
    """Of a word in lower case."""
    return len(word) > 2 and word not in EMPTY_WORDS


def _words(definition: Definition) -> list[str]:
    return WORD.findall(definition.wording.unseal().lower())


def _content_words(definition: Definition) -> list[str]:
    return list(filter(is_content_word, dict.fromkeys(_words(definition))))


def vocabulary(definitions: Sequence[Definition]) -> Estimate:
    """How many different content words they use."""
    return statistics.variety([_content_words(definition) for definition in definitions])


def keystrings(reference: Definition, own_word: str) -> Sealed[list[str]]:
    """A definition's content words, less a final s, and less the word that it defines."""
    own = whole_words([own_word, *own_word.split()])
    others = (word for word in _content_words(reference) if not own.fullmatch(word))
    return Sealed(list(dict.fromkeys(re.sub(r"(?<=\w{3}[^siu])(?<!ie)s$", "", w) for w in others)))


def matcher(keywords: Iterable[str]) -> re.Pattern[str]:
    """Keywords match in any case at the start of a word: "hole" finds "holes" but not "whole"."""
    longest_first = sorted(filter(None, map(str.strip, keywords)), key=len, reverse=True)
    choices = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(rf"(?<!{_SPACED})(?:{choices})", re.IGNORECASE)


def whole_words(words: Iterable[str]) -> re.Pattern[str]:
    """In any case, and in the plural: "unit" finds "units" but not "United". "unit*" finds both."""
    longest_first = sorted(filter(None, map(str.strip, words)), key=len, reverse=True)
    choices = "|".join(map(_with_endings, longest_first)) or "(?!)"
    return re.compile(rf"(?<!{_SPACED})(?:{choices})(?!{_SPACED})", re.IGNORECASE)


def _with_endings(word: str) -> str:
    if len(word) > 1 and word.endswith("*"):
        return rf"{re.escape(word.removesuffix('*'))}{_SPACED}*"
    if re.search("[^aeiou]y$", word):
        return rf"{re.escape(word.removesuffix('y'))}(?:y|ies)"
    plural = "e?s" if word.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    return rf"{re.escape(word)}(?:{plural})?"


def frequent_phrases(definitions: Sequence[Definition], count: int) -> dict[str, int]:
    """The runs of three to five words that most definitions hold, commonest first.

    One that shares two words in a row with a commoner one is passed over. Withheld definitions
    count, but a phrase is listed only if some other definition shows it.
    """
    tally: Counter[tuple[str, ...]] = Counter()
    shown: set[tuple[str, ...]] = set()
    for definition in definitions:
        said = _words(definition)
        runs = {tuple(said[i : i + n]) for n in PHRASE_LENGTHS for i in range(len(said) - n + 1)}
        tally.update(runs)
        if not definition.withheld:
            shown |= runs
    chosen: dict[str, int] = {}
    taken: set[tuple[str, str]] = set()
    recurring = [run for run in shown if tally[run] > 1]
    for run in sorted(recurring, key=lambda run: (-tally[run], -len(run), run)):
        if len(chosen) < count and taken.isdisjoint(pairwise(run)):
            chosen[" ".join(run)] = tally[run]
            taken.update(pairwise(run))
    return chosen
