"""`strata`: how themes and variety change with distance from the centroid."""

from typing import Any

from generator import display
from generator.draw.panels import Mark, Panel
from generator.kinds.base import Defining, limit_definitions
from generator.lab import Lab
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.templating import link
from generator.source import defaults
from generator.source.fields import Distances, Samples, Themes
from generator.source.settings import SiteSettings
from generator.space import definitions as words
from generator.space.clouds import Shell
from generator.space.definitions import Definition
from generator.space.statistics import Estimate, share, variety

Results = dict[float, list[Definition]]
RADII = [0.0, 0.05, *(step * 10.0**power for power in range(-1, 4) for step in (1, 2, 5)), 1e4]
AXIS = "Radius (token radii)"


class Strata(Defining):
    radii: Distances = RADII
    samples: Samples = 100
    themes: Themes = defaults.THEMES

    comparable = True
    follow_ups = ()

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        limit_definitions(len(self.radii) * self.samples)

    def compute(self, lab: Lab) -> Results:
        """The centroid is one point, so it is defined once."""
        jobs = [self.define(lab, Shell(r, self.seed), self.samples if r else 1) for r in self.radii]
        return dict(zip(self.radii, lab.ask(jobs), strict=True))

    def panels(self, results: Results, name: str) -> list[Panel]:
        shells = {radius: found for radius, found in results.items() if radius} or results
        measured = {radius: self._measure(found) for radius, found in shells.items()}

        def panel(key: str, title: str, unit: str, top: float | None = None) -> Panel:
            marks = [
                Mark(radius, values[key], link(f"{name}/evidence.html", _anchor(radius)))
                for radius, values in measured.items()
            ]
            return Panel(title, "log", AXIS, unit, marks, top)

        return [
            panel("distinct", "Different definitions", "Definitions"),
            panel("vocabulary", "Different content words", "Words"),
            *(panel(f"theme {theme}", theme, "Share", 1) for theme in self.themes),
            panel("unthemed", "no theme", "Share", 1),
        ]

    def _measure(self, found: list[Definition]) -> dict[str, Estimate]:
        themed, rest = words.sort_into_themes(found, self.themes)
        return {
            "distinct": variety([[d["text"]] for d in found]),
            "vocabulary": variety([words.content_words(d["text"]) for d in found]),
            "unthemed": share(len(rest), len(found)),
        } | {f"theme {name}": share(len(held), len(found)) for name, held in themed.items()}

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        measured = {radius: self._measure(found) for radius, found in results.items()}
        levels = [
            {
                "radius": radius,
                "definitions": sheet.records(results[radius]),
                "themes": {name: values[f"theme {name}"].as_json() for name in self.themes},
                **{key: values[key].as_json() for key in ("distinct", "vocabulary", "unthemed")},
            }
            for radius, values in measured.items()
        ]
        sheet.json("data.json", {"levels": levels}, "Definitions and themes")
        rows = ((radius, d) for radius, found in results.items() for d in found)
        sheet.definitions_csv("definitions.csv", ["radius"], rows, "Definitions")
        keywords = words.matcher(word for group in self.themes.values() for word in group)
        groups = [
            Group(_anchor(radius), _title(radius), found, self._summary(measured[radius]), keywords)
            for radius, found in results.items()
        ]
        sheet.evidence("evidence", "Definitions by radius", groups)

        richness = {radius: values["vocabulary"] for radius, values in measured.items()}
        peak = max(richness, key=lambda radius: richness[radius].value)
        sheet.values(
            finding=_finding(richness, peak), peak=display.number(peak), samples=f"{self.samples:,}"
        )
        if 0 in results:
            sheet.values(centroid=sheet.withhold.text(results[0][0]))
        panels = self.panels(results, sheet.name)
        each = f"{self.samples:,} random points at each radius, with 95% intervals"
        sheet.chart(
            "variety", panels[:2], f"Variety among {each}. Each dot leads to its definitions."
        )
        sheet.chart("themes", panels[2:], f"The share of each theme among {each}.", columns=3)
        descent = [
            (group, sheet.withhold.commonest(group.definitions)[:1], self._phrases(group, sheet))
            for group in groups
        ]
        sheet.figure(
            "descent",
            sheet.part("descent", levels=descent),
            "The commonest definition at each radius, and the commonest phrases of three words or "
            "more outside all themes.",
        )
        return {}

    def _summary(self, values: dict[str, Estimate]) -> str:
        present = {name: values[f"theme {name}"] for name in self.themes}
        return " ".join(f"“{name}”: {part}." for name, part in present.items() if part.count)

    def _phrases(self, group: Group, sheet: Sheet) -> list[tuple[str, int]]:
        rest = words.sort_into_themes(group.definitions, self.themes)[1]
        return words.frequent_phrases([d["text"] for d in rest], 2, sheet.withhold)


def _finding(richness: dict[float, Estimate], peak: float) -> str:
    best = richness[peak]
    finding = (
        f"Definitions are most varied at radius {display.number(peak)}, where {best.total:,} of "
        f"them use {best.value:,.0f} different content words"
    )
    others = {radius: value for radius, value in richness.items() if radius != peak}
    rivals = [display.number(r) for r, value in others.items() if not value.differs_from(best)]
    if not rivals:
        return f"{finding}."
    if len(rivals) == 1:
        return f"{finding}; the interval at radius {rivals[0]} overlaps with it."
    return (
        f"{finding}; the intervals of {len(rivals)} other radii, from {rivals[0]} to "
        f"{rivals[-1]}, overlap with it."
    )


def _anchor(radius: float) -> str:
    return slug(f"radius {radius}")


def _title(radius: float) -> str:
    return f"Radius {radius:,g}" if radius else "The centroid"
