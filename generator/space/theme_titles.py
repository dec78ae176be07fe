"""Which of a found theme's possible names is shown, and what is added to keep it honest."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from generator.basics.sealed import WITHHELD
from generator.space.definition import Definition
from generator.space.found_themes import bare
from generator.space.keywords import matcher
from generator.space.theme_names import Span

REPETITION = "repetition"
INFINITIVE = re.compile(r"to \w+")
DENIAL = re.compile(r"\bnot\b")
MIXED = (0.5, 0.8)  # between these shares of denials, a membership is "(not)" one
BORNE_OUT = 0.3  # of a theme must hold a name's last word, or it gets a second name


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
    names = [_widened(_denied(name, members), names, members) for name in names]
    names = ([*_verbs(members), *names] or [WITHHELD]) if spans else [REPETITION]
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


def _widened(name: str, others: Sequence[str], members: Sequence[Definition]) -> str:
    *_, last = words = name.split()
    if len(words) > 3 or _share(members, matcher([last])) >= BORNE_OUT:
        return name
    brief = (other for other in others if len(other.split()) <= 2)
    unlike = (other for other in brief if set(other.split()).isdisjoint([*words, "person"]))
    return ", ".join([name, *islice(unlike, 1)])
