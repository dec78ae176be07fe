"""The name that a found theme is shown under: its best phrase, mended where that would mislead."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from generator.basics.sealed import WITHHELD
from generator.space.definition import Definition
from generator.space.found_themes import bare
from generator.space.keywords import EMPTY_WORDS, lower_words, matcher
from generator.space.openings import opening
from generator.space.theme_names import JOINING, Span

BEGINNINGS = [
    re.compile(r"to \w+|of or \w+ to"),
    re.compile(r"to \w+ (?!or)\w+"),
    re.compile(r"an? \d+-[a-z]+"),  # a 100-year
]
CLAUSE = re.compile(r"\b(?:that|times|way) (?:an?|the) ")  # which a phrase can only begin
DENIED = re.compile(r"\bnot a member\b")
SOME_DENY, MOST_DENY = 0.35, 0.8  # between these shares of denials, a membership is "(not)" one
# Shares of a theme:
MOST = 0.45
NOTABLE = 0.25
LEAST_BESIDE = 0.12  # for a second kind of thing to be named beside the first
LEAST_LISTED = 0.08
LEADING = 4  # of the phrases, that may stand alone
LISTED = 3


def phrases(spans: Sequence[Span], texts: Sequence[Definition]) -> list[str]:
    """Those that may be shown. `texts` are the definitions that the spans count."""
    return [
        bare(holder.text)[span.start : span.stop] or "∅"
        for span in spans
        if not (holder := texts[span.definition]).withheld
    ]


def choose(ranked: Sequence[str], members: Sequence[Definition], taken: Sequence[str]) -> str:
    """The best name that is not taken, given the theme's phrases with the best first."""
    shown = [each for each in members if not each.withheld]
    names = [*_Namer(shown).names(ranked)] if shown else []
    names = [*names, *ranked] or [WITHHELD]
    numbered = (f"{names[0]} ({number})" for number in range(2, len(taken) + 2))
    used = {name.lower() for name in taken}
    return next(name for name in [*names, *numbered] if name.lower() not in used)


class _Namer:
    def __init__(self, members: Sequence[Definition]) -> None:
        self.members = members
        self.openings = [opening(each.text) for each in members]
        self.kinds = self._shares([each.kind for each in self.openings])
        commonest = next(iter(self.kinds))
        self.kind = commonest if self.kinds[commonest] >= MOST and len(commonest) > 2 else ""
        [(usual, count)] = Counter(self.openings).most_common(1)
        self.usual = usual.phrase if usual.of and count >= MOST * len(members) else ""

    def names(self, ranked: Sequence[str]) -> Iterator[str]:
        yield from self._beginnings()
        support = {phrase: self._support(phrase) for phrase in ranked}
        telling = [*ranked[:1], *(each for each in ranked[1:LEADING] if each not in EMPTY_WORDS)]
        sound = [phrase for phrase in telling if support[phrase] >= NOTABLE]
        for name in filter(None, [*map(self._widened, sound[:1]), _list(support), *sound[1:]]):
            name = self._with_rival(self._denied(self._with_kind(name), self.members))
            yield f"{name}…" if CLAUSE.search(name) else name

    def _beginnings(self) -> Iterator[str]:
        """A theme of verbs, adjectives or figures has no noun phrase that stands for it."""
        for pattern in BEGINNINGS:
            found = (pattern.match(bare(each.text).lower()) for each in self.members)
            shares = self._shares([match[0] for match in found if match])
            common = [f"{words}…" for words, share in shares.items() if share >= LEAST_LISTED]
            if common and sum(shares.values()) >= MOST:
                yield ", ".join(common[:2])

    def _widened(self, phrase: str) -> str:
        """One that fits only a part: "piece of paper" becomes "piece of paper, metal, cloth"."""
        if self._support(phrase) >= MOST:
            return phrase
        if self.kind:
            ends = [each.of for each in self.openings if each.kind == self.kind]
            listed = _list(self._shares([end for end in ends if " " not in end]), fewest=2)
            return f"{self.kind} of {listed}" if listed else self.usual or phrase
        if phrase.split()[0] not in self.kinds:
            return _list(self.kinds, fewest=2) or phrase
        alone = self._shares([each.kind for each in self.openings if not each.of])
        others = {kind: share for kind, share in alone.items() if share >= LEAST_BESIDE}
        return _list({phrase: 1} | others) if phrase in alone else phrase

    def _with_kind(self, name: str) -> str:
        """So "Church" becomes "member of the Church", if that is how most of them open."""
        if not self.kind or self.kind in lower_words(name):
            return name
        if " of " in name:
            whole = f"{self.kind} of the {name}"
            is_said = any(whole in bare(each.text) for each in self.members)
            return whole if is_said else self.usual or name
        own = [each for each in self.openings if each.kind == self.kind]
        first = re.compile(rf"(?:an?|the) {re.escape(name.split(', ')[0])}\b")
        for each, _ in Counter(own).most_common():
            if found := first.match(each.of):
                return each.phrase if found[0] == each.of else f"{self.kind} of {found[0]}…"
        takes_of = 2 * sum(bool(each.of) for each in own) > len(own)
        return self.usual or (f"{self.kind} of {name}" if takes_of else f"{self.kind}: {name}")

    def _with_rival(self, name: str) -> str:
        """Many a "person" is in truth "not a member of the public"."""
        for rival, count in Counter(self.openings).most_common(2):
            is_other = {rival.kind, rival.of}.isdisjoint([*lower_words(name), "person"])
            if (
                self.kind
                and rival.kind.isalpha()
                and is_other
                and count >= NOTABLE * len(self.members)
            ):
                own = [*compress(self.members, (each == rival for each in self.openings))]
                return f"{name}, or {self._denied(rival.phrase, own)}"
        return name

    @staticmethod
    def _denied(name: str, members: Sequence[Definition]) -> str:
        """The encoder hardly tells "a member" from "not a member"."""
        affirmed, denials = name.removeprefix("not a "), _share(members, DENIED)
        if not affirmed.startswith("member"):
            return name
        if denials < SOME_DENY:
            return affirmed
        return f"(not) a {affirmed}" if denials < MOST_DENY else f"not a {affirmed}"

    def _support(self, phrase: str) -> float:
        """The share that hold its rarest word."""
        words = [word for word in phrase.split() if word.lower() not in JOINING] or [phrase]
        return min(_share(self.members, matcher([word])) for word in words)

    def _shares(self, words: list[str]) -> dict[str, float]:
        """The commonest first."""
        return {word: count / len(self.members) for word, count in Counter(words).most_common()}


def _share(members: Sequence[Definition], words: re.Pattern[str]) -> float:
    return sum(each.holds(words) for each in members) / len(members)


def _list(shares: Mapping[str, float], fewest: int = 1) -> str:
    """A few short phrases that share no word, or nothing."""
    listed: list[str] = []
    for phrase, share in shares.items():
        words, used = phrase.split(), " ".join(listed).split()
        used += [word.removesuffix("s") for word in used] + [f"{word}s" for word in used]
        is_short = phrase[:1].isalpha() and len(words) <= 2
        if is_short and share >= LEAST_LISTED and set(words).isdisjoint([*used, *EMPTY_WORDS]):
            listed.append(phrase)
    return ", ".join(listed[:LISTED]) if len(listed) >= fewest else ""
