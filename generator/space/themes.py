"""A text's themes: groups of its missed words, each titled by the model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import scipy

from generator.space.plain_words import PLAIN
from generator.space.senses import Senses, likeness
from generator.space.table import Array, unit
from generator.space.trusted_titles import trusted_part
from generator.space.words import NONE, Theme

MOST = 6
CANDIDATES = 200  # the words with most ink; beyond these, a novel has a theme for everything
SMALLEST = 3
AKIN = 0.12  # the mean cosine at which two groups join
FRINGE = 0.17  # the likeness to a theme from which a word of none is in its fringe
DRAWS, FALSE_THEMES = 100, 0.25  # sets of random words, and how many themes one may yield
ASKED = 8  # the groups with most ink, for which the model is asked
CORES = (None, 3, 1)  # it offers a title for all of a group, its three most typical words, and one
FIT = 0.175  # the median cosine between a title's sense and those of its words, at the least
LOWER_FIT = 0.16  # the cosine that a trusted title reaches with three quarters of its words
WIDE_CORES = (None, 3)  # a title from one word too often names only that word
STUTTER = re.compile(r"\b(\w+(?:\W+\w+){0,3})\W+\1\b")
ECHO = re.compile(r"\b(\w+) (or|and) \1\b")
QUOTE = re.compile(r"""["“”]|(?<!\w)['‘]|['’](?!\w)""")
LEAD_IN = re.compile(r"^that (it is|they are) ")
# A second thought, one cut short, or a denial: "a door that is not open".
AFTERTHOUGHT = re.compile(r",? but .*|, (or|and|which|such|usually) [^.,]*$| that (is|are) not .*")

# From groups of words to the model's definition of each group's `direction`.
Titling = Callable[[list[list[str]]], list[str]]


def find_themes(
    words: Sequence[str], ink: Array, senses: Senses, define: Titling, strictly: bool = False
) -> list[Theme]:
    """The strongest first. `words` are distinct, and `ink` is the total of each.

    `strictly`, a title must be trusted, but a group stays without one.
    """
    groups = find_groups(words, ink, senses)[:ASKED]
    named = [[words[i] for i in group] for group in groups]
    offers = offer_titles(named, define, WIDE_CORES if strictly else CORES)
    if strictly:
        offers = [list(filter(None, map(trusted_part, titles))) for titles in offers]
    senses.of([_as_entry(title) for titles in offers for title in titles])  # in one reading
    quantile, least = (0.25, LOWER_FIT) if strictly else (0.5, FIT)
    themes = []
    for group, names, titles in zip(groups, named, offers, strict=True):
        fits = {title: title_fit(title, names, senses, quantile) for title in titles}
        fitting = [title for title, fit in fits.items() if fit >= least]
        title = max(fitting, key=fits.__getitem__, default="")
        themes.append(Theme(title, tuple(names), round(float(ink[group].sum()), 3)))
    return themes if strictly else [theme for theme in themes if theme.title][:MOST]


def add_fringes(themes: list[Theme], words: Sequence[str], senses: Senses) -> list[Theme]:
    """Each word of no theme goes to the one that it is most like: "luggage" to flying."""
    if not themes:
        return []
    taken = [word for theme in themes for word in theme.words]
    strays = np.array(words)[senses.are_telling(words) & ~np.isin(words, taken)]
    meant = senses.of(strays.tolist())
    likenesses = np.column_stack([likeness(meant, senses.of(theme.words)) for theme in themes])
    homes = np.where(likenesses.max(axis=1) > FRINGE, likenesses.argmax(axis=1), NONE)
    return [
        replace(theme, fringe=tuple(strays[homes == number].tolist()))
        for number, theme in enumerate(themes)
    ]


def find_groups(words: Sequence[str], ink: Array, senses: Senses) -> list[Array]:
    """Those that are closer than chance, the inkiest first."""
    meant = senses.of(words)
    telling = senses.are_telling(words) & (ink > 0)
    by_ink = np.argsort(-ink, kind="stable")
    chosen = by_ink[telling[by_ink]][:CANDIDATES]

    by_chance = _strength_by_chance(len(chosen), senses)
    groups = [chosen[group] for group in _cluster(meant[chosen])]
    groups = [
        _typical_first(group, meant) for group in groups if _strength(meant[group]) > by_chance
    ]
    return sorted(groups, key=lambda group: -ink[group].sum())


def offer_titles(
    named: Sequence[Sequence[str]], define: Titling, cores: Sequence[int | None] = CORES
) -> list[list[str]]:
    """For each group of words, the model's definitions that can stand as a title."""
    asked = list(dict.fromkeys(tuple(names[:core]) for names in named for core in cores))
    titles = dict(zip(asked, map(tidy, define(list(map(list, asked)))), strict=True))
    offers = ([titles[tuple(names[:core])] for core in cores] for names in named)
    return [list(filter(_is_whole, offered)) for offered in offers]


def title_fit(title: str, words: Sequence[str], senses: Senses, quantile: float = 0.5) -> float:
    """A title is read whole, and must suit most of the words: a ship's "bow" is no violin's."""
    return float(np.quantile(senses.of(words) @ senses.of([_as_entry(title)])[0], quantile))


def tidy(definition: str) -> str:
    """Without its lead-in, its quotation marks and its second thoughts."""
    title = " ".join(QUOTE.sub("", definition).split()).lstrip(":, ")
    return AFTERTHOUGHT.sub(".", LEAD_IN.sub("", ECHO.sub(r"\1", title)))


def direction(tokens: Sequence[Sequence[int]], table: Array, centroid: Array) -> Array:
    """Of words given as token ids. Pieces count only if no word is whole: "mack" is no fish."""
    whole = [ids[0] for ids in tokens if len(ids) == 1]
    return unit(table[whole or [i for ids in tokens for i in ids]].mean(axis=0) - centroid)


def _cluster(meant: Array) -> list[Array]:
    if len(meant) < SMALLEST:
        return []
    merges = scipy.cluster.hierarchy.linkage(meant, "average", metric="cosine")
    labels = scipy.cluster.hierarchy.fcluster(merges, 1 - AKIN, "distance")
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


def _is_whole(title: str) -> bool:
    """It begins with a word, says something, does not stutter, and ends."""
    said = set(re.findall(r"\w+", title.lower())) - set(PLAIN)
    return bool(said) and title[0].isalpha() and "." in title and not STUTTER.search(title)


def _as_entry(title: str) -> str:
    return title.lower().rstrip(". ")
