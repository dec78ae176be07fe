"""`artwork`: a text, coloured by how each token differs from the one that the model predicted."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from generator.basics.sealed import Sealed
from generator.draw.canvas import Picture, Recipe
from generator.draw.styles import STYLES
from generator.errors import NokenError
from generator.kinds.artwork import page
from generator.kinds.artwork.composition import Composition
from generator.kinds.painted import Painted
from generator.questions.placing import ATLAS_SIDE, Atlas, Colour, Grammar, LayOut
from generator.questions.predicting import Predict, SampleReference, Tokenise
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.site.templating import Context
from generator.source import cleaning
from generator.source.fields import Text
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.source.validation import suggest
from generator.space.passage import Passage


class Artwork(Painted[Composition]):
    text: Text
    style: str = "mosaic"
    grammar: Grammar = "remove"
    layout: Literal["text", "atlas"] = "text"
    axes_from: str | None = None
    aspect: Annotated[float, Field(ge=0.2, le=5)] = 1.0
    line_breaks: Literal["auto", "keep", "join"] = "auto"
    publish_text: bool = True
    contact_sheet: bool = False
    compare_grammar: bool = False

    follow_ups = (Tokenise, Predict, Colour, LayOut)

    @property
    def usual_palette(self) -> str:
        return STYLES[self.style].palette

    @property
    def private(self) -> bool:
        return not self.publish_text

    @property
    def _words(self) -> str:
        """The text as the model reads it."""
        text = cleaning.strip_gutenberg(self.text.content.unseal())
        if self.line_breaks == "keep":
            return text
        return cleaning.unwrap(text, always=self.line_breaks == "join")

    def uses(self) -> dict[str, list[str]]:
        return {"axes_from": [self.axes_from]} if self.axes_from else {}

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        if self.style not in STYLES:
            raise NokenError(f"style: `{self.style}` is unknown.", suggest(self.style, STYLES))
        self.colours(site)
        if not cleaning.strip_gutenberg(self.text.content.unseal()):
            raise NokenError("text: holds only a Project Gutenberg header.", "Put a text in it.")
        for lender in used:
            self._check_lender(lender)
        if self.private:
            self._check_privacy()

    def read(self, lookup: Lookup) -> Passage:
        return lookup.read(Sealed(self._words), self.private)

    def compute(self, lookup: Lookup) -> Composition:
        model = lookup.model
        reference = lookup.ask(SampleReference(model))
        atlas = lookup.ask(Atlas(model)) if self.layout == "atlas" else None
        passage = self.read(lookup)
        basis = lookup.settings(self.axes_from, Artwork).read(lookup) if self.axes_from else passage
        colours = lookup.ask(Colour(model, passage.reading, basis.reading, reference.one()))

        pieces = passage.pieces.unseal()
        distinct = sorted(set(pieces))
        if atlas:
            table = np.array(atlas.one()) / ATLAS_SIDE
            mapped = np.array([table[list(ids)].mean(axis=0) for ids in distinct])
        else:
            mapped = np.array(lookup.ask(LayOut(model, distinct, self.seed)).one())
        place = dict(zip(distinct, mapped, strict=True))
        return Composition(passage, colours.one(), np.array([place[ids] for ids in pieces]))

    def picture(self, results: Composition, site: SiteSettings) -> Picture:
        return results.paint(self.style, self.colours(site), self.grammar, self.aspect)

    def table(self, results: Composition, lookup: Lookup, site: SiteSettings) -> list[Record]:
        return page.table(self, results, self.picture(results, site))

    def render(self, results: Composition, sheet: Sheet) -> Context:
        return page.render(self, results, sheet)

    def recipe(self, title: str, site: SiteSettings, provenance: Mapping[str, object]) -> Recipe:
        """The hash of a private text is left out: it would confirm a guess."""
        recipe = super().recipe(title, site, provenance)
        if self.publish_text:
            recipe["text_sha256"] = hashlib.sha256(self._words.encode()).hexdigest()
        return recipe

    def _check_lender(self, lender: ExhibitSettings) -> None:
        can_lend = isinstance(lender, Artwork) and not lender.axes_from
        shared = ("model", "revision", "grammar")
        if not can_lend or any(getattr(lender, key) != getattr(self, key) for key in shared):
            raise NokenError(
                f"axes_from: `{self.axes_from}` cannot lend its axes.",
                "Name an artwork with axes of its own, and the same model and grammar.",
            )
        if lender.private != self.private:
            raise NokenError(
                "axes_from: shared axes would let the published text's colours be used to read "
                "the words of the one with publish_text = false.",
                "Remove axes_from, or give both the same publish_text.",
            )

    def _check_privacy(self) -> None:
        if self.text.is_page:
            raise NokenError(
                "text: that file is also a page of the site, whatever publish_text = false says.",
                "Move it into texts/.",
            )
        if self.layout == "atlas":
            raise NokenError(
                "layout: on the atlas a cell's place names its token, so the picture would "
                "spell a text that has publish_text = false.",
                'Use layout = "text".',
            )
        if STYLES[self.style].in_order:
            raise NokenError(
                f"style: `{self.style}` draws the order of the tokens, which publish_text = false "
                "keeps back.",
                "Choose another style.",
            )
