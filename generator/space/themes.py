"""A text's themes: groups of its missed words, each titled by the model."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from generator.space.plain_words import PLAIN
from generator.space.senses import Senses
from generator.space.sorting import fit
from generator.space.table import Array, unit
from generator.space.words import Theme

MOST = 6
CANDIDATES = 200  # the words with most ink; beyond these, a novel has a theme for everything
SMALLEST = 3
AKIN = 0.12  # the mean cosine at which two groups join
DRAWS, FALSE_THEMES = 100, 0.25  # sets of random words, and how many themes one may yield
APT = 4.0  # deviations by which a title's aptest word must suit the theme
CORE = 3  # if the whole theme gets no good title, its most typical words are asked for one
STUTTER = re.compile(r"\b(\w+(?:\W+\w+){0,3})\W+\1\b")
QUOTE = re.compile(r"""["“”]|(?<!\w)['‘]|['’](?!\w)""")
LEAD_IN = re.compile(r"^that (it is|they are) ")
AFTERTHOUGHT = re.compile(r",? but .*|, (or|and|which|such|usually) [^.,]*$")  # or one cut short

# From groups of words to the model's definition of each group's `direction`.
Titling = Callable[[list[list[str]]], list[str]]


def find_themes(words: Sequence[str], ink: Array, senses: Senses, define: Titling) -> list[Theme]:
    """The strongest first. `words` are distinct, and `ink` is the total of each."""
    meant = senses.of(words)
    telling = senses.are_telling(words) & (ink > 0)
    by_ink = np.argsort(-ink, kind="stable")
    chosen = by_ink[telling[by_ink]][:CANDIDATES]

    by_chance = _strength_by_chance(len(chosen), senses)
    groups = [chosen[group] for group in _cluster(meant[chosen])]
    groups = [
        _typical_first(group, meant) for group in groups if _strength(meant[group]) > by_chance
    ]
    named = [[words[i] for i in group] for group in groups]
    titles = [_tidy(title) for title in define([*named, *(names[:CORE] for names in named)])]

    themes = []
    for index, group in enumerate(groups):
        offered = (titles[index], titles[len(groups) + index])
        if apt := [title for title in offered if _suits(title, meant[group], senses)]:
            themes.append(Theme(apt[0], tuple(named[index]), round(float(ink[group].sum()), 3)))
    return sorted(themes, key=lambda theme: -theme.ink)[:MOST]


def direction(tokens: Sequence[Sequence[int]], table: Array, centroid: Array) -> Array:
    """Of words given as token ids. Pieces count only if no word is whole: "mack" is no fish."""
    whole = [ids[0] for ids in tokens if len(ids) == 1]
    return unit(table[whole or [i for ids in tokens for i in ids]].mean(axis=0) - centroid)


def _cluster(meant: Array) -> list[Array]:
    if len(meant) < SMALLEST:
        return []
    labels = fcluster(linkage(meant, "average", metric="cosine"), 1 - AKIN, "distance")
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return [group for group in groups if len(group) >= SMALLEST]


def _strength(meant: Array) -> float:
    """A member's summed cosine to the others, on average: it grows with size and with closeness."""
    return float(np.square(meant.sum(axis=0)).sum() / len(meant) - 1)


def _strength_by_chance(count: int, senses: Senses) -> float:
    """The strength that groups of so many random words seldom reach, found by the same search."""
    random = np.random.RandomState(0)
    draws = (senses.chance[random.permutation(len(senses.chance))[:count]] for _ in range(DRAWS))
    strengths = [_strength(drawn[group]) for drawn in draws for group in _cluster(drawn)]
    allowed = round(FALSE_THEMES * DRAWS)
    return sorted(strengths, reverse=True)[allowed] if len(strengths) > allowed else 0.0


def _typical_first(group: Array, meant: Array) -> Array:
    return group[np.argsort(-meant[group] @ unit(meant[group].mean(axis=0)), kind="stable")]


def _tidy(definition: str) -> str:
    """Without its lead-in, its quotation marks and its second thoughts."""
    title = " ".join(QUOTE.sub("", definition).split()).lstrip(":, ")
    return AFTERTHOUGHT.sub(".", LEAD_IN.sub("", title))


def _suits(title: str, meant: Array, senses: Senses) -> bool:
    """A title must end, and lead back to its theme. Grammar gets the void's, which does not."""
    said = [word for word in sorted(set(re.findall(r"\w+", title.lower()))) if word not in PLAIN]
    if not said or "." not in title or STUTTER.search(title):
        return False
    return bool(fit(senses.of(said), meant, senses).max() >= APT)
