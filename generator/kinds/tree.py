"""`tree`: all the likely definitions of one point, not just the likeliest."""

from typing import Annotated, Any

from pydantic import Field

from generator import display
from generator.errors import NokenError
from generator.jobs.measure import Locate
from generator.kinds.base import one_of
from generator.kinds.growing import Growing
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source import defaults
from generator.source.fields import Prompt, Vectors, Word
from generator.source.settings import SiteSettings
from generator.space.points import Centroid, Given, Point, Token

Results = tuple[dict[str, Any], dict[str, Any]]


class Tree(Growing):
    token: Word | None = None
    vector: Vectors = None
    row: Annotated[int, Field(ge=0)] = 0
    probe: str | None = None
    prompt: Prompt = defaults.TREE_PROMPT

    follow_ups = ()

    @classmethod
    def inherit(cls, own: dict[str, Any], site: SiteSettings) -> dict[str, Any]:
        """A tree does not take the site's prompt."""
        return super().inherit({"prompt": defaults.TREE_PROMPT} | own, site)

    @property
    def growing_prompt(self) -> str:
        return self.prompt

    def uses(self) -> dict[str, list[str]]:
        return {"probe": [self.probe]} if self.probe else {}

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        if self.model_fields_set & {"token", "vector", "probe"}:
            one_of(self, "token", "vector", "probe")
        if self.vector is not None and self.row >= len(self.vector):
            raise NokenError(f"row: the file has {len(self.vector)} rows.", "Count them from 0.")
        if used and used[0].kind != "probe":
            raise NokenError(f"probe: `{self.probe}` is not a probe.", "Name a probe exhibit.")

    def method(self, lab: Lab) -> dict[str, Any]:
        """A tree has no chance in it, but a probe's direction has."""
        return {"prompt": self.prompt, "seed": lab.exhibits[self.probe or lab.name].seed}

    def compute(self, lab: Lab) -> Results:
        point: Point = Centroid()
        if self.token is not None:
            point = Token(self.token)
        elif self.vector is not None:
            point = Given(self.vector[self.row])
        elif self.probe:
            point = lab.exhibits[self.probe].point
        (tree,), (located,) = lab.ask([self.grow(lab, point), Locate(lab.model, point)])
        return tree, located

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        tree, located = results
        subject = "the centroid"
        if "token" in located:
            subject = f"the token {display.token(located['token']['text'])}"
        elif self.vector is not None or self.probe:
            subject = "the probe’s direction" if self.probe else "the vector"
        data = self.publish_tree(tree, subject, sheet)
        sheet.json("data.json", data | {"embedding": located["embedding"]}, "The tree")
        words = sheet.out.values["likeliest"].strip()
        sheet.values(finding=f"Along its likeliest branches, {subject} would be “{words}”")
        return {}
