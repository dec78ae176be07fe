"""What the centres of a neighbourhood show together."""

import statistics
from collections import Counter
from dataclasses import asdict, dataclass, field

import numpy as np

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds.named import Named
from generator.kinds.neighbourhood.centre import NOISE, CentreReport, Level, anchor, unit
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.space import decay
from generator.space.neighbourhoods import DECAYS, METRICS, Centre, Metric, distances, pooled
from generator.space.statistics import Estimate
from generator.space.table import Array

SUBJECTS: dict[Metric, str] = {
    "keystring": "the share of definitions with a keystring",
    "shared": "the number of tokens before a definition diverges",
    "exact": "the share of exact matches",
}
FITTED: dict[Metric, str] = {"exact": "exact matches", "keystring": "keystrings"}
CURVES = {
    "power law": "a power law",
    "exponential": "an exponential",
    "logistic": "a logistic curve",
}


@dataclass
class Harvest:
    radius: float
    wanted: int
    tried: int = 0
    found: list[int] = field(default_factory=list)  # indices of the shell's samples

    @property
    def short(self) -> bool:
        return len(self.found) < self.wanted


@dataclass
class Results:
    centres: list[Centre]
    points: list[Named]  # those that the author gave
    harvests: list[Harvest]
    normalised: bool

    @property
    def metrics(self) -> list[Metric]:
        return [m for m in METRICS if any(m in centre.metrics for centre in self.centres)]

    @property
    def noise(self) -> list[float]:
        return list(self.centres[0].levels)

    @property
    def mode(self) -> str:
        return "normalised" if self.normalised else "plain"

    def landed(self, noise: float) -> Array:
        """The distances of all points from their centres."""
        return np.concatenate([distances(centre.levels[noise]) for centre in self.centres])


@dataclass(frozen=True)
class LevelTable:
    anchor: str
    heading: str
    rows: list[tuple[CentreReport, Level]]


def pooled_panels(results: Results, name: str) -> list[Panel]:
    def mark(metric: Metric, noise: float) -> Mark:
        evidence = Link(f"{name}/levels.html", anchor(noise))
        return Mark(noise, pooled(results.centres, metric, noise), evidence)

    steps = sorted({0.0, *results.noise})
    return [_panel(m, NOISE, [mark(m, noise) for noise in steps]) for m in results.metrics]


def render(results: Results, sheet: Sheet) -> Context:
    centres = results.centres
    total = sum(len(found) for centre in centres for found in centre.levels.values())
    sheet.chart(
        "decay",
        pooled_panels(results, sheet.name),
        f"All {display.plural(len(centres), 'centre')} together: {total // len(results.noise):,} "
        f"definitions at each size of {results.mode} noise, with 95% intervals.",
    )
    reports = [CentreReport(centre) for centre in centres]
    for report in reports:
        report.publish(results.normalised, sheet)
    data: dict[str, object] = {"centres": reports, "harvests": [*map(asdict, results.harvests)]}
    if results.normalised:
        data["distances"] = _distance_table(results, sheet)
    if centres[0].matched:
        _equal_distance(results, sheet)
    sheet.json("data.json", data, "Half-lives, fits and the list of centres")
    titles = {metric: METRICS[metric] for metric in results.metrics}
    tables = _level_tables(reports)
    sheet.page("levels.html", "Centres by noise", "levels.html", tables=tables, metrics=titles)
    control = pooled(centres, "exact", 0.0)
    sheet.values(
        finding=_ranking(reports, sheet),
        shape=_shapes(centres),
        control=f"{control.count:,} of {control.total:,}",
        centres=f"{len(centres):,}",
        samples=f"{total:,}",
    )
    return {"reports": reports}


def _panel(metric: Metric, axis: Axis, marks: list[Mark]) -> Panel:
    top = None if metric == "shared" else 1
    return Panel(METRICS[metric], "linear", axis, unit(metric), marks, top)


def _level_tables(reports: list[CentreReport]) -> list[LevelTable]:
    tables = []
    for noise in reports[0].by_noise:
        rows = [(report, report.by_noise[noise]) for report in reports]
        tables.append(LevelTable(anchor(noise), f"Noise {noise:g}", rows))
    for index, level in enumerate(reports[0].matched):
        rows = [(report, report.matched[index]) for report in reports]
        heading = f"Plain, as far as {level.noise:g}"
        tables.append(LevelTable(anchor(level.noise, matched=True), heading, rows))
    return tables


def _ranking(reports: list[CentreReport], sheet: Sheet) -> str:
    """Chart the centres by the half-life nearest to meaning that most have, and sum it up."""
    having = {m: [each for each in reports if m in each.centre.half_lives] for m in DECAYS}
    metric = next((m for m in DECAYS if 2 * len(having[m]) > len(reports)), None)
    if metric is None:
        return "Without noise there is no decay to measure."
    lives = {report: report.centre.half_lives[metric] for report in having[metric]}
    ranked = sorted(lives, key=lambda report: lives[report].rank, reverse=True)
    marks = [
        Mark(
            _row_label(report),
            _up_to_limit(lives[report]),
            sheet.link(f"{report.stem}.html"),
            label=str(lives[report]),
        )
        for report in ranked
    ]
    caption = (
        f"The noise at which {SUBJECTS[metric]} halves, for "
        f"{display.plural(len(ranked), 'centre')}. The 95% intervals come from resampling, and "
        "leave out the error of interpolating between levels of noise."
    )
    if ranked[0].centre.noken is not None:
        caption += " Each noken’s radius is in brackets."
    panel = Panel("", "ranks", Axis(), "Half-life (token radii of noise)", marks)
    sheet.chart("ranking", [panel], caption)

    median = decay.median(list(lives.values()))
    sheet.values(half_life=median)
    finding = f"{SUBJECTS[metric].capitalize()} halves at a noise of {median} token radii"
    if len(ranked) == 1:
        return f"{finding}."

    def end(report: CentreReport) -> str:
        life, centre = lives[report], report.centre
        owner = f" for “{centre.label.strip()}”" if centre.noken is None else ""
        return life.show(life.value) + owner

    return (
        f"{finding}: the median of {len(ranked)} centres, which range from {end(ranked[-1])} to "
        f"{end(ranked[0])}."
    )


def _up_to_limit(life: decay.HalfLife) -> Estimate:
    return Estimate(life.value or life.limit, life.low or life.limit, life.high or life.limit, 0)


def _row_label(report: CentreReport) -> str:
    centre = report.centre
    if centre.noken is None:
        return report.name
    return (
        f"[{centre.radius:g}] {display.shorten(centre.reference.text, 44)} (noken {centre.noken})"
    )


def _shapes(centres: list[Centre]) -> str:
    sentences = []
    for metric, measure in FITTED.items():
        votes = Counter(each.fits[metric].preferred for each in centres if metric in each.fits)
        among = display.plural(votes.total(), "centre")
        undecided = votes.pop(decay.UNDECIDED, 0)
        verdicts = []
        if votes:
            tally = [f"{CURVES[curve]} for {count}" for curve, count in votes.most_common()]
            verdicts.append(f"prefer {display.listing(tally)}")
        if undecided:
            verdicts.append(f"cannot tell for {undecided}")
        if verdicts:
            sentences.append(f"In {measure}, over {among}, the data {', and '.join(verdicts)}.")
    return " ".join(sentences) or "There is no decay to fit."


def _distance_table(results: Results, sheet: Sheet) -> list[dict[str, float]]:
    rows = []
    for noise in results.noise:
        landed = results.landed(noise)
        expected = [decay.normalised_distance(noise, centre.radius) for centre in results.centres]
        rows.append(
            {
                "noise": noise,
                "mean": float(landed.mean()),
                "deviation": float(landed.std()),
                "least": float(landed.min()),
                "most": float(landed.max()),
                "formula": statistics.mean(expected),
                "formula_at_radius_1": decay.normalised_distance(noise, 1),
            }
        )
    sheet.figure(
        "distances",
        sheet.part("distance_table", rows=rows),
        "How far normalised points land from their centre, in token radii. Noise r at right angles "
        "to a centre at radius ρ lands at ρ√(2 − 2ρ/√(ρ² + r²)); the formula is averaged over "
        "these centres, and also given for ρ = 1.",
    )
    return rows


def _equal_distance(results: Results, sheet: Sheet) -> None:
    def marks(metric: Metric, matched: bool) -> list[Mark]:
        return [
            Mark(
                float(results.landed(noise).mean()),
                pooled(results.centres, metric, noise, matched),
                sheet.link("levels.html", anchor(noise, matched)),
                "Plain noise, equally far" if matched else "Normalised noise",
            )
            for noise in results.noise
        ]

    normalised = {metric: marks(metric, matched=False) for metric in results.metrics}
    plain = {metric: marks(metric, matched=True) for metric in results.metrics}
    axis = Axis("Real distance", "token radii")
    sheet.chart(
        "equal-distance",
        [_panel(metric, axis, normalised[metric] + plain[metric]) for metric in results.metrics],
        "Each normalised point beside a plain one in the same direction and exactly as far from "
        f"the centre: {plain['exact'][0].y.total:,} definitions a dot, with 95% intervals.",
    )
    metric: Metric = "keystring" if "keystring" in plain else "shared"
    turned, pushed = normalised[metric][-1], plain[metric][-1]
    verdict = "The data cannot tell them apart"
    if turned.y.differs_from(pushed.y):
        winner = "normalised" if turned.y.value > pushed.y.value else "plain"
        verdict = f"So at equal distance more survives {winner} noise"
    sheet.values(
        equal_distance=f"At a real distance of {float(turned.x):.2f}, {SUBJECTS[metric]} is "
        f"{turned.y} after normalised noise and {pushed.y} after plain noise. {verdict}."
    )
