"""What the centres of a neighbourhood show together."""

import statistics
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from generator import display
from generator.draw.panels import Mark, Panel
from generator.kinds.neighbourhood import centre as one
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.templating import link
from generator.space import decay
from generator.space.neighbourhoods import DECAYS, METRICS, Centre, distances, pooled
from generator.space.statistics import Estimate

SUBJECTS = {
    "keystring": "the share of definitions with a keystring",
    "shared": "the number of tokens before a definition diverges",
    "exact": "the share of exact matches",
}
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
    harvests: list[Harvest]
    normalised: bool

    @property
    def metrics(self) -> list[str]:
        return [m for m in METRICS if any(m in centre.metrics for centre in self.centres)]

    @property
    def noise(self) -> list[float]:
        return list(self.centres[0].levels)

    def landed(self, noise: float) -> Any:
        return np.concatenate([distances(centre.levels[noise]) for centre in self.centres])


def pooled_panels(results: Results, name: str) -> list[Panel]:
    def mark(metric: str, noise: float) -> Mark:
        href = link(f"{name}/levels.html", one.anchor(noise))
        return Mark(noise, pooled(results.centres, metric, noise), href)

    steps = sorted({0.0, *results.noise})
    return [_panel(m, one.NOISE, [mark(m, noise) for noise in steps]) for m in results.metrics]


def _panel(metric: str, x_title: str, marks: list[Mark]) -> Panel:
    top = None if metric == "shared" else 1
    return Panel(METRICS[metric], "linear", x_title, one.unit(metric), marks, top)


def render(results: Results, sheet: Sheet) -> dict[str, Any]:
    centres = results.centres
    total = sum(len(found) for centre in centres for found in centre.levels.values())
    each = total // len(results.noise)
    sheet.chart(
        "decay",
        pooled_panels(results, sheet.name),
        f"All {display.plural(len(centres), 'centre')} together: {each:,} definitions at each size "
        f"of {'normalised' if results.normalised else 'plain'} noise, with 95% intervals.",
    )
    entries = [one.publish(centre, results.normalised, sheet) for centre in centres]
    data: dict[str, Any] = {"centres": entries, "harvests": list(map(asdict, results.harvests))}
    if results.normalised:
        data["distances"] = _distance_table(results, sheet)
    if centres[0].matched:
        _equal_distance(results, sheet)
    sheet.json("data.json", data, "Half-lives, fits and the list of centres")
    rows = (
        (centre.label, noise, mode, d["distance"], d)
        for centre in centres
        for mode, levels in _modes(centre, results.normalised).items()
        for noise, found in levels.items()
        for d in found
    )
    header = ["centre", "noise", "mode", "distance"]
    sheet.definitions_csv("definitions.csv", header, rows, "All definitions")

    listed = [(centre, one.name(centre), slug(centre.label)) for centre in centres]
    sections = [(one.anchor(n), f"Noise {n:g}", n, False) for n in sorted({0.0, *results.noise})]
    sections += [
        (one.anchor(n, True), f"Plain, as far as {n:g}", n, True) for n in centres[0].matched
    ]
    sheet.page(
        "levels.html", "Centres by noise", "levels.html", centres=listed, sections=sections,
        metrics={metric: METRICS[metric] for metric in results.metrics},
    )  # fmt: skip
    control = pooled(centres, "exact", 0.0)
    sheet.values(
        finding=_ranking(centres, sheet),
        shape=_shapes(centres),
        control=f"{control.count:,} of {control.total:,}",
        centres=f"{len(centres):,}",
        samples=f"{total:,}",
    )
    return {"centres": listed}


def _modes(centre: Centre, normalised: bool) -> dict[str, Any]:
    return {"normalised" if normalised else "plain": centre.levels, "matched": centre.matched}


def _ranking(centres: list[Centre], sheet: Sheet) -> str:
    """Chart the centres by the half-life nearest to meaning that most have, and sum it up."""
    having = {m: [centre for centre in centres if m in centre.half_lives] for m in DECAYS}
    metric = next((m for m in DECAYS if 2 * len(having[m]) > len(centres)), None)
    if metric is None:
        return "Without noise there is no decay to measure."
    ranked = sorted(having[metric], key=lambda centre: centre.half_lives[metric].rank, reverse=True)
    lives = [centre.half_lives[metric] for centre in ranked]
    marks = [
        Mark(
            one.name(centre) if centre.word else _describe(centre, sheet),
            Estimate(life.value or life.limit, life.low or life.limit, life.high or life.limit, 0),
            sheet.link(f"{slug(centre.label)}.html"),
            label=str(life),
        )
        for centre, life in zip(ranked, lives, strict=True)
    ]
    brackets = "" if ranked[0].word else " Each noken’s radius is in brackets."
    sheet.chart(
        "ranking",
        [Panel("", "ranks", "", "Half-life (token radii of noise)", marks)],
        f"The noise at which {SUBJECTS[metric]} halves, for "
        f"{display.plural(len(ranked), 'centre')}. "
        "The 95% intervals come from resampling, and leave out the error of interpolating between "
        f"levels of noise.{brackets}",
    )
    median = decay.median(lives)
    sheet.values(half_life=median)
    finding = f"{SUBJECTS[metric].capitalize()} halves at a noise of {median} token radii"
    if len(ranked) == 1:
        return f"{finding}."
    ends = [
        f"{life.show(life.value)}" + (f" for “{centre.word.strip()}”" if centre.word else "")
        for centre, life in [(ranked[-1], lives[-1]), (ranked[0], lives[0])]
    ]
    return (
        f"{finding}: the median of {len(ranked)} centres, which range from {ends[0]} to {ends[1]}."
    )


def _describe(centre: Centre, sheet: Sheet) -> str:
    number = centre.label.split()[1]
    words = display.shorten(sheet.withhold.text(centre.reference), 44)
    return f"[{centre.located['radius']:g}] {words} (noken {number})"


def _shapes(centres: list[Centre]) -> str:
    sentences = []
    for metric, measure in [("exact", "exact matches"), ("keystring", "keystrings")]:
        votes = Counter(c.fits[metric].preferred for c in centres if metric in c.fits)
        undecided = votes.pop(decay.UNDECIDED, 0)
        tally = [f"{CURVES[curve]} for {count}" for curve, count in votes.most_common()]
        parts = [f"prefer {display.listing(tally)}"] * bool(tally)
        parts += [f"cannot tell for {undecided}"] * bool(undecided)
        if parts:
            among = display.plural(undecided + votes.total(), "centre")
            sentences.append(f"In {measure}, over {among}, the data {', and '.join(parts)}.")
    return " ".join(sentences) or "There is no decay to fit."


def _distance_table(results: Results, sheet: Sheet) -> list[dict[str, float]]:
    radii = [centre.located["radius"] for centre in results.centres]
    rows = [
        {
            "noise": noise,
            "mean": float(results.landed(noise).mean()),
            "deviation": float(results.landed(noise).std()),
            "least": float(results.landed(noise).min()),
            "most": float(results.landed(noise).max()),
            "formula": statistics.mean(decay.normalised_distance(noise, r) for r in radii),
            "formula_at_radius_1": decay.normalised_distance(noise, 1),
        }
        for noise in results.noise
    ]
    sheet.figure(
        "distances",
        sheet.part("distance_table", rows=rows),
        "How far normalised points land from their centre, in token radii. Noise r at right angles "
        "to a centre at radius ρ lands at ρ√(2 − 2ρ/√(ρ² + r²)); the formula is averaged "
        "over these "
        "centres, and also given for ρ = 1.",
    )
    return rows


def _equal_distance(results: Results, sheet: Sheet) -> None:
    def mark(metric: str, noise: float, matched: bool) -> Mark:
        return Mark(
            float(results.landed(noise).mean()),
            pooled(results.centres, metric, noise, matched),
            sheet.link("levels.html", one.anchor(noise, matched)),
            "Plain noise, equally far" if matched else "Normalised noise",
        )

    marks = {
        metric: [
            mark(metric, noise, matched) for matched in (False, True) for noise in results.noise
        ]
        for metric in results.metrics
    }
    sheet.chart(
        "equal-distance",
        [_panel(metric, "Real distance (token radii)", marks[metric]) for metric in marks],
        "Each normalised point beside a plain one in the same direction and exactly as far from "
        f"the centre: {marks['exact'][0].y.total:,} definitions a dot, with 95% intervals.",
    )
    metric = "keystring" if "keystring" in marks else "shared"
    round_, straight = marks[metric][len(results.noise) - 1], marks[metric][-1]
    verdict = "The data cannot tell them apart"
    if round_.y.differs_from(straight.y):
        winner = "normalised" if round_.y.value > straight.y.value else "plain"
        verdict = f"So at equal distance more survives {winner} noise"
    sheet.values(
        equal_distance=f"At a real distance of {float(round_.x):.2f}, {SUBJECTS[metric]} is "
        f"{round_.y} after normalised noise and {straight.y} after plain noise. {verdict}."
    )
