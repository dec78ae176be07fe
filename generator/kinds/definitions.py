"""`definitions`: what the model says that the author's own tokens or vectors mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from generator.basics import display
from generator.kinds.kind import Defining
from generator.questions.measuring import Identify
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.source.fields import Vectors, Words
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.clouds import Listed, Rows
from generator.space.definition import Definition
from generator.space.points import Token

SHOWN = 500  # on the page itself


@dataclass(frozen=True)
class Entry:
    label: str
    definition: Definition


class Definitions(Defining[list[Entry]]):
    tokens: Annotated[Words, Field(min_length=1)] = []
    vectors: Vectors | None = None

    follow_ups = ()

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        self.require_one_of("tokens", "vectors")

    def compute(self, lookup: Lookup) -> list[Entry]:
        if self.vectors is not None:
            rows = self.define(lookup, Rows(self.vectors), len(self.vectors)).all()
            return [Entry(f"row {index}", found) for index, found in enumerate(rows)]
        points = tuple(map(Token, self.tokens))
        definitions = self.define(lookup, Listed(points), len(points))
        names = lookup.ask(Identify(lookup.model, points))
        pairs = zip(names.one(), definitions.all(), strict=True)
        return [Entry(name.text, definition) for name, definition in pairs]

    def render(self, results: list[Entry], sheet: Sheet) -> Context:
        found = [entry.definition for entry in results]
        records = [
            {
                "label": entry.label,
                "radius": entry.definition.distance,
                **entry.definition.as_json(),
            }
            for entry in results
        ]
        sheet.json("data.json", {"definitions": records}, "Definitions")
        sheet.definitions_csv(["label"], (([entry.label], entry.definition) for entry in results))
        sheet.evidence("all", "All definitions", [Group("all", "Commonest first", found)])
        inputs = display.plural(len(found), "token" if self.tokens else "vector")
        different = display.plural(len({d.wording for d in found}), "different definition")
        sheet.values(finding=f"The model gives {different} for {inputs}.", samples=len(found))
        caption = f"The prompt is “{self.prompt}”, with each vector in place of the braces."
        if len(found) > SHOWN:
            caption += f" These are the first {SHOWN} of {len(found):,}."
        entries = [
            (display.token(entry.label) if self.tokens else entry.label, entry.definition)
            for entry in results[:SHOWN]
        ]
        sheet.figure("glossary", sheet.part("glossary", entries=entries), caption)
        return {}
