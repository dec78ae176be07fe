"""`definitions`: what the model says that the author's own tokens or vectors mean."""

from typing import Annotated, Any

from pydantic import Field

from generator import display
from generator.jobs.measure import Identify
from generator.kinds.base import Defining, one_of
from generator.lab import Lab
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.source.fields import Vectors, Words
from generator.source.settings import SiteSettings
from generator.space.clouds import Listed, Rows
from generator.space.definitions import Definition
from generator.space.points import Token

Results = tuple[list[Definition], list[str]]
SHOWN = 500  # on the page itself


class Definitions(Defining):
    tokens: Annotated[Words, Field(min_length=1)] = []
    vectors: Vectors = None

    follow_ups = ()

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        one_of(self, "tokens", "vectors")

    def compute(self, lab: Lab) -> Results:
        if not self.tokens:
            (found,) = lab.ask([self.define(lab, Rows(self.vectors), len(self.vectors))])
            return found, [f"row {index}" for index in range(len(found))]
        words = tuple(map(Token, self.tokens))
        jobs = [self.define(lab, Listed(words), len(words)), Identify(lab.model, words)]
        found, (tokens,) = lab.ask(jobs)
        return found, [token["text"] for token in tokens]

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        found, labels = results
        records = [
            {"label": label, "radius": definition["distance"]} | record
            for label, definition, record in zip(labels, found, sheet.records(found), strict=True)
        ]
        sheet.json("data.json", {"definitions": records}, "Definitions")
        rows = zip(labels, found, strict=True)
        sheet.definitions_csv("definitions.csv", ["label"], rows, "Definitions")
        sheet.evidence("all", "All definitions", [Group("all", "Commonest first", found)])
        entries = [
            (display.token(label) if self.tokens else label, sheet.withhold.text(definition))
            for label, definition in zip(labels[:SHOWN], found, strict=False)
        ]
        inputs = display.plural(len(found), "token" if self.tokens else "vector")
        different = display.plural(len({d["text"] for d in found}), "different definition")
        sheet.values(finding=f"The model gives {different} for {inputs}.", samples=len(found))
        caption = f"The prompt is “{self.prompt}”, with each vector in place of the braces."
        if len(found) > SHOWN:
            caption += f" These are the first {SHOWN} of {len(found):,}."
        sheet.figure("glossary", sheet.part("glossary", entries=entries), caption)
        return {}
