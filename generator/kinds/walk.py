"""`walk`: where one definition gives way to the next, along a point's ray or between two points."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated

import numpy as np
from markupsafe import Markup
from pydantic import Field

from generator.basics import display
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds.kind import Defining
from generator.kinds.named import Named, declare
from generator.questions.measuring import Identify
from generator.results.lookup import Lookup
from generator.site.evidence import mark
from generator.site.sheet import Sheet
from generator.site.tables import CENTROID, Row
from generator.site.templating import Context
from generator.source.fields import Points
from generator.space.clouds import Cloud, Line, Listed, Ray
from generator.space.definition import Definition, commonest
from generator.space.points import Point
from generator.space.statistics import exactly


@dataclass(frozen=True)
class Walked:
    steps: list[Definition]
    points: list[Named]
    references: list[Definition]  # the points' own definitions


@dataclass(frozen=True)
class Stretch:
    """Steps in a row that have one definition."""

    anchor: str
    steps: list[Definition]
    left: float  # where it begins, as a share of the walk
    width: float
    text: Markup

    @property
    def start(self) -> float:
        return self.steps[0].distance

    @property
    def stop(self) -> float:
        return self.steps[-1].distance


class Walk(Defining[Walked]):
    tokens: Annotated[Points, Field(min_length=1, max_length=2)]
    steps: Annotated[int, Field(ge=2, le=1001)] = 61
    reach: Annotated[float, Field(gt=0, le=1e6)] = 6.0

    follow_ups = ()

    @property
    def _is_ray(self) -> bool:
        return len(self.tokens) == 1

    def compute(self, lookup: Lookup) -> Walked:
        points = tuple(given.point for given in self.tokens)
        steps = self.define(lookup, self._route(points), self.steps)
        references = self.define(lookup, Listed(points), len(points))
        names = lookup.ask(Identify(lookup.model, points))
        return Walked(steps.all(), [*map(Named, self.tokens, names.one())], references.all())

    def _route(self, points: tuple[Point, ...]) -> Cloud:
        end = self.reach if self._is_ray else 1
        stops = tuple(np.linspace(0, end, self.steps).round(9).tolist())
        return Ray(points[0], stops) if self._is_ray else Line(points[0], points[1], stops)

    def rows(self, results: Walked) -> Iterator[Row]:
        origin = CENTROID if self._is_ray else results.points[0].text
        for step in results.steps:
            yield Row(step, origin, own={"distance": step.distance})

    def render(self, results: Walked, sheet: Sheet) -> Context:
        steps, stretches = results.steps, _stretches(results.steps)
        changes = [stretch.start for stretch in stretches[1:]]
        records = [{"distance": step.distance, **step.as_json()} for step in steps]
        declare(results.points, sheet)
        data = {
            "tokens": [point.text for point in results.points],
            "definitions": records,
            "changes": changes,
        }
        sheet.json("data.json", data, "Definitions")
        sheet.searchable(sheet.link(), "", (step.text for step, _ in commonest(steps)))

        names = [point.quoted for point in results.points]
        origin = "the centroid" if self._is_ray else names[0]
        route = f"from {origin} {'through' if self._is_ray else 'to'} {names[-1]}"
        longest = max(stretches, key=lambda stretch: stretch.width)
        sheet.values(
            finding=f"In {len(steps)} steps {route}, the definition changes "
            f"{display.plural(len(changes), 'time')}; the longest stretch without a change runs "
            f"from {longest.start:.2f} to {longest.stop:.2f} token radii.",
            changes=len(changes),
        )
        sheet.figure(
            "route",
            sheet.part("route", stretches=stretches),
            f"{len(steps)} even steps {route}, in token radii from {origin}. "
            "Words that a definition keeps from the one before it are set in grey.",
        )
        marks = [
            Mark(
                step.distance,
                exactly(step.shared_tokens(reference)),
                sheet.link(fragment=stretch.anchor),
                f"The definition of {point.label}",
            )
            for point, reference in zip(results.points, results.references, strict=True)
            for stretch in stretches
            for step in stretch.steps
        ]
        axis = Axis(f"Distance from {origin}", "token radii")
        sheet.chart(
            "likeness",
            [Panel("", "linear", axis, "Tokens before diverging", marks)],
            f"How far each of the {len(steps)} definitions follows that of "
            f"{' or of '.join(names)}.",
        )
        return {}


def _stretches(steps: list[Definition]) -> list[Stretch]:
    stretches: list[Stretch] = []
    walked = 0
    for _, same in groupby(steps, lambda step: step.tokens):
        run = list(same)
        text = mark(run[0], reference=steps[walked - 1] if walked else None)
        left, width = walked / len(steps), len(run) / len(steps)
        stretches.append(Stretch(f"stretch-{len(stretches)}", run, left, width, text))
        walked += len(run)
    return stretches
