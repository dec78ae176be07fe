"""`sweep`: another exhibit again, with other seeds, prompts or models, to see what holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import SERIES, Mark, Panel
from generator.errors import NokenError
from generator.kinds.compared import KINDS, Compared, Results, Series, merge, widest_gap
from generator.kinds.compared.joint import Joint, Summary
from generator.kinds.kind import Comparable
from generator.model.identity import Dtype
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.site.templating import Context
from generator.source.fields import Chat, Keyword, Length, Prompt, Seed, Settings
from generator.source.settings import ExhibitSettings, SiteSettings

PRESENT = 0.01  # the least share of every series, for a theme to hold across them
_SETTINGS = {"chat": "way of asking", "dtype": "precision"}  # in a sentence


class Change(Settings):
    """How one series differs from the exhibit."""

    label: Keyword | None = None
    model: Keyword | None = None
    revision: Keyword | None = None
    dtype: Dtype | None = None
    chat: Chat | None = None
    prompt: Prompt | None = None
    length: Length | None = None
    seed: Seed | None = None

    @property
    def changed(self) -> dict[str, object]:
        return self.model_dump(exclude={"label"}, exclude_none=True)

    def apply(self, base: ExhibitSettings) -> ExhibitSettings:
        own_revision = {"revision": None} if self.model not in (None, base.model) else {}
        return base.model_copy(update=own_revision | self.changed)

    def __str__(self) -> str:
        def show(key: str, value: object) -> str:
            if key == "chat":
                return "as chat" if value else "without chat"
            if key == "model":
                return display.model(str(value))
            return f"“{display.shorten(str(value), 32)}”" if key == "prompt" else f"{key} {value}"

        return self.label or ", ".join(show(*pair) for pair in self.changed.items())


class Sweep(Compared):
    exhibit: str
    label: Keyword | None = None
    seeds: list[Seed] = []
    prompts: list[Prompt] = []
    models: list[Keyword] = []
    series: list[Change] = []

    def uses(self) -> dict[str, list[str]]:
        return {"exhibit": [self.exhibit]}

    def variants(self, used: Mapping[str, ExhibitSettings]) -> dict[str, ExhibitSettings]:
        base = used[self.exhibit]
        return {name: change.apply(base) for name, change in self._real_changes(base).items()}

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        (base,) = used
        if not isinstance(base, Comparable):
            raise NokenError(f"exhibit: a {base.kind} cannot be swept.", f"Name a {KINDS}.")
        base.check_comparable()
        for key in ("seed", "model"):
            if getattr(self, key) != getattr(site, key):
                raise NokenError(f"{key}: changes no series.", f"Write `{key}s`, with a list.")
        if any(not change.changed for change in self.series):
            raise NokenError("series: one changes nothing.", "Give it a seed, prompt or model.")
        changes = self._real_changes(base).values()
        if not changes:
            raise NokenError(
                f"there is nothing to vary: every series would equal `{self.exhibit}`.",
                "Give other `seeds`, `prompts`, `models` or `series`.",
            )
        if len(changes) >= len(SERIES):
            raise NokenError(
                f"{len(changes) + 1} series are past the limit of {len(SERIES)}.",
                "Split the sweep in several.",
            )
        labels = [self.label or self.exhibit, *map(str, changes)]
        if twice := next((label for label in labels if labels.count(label) > 1), None):
            raise NokenError(
                f"two series would be called `{twice}`.",
                "Remove one, or write them as `series`, each with a `label` of its own.",
            )

    def labels_by_name(self, lookup: Lookup) -> dict[str, str]:
        changes = self._real_changes(lookup.exhibits[self.exhibit])
        return {self.exhibit: self.label or self.exhibit} | {n: str(c) for n, c in changes.items()}

    def table(self, results: Results, lookup: Lookup, site: SiteSettings) -> list[Record]:
        return [row | {"exhibit": lookup.name} for row in super().table(results, lookup, site)]

    def has_table(self, results: Results) -> bool:
        return True

    def render(self, results: Results, sheet: Sheet) -> Context:
        first, *others = results.series
        for number, series in enumerate(others, 1):
            sheet.evidence(f"series-{number}", series.label, series.groups, overlap=True)
        own = [_linked(each, sheet.link(f"series-{n}.html")) for n, each in enumerate(others, 1)]
        panels = merge([first, *own])
        self.publish(results, panels, sheet)
        gap = widest_gap(panels)
        sheet.values(finding=_agreement(first, others), gap=gap)
        if results.joint:
            sheet.values(holds=_holds(results.joint))
        if results.joint and results.joint.is_telling:
            changes = [self._changes[series.exhibit] for series in others]
            sheet.values(finding=_shifts(results.joint, changes))
        return {"compared": results.series, "joint": results.joint}

    @property
    def _changes(self) -> dict[str, Change]:
        """By a name that no exhibit can have."""
        changes = [
            *(Change(seed=seed) for seed in self.seeds),
            *(Change(prompt=prompt) for prompt in self.prompts),
            *(Change(model=model) for model in self.models),
            *self.series,
        ]
        return {f"{self.exhibit}/{number}": change for number, change in enumerate(changes, 1)}

    def _real_changes(self, base: ExhibitSettings) -> dict[str, Change]:
        """A list may hold the exhibit's own value too."""
        return {
            name: change
            for name, change in self._changes.items()
            if any(getattr(base, key) != value for key, value in change.changed.items())
        }


def _linked(series: Series, page: Link) -> Series:
    """A variant has no pages but this one."""

    def relink(mark: Mark) -> Mark:
        fragment = mark.evidence.fragment if mark.evidence else ""
        return replace(mark, evidence=replace(page, fragment=fragment))

    panels = [replace(panel, marks=[*map(relink, panel.marks)]) for panel in series.panels]
    return replace(series, panels=panels)


def _agreement(first: Series, others: list[Series]) -> str:
    """By the main chart, where there are no themes to go by."""

    def by_place(panel: Panel) -> dict[object, Mark]:
        return {(mark.row, mark.x): mark for mark in panel.marks}

    base, parts = by_place(first.panels[0]), []
    for series in others:
        alike = [panel for panel in series.panels if panel.title == first.panels[0].title]
        own = by_place(alike[0]) if alike else {}
        shared = base.keys() & own.keys()
        agreeing = sum(not own[place].y.differs_from(base[place].y) for place in shared)
        parts.append(f"{agreeing} of {len(shared)} for {series.label}")
    chart = f"“{first.panels[0].title}”" if first.panels[0].title else "the chart"
    return (
        f"In {chart}, the marks whose 95% intervals overlap with those of {first.label} are "
        f"{display.listing(parts)}."
    )


def _shifts(joint: Joint, changes: Sequence[Change]) -> str:
    """By what was changed. The series have the same radii, so each has a shift."""
    shifts = [each.shift for each in joint.summaries if each.shift]
    moved = defaultdict(list)
    for change, shift in zip(changes, shifts, strict=True):
        moved[display.listing([_SETTINGS.get(key, key) for key in change.changed])].append(
            shift.share
        )
    parts = [
        f"{display.span(own, display.percent)} with another {what}" for what, own in moved.items()
    ]
    chance = display.percent(max(shift.chance for shift in shifts))
    return (
        f"The mix of themes shifts by {'; by '.join(parts)}. "
        f"Chance alone seldom shifts it by over {chance}."
    )


def _holds(joint: Joint) -> str:
    summaries = joint.summaries
    everywhere = [
        f"“{theme.name}”"
        for theme in joint.found.themes
        if all(each.shares[theme].value >= PRESENT for each in summaries)
    ]
    least = f"at least {display.percent(PRESENT)} of every series"
    said = [f"No theme takes {least}."]
    if everywhere:
        said = [f"These themes take {least}: {display.listing(everywhere)}."]
    if all(each.sameness and each.control for each in summaries):
        said.append(_monotony(summaries))
    return " ".join(said)


def _monotony(summaries: list[Summary]) -> str:
    claim = "random points are defined more alike than real words are"
    exceptions = [each.label for each in summaries if not each.is_monotonous]
    if not exceptions:
        return f"In every series, {claim}."
    if len(exceptions) == len(summaries):
        return f"In no series is it clear that {claim}."
    return (
        f"In {len(summaries) - len(exceptions)} of the {len(summaries)} series, {claim}; "
        f"that is not clear for {display.listing(exceptions)}."
    )
