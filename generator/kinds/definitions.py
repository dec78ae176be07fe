"""`definitions`: what the model says that the author's own points mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from generator.basics import display
from generator.kinds.kind import Defining
from generator.kinds.named import Named, declare, note_scale
from generator.questions.measuring import Identify
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.tables import Record, Row
from generator.site.templating import Context
from generator.source.fields import Points, Vectors
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.clouds import Listed, Rows
from generator.space.definition import Definition

SHOWN = 500  # on the page itself


@dataclass(frozen=True)
class Entry:
    label: str
    definition: Definition
    point: Named | None = None  # None for a row of `vectors`


class Definitions(Defining[list[Entry]]):
    tokens: Annotated[Points, Field(min_length=1)] = []
    vectors: Vectors | None = None

    follow_ups = ()

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        self.require_one_of("tokens", "vectors")

    def compute(self, lookup: Lookup) -> list[Entry]:
        if self.vectors is not None:
            rows = self.define(lookup, Rows(self.vectors), len(self.vectors)).all()
            return [Entry(f"row {index}", found) for index, found in enumerate(rows)]
        points = tuple(given.point for given in self.tokens)
        definitions = self.define(lookup, Listed(points), len(points))
        names = lookup.ask(Identify(lookup.model, points))
        pairs = zip(map(Named, self.tokens, names.one()), definitions.all(), strict=True)
        return [Entry(point.text, definition, point) for point, definition in pairs]

    def rows(self, results: list[Entry]) -> Iterator[Row]:
        for entry in results:
            own: Record = {"label": entry.label, "radius": entry.definition.distance}
            yield Row(entry.definition, entry.label, 0.0, own=own)

    def render(self, results: list[Entry], sheet: Sheet) -> Context:
        found = [entry.definition for entry in results]
        points = [entry.point for entry in results if entry.point]
        declare(points, sheet)
        if not points:
            note_scale([definition.distance for definition in found], sheet)
        records = [
            {
                "label": entry.label,
                "radius": entry.definition.distance,
                **entry.definition.as_json(),
            }
            for entry in results
        ]
        sheet.json("data.json", {"definitions": records}, "Definitions")
        sheet.evidence("all", "All definitions", [Group("all", "Commonest first", found)])
        noun = "token" if all(point.is_token for point in points) else "point"
        inputs = display.plural(len(found), noun if points else "vector")
        different = display.plural(len({d.wording for d in found}), "different definition")
        sheet.values(finding=f"The model gives {different} for {inputs}.", samples=len(found))
        caption = f"The prompt is “{self.prompt}”, with each vector in place of the braces."
        if len(found) > SHOWN:
            caption += f" These are the first {SHOWN} of {len(found):,}."
        entries = [
            (entry.point.label if entry.point else entry.label, entry.definition)
            for entry in results[:SHOWN]
        ]
        sheet.figure("glossary", sheet.part("glossary", entries=entries), caption)
        return {}
