"""How the pages of a neighbourhood name things."""

from collections.abc import Sequence

from generator.basics import display
from generator.draw.panels import Axis, Mark, Panel
from generator.space.clouds import Mode
from generator.space.neighbourhoods import METRICS, Centre, Metric

NOISE = Axis("Noise", "token radii")
SUBJECTS: dict[Metric, str] = {
    "meaning": "the share of definitions that keep the meaning",
    "keystring": "the share of definitions with a keystring",
    "shared": "the number of tokens before a definition diverges",
    "exact": "the share of exact matches",
}
SHORT: dict[Metric, str] = {
    "meaning": "meaning kept",
    "exact": "exact matches",
    "keystring": "keystrings",
}
SIGNIFICANT = 0.05
MOST_NAMED = 6  # centres in one sentence


def anchor(noise: float, twin: Mode | None = None) -> str:
    """`twin` is the mode of the points that a normalised exhibit samples beside its own."""
    stem = {None: "noise", "matched": "plain", "plain": "angle"}[twin]
    return f"{stem}-{noise!r}"


def heading(noise: float, twin: Mode | None = None) -> str:
    if twin:
        return f"Plain, {'as far as' if twin == 'matched' else 'turned as'} normalised {noise:g}"
    return f"Noise {noise:g}" if noise else "No noise"


def unit(metric: Metric) -> str:
    return "Mean tokens" if metric == "shared" else "Share of definitions"


def line_panel(metric: Metric, axis: Axis, marks: Sequence[Mark], cohort: str = "") -> Panel:
    title = f"{METRICS[metric]}, {cohort.lower()}" if cohort else METRICS[metric]
    top = None if metric == "shared" else 1
    return Panel(title, "linear", axis, unit(metric), marks, top)


def sizes(panels: Sequence[Panel]) -> str:
    """How many definitions stand behind a mark that has noise."""
    marks = [mark for panel in panels for mark in panel.marks]
    totals = {mark.y.total for mark in marks if mark.x} or {mark.y.total for mark in marks}
    return display.plural_span(totals, "definition")


def name(centre: Centre) -> str:
    if centre.noken is not None:
        return f"noken {centre.noken}"
    return f"“{display.one_line(centre.label.strip()) or centre.title}”"


def names(centres: Sequence[Centre]) -> str:
    if len(centres) <= MOST_NAMED:
        return display.listing([name(centre) for centre in centres])
    first = [name(centre) for centre in centres[: MOST_NAMED - 1]]
    return display.listing([*first, display.plural(len(centres) - len(first), "other")])


def p_value(p: float) -> str:
    said = "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
    return said.replace(" ", "\N{NO-BREAK SPACE}")
