"""Finished definitions, as trees, probes and decks ask for them and present them."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Annotated, Generic, TypeVar

from markupsafe import Markup
from pydantic import Field

from generator.basics import display
from generator.draw.dendrogram import Node, draw_tree
from generator.kinds.kind import Kind
from generator.questions.finishing import Ending, Endings, Finish
from generator.results.lookup import Lookup, Reply
from generator.site.sheet import Sheet
from generator.site.tables import Row
from generator.site.templating import Part
from generator.source import defaults
from generator.source.fields import Length
from generator.space.points import Point

R = TypeVar("R")
BEAM = 100
IN_FIGURE, LONGEST_ROW = 16, 10  # of the likeliest; and words, of the likeliest of each length
IN_TABLE = 3  # of each length
HOW_TO_READ = (
    "The first row is the likeliest, and some longer ones are added. An edge widens with the "
    "probability of everything up to it."
)


class Finishing(Kind[R], Generic[R]):
    length: Length = defaults.LENGTH
    beam: Annotated[int, Field(ge=1, le=500)] | None = None
    fewest_words: Annotated[int, Field(ge=1, le=50)] = 3

    follow_ups = ()

    @property
    def growing_prompt(self) -> str:
        raise NotImplementedError

    @property
    def width(self) -> int:
        """Of the search."""
        return self.beam or BEAM

    def finish(self, lookup: Lookup, point: Point) -> Reply[Endings]:
        prompt = self.growing_prompt
        return lookup.ask(
            Finish(lookup.model, prompt, self.length, point, self.width, self.fewest_words)
        )

    @property
    def scope(self) -> str:
        """Which definitions the search is for."""
        return (
            f"of at least {display.plural(self.fewest_words, 'word')}, within {self.length} tokens"
        )

    def certainty(self, endings: Endings) -> str:
        """What the search has proven, and how much of the probability it has found."""
        if not endings.found:
            return f"The search found no finished definition {self.scope}."
        proof = (
            "No finished definition that the search missed can be as likely."
            if endings.is_proven
            else "That is not proven: one that the search missed could have up to "
            f"{display.chance(endings.bound)}."
        )
        return (
            f"The likeliest {self.scope}, has a probability of "
            f"{display.chance(endings.found[0].p)}. {proof} The "
            f"{display.plural(len(endings.found), 'definition')} that were kept hold "
            f"{display.chance(endings.mass)} of the probability."
        )


def wording(ending: Ending) -> str:
    return ending.definition.text.strip()


def as_json(endings: Endings) -> dict[str, object]:
    found = [
        {**ending.definition.as_json(), "words": ending.words, "probability": ending.p}
        for ending in endings.found
    ]
    return {"finished": found, "proven": endings.is_proven, "bound": endings.bound}


def as_rows(endings: Endings, centre: str | None) -> Iterator[Row]:
    for ending in endings.found:
        yield Row(ending.definition, centre, 0.0, own={"probability": ending.p, "finished": True})


def as_tree(endings: Iterable[Ending]) -> Node:
    """Those that may be shown, joined where they begin alike. Their order is kept."""
    root = Node("", 1.0)
    for ending in endings:
        definition, node = ending.definition, root
        if definition.withheld:
            continue
        spans = pairwise(accumulate(definition.widths, initial=0))
        for token, span, reach in zip(definition.token_ids, spans, ending.reach, strict=True):
            node = node.child(Node(definition.text[slice(*span)], reach, token))
        node.child(Node(".", ending.p, finished=True))
    return root


def highlights(endings: Endings) -> Node:
    """Few enough to be read at a glance, and short enough for a row."""
    firsts = [alike[0] for words, alike in endings.by_length().items() if words <= LONGEST_ROW]
    return as_tree(dict.fromkeys([*endings.found[:IN_FIGURE], *firsts]))


def drawing(root: Node, title: str, sheet: Sheet) -> Part:
    return sheet.part("tree", svg=Markup(draw_tree(root, title, ground=None)))


def table(endings: Endings, sheet: Sheet) -> Part:
    return sheet.part("lengths", endings=tabulated(endings))


def tabulated(endings: Endings) -> list[Ending]:
    return [ending for alike in endings.by_length().values() for ending in alike[:IN_TABLE]]
