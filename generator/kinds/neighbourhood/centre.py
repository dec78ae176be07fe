"""One centre's files: its JSON, its chart and its page of definitions."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

from generator.draw.panels import Axis, Mark, Panel
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.tables import Record, Row
from generator.space.definition import Definition
from generator.space.keywords import matcher
from generator.space.neighbourhoods import METRICS, Centre, Metric, distances
from generator.space.statistics import Estimate

NOISE = Axis("Noise", "token radii")
COLUMNS: dict[Metric, str] = {
    "exact": "exact_match",
    "shared": "shared_tokens",
    "keystring": "keystring_match",
    "circular": "circular",
}


def anchor(noise: float, matched: bool = False) -> str:
    return f"{'plain' if matched else 'noise'}-{noise!r}"


def unit(metric: Metric) -> str:
    return "Mean tokens" if metric == "shared" else "Share of definitions"


def tidy_rows(centre: Centre, mode: str, noise: float, found: list[Definition]) -> Iterator[Row]:
    scores = {metric: centre.scores(metric, found).tolist() for metric in centre.metrics}
    keystrings = matcher(centre.shown_keystrings)
    for index, definition in enumerate(found):
        own: Record = {"mode": mode, "distance": definition.distance}
        for metric, column in COLUMNS.items():
            own[column] = scores[metric][index] if metric in scores else None
        yield Row(definition, centre.label, noise, keywords=[keystrings], own=own)


@dataclass(frozen=True)
class Level:
    """A centre's definitions at one size of noise."""

    noise: float
    definitions: list[Definition]
    estimates: dict[Metric, Estimate]

    @property
    def mean_distance(self) -> float:
        return float(distances(self.definitions).mean())

    def as_json(self) -> dict[str, object]:
        counts = {metric: estimate.count for metric, estimate in self.estimates.items()}
        return {
            "noise": self.noise,
            "mean_distance": round(self.mean_distance, 5),
            "exact_matches": counts["exact"],
            "mean_shared_tokens": self.estimates["shared"].value,
            "keystring_matches": counts.get("keystring"),
            "circular": counts.get("circular"),
            "intervals": self.estimates,
            "definitions": self.definitions,
        }


class CentreReport:
    def __init__(self, centre: Centre) -> None:
        self.centre = centre
        self.name = centre.title
        self.stem = slug(centre.label)
        self.control = self._level(0.0, centre.control)
        self.levels = [self._level(*pair) for pair in centre.levels.items()]
        self.matched = [self._level(*pair) for pair in centre.matched.items()]

    @cached_property
    def by_noise(self) -> dict[float, Level]:
        """The levels, after the control unless they have one of their own without noise."""
        return {level.noise: level for level in [self.control, *self.levels]}

    @cached_property
    def analysis(self) -> dict[str, object]:
        return {
            "half_lives": {metric: asdict(life) for metric, life in self.centre.half_lives.items()},
            "fits": {metric: asdict(fit) for metric, fit in self.centre.fits.items()},
        }

    def as_json(self) -> dict[str, object]:
        """Its entry in data.json."""
        files = {"file": f"{self.stem}.json", "page": f"{self.stem}.html"}
        return {"label": self.centre.label, **files, **self.analysis}

    def publish(self, normalised: bool, sheet: Sheet) -> None:
        centre = self.centre
        record = {
            "label": centre.label,
            "embedding": centre.embedding,
            "radius": centre.radius,
            "reference": centre.reference,
            "keystrings": centre.shown_keystrings,
            "control": self.control,
            "levels": self.levels,
            "plain_at_equal_distance": self.matched,
            **self.analysis,
        }
        sheet.json(f"{self.stem}.json", record)
        caption = (
            f"{self.name}: {len(self.levels[0].definitions):,} directions at each noise and "
            f"{len(centre.control)} without, with 95% intervals."
        )
        if normalised:
            caption += (
                " The second number under a bar is the mean distance at which its points landed."
            )
        panels = [self._panel(metric, normalised, sheet) for metric in centre.metrics]
        chart = sheet.chart(self.stem, panels, caption)
        if centre.noken is None and centre.label.strip():
            sheet.offer("tokens", centre.label.strip(), chart)
        intro = sheet.part("centre", centre=centre, stem=self.stem, chart=chart)
        sheet.evidence(self.stem, self.name, self._groups(), intro)

    def _level(self, noise: float, found: list[Definition]) -> Level:
        return Level(noise, found, self.centre.estimates(found))

    def _panel(self, metric: Metric, normalised: bool, sheet: Sheet) -> Panel:
        marks = [
            Mark(
                noise,
                level.estimates[metric],
                sheet.link(f"{self.stem}.html", anchor(noise)),
                label=f"{level.mean_distance:.2f}" if normalised else "",
            )
            for noise, level in self.by_noise.items()
        ]
        top = 5 * math.ceil(self.centre.reference.length / 5) if metric == "shared" else 1
        return Panel(METRICS[metric], "columns", NOISE, unit(metric), marks, top)

    def _groups(self) -> list[Group]:
        marked = matcher(self.centre.shown_keystrings)
        # The part that a definition shares with a withheld reference would show how that begins.
        reference = None if self.centre.reference.withheld else self.centre.reference

        def group(level: Level, title: str, matched: bool = False) -> Group:
            note = " ".join(f"{METRICS[m]}: {value}." for m, value in level.estimates.items())
            where = anchor(level.noise, matched)
            return Group(where, title, level.definitions, note, marked, reference)

        return [
            *(group(x, f"Noise {n:g}" if n else "No noise") for n, x in self.by_noise.items()),
            *(group(x, f"Plain, as far as normalised {x.noise:g}", True) for x in self.matched),
        ]
