"""Normalised noise: where it lands, and how it compares with plain noise by distance and angle."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
import scipy

from generator.basics import display
from generator.draw.panels import Axis, Mark
from generator.kinds.neighbourhood import terms
from generator.kinds.neighbourhood.results import Cohort, Results
from generator.site.sheet import Sheet
from generator.space import decay
from generator.space.clouds import Mode
from generator.space.neighbourhoods import Level, Metric, pooled

SERIES: dict[Mode, str] = {
    "normalised": "Normalised noise",
    "matched": "Plain noise, equally far",
    "plain": "Plain noise",
}
# Where the levels of a cohort's centres, at one size of noise, stand on a chart's axis.
Placing = Callable[[Cohort, Sequence[Level], Mode], float]


def render(results: Results, sheet: Sheet) -> list[dict[str, float]]:
    """Returns the table of distances."""
    modes = results.centres[0].series
    if "matched" in modes:
        _equal_distance(results, sheet)
    if len(modes) > 1:
        _equal_angle(results, "plain" if "plain" in modes else "matched", sheet)
    return _distance_table(results, sheet)


def _distance(cohort: Cohort, levels: Sequence[Level], mode: Mode) -> float:
    return fmean(level.mean_distance for level in levels)


def _angle(cohort: Cohort, levels: Sequence[Level], mode: Mode) -> float:
    return fmean(
        decay.turn(level.mean_distance if mode == "matched" else level.noise, centre.radius)
        for centre, level in zip(cohort.centres, levels, strict=True)
    )


def _chart(
    key: str, results: Results, twin: Mode, axis: Axis, place: Placing, about: str, sheet: Sheet
) -> None:
    """A panel for each measure or, where there are several cohorts, for each of those."""

    def marks(cohort: Cohort, metric: Metric) -> list[Mark]:
        both: dict[Mode, Mode | None] = {"normalised": None, twin: twin}
        return [
            Mark(
                place(cohort, levels, mode),
                pooled(levels, metric),
                sheet.link("levels.html", terms.anchor(levels[0].noise, section)),
                SERIES[mode],
            )
            for mode, section in both.items()
            for levels in cohort.levels(mode)
        ]

    panels = [
        terms.line_panel(metric, axis, marks(cohort, metric), cohort.title)
        for cohort in results.cohorts
        for metric in ([results.headline] if cohort.title else results.decays)
    ]
    sheet.chart(key, panels, f"{about}: {terms.sizes(panels)} a dot, with 95% intervals.")


def _equal_distance(results: Results, sheet: Sheet) -> None:
    about = (
        "Each normalised point beside a plain one, pushed the same way and exactly as far from "
        "the centre"
    )
    axis = Axis("Real distance", "token radii")
    _chart("equal-distance", results, "matched", axis, _distance, about, sheet)
    sentences = [c.introduce(_at_one_distance(c, results.headline)) for c in results.cohorts]
    sheet.values(equal_distance=" ".join(sentences))


def _at_one_distance(cohort: Cohort, metric: Metric) -> str:
    turned, pushed = cohort.levels("normalised")[-1], cohort.levels("matched")[-1]
    normalised, plain = pooled(turned, metric), pooled(pushed, metric)
    verdict = "The data cannot tell them apart"
    if normalised.differs_from(plain):
        winner = "normalised" if normalised.value > plain.value else "plain"
        verdict = f"So at equal distance, {winner} noise destroys less"
    return (
        f"At a real distance of {_distance(cohort, turned, 'normalised'):.2f}, "
        f"{terms.SUBJECTS[metric]} is {normalised} after normalised noise and {plain} after plain "
        f"noise. {verdict}. Seen from the centroid, the normalised points have turned by "
        f"{_angle(cohort, turned, 'normalised'):.0f}° and the plain ones by "
        f"{_angle(cohort, pushed, 'matched'):.0f}°."
    )


def _equal_angle(results: Results, twin: Mode, sheet: Sheet) -> None:
    about = "Both kinds of noise, by the mean angle through which they turn their centres"
    axis = Axis("Turn about the centroid", "degrees")
    _chart("equal-angle", results, twin, axis, _angle, about, sheet)
    sentences = []
    for cohort in results.cohorts:
        said = [_half_angles(cohort, results.headline, twin)]
        if twin == "plain":
            said.append(_paired(cohort, results.headline))
        sentences.append(cohort.introduce(" ".join(said)))
    sheet.values(equal_angle=" ".join(sentences))


def _half_angles(cohort: Cohort, metric: Metric, twin: Mode) -> str:
    def median(mode: Mode) -> str | None:
        lives = {centre: centre.half_life(metric, mode) for centre in cohort.centres}
        angles = [life.as_angle(centre.radius) for centre, life in lives.items() if life]
        return decay.median(angles) if angles else None

    normalised, plain = median("normalised"), median(twin)
    if not (normalised and plain):
        return "There are no half-lives to compare by angle."
    return (
        f"As a turn about the centroid, the median half-life is {normalised} under normalised "
        f"noise and {plain} under plain noise."
    )


def _paired(cohort: Cohort, metric: Metric) -> str:
    """A sign test on pairs that differ in nothing but their distance from the centroid."""

    def scores(mode: Mode) -> list[float]:
        levels = [x for levels in cohort.levels(mode) for x in levels if metric in x.scores]
        return [score for level in levels for score in level.scores[metric].tolist()]

    gains = np.subtract(scores("normalised"), scores("plain"), dtype=float)
    better, worse = int((gains > 0).sum()), int((gains < 0).sum())
    p = scipy.stats.binomtest(better, better + worse).pvalue if better + worse else 1.0
    verdict = "The data cannot tell them apart"
    if p < terms.SIGNIFICANT:
        winner = "normalised" if better > worse else "plain"
        verdict = f"So at equal angle, {winner} noise destroys less"
    return (
        f"Of {display.plural(len(gains), 'pair')} of points in the same direction from the "
        f"centroid, the normalised one does better in {better:,} and the plain one in {worse:,} "
        f"({terms.p_value(p)}). {verdict}."
    )


def _distance_table(results: Results, sheet: Sheet) -> list[dict[str, float]]:
    rows = []
    everyone = Cohort("", results.centres)
    for levels in everyone.levels("normalised"):
        noise, landed = levels[0].noise, np.concatenate([level.distances for level in levels])
        expected = [decay.normalised_distance(noise, centre.radius) for centre in results.centres]
        rows.append(
            {
                "noise": noise,
                "mean": float(landed.mean()),
                "deviation": float(landed.std()),
                "least": float(landed.min()),
                "most": float(landed.max()),
                "formula": fmean(expected),
                "formula_at_radius_1": decay.normalised_distance(noise, 1),
                "degrees": _angle(everyone, levels, "normalised"),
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
