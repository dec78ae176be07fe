"""`token-zone`: definitions of random points in the shell where the tokens live."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds.found import SECTION, WORDS, Batch
from generator.kinds.kind import Comparable
from generator.kinds.token_zone import meanings
from generator.kinds.token_zone.meanings import Meanings
from generator.questions.likening import NearestWord
from generator.questions.measuring import Measure, Measures
from generator.questions.theming import FitThemes
from generator.results.lookup import Lookup, Reply
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.tables import Row, themed_rows
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import Samples, Themes
from generator.space.clouds import RealWords, Zone
from generator.space.definition import Definition, commonest
from generator.space.keyword_themes import pattern, sort_into_themes
from generator.space.keywords import frequent_phrases
from generator.space.statistics import Estimate, exactly, share

EXAMPLES, PHRASES = 3, 12
POINTS_A_WORD, FEWEST_WORDS, MOST_WORDS = 4, 50, 1000  # for the size of the control


@dataclass(frozen=True)
class Theme:
    group: Group
    share: Estimate

    @property
    def name(self) -> str:
        return self.group.title

    @property
    def examples(self) -> list[str]:
        return [found.text for found, _ in commonest(self.group.definitions)[:EXAMPLES]]


@dataclass(frozen=True)
class Sampled:
    definitions: list[Definition]
    measures: Measures
    meanings: Meanings | None = None


class TokenZone(Comparable[Sampled]):
    samples: Samples = 1000
    themes: Themes = defaults.THEMES

    follow_ups = (FitThemes,)

    def compute(self, lookup: Lookup) -> Sampled:
        meant = lookup.optional(SECTION, self._meanings)
        return replace(self.sample(lookup), meanings=meant)

    def sample(self, lookup: Lookup) -> Sampled:
        definitions = self.define(lookup, Zone(self.seed), self.samples)
        measures = lookup.ask(Measure(lookup.model))
        return Sampled(definitions.all(), measures.one())

    @property
    def _control_size(self) -> int:
        return min(max(self.samples // POINTS_A_WORD, FEWEST_WORDS), MOST_WORDS, self.samples)

    def control(self, lookup: Lookup) -> Reply[Definition]:
        return self.define(lookup, RealWords(self.seed), self._control_size)

    def _meanings(self, lookup: Lookup) -> Meanings:
        encoder, control = lookup.encoder, self.control(lookup)
        spelt = lookup.ask(NearestWord(lookup.model, RealWords(self.seed), self._control_size))
        (points,) = self.batches(self.sample(lookup))
        words = Batch(WORDS, control.all(), is_control=True)
        return meanings.compute(lookup, encoder, points, words, spelt.all())

    def batches(self, results: Sampled) -> list[Batch]:
        return [Batch("Random points", results.definitions)]

    def groups(self, results: Sampled) -> list[Group]:
        themes, rest = self._sort(results.definitions)
        return [theme.group for theme in [*themes, rest]]

    def panels(self, results: Sampled, name: str) -> list[Panel]:
        themes, rest = self._sort(results.definitions)
        marks = [
            Mark(
                theme.name,
                theme.share,
                Link(f"{name}/evidence.html", theme.group.anchor),
                label=f"{display.percent(theme.share.value)} ({theme.share.count:,})",
            )
            for theme in [*themes, rest]
        ]
        return [Panel("", "rows", Axis(), "Share of definitions", marks)]

    def rows(self, results: Sampled) -> Iterator[Row]:
        found_theme = results.meanings.found.name if results.meanings else None
        return themed_rows(results.definitions, self.themes, found_theme)

    def render(self, results: Sampled, sheet: Sheet) -> Context:
        found, measures, meant = results.definitions, results.measures, results.meanings
        themes, rest = self._sort(found)
        counts = frequent_phrases(rest.group.definitions, PHRASES)
        phrases = {phrase: share(count, len(found)) for phrase, count in counts.items()}
        data = {
            "definitions": [*map(meant.found.labelled, found)] if meant else found,
            **(meant.as_json() if meant else {}),
            "themes": [self._as_json(theme) for theme in themes],
            "unthemed": rest.share,
            "phrases": [{"phrase": phrase, **part.as_json()} for phrase, part in phrases.items()],
            "token_radius": measures.radius,
            "zone": measures.zone,
            "histogram": vars(measures.histogram),
            "tokens": measures.tokens,
            "width": measures.width,
        }
        sheet.json("data.json", data, "Definitions and themes")
        sheet.evidence("evidence", "Definitions by keyword", self.groups(results), overlap=True)

        for theme in themes:
            sheet.offer("themes", theme.name, str(theme.share))
        span = "{:.2f} to {:.2f}".format(*measures.zone)
        finding = _finding(themes, rest)
        sheet.values(
            finding=finding,
            keywords=finding,
            samples=f"{len(found):,}",
            unthemed=rest.share,
            tokens=f"{measures.tokens:,}",
            width=f"{measures.width:,}",
            radius=display.number(measures.radius),
            zone=span,
            phrases=display.listing([f"“{phrase}”" for phrase in phrases][:EXAMPLES]) or "none",
        )
        if meant:
            meanings.publish(meant, sheet)
        sheet.chart(
            "themes",
            self.panels(results, sheet.name),
            f"Keyword themes of {len(found):,} definitions, with counts and 95% intervals. A "
            "definition can be in more than one theme. Each bar leads to its definitions.",
        )
        sheet.chart(
            "distances",
            [_histogram(measures)],
            f"The distances of all {measures.tokens:,} tokens from their centroid. The zone holds "
            f"the middle 95%, from {span} token radii; one token radius is "
            f"{display.number(measures.radius)} in the model’s own units.",
        )
        return {"themes": [*themes, rest], "phrases": phrases, "meanings": meant}

    def _sort(self, found: list[Definition]) -> tuple[list[Theme], Theme]:
        """The themes, commonest first, and the definitions that fit none."""

        def theme(group: Group) -> Theme:
            return Theme(group, share(len(group.definitions), len(found)))

        themed = sort_into_themes(found, self.themes)
        groups = [
            Group(
                slug(name), name, themed.themes[name], f"Keywords: {', '.join(own)}.", pattern(own)
            )
            for name, own in self.themes.items()
        ]
        groups.sort(key=lambda group: -len(group.definitions))
        return list(map(theme, groups)), theme(Group("none", defaults.NO_THEME, themed.rest))

    def _as_json(self, theme: Theme) -> dict[str, object]:
        about = {
            "name": theme.name,
            "keywords": self.themes[theme.name],
            "examples": theme.examples,
        }
        return {**about, **theme.share.as_json()}


def _finding(themes: list[Theme], rest: Theme) -> str:
    if not themes or not themes[0].share.count:
        return f"Of the random points among the tokens, {rest.share} hold no theme’s keyword."
    return (
        f"By keywords, the commonest theme among random points of the token zone is "
        f"“{themes[0].name}”, in {themes[0].share} of definitions; "
        f"{display.percent(rest.share.value)} hold no keyword."
    )


def _histogram(measures: Measures) -> Panel:
    inner, outer = measures.zone
    middles = [(left + right) / 2 for left, right in pairwise(measures.histogram.edges)]
    marks = [
        Mark(x, exactly(count), series="Token zone" if inner <= x <= outer else "Outside it")
        for x, count in zip(middles, measures.histogram.counts, strict=True)
    ]
    marks.sort(key=lambda mark: mark.series, reverse=True)  # the zone takes the first colour
    axis = Axis("Distance from the centroid", "token radii")
    return Panel("", "histogram", axis, "Tokens", marks)
