"""Which of a found theme's possible names is shown, and what is added to keep it honest."""

import re
from collections import Counter
from collections.abc import Sequence

from generator.basics.sealed import WITHHELD
from generator.space.definition import Definition
from generator.space.found_themes import bare
from generator.space.keywords import EMPTY_WORDS, matcher
from generator.space.theme_names import JOINING, Span

REPETITION = "repetition"
INFINITIVE = re.compile(r"to \w+")
DENIAL = re.compile(r"\bnot\b")
MIXED = (0.5, 0.8)  # between these shares of denials, a membership is "(not)" one
BORNE_OUT = 0.25  # of a theme must hold each word of a name that stands alone
LEADING = 4  # of the possible names, that may stand alone
LISTED, LEAST_LISTED = 3, 0.1


def choose(
    spans: Sequence[Span],
    texts: Sequence[Definition],
    members: Sequence[Definition],
    taken: Sequence[str],
) -> str:
    """The best that may be shown and is not taken. `texts` are those that the spans count."""
    names = [
        bare(holder.text)[span.start : span.stop] or "∅"
        for span in spans
        if not (holder := texts[span.definition]).withheld
    ]
    support = {name: _support(name, members) for name in names}
    telling = [*names[:1], *(name for name in names[1:LEADING] if name not in EMPTY_WORDS)]
    sound = [_denied(name, members) for name in telling if support[name] >= BORNE_OUT]
    names = [*_verbs(members), *sound[:1], *_list(support), *sound[1:], *names] or [WITHHELD]
    if not spans:
        names = [REPETITION]
    numbered = (f"{names[0]} ({number})" for number in range(2, len(taken) + 2))
    used = {name.lower() for name in taken}
    return next(name for name in [*names, *numbered] if name.lower() not in used)


def _share(members: Sequence[Definition], words: re.Pattern[str]) -> float:
    return sum(each.holds(words) for each in members) / len(members)


def _verbs(members: Sequence[Definition]) -> list[str]:
    """A theme of infinitives has no noun phrase that stands for it."""
    openings = (INFINITIVE.match(bare(each.text).lower()) for each in members)
    verbs = Counter(found[0] for found in openings if found)
    if 2 * verbs.total() <= len(members):
        return []
    return [", ".join(f"{verb}…" for verb, _ in verbs.most_common(2))]


def _denied(name: str, members: Sequence[Definition]) -> str:
    """The encoder hardly tells "a member" from "not a member"."""
    denials, (some, most) = _share(members, DENIAL), MIXED
    if name.startswith("not ") and denials < most:
        return name.replace("not", "(not)", 1)
    return f"(not) a {name}" if name.startswith("member") and denials > some else name


def _support(name: str, members: Sequence[Definition]) -> float:
    """The share that hold its rarest word."""
    words = [word for word in name.split() if word.lower() not in JOINING] or [name]
    return min(_share(members, matcher([word])) for word in words)


def _list(support: dict[str, float]) -> list[str]:
    """For a theme that no one phrase stands for: a few short ones, that share no word."""
    listed: list[str] = []
    for name, share in support.items():
        words, used = name.split(), " ".join(listed).split()
        if (
            len(words) <= 2
            and share >= LEAST_LISTED
            and set(words).isdisjoint([*used, *EMPTY_WORDS])
        ):
            listed.append(name)
    return [", ".join(listed[:LISTED])] if listed else []
