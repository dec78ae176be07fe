"""The shapes of the curves: which law fits, whether they oscillate, and circular definitions."""

from collections import Counter
from dataclasses import replace

from generator.basics import display
from generator.draw.panels import Mark
from generator.kinds.neighbourhood import terms
from generator.kinds.neighbourhood.results import Cohort, Results
from generator.site.sheet import Sheet
from generator.space import decay
from generator.space.neighbourhoods import COUNTED, Centre, Metric, pooled
from generator.space.oscillation import find_rises
from generator.space.statistics import Estimate

CURVES = {
    "power law": "a power law",
    "exponential": "an exponential",
    "logistic": "a logistic curve",
}
TESTED: tuple[Metric, ...] = ("meaning", "exact")  # for oscillation


def render(results: Results, sheet: Sheet) -> None:
    sheet.values(circular=_circular(results, sheet))
    if results.is_adaptive:
        sheet.values(
            shape="Adaptive noise samples near the half-life, so it cannot tell a curve’s shape.",
            oscillation="An oscillation would need fixed sizes of noise to show.",
        )
    else:
        sheet.values(shape=_fits(results.centres), oscillation=_oscillation(results.pool))


def _fits(centres: list[Centre]) -> str:
    sentences = []
    for metric in COUNTED:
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
            said = ", and ".join(verdicts)
            sentences.append(f"In {terms.SHORT[metric]}, over {among}, the data {said}.")
    return " ".join(sentences) or "There is no decay to fit."


def _oscillation(centres: list[Centre]) -> str:
    first = centres[0]
    if len(first.counts("exact")) < 2:
        return "An oscillation would need more sizes of noise to show."
    metrics = [metric for metric in TESTED if metric in first.metrics]
    curves = [(centre, metric) for metric in metrics for centre in centres]
    total = len(first.levels[0].definitions)
    rises = find_rises([centre.counts(metric) for centre, metric in curves], total)
    measures = display.listing([terms.SHORT[metric] for metric in metrics])
    steps = f"{display.plural(rises.steps, 'step')} from one size of noise to the next"
    if not rises.rising:
        return f"In {measures}, no centre’s count rises at any of the {steps}."
    seen = f"In {measures}, a centre’s count rises at {rises.rising:,} of the {steps}."
    if rises.p >= terms.SIGNIFICANT:
        return (
            f"{seen} Chance alone would do as much to curves that only fall "
            f"({terms.p_value(rises.p)}), so there is no evidence of an oscillation."
        )
    centre, metric = curves[rises.worst]
    whose = centre.label if centre.noken is not None else terms.name(centre)
    return (
        f"{seen} That is more than chance would do to curves that only fall "
        f"({terms.p_value(rises.p)}). The clearest rise is in {terms.SHORT[metric]}, for {whose}."
    )


def _circular(results: Results, sheet: Sheet) -> str:
    """A word that is in its own definition already cannot show the rise."""
    words = [
        centre
        for centre in results.pool
        if "circular" in centre.metrics and not centre.control.estimates["circular"].count
    ]
    if not words:
        return "No centre is a word whose own definition does without it."
    among = f"the {display.plural(len(words), 'word')} whose own definitions do without the word"
    if len(words) == 1:
        among = f"{terms.name(words[0])}, whose own definition does without the word"
    curve = {levels[0].noise: pooled(levels, "circular") for levels in Cohort("", words).curve}
    if not any(each.count for each in curve.values()):
        return f"Around {among}, no definition holds it."
    marks = [
        Mark(noise, share, sheet.link("levels.html", terms.anchor(noise)))
        for noise, share in curve.items()
    ]
    sheet.chart(
        "circular-curve",
        [replace(terms.line_panel("circular", terms.NOISE, marks), top=None)],
        f"Around {among}: {display.plural(marks[-1].y.total, 'definition')} at each size of "
        "noise, with 95% intervals.",
        columns=1,
    )
    noisy = {noise: share for noise, share in curve.items() if noise} or curve
    return f"Around {among}, {_rise_and_fall(noisy)}"


def _rise_and_fall(curve: dict[float, Estimate]) -> str:
    """Intervals that do not overlap are a strict enough test to allow for choosing the peak."""
    peak = max(curve, key=lambda noise: curve[noise].value)
    first, last = min(curve), max(curve)
    ends = [
        f"{display.percent(curve[noise].value)} at {noise:g}"
        for noise in dict.fromkeys([first, last])
        if noise != peak
    ]
    highest = f"the share that hold it is highest at a noise of {peak:g}, with {curve[peak]}"
    if not ends:
        return f"{highest}."
    verdicts = {
        (True, True): "So circular definitions rise and then fall.",
        (True, False): "The rise is clear, but no fall is.",
        (False, True): "The fall is clear, but no rise is.",
        (False, False): "Neither a rise nor a fall is clear.",
    }
    rises, falls = (curve[peak].differs_from(curve[noise]) for noise in (first, last))
    return f"{highest}, against {display.listing(ends)}. {verdicts[rises, falls]}"
