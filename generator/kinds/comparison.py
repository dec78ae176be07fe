"""`comparison`: exhibits of one kind, side by side on shared axes."""

from dataclasses import replace
from itertools import combinations
from typing import Annotated, Any

from pydantic import Field

from generator import display
from generator.draw.panels import SERIES, Mark, Panel
from generator.errors import NokenError
from generator.kinds.base import Kind
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source.settings import SiteSettings
from generator.space.statistics import share

# Of 1,000 points in GPT-J's token zone, as Watkins reports them in "Mapping the semantic void III".
QUOTED = {"membership": 629, "agency": 134, "to make…": 105, "states of being": 69}
QUOTED_LABEL = "GPT-J (quoted from Watkins)"
Results = dict[str, list[Panel]]  # by the label of each exhibit


class Comparison(Kind):
    exhibits: Annotated[list[str], Field(min_length=1, max_length=len(SERIES) - 1)]
    labels: list[str] = []
    quoted: bool = False

    def uses(self) -> dict[str, list[str]]:
        return {"exhibits": self.exhibits}

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        if len({other.kind for other in used}) > 1 or not used[0].comparable:
            raise NokenError(
                "exhibits: these cannot share axes.",
                "Name exhibits of one kind: token-zone, strata or neighbourhood.",
            )
        if len(set(self.exhibits)) + self.quoted < max(2, len(self.exhibits)):
            raise NokenError("exhibits: there is nothing to compare.", "Name two different ones.")
        if self.labels and len(set(self.labels)) != len(self.exhibits):
            raise NokenError("labels: do not match the exhibits.", "Give each a label of its own.")
        if self.quoted and used[0].kind != "token-zone":
            raise NokenError("quoted: there are figures only for token-zone.", "Remove the key.")

    def _labelled(self, lab: Lab) -> dict[str, str]:
        models = [lab.models[name].name.split("/")[-1] for name in self.exhibits]
        labels = self.labels or (models if len(set(models)) == len(models) else self.exhibits)
        return dict(zip(labels, self.exhibits, strict=True))

    def method(self, lab: Lab) -> dict[str, Any]:
        """Each series has its own. The whole has a prompt or a seed only if they all share it."""
        series = []
        for label, name in self._labelled(lab).items():
            model = lab.models[name]
            made_by = {"model": model.name, "revision": model.revision, "dtype": model.dtype}
            asked = lab.exhibits[name].method(lab.visit(name))
            series.append({"label": label, "exhibit": name} | made_by | asked)
        shared = {
            key: series[0][key] if len({each[key] for each in series}) == 1 else None
            for key in ("prompt", "seed")
        }
        return shared | {"series": series}

    def compute(self, lab: Lab) -> Results:
        return {
            label: lab.exhibits[name].panels(lab.exhibits[name].compute(lab.visit(name)), name)
            for label, name in self._labelled(lab).items()
        }

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        merged: dict[str, Panel] = {}
        for label, panels in results.items():
            for panel in panels:
                earlier = merged[panel.title].marks if panel.title in merged else []
                marks = [*earlier, *(replace(mark, series=label) for mark in panel.marks)]
                merged[panel.title] = replace(panel, marks=marks)
        caption = "Shared axes, with 95% intervals. Each mark leads to its definitions and counts."
        if self.quoted:
            quoted = [
                Mark(theme, share(n, 1000), "", QUOTED_LABEL, f"{n / 1000:.1%} (quoted)")
                for theme, n in QUOTED.items()
            ]
            merged[""] = replace(merged[""], marks=[*merged[""].marks, *quoted])
            caption += (
                " GPT-J’s shares of 1,000 are quoted, not measured here; Watkins sorted "
                "definitions "
                "by his own keywords, each into one theme."
            )
        panels = list(merged.values())
        rows = [
            {"panel": panel.title, "series": mark.series, "x": mark.x, **mark.y.as_json()}
            for panel in panels
            for mark in panel.marks
        ]
        sheet.json("data.json", {"exhibits": self.exhibits, "points": rows}, "The charted figures")
        header = ["panel", "series", "x", "share", "mean", "count", "total", "low", "high"]
        sheet.csv(
            "figures.csv", header, ([*map(row.get, header)] for row in rows), "The charted figures"
        )
        sizes = sorted({mark.y.total for panel in panels for mark in panel.marks})
        counts = f"{sizes[0]:,}" + f" to {sizes[-1]:,}" * (len(sizes) > 1)
        columns = 3 if len(panels) > 4 else 2
        sheet.chart("chart", panels, f"{counts} definitions a mark. {caption}", columns)
        sheet.values(finding=_widest_gap(panels))
        return {"compared": list(zip(self.exhibits, results, strict=True))}


def _widest_gap(panels: list[Panel]) -> str:
    gaps = [
        (abs(a.y.value - b.y.value), panel, a, b)
        for panel in panels
        for a, b in combinations(panel.marks, 2)
        if a.x == b.x and a.y.count is not None and a.y.differs_from(b.y)
    ]
    if not gaps:
        return "No share differs between them by more than its 95% intervals allow."
    _, panel, a, b = max(gaps, key=lambda gap: gap[0])
    subject = f"“{a.x}”"
    if not isinstance(a.x, str):
        subject = (
            f"“{panel.title.lower()}” at {panel.x_title.split()[0].lower()} {display.number(a.x)}"
        )
    shares = [f"{display.percent(mark.y.value)} for {mark.series}" for mark in (a, b)]
    return f"The widest clear gap is in {subject}: {shares[0]}, against {shares[1]}."
