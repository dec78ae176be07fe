"""`tree`: all the likely definitions of one point, not just the likeliest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from generator.errors import NokenError
from generator.kinds import finished
from generator.kinds.branched import Branched, Growth
from generator.kinds.named import Named, declare, note_scale
from generator.questions.measuring import Locate, Location
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.tables import Row
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import AnyPoint, Prompt, Vectors
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.source.validation import Values
from generator.space.definition import Definition
from generator.space.points import Centroid, Given, Point


@dataclass(frozen=True)
class Grown:
    growth: Growth
    root: Location


class TreeExhibit(Branched[Grown]):
    token: AnyPoint | None = None
    vector: Vectors | None = None
    row: Annotated[int, Field(ge=0)] = 0
    probe: str | None = None
    prompt: Prompt = defaults.TREE_PROMPT

    @classmethod
    def inherit(cls, own: Values, site: SiteSettings) -> Values:
        """A tree does not take the site's prompt."""
        return super().inherit({"prompt": defaults.TREE_PROMPT, **own}, site)

    @property
    def growing_prompt(self) -> str:
        return self.prompt

    def uses(self) -> dict[str, list[str]]:
        return {"probe": [self.probe]} if self.probe else {}

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        if self.model_fields_set & {"token", "vector", "probe"}:
            self.require_one_of("token", "vector", "probe")
        if self.vector is not None and self.row >= len(self.vector):
            raise NokenError(f"row: the file has {len(self.vector)} rows.", "Count them from 0.")
        if used and used[0].kind != "probe":
            raise NokenError(f"probe: `{self.probe}` is not a probe.", "Name a probe exhibit.")

    def method(self, lookup: Lookup) -> dict[str, object]:
        """A tree has no chance in it, but a probe's direction has."""
        return {"prompt": self.prompt, "seed": lookup.exhibits[self.probe or lookup.name].seed}

    def point(self, lookup: Lookup) -> Point:
        if self.token is not None:
            return self.token.point
        if self.vector is not None:
            return Given(self.vector[self.row])
        if self.probe:
            return lookup.settings(self.probe, Branched).point(lookup)
        return Centroid()

    def compute(self, lookup: Lookup) -> Grown:
        root = lookup.ask(Locate(lookup.model, self.point(lookup)))
        return Grown(self.grow(lookup), root.one())

    def rows(self, results: Grown) -> Iterator[Row]:
        """The finished definitions, and then each branch as far as it goes."""
        name = results.root.token
        centre = Named(self.token, name).text if self.token and name else None
        if results.growth.endings:
            yield from finished.as_rows(results.growth.endings, centre)
        for nodes in results.growth.tree.branches():
            ids, widths = tuple(n.id for n in nodes), tuple(len(n.text) for n in nodes)
            definition = Definition("".join(node.text for node in nodes), ids, widths, 0.0)
            own = {"probability": nodes[-1].p, "finished": nodes[-1].ended}
            yield Row(definition, centre, 0.0, own=own)

    def render(self, results: Grown, sheet: Sheet) -> Context:
        subject = "the probe’s direction" if self.probe else "the centroid"
        if self.token and results.root.token:
            point = Named(self.token, results.root.token)
            declare([point], sheet)
            subject = f"the token {point.label}" if point.is_token else point.quoted
        elif self.vector is not None:
            note_scale([results.root.radius], sheet)
            subject = "the vector"
        data = self.publish_tree(results.growth, subject, sheet)
        sheet.json("data.json", {**data, "embedding": results.root.embedding}, "The tree")
        if likeliest := results.growth.likeliest:
            finding = f"The likeliest finished definition found for {subject} is “{likeliest}”."
        else:
            nodes = sheet.out.values["nodes"]
            finding = f"A tree of {nodes} nodes shows how a definition of {subject} would begin."
        sheet.values(finding=finding)
        return {}
