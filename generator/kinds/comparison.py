"""`comparison`: exhibits of one kind, side by side on shared axes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, cast

from pydantic import Field

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import SERIES, Mark
from generator.errors import NokenError
from generator.kinds.compared import KINDS, Compared, Results, Series, merge, widest_gap
from generator.kinds.compared.joint import Joint
from generator.kinds.kind import Comparable
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.source import defaults
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.keyword_themes import pattern
from generator.space.statistics import share

# Of 1,000 points in GPT-J's token zone, as Watkins reports them in "Mapping the semantic void III".
# His examples of membership include "not a member", so ours must count that too.
EITHER_WAY = "membership or its denial"
QUOTED = {EITHER_WAY: 629, "agency": 134, "to make…": 105, "states of being": 69}
QUOTED_TOTAL = 1000
QUOTED_LABEL = "GPT-J (quoted from Watkins)"
QUOTED_NOTE = (
    f"GPT-J’s shares of {QUOTED_TOTAL:,} are quoted, not measured here; Watkins sorted definitions "
    "by his own keywords, each into one theme."
)


class Comparison(Compared):
    exhibits: Annotated[list[str], Field(min_length=1, max_length=len(SERIES) - 1)]
    labels: list[str] = []
    quoted: bool = False

    def uses(self) -> dict[str, list[str]]:
        return {"exhibits": self.exhibits}

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        if len({other.kind for other in used}) > 1 or not isinstance(used[0], Comparable):
            raise NokenError(
                "exhibits: these cannot share axes.", f"Name exhibits of one kind: {KINDS}."
            )
        for other in used:
            cast("Comparable[object]", other).check_comparable()
        is_alone = len(self.exhibits) == 1 and not self.quoted
        if is_alone or len(set(self.exhibits)) < len(self.exhibits):
            raise NokenError("exhibits: there is nothing to compare.", "Name two different ones.")
        if self.labels and not len(set(self.labels)) == len(self.labels) == len(self.exhibits):
            raise NokenError("labels: do not match the exhibits.", "Give each a label of its own.")
        if self.quoted and used[0].kind != "token-zone":
            raise NokenError("quoted: there are figures only for token-zone.", "Remove the key.")

    def labels_by_name(self, lookup: Lookup) -> dict[str, str]:
        """The author's, or else the models' names if they differ."""
        models = [display.model(lookup.models[name].name) for name in self.exhibits]
        labels = self.labels or (models if len(set(models)) == len(models) else self.exhibits)
        return dict(zip(self.exhibits, labels, strict=True))

    def render(self, results: Results, sheet: Sheet) -> Context:
        panels = merge(results.series)
        if self.quoted:
            own = [_either_way(series) for series in results.series]
            panels[0] = replace(panels[0], marks=[*own, *panels[0].marks, *_quoted_marks()])
            shares = [f"{display.percent(mark.y.value)} for {mark.series}" for mark in own]
            sheet.values(membership=display.listing(shares))
        self.publish(results, panels, sheet, QUOTED_NOTE if self.quoted else "")
        gap = widest_gap(panels)
        sheet.values(finding=gap, gap=gap)
        if results.joint and results.joint.is_telling:
            sheet.values(finding=_finding(results.joint))
        return {"compared": results.series, "joint": results.joint}


def _finding(joint: Joint) -> str:
    first, *others = joint.summaries
    shifts = {each.label: each.shift for each in others if each.shift}
    real = {label: shift.share for label, shift in shifts.items() if shift.is_real}
    if not real:
        return (
            f"In their themes, none differs from {first.label} by more than chance would make it."
        )
    label = max(real, key=real.__getitem__)
    return (
        f"For {label} to match {first.label}, {display.percent(real[label])} of its "
        f"definitions would have to change theme. {widest_gap([joint.gaps()])}"
    )


def _either_way(series: Series) -> Mark:
    keywords = pattern([*defaults.THEMES["membership"], *defaults.THEMES["not in the group"]])
    (points,) = series.batches
    part = share(sum(each.holds(keywords) for each in points.definitions), len(points.definitions))
    label = f"{display.percent(part.value)} ({part.count:,})"
    return Mark(EITHER_WAY, part, Link(f"{series.exhibit}/evidence.html"), series.label, label)


def _quoted_marks() -> list[Mark]:
    return [
        Mark(theme, share(n, QUOTED_TOTAL), None, QUOTED_LABEL, f"{n / QUOTED_TOTAL:.1%} (quoted)")
        for theme, n in QUOTED.items()
    ]
