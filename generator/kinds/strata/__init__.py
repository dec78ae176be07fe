"""`strata`: how themes and variety change with distance from the centroid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import Mark, Panel
from generator.kinds.found import DOTS, RADIUS, SECTION, Batch, Found, find
from generator.kinds.kind import Comparable, limit_definitions
from generator.kinds.strata import layers
from generator.questions.theming import FitThemes
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.tables import Row, themed_rows
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import Distances, Samples, Themes
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space import keyword_themes, keywords
from generator.space.clouds import Shell
from generator.space.definition import Definition, commonest
from generator.space.statistics import Estimate, share, variety

RADII = [0.0, 0.05, *(step * 10.0**power for power in range(-1, 4) for step in (1, 2, 5)), 1e4]
PHRASES = 2  # shown at each radius


@dataclass(eq=False)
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
    def _themed(self) -> keyword_themes.Themed:
        return keyword_themes.sort_into_themes(self.definitions, self.theme_keywords)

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


@dataclass(frozen=True)
class Sampled:
    strata: list[Stratum]
    found: Found | None = None


class Strata(Comparable[Sampled]):
    radii: Distances = RADII
    samples: Samples = 100
    themes: Themes = defaults.THEMES

    follow_ups = (FitThemes,)

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        limit_definitions(len(self.radii) * self.samples)

    def compute(self, lookup: Lookup) -> Sampled:
        sampled = self.sample(lookup)
        batches = self.batches(sampled)
        return replace(
            sampled, found=lookup.optional(SECTION, lambda it: find(it, it.encoder, batches))
        )

    def sample(self, lookup: Lookup) -> Sampled:
        """The centroid is one point, so it is defined once."""
        replies = {
            radius: self.define(lookup, Shell(radius, self.seed), self.samples if radius else 1)
            for radius in self.radii
        }
        return Sampled([Stratum(r, reply.all(), self.themes) for r, reply in replies.items()])

    def panels(self, results: Sampled, name: str) -> list[Panel]:
        return [*_variety_panels(results.strata, name), _keyword_panel(results.strata, name)]

    def groups(self, results: Sampled) -> list[Group]:
        marked = keyword_themes.pattern(word for words in self.themes.values() for word in words)
        return [
            Group(s.anchor, s.title, s.definitions, _summary(s), marked) for s in results.strata
        ]

    def batches(self, results: Sampled) -> list[Batch]:
        return [Batch(s.title, s.definitions, s.radius) for s in _shells(results.strata)]

    def rows(self, results: Sampled) -> Iterator[Row]:
        found_theme = results.found.name if results.found else None
        for stratum in results.strata:
            yield from themed_rows(stratum.definitions, self.themes, found_theme, stratum.radius)

    def render(self, results: Sampled, sheet: Sheet) -> Context:
        strata, found = results.strata, results.found
        layered = layers.find(found) if found else []
        data = {"levels": strata, **({"found_themes": found, "layers": layered} if found else {})}
        sheet.json("data.json", data, "Definitions and themes")
        sheet.evidence("evidence", "Definitions by radius", self.groups(results))

        peak = max(_shells(strata), key=lambda stratum: stratum.vocabulary.value)
        finding = _variety(_shells(strata), peak)
        sheet.values(
            finding=finding,
            varied=finding,
            peak=display.number(peak.radius),
            samples=f"{self.samples:,}",
        )
        if strata[0].radius == 0:
            sheet.values(centroid=strata[0].definitions[0].text.strip())
        each = f"{self.samples:,} random points at each radius"
        if found:
            found.publish(sheet)
            sheet.values(placed=found.placed(*found.batches))
            if found.themes and len(found.batches) > 1:
                sheet.values(finding=layers.describe(layered))
            caption = f"One set of themes, found in all the strata together. {DOTS} of {each}."
            sheet.chart("layers", [layers.panel(found, layered, sheet)], caption)
        caption = f"Variety among {each}, with 95% intervals. Each dot leads to its definitions."
        sheet.chart("variety", _variety_panels(strata, sheet.name), caption)
        caption = f"Keyword themes. {DOTS} of {each}."
        sheet.chart("themes", [_keyword_panel(strata, sheet.name)], caption)
        sheet.figure(
            "descent",
            sheet.part("descent", strata=strata),
            "The commonest definition at each radius, and the commonest phrases of three words or "
            "more outside the keyword themes.",
        )
        return {"found": found}


def _shells(strata: list[Stratum]) -> list[Stratum]:
    """Without the centroid's single definition, unless it is all that there is."""
    return [stratum for stratum in strata if stratum.radius] or strata


def _evidence(stratum: Stratum, name: str) -> Link:
    return Link(f"{name}/evidence.html", stratum.anchor)


def _variety_panels(strata: list[Stratum], name: str) -> list[Panel]:
    distinct = [Mark(s.radius, s.distinct, _evidence(s, name)) for s in _shells(strata)]
    vocabulary = [Mark(s.radius, s.vocabulary, _evidence(s, name)) for s in _shells(strata)]
    return [
        Panel("Different definitions", "log", RADIUS, "Definitions", distinct),
        Panel("Different content words", "log", RADIUS, "Words", vocabulary),
    ]


def _keyword_panel(strata: list[Stratum], name: str) -> Panel:
    marks = [
        Mark(stratum.radius, part, _evidence(stratum, name), row=theme)
        for stratum in _shells(strata)
        for theme, part in [*stratum.themes.items(), (defaults.NO_THEME, stratum.unthemed)]
        if part.count
    ]
    rows, radii = [*strata[0].themes, defaults.NO_THEME], [s.radius for s in _shells(strata)]
    return Panel("", "grid", RADIUS, "Share", marks, top=1, rows=rows, columns=radii)


def _summary(stratum: Stratum) -> str:
    return " ".join(f"“{name}”: {part}." for name, part in stratum.themes.items() if part.count)


def _variety(strata: list[Stratum], peak: Stratum) -> str:
    best = peak.vocabulary
    said = (
        f"Definitions are most varied at radius {display.number(peak.radius)}, where "
        f"{best.total:,} of them use {best.value:,.0f} different content words"
    )
    rivals = [
        display.number(other.radius)
        for other in strata
        if other is not peak and not other.vocabulary.differs_from(best)
    ]
    if len(rivals) == 1:
        said += f"; the interval at radius {rivals[0]} overlaps with it"
    elif rivals:
        said += (
            f"; the intervals of {len(rivals)} other radii, from {rivals[0]} to {rivals[-1]}, "
            "overlap with it"
        )
    return " ".join([f"{said}.", *_second_hump(strata, peak)])


def _second_hump(strata: list[Stratum], peak: Stratum) -> list[str]:
    """The highest other point that a dip, clearly below both, parts from the peak."""
    top = strata.index(peak)
    for other in sorted(strata, key=lambda stratum: -stratum.vocabulary.value):
        first, last = sorted([top, strata.index(other)])
        dip = min(strata[first : last + 1], key=lambda stratum: stratum.vocabulary.value)
        if dip.vocabulary.high < min(other.vocabulary.low, peak.vocabulary.low):
            return [
                f"There is a second hump at radius {display.number(other.radius)}, with "
                f"{other.vocabulary.value:,.0f} words, beyond a dip to "
                f"{dip.vocabulary.value:,.0f} at radius {display.number(dip.radius)}."
            ]
    return []
