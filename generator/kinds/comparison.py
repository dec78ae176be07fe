"""`comparison`: exhibits of one kind, side by side on shared axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated

from pydantic import Field

from generator.basics import display
from generator.draw.panels import SERIES, Mark, Panel
from generator.errors import NokenError
from generator.kinds.kind import Comparable, Kind
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.site.templating import Context
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.statistics import share

# Of 1,000 points in GPT-J's token zone, as Watkins reports them in "Mapping the semantic void III".
QUOTED = {"membership": 629, "agency": 134, "to make…": 105, "states of being": 69}
QUOTED_TOTAL = 1000
QUOTED_LABEL = "GPT-J (quoted from Watkins)"
COLUMNS = ["panel", "series", "x", "share", "mean", "count", "total", "low", "high"]


@dataclass(frozen=True)
class Series:
    exhibit: str
    label: str
    panels: list[Panel]


class Comparison(Kind[list[Series]]):
    exhibits: Annotated[list[str], Field(min_length=1, max_length=len(SERIES) - 1)]
    labels: list[str] = []
    quoted: bool = False

    needs_encoder = True

    def uses(self) -> dict[str, list[str]]:
        return {"exhibits": self.exhibits}

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        if len({other.kind for other in used}) > 1 or not isinstance(used[0], Comparable):
            raise NokenError(
                "exhibits: these cannot share axes.",
                "Name exhibits of one kind: token-zone, strata or neighbourhood.",
            )
        is_alone = len(self.exhibits) == 1 and not self.quoted
        if is_alone or len(set(self.exhibits)) < len(self.exhibits):
            raise NokenError("exhibits: there is nothing to compare.", "Name two different ones.")
        if self.labels and not len(set(self.labels)) == len(self.labels) == len(self.exhibits):
            raise NokenError("labels: do not match the exhibits.", "Give each a label of its own.")
        if self.quoted and used[0].kind != "token-zone":
            raise NokenError("quoted: there are figures only for token-zone.", "Remove the key.")

    def method(self, lookup: Lookup) -> dict[str, object]:
        """Each series has its own. The whole has a prompt or a seed only if they all share it."""
        series = []
        for name, label in self._labels(lookup).items():
            model = lookup.models[name]
            made_by = {"model": model.name, "revision": model.revision, "dtype": model.dtype}
            asked = lookup.settings(name, Comparable).method(lookup.of(name))
            series.append({"label": label, "exhibit": name, **made_by, **asked})
        shared = {
            key: series[0][key] if len({each[key] for each in series}) == 1 else None
            for key in ("prompt", "seed")
        }
        return {**shared, "series": series}

    def compute(self, lookup: Lookup) -> list[Series]:
        found = []
        for name, label in self._labels(lookup).items():
            other = lookup.settings(name, Comparable)
            found.append(Series(name, label, other.panels(other.compute(lookup.of(name)), name)))
        return found

    def table(self, results: list[Series], lookup: Lookup, site: SiteSettings) -> list[Record]:
        records = []
        for series in results:
            other, there = lookup.settings(series.exhibit, Comparable), lookup.of(series.exhibit)
            rows = other.table(other.compute(there), there, site)
            records += [{"series": series.label, **row} for row in rows]
        return records

    def render(self, results: list[Series], sheet: Sheet) -> Context:
        panels = _merge(results)
        caption = "Shared axes, with 95% intervals. Each mark leads to its definitions and counts."
        if self.quoted:
            panels[0] = replace(panels[0], marks=[*panels[0].marks, *_quoted_marks()])
            caption += (
                f" GPT-J’s shares of {QUOTED_TOTAL:,} are quoted, not measured here; Watkins "
                "sorted definitions by his own keywords, each into one theme."
            )
        points = [
            {"panel": panel.title, "series": mark.series, "x": mark.x, **mark.y.as_json()}
            for panel in panels
            for mark in panel.marks
        ]
        label = "The charted figures"
        sheet.json("data.json", {"exhibits": self.exhibits, "points": points}, label)
        sheet.csv("figures.csv", [{key: p.get(key) for key in COLUMNS} for p in points], label)
        sizes = {mark.y.total for panel in panels for mark in panel.marks}
        counts = f"{min(sizes):,} to {max(sizes):,}" if len(sizes) > 1 else f"{min(sizes):,}"
        columns = 3 if len(panels) > 4 else 2
        sheet.chart("chart", panels, f"{counts} definitions a mark. {caption}", columns)
        sheet.values(finding=_widest_gap(panels))
        return {"compared": results}

    def _labels(self, lookup: Lookup) -> dict[str, str]:
        """By exhibit: the author's, or else the models' names if they differ."""
        models = [lookup.models[name].name.split("/")[-1] for name in self.exhibits]
        labels = self.labels or (models if len(set(models)) == len(models) else self.exhibits)
        return dict(zip(self.exhibits, labels, strict=True))


def _merge(results: list[Series]) -> list[Panel]:
    """Panels of one title become one."""
    merged: dict[str, Panel] = {}
    for series in results:
        for panel in series.panels:
            earlier = merged[panel.title].marks if panel.title in merged else []
            own = [replace(mark, series=series.label) for mark in panel.marks]
            merged[panel.title] = replace(panel, marks=[*earlier, *own])
    return list(merged.values())


def _quoted_marks() -> list[Mark]:
    return [
        Mark(theme, share(n, QUOTED_TOTAL), None, QUOTED_LABEL, f"{n / QUOTED_TOTAL:.1%} (quoted)")
        for theme, n in QUOTED.items()
    ]


def _widest_gap(panels: list[Panel]) -> str:
    clear = [
        (panel, first, second)
        for panel in panels
        for first, second in combinations(panel.marks, 2)
        if first.x == second.x and first.y.count is not None and first.y.differs_from(second.y)
    ]
    if not clear:
        return "No share differs between them by more than its 95% intervals allow."
    panel, first, second = max(clear, key=lambda gap: abs(gap[1].y.value - gap[2].y.value))
    if isinstance(first.x, str):
        subject = f"“{first.x}”"
    else:
        subject = f"“{panel.title.lower()}” at {panel.x.name.lower()} {display.number(first.x)}"
    return (
        f"The widest clear gap is in {subject}: {display.percent(first.y.value)} for "
        f"{first.series}, against {display.percent(second.y.value)} for {second.series}."
    )
