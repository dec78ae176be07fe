"""`token-zone`: definitions of random points in the shell where the tokens live."""

from itertools import pairwise
from typing import Any

from generator import display
from generator.draw.panels import Mark, Panel
from generator.jobs.measure import Measure
from generator.kinds.base import Defining
from generator.lab import Lab
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.templating import link
from generator.source import defaults
from generator.source.fields import Samples, Themes
from generator.space.clouds import Zone
from generator.space.definitions import Definition, frequent_phrases, matcher, sort_into_themes
from generator.space.statistics import exactly, share

Results = tuple[list[Definition], dict[str, Any]]


class TokenZone(Defining):
    samples: Samples = 1000
    themes: Themes = defaults.THEMES

    comparable = True
    follow_ups = ()

    def compute(self, lab: Lab) -> Results:
        jobs = [self.define(lab, Zone(self.seed), self.samples), Measure(lab.model)]
        found, (measures,) = lab.ask(jobs)
        return found, measures

    def panels(self, results: Results, name: str) -> list[Panel]:
        marks = []
        for group in self._groups(results[0]):
            part = share(len(group.definitions), self.samples)
            href = link(f"{name}/evidence.html", group.anchor)
            label = f"{display.percent(part.value)} ({part.count:,})"
            marks.append(Mark(group.title, part, href, label=label))
        return [Panel("", "rows", "", "Share of definitions", marks)]

    def _groups(self, found: list[Definition]) -> list[Group]:
        """The themes, commonest first, and last the definitions that fit none."""
        themed, rest = sort_into_themes(found, self.themes)
        groups = [
            Group(slug(name), name, themed[name], f"Keywords: {', '.join(words)}.", matcher(words))
            for name, words in self.themes.items()
        ]
        groups.sort(key=lambda group: -len(group.definitions))
        return [*groups, Group("none", "no theme", rest)]

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        found, measures = results
        groups = self._groups(found)
        shares = [share(len(group.definitions), len(found)) for group in groups]
        examples = [
            [d["text"] for d, _ in sheet.withhold.commonest(g.definitions)[:3]] for g in groups
        ]
        rest = groups[-1].definitions
        phrases = frequent_phrases([d["text"] for d in rest], 12, sheet.withhold)
        themes = [
            {"name": g.title, "keywords": self.themes[g.title], "examples": texts, **part.as_json()}
            for g, part, texts in zip(groups[:-1], shares, examples, strict=False)
        ]
        data = {
            "definitions": sheet.records(found),
            "themes": themes,
            "unthemed": shares[-1].as_json(),
            "phrases": [{"phrase": p, **share(n, len(found)).as_json()} for p, n in phrases],
            "token_radius": measures["radius"],
            **{key: measures[key] for key in ("zone", "histogram", "tokens", "width")},
        }
        sheet.json("data.json", data, "Definitions and themes")
        rows = ((d["distance"], d) for d in found)
        sheet.definitions_csv("definitions.csv", ["radius"], rows, "Definitions")
        sheet.evidence("evidence", "Definitions by theme", groups, overlap=True)

        inner, outer = measures["zone"]
        finding = f"Of {len(found):,} random points among the tokens, {shares[-1]} fit no theme."
        if self.themes and shares[0].count:
            finding = (
                "The commonest theme among random points of the token zone is "
                f"“{groups[0].title}”, "
                f"in {shares[0]} of definitions; {display.percent(shares[-1].value)} fit no theme."
            )
        for group, part in zip(groups[:-1], shares, strict=False):
            sheet.offer("themes", group.title, str(part))
        sheet.values(
            finding=finding,
            samples=f"{len(found):,}",
            unthemed=shares[-1],
            tokens=f"{measures['tokens']:,}",
            width=f"{measures['width']:,}",
            radius=display.number(measures["radius"]),
            zone=f"{inner:.2f} to {outer:.2f}",
            phrases=display.listing([f"“{phrase}”" for phrase, _ in phrases[:3]]) or "none",
        )
        sheet.chart(
            "themes",
            self.panels(results, sheet.name),
            f"Themes of {len(found):,} definitions, with counts and 95% intervals. A definition "
            "can be in more than one theme. Each bar leads to its definitions.",
        )
        sheet.chart(
            "distances",
            [_histogram(measures)],
            f"The distances of all {measures['tokens']:,} tokens from their centroid. The zone "
            f"holds the middle 95%, from {inner:.2f} to {outer:.2f} token radii; one token radius "
            f"is {display.number(measures['radius'])} in the model’s own units.",
        )
        return {
            "themes": list(zip(groups, shares, examples, strict=True)),
            "phrases": [(phrase, share(count, len(found))) for phrase, count in phrases],
        }


def _histogram(measures: dict[str, Any]) -> Panel:
    inner, outer = measures["zone"]
    middles = [(a + b) / 2 for a, b in pairwise(measures["histogram"]["edges"])]
    marks = [
        Mark(x, exactly(n), series="Token zone" if inner <= x <= outer else "Outside it")
        for x, n in zip(middles, measures["histogram"]["counts"], strict=True)
    ]
    marks.sort(key=lambda mark: mark.series, reverse=True)
    return Panel("", "histogram", "Distance from the centroid (token radii)", "Tokens", marks)
