"""Themes that are found in definitions, as token zones, strata and comparisons all show them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeVar

import numpy as np

from generator.basics import display
from generator.basics.links import Link
from generator.basics.sealed import Sealed
from generator.draw.panels import Axis, Mark, Panel
from generator.model.identity import ModelId
from generator.questions.theming import Fitted, FitThemes, MeasureSameness, Theming
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.space import statistics, theme_titles
from generator.space.definition import Definition
from generator.space.found_themes import UNPLACED
from generator.space.statistics import Estimate, share
from generator.space.table import Array
from generator.space.twins import REPETITION, common_ground

X = TypeVar("X", float, str)
SECTION = "the found themes"
WORDS = "Real words"
RADIUS = Axis("Radius", "token radii")
DOTS = "Each dot leads to its definitions, and its area is their share"
EXAMPLES = (0, 0.33, 0.67)  # how far down a theme each is, from its most typical definition
FEWEST_FOR_SAMENESS = 10


@dataclass(frozen=True, eq=False)
class Batch:
    """Definitions that were sampled alike."""

    title: str
    definitions: Sequence[Definition]
    radius: float | None = None
    is_control: bool = False  # it is sorted into the themes, and does not shape them

    @property
    def anchor(self) -> str:
        return slug(self.title)


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    stability: float
    examples: Sequence[str] = ()

    @property
    def stem(self) -> str:
        return f"theme-{slug(self.name)}"


NO_THEME = Theme("unplaced", 0)


@dataclass(frozen=True)
class Part:
    """A theme as it was fitted."""

    fitted: Fitted
    members: list[Definition]


class Found:
    """One set of themes for all the batches."""

    def __init__(self, batches: Sequence[Batch], theming: Theming) -> None:
        self.batches = batches
        self._counts, self._distinct = _tally(batches)
        self._closeness = dict(zip(self._counts, theming.closeness, strict=True))
        members: dict[int, list[Definition]] = defaultdict(list)
        for definition, number in zip(self._distinct, theming.placed, strict=True):
            members[number] += [definition] * self._counts[definition.wording]
        numbers = sorted(range(len(theming.themes)), key=lambda number: -len(members[number]))
        parts = [Part(theming.themes[number], members[number]) for number in numbers]
        ranks = {number: rank for rank, number in enumerate(numbers)}
        placed = zip(self._counts, theming.placed, strict=True)
        self._part_of = {wording: ranks.get(number, UNPLACED) for wording, number in placed}

        self.themes: list[Theme] = []  # the commonest first
        self._theme_of = {UNPLACED: NO_THEME}
        for ground, twins in _twins(parts):
            self.themes.append(self._theme(ground, [parts[rank] for rank in twins]))
            self._theme_of |= dict.fromkeys(twins, self.themes[-1])

    @property
    def rows(self) -> list[Theme]:
        return [*self.themes, NO_THEME]

    def theme(self, definition: Definition) -> Theme:
        return self._theme_of[self.part(definition)]

    def part(self, definition: Definition) -> int:
        """Its theme as fitted, before twins were joined: 0 for the commonest, or UNPLACED."""
        return self._part_of.get(definition.wording, UNPLACED)

    def name(self, definition: Definition) -> str | None:
        """For data files. The theme of a withheld definition would tell what it says."""
        theme = self.theme(definition)
        return None if theme is NO_THEME or definition.withheld else theme.name

    def labelled(self, definition: Definition) -> dict[str, object]:
        return {**definition.as_json(), "theme": self.name(definition)}

    def closeness(self, definition: Definition) -> float:
        return self._closeness[definition.wording]

    def share(self, theme: Theme, *batches: Batch) -> Estimate:
        count = sum(len(self._members[theme, batch]) for batch in batches)
        return share(count, sum(len(batch.definitions) for batch in batches))

    def overall(self, theme: Theme) -> Estimate:
        """Its share of all the batches but the controls."""
        return self.share(theme, *(batch for batch in self.batches if not batch.is_control))

    def counts(self, batch: Batch) -> Array:
        """In the order of `rows`."""
        return np.array([len(self._members[theme, batch]) for theme in self.rows])

    def placed(self, *batches: Batch) -> Estimate:
        total = sum(len(batch.definitions) for batch in batches)
        return share(total - sum(len(self._members[NO_THEME, each]) for each in batches), total)

    def leader(self, batch: Batch) -> Theme:
        """There must be a theme."""
        return max(self.themes, key=lambda theme: self.share(theme, batch).value)

    def link(self, theme: Theme, batch: Batch, sheet: Sheet) -> Link:
        return sheet.link(f"{theme.stem}.html", batch.anchor if self._members[theme, batch] else "")

    def rows_panel(self, series: Mapping[str, Batch], sheet: Sheet) -> Panel:
        """A bar for each theme and batch."""
        marks = [
            Mark(
                theme.name,
                self.share(theme, batch),
                self.link(theme, batch, sheet),
                label,
                display.percent(self.share(theme, batch).value),
            )
            for theme in self.rows
            for label, batch in series.items()
        ]
        return Panel("", "rows", Axis(), "Share of definitions", marks)

    def grid_panel(
        self, themes: Sequence[Theme], columns: Mapping[X, Batch], axis: Axis, sheet: Sheet
    ) -> Panel:
        """A dot for each theme in each batch that has it."""
        marks = [
            Mark(x, self.share(theme, batch), self.link(theme, batch, sheet), row=theme.name)
            for theme in themes
            for x, batch in columns.items()
            if self._members[theme, batch]
        ]
        rows = [theme.name for theme in themes]
        return Panel("", "grid", axis, "Share", marks, rows=rows, columns=list(columns))

    def radial_panel(self, batches: Sequence[Batch], sheet: Sheet) -> Panel:
        """Its rows go by how far from the centroid their definitions lie on the whole."""
        radii = sorted({batch.radius or 0 for batch in self.batches})

        def depth(theme: Theme) -> float:
            steps = [radii.index(batch.radius or 0) for batch in self.batches]
            return fmean(steps, [len(self._members[theme, batch]) for batch in self.batches])

        rows = [*sorted(self.themes, key=depth), NO_THEME]
        return self.grid_panel(rows, {batch.radius or 0: batch for batch in batches}, RADIUS, sheet)

    def publish(self, sheet: Sheet) -> None:
        """A page for each theme, with its definitions from each batch."""
        for theme in self.rows:
            groups = [
                Group(batch.anchor, batch.title, held, f"{self.share(theme, batch)} of all there.")
                for batch in self.batches
                if (held := self._members[theme, batch])
            ]
            title = "In no theme" if theme is NO_THEME else f"The theme “{theme.name}”"
            sheet.evidence(theme.stem, title, groups, is_searched=False)

    def as_json(self) -> list[dict[str, object]]:
        return [
            {
                "name": theme.name,
                "stability": theme.stability,
                "examples": theme.examples,
                "page": f"{theme.stem}.html",
                "shares": {batch.title: self.share(theme, batch) for batch in self.batches},
            }
            for theme in self.themes
        ]

    @cached_property
    def _members(self) -> dict[tuple[Theme, Batch], list[Definition]]:
        members = defaultdict(list)
        for batch in self.batches:
            for definition in batch.definitions:
                members[self.theme(definition), batch].append(definition)
        return members

    def _theme(self, ground: str | None, twins: list[Part]) -> Theme:
        members = [definition for part in twins for definition in part.members]
        sizes = [len(part.members) for part in twins]
        stability = round(fmean([part.fitted.stability for part in twins], sizes), 3)
        name = REPETITION
        if ground != REPETITION:
            spans = [span for part in twins for span in part.fitted.names]
            taken = [REPETITION, *(theme.name for theme in self.rows)]
            name = theme_titles.choose(theme_titles.phrases(spans, self._distinct), members, taken)
        return Theme(name, stability, self._examples(members))

    def _examples(self, members: list[Definition]) -> list[str]:
        shown = [definition for definition in members if not definition.withheld]
        shown.sort(key=self.closeness, reverse=True)
        chosen = [shown[int(depth * len(shown))].text.strip() for depth in EXAMPLES if shown]
        return list(dict.fromkeys(chosen))


def find(lookup: Lookup, encoder: ModelId, batches: Sequence[Batch]) -> Found:
    counts, _ = _tally(batches)
    return Found(batches, lookup.ask(FitThemes(encoder, [*counts], [*counts.values()])).one())


def sameness(lookup: Lookup, encoder: ModelId, batches: Sequence[Batch]) -> dict[Batch, Estimate]:
    """How alike two definitions of a batch are, for each batch that is large enough to tell."""
    replies = {
        batch: lookup.ask(MeasureSameness(encoder, [each.wording for each in batch.definitions]))
        for batch in batches
        if len(batch.definitions) >= FEWEST_FOR_SAMENESS
    }
    return {
        batch: statistics.around(reply.one().mean, reply.one().error, len(batch.definitions), 1)
        for batch, reply in replies.items()
    }


def _twins(parts: list[Part]) -> list[tuple[str | None, list[int]]]:
    """What the parts of each theme have in common, and their indices. The commonest is first."""
    grounds = [common_ground(part.members) for part in parts]
    joined: dict[str | int, list[int]] = defaultdict(list)
    for index, ground in enumerate(grounds):
        joined[ground or index].append(index)
    largest = sorted(joined.values(), key=lambda own: -sum(len(parts[i].members) for i in own))
    return [(grounds[own[0]], own) for own in largest]


def _tally(batches: Sequence[Batch]) -> tuple[dict[Sealed[str], int], list[Definition]]:
    """How often each wording occurs outside the controls, and a definition of each."""
    counts = Counter[Sealed[str]]()
    distinct: dict[Sealed[str], Definition] = {}
    for batch in batches:
        for definition in batch.definitions:
            counts[definition.wording] += not batch.is_control
            distinct.setdefault(definition.wording, definition)
    return counts, list(distinct.values())
