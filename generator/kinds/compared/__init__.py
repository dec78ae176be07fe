"""What `comparison` and `sweep` share: several series of one kind, on shared axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from generator.basics import display
from generator.draw.panels import Panel
from generator.kinds.compared import joint
from generator.kinds.compared.joint import Joint
from generator.kinds.found import SECTION, Batch
from generator.kinds.kind import Comparable, Kind
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.source import defaults
from generator.source.settings import SiteSettings

COLUMNS = ["panel", "series", "x", "row", "share", "mean", "count", "total", "low", "high"]
KINDS = "token-zone, strata or neighbourhood"


@dataclass(frozen=True)
class Series:
    exhibit: str
    label: str
    panels: list[Panel]
    groups: list[Group]
    batches: list[Batch]


@dataclass(frozen=True)
class Results:
    series: list[Series]
    joint: Joint | None


class Compared(Kind[Results]):
    needs_encoder = True

    def labels_by_name(self, lookup: Lookup) -> dict[str, str]:
        """Each series' label, by its name in the lookup. The others are measured from the first."""
        raise NotImplementedError

    def method(self, lookup: Lookup) -> dict[str, object]:
        """Each series has its own. The whole has a prompt or a seed only if they all share it."""
        series = []
        for name, label in self.labels_by_name(lookup).items():
            model = lookup.models[name]
            made_by = {"model": model.name, "revision": model.revision, "dtype": model.dtype}
            asked = lookup.settings(name, Comparable).method(lookup.of(name))
            series.append({"label": label, "exhibit": name, **made_by, **asked})
        shared = {
            key: series[0][key] if len({each[key] for each in series}) == 1 else None
            for key in ("prompt", "seed")
        }
        return {**shared, "series": series}

    def compute(self, lookup: Lookup) -> Results:
        labels = self.labels_by_name(lookup)
        series = lookup.each(labels, lambda name: _series(lookup.of(name), labels[name]))
        if len(series) == 1 or not series[0].batches:
            return Results(series, None)
        return Results(series, lookup.optional(SECTION, lambda it: _joint(it, series)))

    def table(self, results: Results, lookup: Lookup, site: SiteSettings) -> list[Record]:
        records = []
        for series in results.series:
            other, there = lookup.settings(series.exhibit, Comparable), lookup.of(series.exhibit)
            sampled = other.sample(there)
            rows = zip(other.rows(sampled), other.table(sampled, there, site), strict=True)
            for row, record in rows:
                if results.joint:
                    record["found_theme"] = results.joint.found.name(row.definition)
                records.append({"series": series.label, **record})
        return records

    def publish(self, results: Results, panels: list[Panel], sheet: Sheet, note: str = "") -> None:
        """The found themes if there are any, and the series' own charts."""
        points = [
            {"panel": panel.title, "series": mark.series, "x": mark.x}
            | ({"row": mark.row} if mark.row else {})
            | mark.y.as_json()
            for panel in panels
            for mark in panel.marks
        ]
        names = [series.exhibit for series in results.series]
        data: dict[str, object] = {"exhibits": names, "points": points}
        if results.joint:
            results.joint.publish(sheet)
            data |= {"found_themes": results.joint.found, "series": results.joint.summaries}
        label = "The charted figures"
        sheet.json("data.json", data, label)
        sheet.csv("figures.csv", [{key: p.get(key) for key in COLUMNS} for p in points], label)
        sizes = display.span([mark.y.total for panel in panels for mark in panel.marks])
        caption = (
            f"{sizes} definitions a mark. Shared axes, with 95% intervals. Each mark leads to its "
            f"definitions and counts. {note}"
        )
        sheet.chart("chart", panels, caption.strip(), columns=3 if len(panels) > 4 else 2)


def _series(lookup: Lookup, label: str) -> Series:
    other = lookup.settings(lookup.name, Comparable)
    sampled = other.sample(lookup)
    panels = other.panels(sampled, lookup.name)
    return Series(lookup.name, label, panels, other.groups(sampled), other.batches(sampled))


def _joint(lookup: Lookup, series: list[Series]) -> Joint:
    encoder = lookup.encoder
    replies = {
        each.label: lookup.settings(each.exhibit, Comparable).control(lookup.of(each.exhibit))
        for each in series
    }
    words = {label: reply.all() for label, reply in replies.items() if reply}
    return joint.compute(lookup, encoder, {each.label: each.batches for each in series}, words)


def merge(all_series: Sequence[Series]) -> list[Panel]:
    """Panels of one title become one. Grids, whose dots would hide each other, stay apart."""
    merged: dict[str, Panel] = {}
    grids = []
    for series in all_series:
        for panel in series.panels:
            own = [replace(mark, series=series.label) for mark in panel.marks]
            if panel.form == "grid":
                grids.append(replace(panel, marks=own))
            else:
                earlier = merged[panel.title].marks if panel.title in merged else []
                merged[panel.title] = replace(panel, marks=[*earlier, *own])
    return [*merged.values(), *grids]


def widest_gap(panels: Sequence[Panel]) -> str:
    marks = [
        (panel, mark)
        for panel in panels
        for mark in panel.marks
        if mark.y.count is not None and defaults.NO_THEME not in (mark.x, mark.row)
    ]
    clear = [
        (panel, first, second)
        for (panel, first), (other, second) in combinations(marks, 2)
        if (panel.title, first.row, first.x) == (other.title, second.row, second.x)
        and first.y.differs_from(second.y)
    ]
    if not clear:
        return "No share differs between them by more than its 95% intervals allow."
    panel, first, second = max(clear, key=lambda gap: abs(gap[1].y.value - gap[2].y.value))
    if isinstance(first.x, str):
        subject = f"“{first.x}”"
    else:
        place = f"{panel.x.name.lower()} {display.number(first.x)}"
        subject = f"“{first.row or panel.title.lower()}” at {place}"
    return (
        f"The widest clear gap is in {subject}: {display.percent(first.y.value)} for "
        f"{first.series}, against {display.percent(second.y.value)} for {second.series}."
    )
