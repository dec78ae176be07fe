"""`tree`: all the likely definitions of one point, not just the likeliest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from generator.basics import display
from generator.errors import NokenError
from generator.kinds.branched import Branched
from generator.questions.growing import Tree
from generator.questions.measuring import Locate, Location
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import Prompt, Vectors, Word
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.source.validation import Values
from generator.space.points import Centroid, Given, Point, Token


@dataclass(frozen=True)
class Grown:
    tree: Tree
    root: Location


class TreeExhibit(Branched[Grown]):
    token: Word | None = None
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
            return Token(self.token)
        if self.vector is not None:
            return Given(self.vector[self.row])
        if self.probe:
            return lookup.settings(self.probe, Branched).point(lookup)
        return Centroid()

    def compute(self, lookup: Lookup) -> Grown:
        tree = self.grow(lookup)
        root = lookup.ask(Locate(lookup.model, self.point(lookup)))
        return Grown(tree.one(), root.one())

    def render(self, results: Grown, sheet: Sheet) -> Context:
        subject = self._subject(results.root)
        data = self.publish_tree(results.tree, subject, sheet)
        sheet.json("data.json", {**data, "embedding": results.root.embedding}, "The tree")
        words = sheet.out.values["likeliest"].strip()
        sheet.values(finding=f"Along its likeliest branches, {subject} would be “{words}”")
        return {}

    def _subject(self, root: Location) -> str:
        if root.token:
            return f"the token {display.token(root.token.text)}"
        if self.probe:
            return "the probe’s direction"
        return "the centroid" if self.vector is None else "the vector"
