"""One set of themes for several series, and how each differs from the first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from generator.basics import display
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds import found
from generator.kinds.found import DOTS, WORDS, Batch, Found, Theme
from generator.model.identity import ModelId
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.space.definition import Definition
from generator.space.shifts import Shift, shift
from generator.space.statistics import Estimate

MOST_AS_BARS = 3  # series


@dataclass(frozen=True)
class Summary:
    label: str
    placed: Estimate
    leader: Theme | None
    shares: dict[Theme, Estimate]  # over all of its radii
    shift: Shift | None  # from the first series, if they have a radius in common
    sameness: Estimate | None
    control: Estimate | None  # the sameness of real words

    @property
    def is_monotonous(self) -> bool:
        return bool(self.sameness and self.control and self.sameness.low > self.control.high)

    def as_json(self) -> dict[str, object]:
        return {
            "label": self.label,
            "placed": self.placed,
            "shift": vars(self.shift) if self.shift else None,
            "sameness": self.sameness,
            "control_sameness": self.control,
        }


@dataclass(frozen=True)
class Joint:
    found: Found
    batches: Mapping[str, Sequence[Batch]]  # by the series' labels
    controls: Mapping[str, Batch]
    sameness: Mapping[Batch, Estimate]

    @cached_property
    def summaries(self) -> list[Summary]:
        return [self._summarise(label) for label in self.batches]

    @property
    def is_telling(self) -> bool:
        """Whether the themes can head the page: there are some, and the series have equal radii."""
        radii = {tuple(batch.radius for batch in own) for own in self.batches.values()}
        return bool(self.found.themes) and len(radii) == 1

    def gaps(self) -> Panel:
        """Each series' share of each theme, to be searched for the widest gap."""
        marks = [
            Mark(theme.name, part, series=summary.label)
            for summary in self.summaries
            for theme, part in summary.shares.items()
        ]
        return Panel("", "rows", Axis(), "", marks)

    def publish(self, sheet: Sheet) -> None:
        self.found.publish(sheet)
        sizes = display.span([len(batch.definitions) for batch in self.found.batches])
        caption = f"One set of themes, found in all the series together. {DOTS} of {sizes} points."
        firsts = {label: batches[0] for label, batches in self.batches.items()}
        if self.found.batches[0].radius is not None:
            panels = [self._layers(label, sheet) for label in self.batches]
        elif len(firsts) > MOST_AS_BARS:
            panels = [self.found.grid_panel(self.found.rows, firsts, Axis(), sheet)]
        else:
            panels = [self.found.rows_panel(firsts, sheet)]
            caption = (
                f"One set of themes, found in all the series together: {sizes} definitions a "
                "series, with 95% intervals. Each bar leads to its definitions."
            )
        sheet.chart("found", panels, caption, columns=1)
        sheet.figure(
            "series",
            sheet.part("series_table", summaries=self.summaries),
            "A series’ shift is the share of its definitions that would have to change theme for "
            "it to match the first, at like radii. In brackets is the shift that chance alone "
            "stays within, 95 times in 100."
            + (" Likeness is that of two definitions, from about 0 to 1." if self.controls else ""),
        )
        sheet.values(placed=self.found.placed(*self.found.batches))

    def _layers(self, label: str, sheet: Sheet) -> Panel:
        panel = self.found.radial_panel(self.batches[label], sheet)
        marks = [replace(mark, series=label) for mark in panel.marks]
        return replace(panel, marks=marks, top=1)

    def _summarise(self, label: str) -> Summary:
        own, first = self.batches[label], next(iter(self.batches.values()))
        pairs = [
            (self.found.counts(ours), self.found.counts(theirs))
            for ours in own
            for theirs in first
            if ours.radius == theirs.radius and ours is not theirs
        ]
        shares = {theme: self.found.share(theme, *own) for theme in self.found.themes}
        return Summary(
            label,
            self.found.placed(*own),
            max(shares, key=lambda theme: shares[theme].value, default=None),
            shares,
            shift(pairs) if pairs else None,
            self.sameness.get(own[0]),
            self.sameness.get(self.controls[label]) if self.controls else None,
        )


def compute(
    lookup: Lookup,
    encoder: ModelId,
    batches: Mapping[str, Sequence[Batch]],
    words: Mapping[str, Sequence[Definition]],
) -> Joint:
    """Both are by the series' labels. `words` has the real words of those that have a control."""
    titled = {
        label: [replace(b, title=label if b.radius is None else f"{label}: {b.title}") for b in own]
        for label, own in batches.items()
    }
    themes = found.find(lookup, encoder, [batch for own in titled.values() for batch in own])
    controls = {label: Batch(WORDS, definitions) for label, definitions in words.items()}
    measured = [*(titled[label][0] for label in controls), *controls.values()]
    return Joint(themes, titled, controls, found.sameness(lookup, encoder, measured))
