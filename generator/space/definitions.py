"""Definitions, and the ways in which their words are compared."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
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
    texts: Iterable[str], count: int, hidden: Callable[[str], bool]
) -> list[tuple[str, int]]:
    """Recurring runs of two to five words, counted once a text. No two share a content word."""
    tally: Counter[tuple[str, ...]] = Counter()
    for run in map(words, texts):
        spans = (run[i : i + n] for n in range(2, 6) for i in range(len(run) - n + 1))
        tally.update({tuple(span) for span in spans})
    chosen: list[tuple[str, int]] = []
    taken: set[str] = set()
    # A longer phrase says more, so it wins over a part of it that is only a little more common.
    recurring = [(-seen * len(run) ** 0.7, run, seen) for run, seen in tally.items() if seen > 1]
    for _, span, seen in sorted(recurring):
        phrase = " ".join(span)
        content = set(content_words(phrase))
        if content and not content & taken and not hidden(phrase) and len(chosen) < count:
            chosen.append((phrase, seen))
            taken |= content
    return sorted(chosen, key=lambda pair: -pair[1])
