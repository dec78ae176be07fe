"""One centre's files: its JSON, its chart and its page of definitions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import compress

from generator.basics import display
from generator.draw.panels import Mark, Panel
from generator.kinds.neighbourhood.terms import NOISE, anchor, heading, unit
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.tables import Record, Row
from generator.space.clouds import Mode
from generator.space.definition import Definition
from generator.space.flaws import REASONS
from generator.space.keywords import whole_words
from generator.space.neighbourhoods import METRICS, Centre, Level, Metric
from generator.space.statistics import Estimate, share
from generator.space.table import Array

COLUMNS: dict[Metric, str] = {
    "meaning": "meaning_kept",
    "exact": "exact_match",
    "shared": "shared_tokens",
    "keystring": "keystring_match",
    "circular": "circular",
}
BORDERLINE = 3  # definitions shown on each side of the bar


def stem(centre: Centre) -> str:
    return slug(centre.label)


def tidy_rows(centre: Centre, mode: Mode, level: Level) -> Iterator[Row]:
    found = level.definitions
    columns = {name: level.scores.get(metric) for metric, name in COLUMNS.items()}
    columns["likeness"] = centre.meaning.likeness(found) if centre.meaning else None
    cells = {name: [None] * len(found) if x is None else x.tolist() for name, x in columns.items()}
    keystrings = [whole_words(centre.shown_keystrings)]
    for index, definition in enumerate(found):
        own: Record = {"mode": mode, "distance": definition.distance}
        own |= {name: values[index] for name, values in cells.items()}
        yield Row(definition, centre.label, level.noise, keywords=keystrings, own=own)


@dataclass(frozen=True)
class KeystringCurve:
    word: str
    shares: list[Estimate]  # along the centre's curve
    floor: Estimate | None  # among random points

    def as_json(self) -> dict[str, object]:
        counts = [each.count for each in self.shares]
        return {"keystring": self.word, "matches": counts, "chance": self.floor}


@dataclass(frozen=True)
class Borderline:
    likeness: float
    text: str
    kept: bool


class CentreReport:
    def __init__(self, centre: Centre) -> None:
        self.centre = centre
        self.name = centre.title
        self.stem = stem(centre)
        self.curve = centre.with_closer(centre.curve)
        self.levels = centre.with_closer(centre.levels)
        self.reason = REASONS[centre.flaw] if centre.flaw else None

    @property
    def sections(self) -> list[tuple[Level, Mode | None]]:
        """Its own levels, and then those of any twins with their mode."""
        _, *twins = self.centre.series.items()
        own: list[tuple[Level, Mode | None]] = [(level, None) for level in self.curve]
        return [*own, *((level, mode) for mode, levels in twins for level in levels)]

    @cached_property
    def analysis(self) -> dict[str, object]:
        centre = self.centre
        return {
            "set_apart": centre.flaw,
            "chance": centre.floors,
            "half_lives": centre.half_lives,
            "half_angles": {m: x.as_angle(centre.radius) for m, x in centre.half_lives.items()},
            "fits": {metric: asdict(fit) for metric, fit in centre.fits.items()},
        }

    @cached_property
    def keystring_curves(self) -> list[KeystringCurve]:
        centre = self.centre
        if not centre.shown_keystrings:
            return []

        def curve(word: str) -> KeystringCurve:
            pattern = whole_words([word])

            def holding(found: Sequence[Definition], hold_any: Array) -> Estimate:
                count = sum(each.holds(pattern) for each in compress(found, hold_any.tolist()))
                return share(count, len(found))

            shares = [holding(x.definitions, x.scores["keystring"]) for x in self.curve]
            floor = holding(centre.random, centre.random_keystrings) if centre.random else None
            return KeystringCurve(word, shares, floor)

        return [curve(word) for word in centre.shown_keystrings]

    @property
    def any_keystring(self) -> KeystringCurve:
        centre = self.centre
        floor = None
        if centre.random:
            floor = share(int(centre.random_keystrings.sum()), len(centre.random))
        return KeystringCurve("", [level.estimates["keystring"] for level in self.curve], floor)

    @property
    def borderline(self) -> list[Borderline]:
        """The definitions that only just keep the meaning, and those that only just do not."""
        meaning = self.centre.meaning
        if not meaning:
            return []
        shown = [d for level in self.levels for d in level.definitions if not d.withheld]
        likeness = {d.text.strip(): meaning.by_wording[d.wording] for d in shown}
        ranked = [
            Borderline(value, text, value > meaning.bar)
            for text, value in sorted(likeness.items(), key=lambda pair: -pair[1])
        ]
        kept = sum(each.kept for each in ranked)
        return ranked[max(0, kept - BORDERLINE) : kept + BORDERLINE]

    def as_json(self) -> dict[str, object]:
        """Its entry in data.json."""
        files = {"file": f"{self.stem}.json", "page": f"{self.stem}.html"}
        return {"label": self.centre.label, **files, **self.analysis}

    def publish(self, sheet: Sheet) -> None:
        centre = self.centre
        sheet.json(f"{self.stem}.json", self._record())
        sheet.extracts[f"{self.stem}.csv"] = self.centre.label
        counts = display.plural_span([len(level.definitions) for level in self.levels], "direction")
        caption = (
            f"{self.name}: {counts} at each noise and {len(centre.noiseless)} without, with 95% "
            "intervals."
        )
        if centre.mode == "normalised":
            caption += (
                " The second number under a bar is the mean distance at which its points landed."
            )
        panels = [self._panel(metric, sheet) for metric in self._charted]
        chart = sheet.chart(self.stem, panels, caption)
        if centre.noken is None and centre.label.strip():
            sheet.offer("tokens", centre.label.strip(), chart)
        intro = sheet.part("centre", report=self, chart=chart, titles=METRICS)
        sheet.evidence(self.stem, self.name, self._groups(), intro)

    @property
    def _charted(self) -> list[Metric]:
        """No empty panel. A noken's keystrings have only their table, as charts are slow."""
        centre = self.centre
        is_tabled = centre.noken is not None and bool(centre.meaning and self.keystring_curves)
        return [
            metric
            for metric in centre.metrics
            if any(level.estimates[metric].value for level in self.curve)
            and not (metric == "keystring" and is_tabled)
        ] or ["exact"]

    def _record(self) -> dict[str, object]:
        centre, meaning = self.centre, self.centre.meaning

        def twins(mode: Mode) -> list[dict[str, object]]:
            return [self._level_record(level) for level, twin in self.sections if twin == mode]

        return {
            "label": centre.label,
            "embedding": centre.embedding,
            "radius": centre.radius,
            "reference": centre.reference,
            "bar": meaning.bar if meaning else None,
            "own_likeness": meaning.own if meaning else None,
            "random_likeness": meaning.likeness(centre.random).tolist() if meaning else None,
            "keystrings": centre.shown_keystrings,
            "keystring_curves": self.keystring_curves,
            "control": self._level_record(centre.control),
            "levels": [self._level_record(level) for level in self.levels],
            "plain_at_equal_distance": twins("matched"),
            "plain_at_equal_angle": twins("plain"),
            **self.analysis,
        }

    def _level_record(self, level: Level) -> dict[str, object]:
        meaning, estimates = self.centre.meaning, level.estimates
        counts = {metric: estimate.count for metric, estimate in estimates.items()}
        return {
            "noise": level.noise,
            "mean_distance": round(level.mean_distance, 5),
            "meaning_kept": estimates["meaning"].value if meaning else None,
            "exact_matches": counts["exact"],
            "mean_shared_tokens": estimates["shared"].value,
            "keystring_matches": counts.get("keystring"),
            "circular": counts.get("circular"),
            "intervals": estimates,
            "definitions": level.definitions,
            "likeness": meaning.likeness(level.definitions).tolist() if meaning else None,
        }

    def _panel(self, metric: Metric, sheet: Sheet) -> Panel:
        marks = [
            Mark(
                level.noise,
                level.estimates[metric],
                sheet.link(f"{self.stem}.html", anchor(level.noise)),
                label=f"{level.mean_distance:.2f}" if self.centre.mode == "normalised" else "",
            )
            for level in self.curve
        ]
        top = 5 * math.ceil(self.centre.reference.length / 5) if metric == "shared" else 1
        return Panel(METRICS[metric], "columns", NOISE, unit(metric), marks, top)

    def _groups(self) -> list[Group]:
        marked = whole_words(self.centre.shown_keystrings)
        # The part that a definition shares with a withheld reference would show how that begins.
        reference = None if self.centre.reference.withheld else self.centre.reference
        return [
            Group(
                anchor(level.noise, twin),
                heading(level.noise, twin),
                level.definitions,
                " ".join(f"{METRICS[m]}: {value}." for m, value in level.estimates.items()),
                marked,
                reference,
                {
                    each.text
                    for each in compress(level.definitions, level.scores.get("meaning", ()))
                },
            )
            for level, twin in self.sections
        ]
