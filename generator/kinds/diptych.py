"""`diptych`: two drafts or translations. What they share holds its place, and recedes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field

from generator.basics import display
from generator.draw.canvas import Picture, Recipe
from generator.errors import NokenError
from generator.kinds.draft import Draft, Side
from generator.kinds.painted import LIGHT_SVG, NOT_IN_RECIPE, Painted
from generator.kinds.placard import Placard, Wording
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.site.templating import Context
from generator.source.controls import BarePaper, Contrast, Density, LineWeight, Variation
from generator.source.documents import title_from
from generator.source.fields import Keyword
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space import drafts
from generator.space.drafts import Merged

GAP = 0.1  # between the two pictures, in their height
LEAST_SHARED = 0.15  # of the words. With fewer, as in two languages, each has the sheet to itself.
LOOK = {"style", "palette", "contrast", "density", "line_weight", "paper", "variation"}
Two = Field(min_length=2, max_length=2)


@dataclass(frozen=True)
class Half:
    exhibit: str
    label: str
    settings: Draft[object]
    results: object


@dataclass(frozen=True)
class Pair:
    halves: list[Half]
    shared: int  # words
    merged: Merged | None  # unless they share too few
    sides: dict[str, list[Side]] = field(default_factory=dict)  # as painted, by the look


class Diptych(Painted[Pair]):
    """It looks as its first artwork does, but for the keys that it gives."""

    exhibits: Annotated[list[str], Two]
    labels: Annotated[list[Keyword], Two] | None = None
    style: str | None = None
    aspect: Annotated[float, Field(ge=0.5, le=5)] | None = None
    contrast: Contrast | None = None
    density: Density | None = None
    line_weight: LineWeight | None = None
    paper: BarePaper | None = None
    variation: Variation | None = None

    lies_wide = True

    def uses(self) -> dict[str, list[str]]:
        return {"exhibits": self.exhibits}

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        first, second = used
        if not (isinstance(first, Draft) and isinstance(second, Draft)) or first is second:
            raise NokenError("exhibits: these are not two artworks.", "Name two different ones.")
        first.check_beside(second)
        self._looking(first.in_whole_words()).check(site, [])

    def method(self, lookup: Lookup) -> dict[str, object]:
        first = lookup.settings(self.exhibits[0], Draft).in_whole_words()
        unsaid = {"drawing"} - first.model_fields_set  # so that earlier diptychs keep their bytes
        look = first.model_dump(exclude=NOT_IN_RECIPE | unsaid, exclude_none=True)
        return {**super().method(lookup), "first": look}

    def recipe(self, title: str, site: SiteSettings, provenance: Mapping[str, object]) -> Recipe:
        recipe = super().recipe(title, site, provenance)
        if not self.palette:  # it is then the first artwork's, which the provenance names
            del recipe["palette"]
        return recipe

    def compute(self, lookup: Lookup) -> Pair:
        by_name = {name: lookup.settings(name, Draft).in_whole_words() for name in self.exhibits}
        named = list(by_name.values())
        results = lookup.each(by_name, lambda name: by_name[name].compute(lookup.of(name)))
        first, second = (each.words(found) for each, found in zip(named, results, strict=True))
        passages = drafts.shared_passages(first, second)
        shared = sum(passage.size for passage in passages)
        is_aligned = 2 * shared >= LEAST_SHARED * (len(first.shown) + len(second.shown))
        merged = drafts.merge(first, second, passages) if is_aligned else None
        titles = [each.title or title_from(n) for each, n in zip(named, self.exhibits, strict=True)]
        halves = map(Half, self.exhibits, self.labels or titles, named, results)
        return Pair(list(halves), shared, merged)

    def picture(self, results: Pair, site: SiteSettings) -> Picture:
        left, right = (side.picture for side in self._sides(results, site))
        return left.beside(right, GAP * left.cells.size[1])

    def placard(self, results: Pair, picture: Picture, site: SiteSettings) -> Placard:
        left, right = self._sides(results, site)
        wordings = self._wordings(results, site)
        onward = [
            replace(each, cell=each.cell + len(left.picture.colours))
            for each in wordings[1].readings
        ]
        key = {entry.name: entry for entry in [*left.placard.key, *right.placard.key]}
        return replace(
            left.placard,
            story=f"A language model read two versions of a text. {self._finding(results, site)}",
            guide=self._guide(results, site),
            key=sorted(key.values(), key=lambda entry: not entry.examples),  # the grey goes last
            greatest_surprise=None,
            wordings=[wordings[0], replace(wordings[1], readings=onward)],
            author=_both(left.placard.author, right.placard.author),
            date=_both(left.placard.date, right.placard.date),
        )

    def table(self, results: Pair, lookup: Lookup, site: SiteSettings) -> list[Record]:
        return self._records(results, site)

    def render(self, results: Pair, sheet: Sheet) -> Context:
        picture = self.picture(results, sheet.site)
        placard = self.placard(results, picture, sheet.site)
        records = self._records(results, sheet.site)
        data = {"exhibits": self.exhibits, "shared": results.shared, "words": records}
        sheet.json("data.json", data, "The words of both")
        sheet.csv("words.csv", records, "The words of both")
        sheet.values(finding=self._finding(results, sheet.site), shared=f"{results.shared:,}")
        sheet.out.credit = ", ".join(filter(None, [placard.author, placard.date]))
        is_light = len(self.publish_still(picture, sheet, placard.guide)) < LIGHT_SVG
        image = "art.svg" if is_light else "art.webp"
        return {"placard": placard, "exhibits": self.exhibits, "image": image}

    def _looking(self, first: Draft[object]) -> Draft[object]:
        own = self.model_dump(include=LOOK, exclude_none=True)
        if self.aspect:
            own["aspect"] = max(self.aspect - GAP, GAP) / 2
        return first.model_copy(update=own)

    def _sides(self, pair: Pair, site: SiteSettings) -> list[Side]:
        look, key = self._looking(pair.halves[0].settings), self.model_dump_json()
        if key not in pair.sides:
            pair.sides[key] = [
                half.settings.side(half.results, pair.merged, number, look, site)
                for number, half in enumerate(pair.halves)
            ]
        return pair.sides[key]

    def _wordings(self, pair: Pair, site: SiteSettings) -> list[Wording]:
        return [
            replace(side.placard.wordings[0], heading=half.label)
            for half, side in zip(pair.halves, self._sides(pair, site), strict=True)
        ]

    def _records(self, pair: Pair, site: SiteSettings) -> list[Record]:
        return [
            {"exhibit": half.exhibit, "text": word.text, "changed": changed, "cell": word.cell}
            for half, side in zip(pair.halves, self._sides(pair, site), strict=True)
            for word, changed in zip(side.placard.wordings[0].readings, side.changed, strict=True)
        ]

    def _finding(self, pair: Pair, site: SiteSettings) -> str:
        if not pair.merged:
            return "They share too few words to be laid over each other."
        dropped, added = (sum(side.changed) for side in self._sides(pair, site))
        if not dropped + added:
            return "They have the same words."
        return (
            f"The two share {display.plural(pair.shared, 'word')}. The second drops "
            f"{dropped or 'none'} of the first’s, and adds {added or 'none'}."
        )

    def _guide(self, pair: Pair, site: SiteSettings) -> str:
        first, second = (side.placard.guide for side in self._sides(pair, site))
        guide = " ".join(each for each in re.split(r"(?<=\.) ", first) if each in second)
        if not pair.merged:
            return guide
        return (
            f"{guide} Shared words are pale, and lie in the same place on both sides. A word that "
            "only one side has is in full colour, and the other side keeps its place empty."
        )


def _both(first: str | None, second: str | None) -> str:
    return display.listing(list(dict.fromkeys(filter(None, [first, second]))))
