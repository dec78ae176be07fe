"""`glitches`: the tokens that a model never learnt, and where they lie in the void."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from generator.basics import display
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds.kind import Defining
from generator.questions.measuring import Measure, Measures
from generator.questions.suspecting import FindSuspects, Repeat, Suspect, Suspects
from generator.questions.writing import Define
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.tables import CENTROID, Record, Row
from generator.site.templating import Context
from generator.space.clouds import Listed, Shell
from generator.space.definition import Definition
from generator.space.points import Written
from generator.space.statistics import Estimate, exactly, share

CAN_REPEAT = 0.01  # Land and Bartolo's threshold
POOR_COPIER = 0.25  # of ordinary tokens that a model fails to repeat
OPENING = 8  # tokens that two definitions share, to count as beginning alike
BANDS = 5  # into which the suspects are cut, by rank
BINS_JOINED = 2  # of the histogram of all tokens
ON_PAGE = 300


@dataclass(frozen=True)
class Tested:
    token: Suspect
    repeated: float  # the probability with which the model copies it
    definition: Definition
    around: Sequence[Definition]  # of random points at its radius

    @property
    def fails(self) -> bool:
        return self.repeated < CAN_REPEAT

    @property
    def is_like_the_void(self) -> bool:
        """Whether a random point's definition begins as its own does."""
        opening = min(OPENING, self.definition.length)
        return any(self.definition.shared_tokens(other) >= opening for other in self.around)

    @property
    def shell(self) -> float:
        return _shell(self.token)

    def as_json(self) -> dict[str, object]:
        found = {"repeated": self.repeated, "like_the_void": self.is_like_the_void}
        return {**self.token.as_json(), **found, "definition": self.definition}


@dataclass(frozen=True)
class Band:
    name: str
    anchor: str
    tokens: list[Tested]


@dataclass(frozen=True)
class Catch:
    suspects: Suspects
    candidates: list[Tested]
    controls: list[Tested]
    shells: dict[float, list[Definition]]
    measures: Measures

    @property
    def glitches(self) -> list[Tested]:
        return [tested for tested in self.candidates if tested.fails]

    @property
    def bands(self) -> list[Band]:
        edges = np.unique(np.linspace(0, len(self.candidates), BANDS + 1).round().astype(int))
        suspects = [
            Band(f"Suspects {start + 1}–{stop}", f"from-{start + 1}", self.candidates[start:stop])
            for start, stop in pairwise(edges)
        ]
        return [*suspects, Band("Ordinary tokens", "ordinary", self.controls)]


class Glitches(Defining[Catch]):
    candidates: Annotated[int, Field(ge=1, le=1500)] = 200
    controls: Annotated[int, Field(ge=1, le=1500)] = 100
    samples: Annotated[int, Field(ge=1, le=1000)] = 50

    follow_ups = (Repeat, Define)

    def compute(self, lookup: Lookup) -> Catch:
        measures = lookup.ask(Measure(lookup.model))
        question = FindSuspects(lookup.model, self.candidates, self.controls, self.seed)
        suspects = lookup.ask(question).one()
        tokens = suspects.tokens + suspects.controls
        ids = tuple(token.id for token in tokens)
        repeated = lookup.ask(Repeat(lookup.model, ids))
        defined = self.define(lookup, Listed(tuple(map(Written, ids))), len(ids))
        asked = {
            radius: self.define(lookup, Shell(radius, self.seed), self.samples)
            for radius in sorted(set(map(_shell, tokens)))
        }
        shells = {radius: reply.all() for radius, reply in asked.items()}
        tested = [
            Tested(token, chance, definition, shells[_shell(token)])
            for token, chance, definition in zip(tokens, repeated.all(), defined.all(), strict=True)
        ]
        count = len(suspects.tokens)
        return Catch(suspects, tested[:count], tested[count:], shells, measures.one())

    def rows(self, results: Catch) -> Iterator[Row]:
        for role, tokens in [("suspect", results.candidates), ("control", results.controls)]:
            for tested in tokens:
                own: Record = {
                    "role": role,
                    "radius": tested.token.radius,
                    "repeated": tested.repeated,
                }
                yield Row(tested.definition, tested.token.text, 0.0, own=own)
        for radius, definitions in results.shells.items():
            own = {"role": "random point", "radius": radius, "repeated": None}
            yield from (Row(definition, CENTROID, own=own) for definition in definitions)

    def render(self, results: Catch, sheet: Sheet) -> Context:
        glitches, controls = results.glitches, results.controls
        failing, by_chance = _failing(results.candidates), _failing(controls)
        data = {
            "tokens": glitches,
            "cleared": [tested for tested in results.candidates if not tested.fails],
            "controls": controls,
            "tied": results.suspects.is_tied,
            "reference": results.suspects.reference,
            "shells": [{"radius": r, "definitions": found} for r, found in results.shells.items()],
        }
        sheet.json("data.json", data, "Tokens and definitions")
        _publish_evidence(results, sheet)
        if glitches:
            _chart_distances(results, sheet)
            _list(results, sheet)
        _chart_repeats(results, sheet)
        if by_chance.value >= POOR_COPIER:
            sheet.out.notices.append(
                "Many ordinary tokens fail too, so failing says little about this model’s tokens."
            )
        sheet.values(
            finding=_finding(results),
            count=len(glitches),
            failing=failing,
            control=by_chance,
            place=_place(results),
            likeness=self._likeness(results),
        )
        return {"suspects": results.suspects, "can_repeat": CAN_REPEAT}

    def _likeness(self, results: Catch) -> str:
        if not results.glitches:
            return ""
        # Near the centroid the void has few answers, so there a match comes easily.
        edge = min(tested.token.radius for tested in results.controls)
        groups = {
            "glitch tokens that lie nearer in than any ordinary one tried": [
                tested for tested in results.glitches if tested.token.radius < edge
            ],
            "glitch tokens as far out as ordinary ones": [
                tested for tested in results.glitches if tested.token.radius >= edge
            ],
            "ordinary tokens": results.controls,
        }
        counts = [
            f"{sum(tested.is_like_the_void for tested in tokens):,} of the {len(tokens):,} {name}"
            for name, tokens in groups.items()
            if tokens
        ]
        return (
            f"A definition is like the void’s if its first {OPENING} tokens are those of one of "
            f"{display.plural(self.samples, 'random point')} at the same radius. That holds for "
            f"{display.listing(counts)}."
        )


def _shell(token: Suspect) -> float:
    return round(token.radius, 1)


def _failing(tokens: Sequence[Tested]) -> Estimate:
    return share(sum(tested.fails for tested in tokens), len(tokens))


def _finding(results: Catch) -> str:
    failing, by_chance = _failing(results.candidates), _failing(results.controls)
    counts = (
        f"The model cannot repeat {failing.count:,} of its "
        f"{display.plural(failing.total, 'least trained token')}, against {by_chance.count:,} of "
        f"{display.plural(by_chance.total, 'ordinary one')}."
    )
    if not results.glitches:
        return counts
    first = results.glitches[0].token.text
    return f"{counts} The first of them is “{display.token(first.strip() or first)}”."


def _place(results: Catch) -> str:
    if not results.glitches:
        return ""
    radii = [tested.token.radius for tested in results.glitches]
    inside = sum(radius < results.measures.zone[0] for radius in radii)
    return (
        f"They lie {min(radii):.2f} to {max(radii):.2f} token radii from the centroid, with a "
        f"median of {np.median(radii):.2f}. Of the {len(radii):,}, {inside:,} are nearer to it "
        "than 97.5% of all tokens."
    )


def _list(results: Catch, sheet: Sheet) -> None:
    shown = results.glitches[:ON_PAGE]
    which = f"The first {ON_PAGE}" if len(results.glitches) > ON_PAGE else "All"
    sheet.figure(
        "tokens",
        sheet.part("glitches", tested=shown),
        f"{which} that the model cannot repeat, least trained first. Under each one’s "
        "definition is that of a random point about as far from the centroid.",
    )
    lines = (f"{each.token.text.strip()} {each.definition.text.strip()}" for each in shown)
    sheet.searchable(sheet.link(fragment="tokens"), "Tokens", lines)


def _chart_repeats(results: Catch, sheet: Sheet) -> None:
    marks = []
    for band in results.bands:
        part, link = _failing(band.tokens), sheet.link("tested.html", band.anchor)
        marks.append(Mark(band.name, part, link, label=f"{part.count} of {part.total}"))
    sheet.chart(
        "repeats",
        [Panel("", "rows", Axis(), "Share that the model cannot repeat", marks, top=1)],
        "The suspects, least trained first, and ordinary tokens drawn at random, with 95% "
        "intervals. Each bar leads to its tokens.",
    )


def _chart_distances(results: Catch, sheet: Sheet) -> None:
    histogram, glitches = results.measures.histogram, results.glitches
    edges = np.array(histogram.edges[::BINS_JOINED])
    radii = np.clip([tested.token.radius for tested in glitches], edges[0], edges[-1])
    counts = {
        "All tokens": np.reshape(histogram.counts, (-1, BINS_JOINED)).sum(axis=1),
        "Those that it cannot repeat": np.histogram(radii, edges)[0],
    }
    axis, middles = Axis("Distance from the centroid", "token radii"), (edges[:-1] + edges[1:]) / 2
    panels = [
        Panel(
            title,
            "histogram",
            axis,
            "Tokens",
            [Mark(float(x), exactly(int(n))) for x, n in zip(middles, row, strict=True)],
        )
        for title, row in counts.items()
    ]
    caption = (
        f"The distances from the centroid of all {results.measures.tokens:,} tokens, and of the "
        f"{len(glitches):,} that the model cannot repeat."
    )
    sheet.chart("distances", panels, caption, columns=1)


def _publish_evidence(results: Catch, sheet: Sheet) -> None:
    sheet.page("tested.html", "Every token tested", "kinds/tested.html", bands=results.bands)
    groups = [
        Group(f"radius-{radius:g}", f"Radius {radius:g}", definitions)
        for radius, definitions in results.shells.items()
    ]
    sheet.evidence("void", "Random points at the tokens’ radii", groups)
