"""`strata`: how themes and variety change with distance from the centroid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds.kind import Comparable, limit_definitions
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.tables import Row, themed_rows
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import Distances, Samples, Themes
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space import keywords
from generator.space.clouds import Shell
from generator.space.definition import Definition, commonest
from generator.space.statistics import Estimate, share, variety

RADII = [0.0, 0.05, *(step * 10.0**power for power in range(-1, 4) for step in (1, 2, 5)), 1e4]
RADIUS = Axis("Radius", "token radii")
PHRASES = 2  # shown at each radius


@dataclass
class Stratum:
    radius: float
    definitions: list[Definition]
    theme_keywords: Themes

    @property
    def anchor(self) -> str:
        return slug(f"radius {self.radius}")

    @property
    def title(self) -> str:
        return f"Radius {self.radius:,g}" if self.radius else "The centroid"

    @cached_property
    def _themed(self) -> keywords.Themed:
        return keywords.sort_into_themes(self.definitions, self.theme_keywords)

    @cached_property
    def themes(self) -> dict[str, Estimate]:
        total = len(self.definitions)
        return {name: share(len(held), total) for name, held in self._themed.themes.items()}

    @property
    def unthemed(self) -> Estimate:
        return share(len(self._themed.rest), len(self.definitions))

    @cached_property
    def distinct(self) -> Estimate:
        return variety([[definition.wording] for definition in self.definitions])

    @cached_property
    def vocabulary(self) -> Estimate:
        return keywords.vocabulary(self.definitions)

    @cached_property
    def phrases(self) -> dict[str, int]:
        return keywords.frequent_phrases(self._themed.rest, PHRASES)

    @property
    def commonest(self) -> list[tuple[Definition, int]]:
        """One, or none if all are withheld."""
        return commonest(self.definitions)[:1]

    def as_json(self) -> dict[str, object]:
        keys = ["radius", "definitions", "themes", "distinct", "vocabulary", "unthemed"]
        return {key: getattr(self, key) for key in keys}


class Strata(Comparable[list[Stratum]]):
    radii: Distances = RADII
    samples: Samples = 100
    themes: Themes = defaults.THEMES

    follow_ups = ()

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        limit_definitions(len(self.radii) * self.samples)

    def compute(self, lookup: Lookup) -> list[Stratum]:
        """The centroid is one point, so it is defined once."""
        replies = {
            radius: self.define(lookup, Shell(radius, self.seed), self.samples if radius else 1)
            for radius in self.radii
        }
        return [Stratum(radius, reply.all(), self.themes) for radius, reply in replies.items()]

    def panels(self, results: list[Stratum], name: str) -> list[Panel]:
        return [*_variety_panels(results, name), *self._theme_panels(results, name)]

    def rows(self, results: list[Stratum]) -> Iterator[Row]:
        for stratum in results:
            yield from themed_rows(stratum.definitions, self.themes, stratum.radius)

    def render(self, results: list[Stratum], sheet: Sheet) -> Context:
        sheet.json("data.json", {"levels": results}, "Definitions and themes")
        marked = keywords.matcher(word for words in self.themes.values() for word in words)
        groups = [Group(s.anchor, s.title, s.definitions, _summary(s), marked) for s in results]
        sheet.evidence("evidence", "Definitions by radius", groups)

        peak = max(results, key=lambda stratum: stratum.vocabulary.value)
        sheet.values(
            finding=_finding(results, peak),
            peak=display.number(peak.radius),
            samples=f"{self.samples:,}",
        )
        if results[0].radius == 0:
            sheet.values(centroid=results[0].definitions[0].text.strip())
        each = f"{self.samples:,} random points at each radius, with 95% intervals"
        caption = f"Variety among {each}. Each dot leads to its definitions."
        sheet.chart("variety", _variety_panels(results, sheet.name), caption)
        caption = f"The share of each theme among {each}."
        sheet.chart("themes", self._theme_panels(results, sheet.name), caption, columns=3)
        sheet.figure(
            "descent",
            sheet.part("descent", strata=results),
            "The commonest definition at each radius, and the commonest phrases of three words or "
            "more outside all themes.",
        )
        return {}

    def _theme_panels(self, results: list[Stratum], name: str) -> list[Panel]:
        shares = {theme: [each.themes[theme] for each in results] for theme in self.themes}
        shares[defaults.NO_THEME] = [each.unthemed for each in results]
        return [
            Panel(theme, "log", RADIUS, "Share", _marks(results, values, name), top=1)
            for theme, values in shares.items()
        ]


def _variety_panels(results: list[Stratum], name: str) -> list[Panel]:
    distinct = _marks(results, [stratum.distinct for stratum in results], name)
    vocabulary = _marks(results, [stratum.vocabulary for stratum in results], name)
    return [
        Panel("Different definitions", "log", RADIUS, "Definitions", distinct),
        Panel("Different content words", "log", RADIUS, "Words", vocabulary),
    ]


def _marks(results: list[Stratum], values: list[Estimate], name: str) -> list[Mark]:
    """Without the centroid's single definition, unless it is all that there is."""
    return [
        Mark(stratum.radius, value, Link(f"{name}/evidence.html", stratum.anchor))
        for stratum, value in zip(results, values, strict=True)
        if stratum.radius or len(results) == 1
    ]


def _summary(stratum: Stratum) -> str:
    return " ".join(f"“{name}”: {part}." for name, part in stratum.themes.items() if part.count)


def _finding(results: list[Stratum], peak: Stratum) -> str:
    best = peak.vocabulary
    finding = (
        f"Definitions are most varied at radius {display.number(peak.radius)}, where "
        f"{best.total:,} of them use {best.value:,.0f} different content words"
    )
    rivals = [
        display.number(other.radius)
        for other in results
        if other is not peak and not other.vocabulary.differs_from(best)
    ]
    if not rivals:
        return f"{finding}."
    if len(rivals) == 1:
        return f"{finding}; the interval at radius {rivals[0]} overlaps with it."
    return (
        f"{finding}; the intervals of {len(rivals)} other radii, from {rivals[0]} to "
        f"{rivals[-1]}, overlap with it."
    )
