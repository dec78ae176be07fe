"""`artwork`: a text, drawn by how far it departs from what the model predicted."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from generator.basics.sealed import Sealed
from generator.draw import variations
from generator.draw.canvas import Picture, Recipe
from generator.draw.controls import Controls
from generator.draw.forms import FORMS
from generator.draw.styles import STYLES
from generator.errors import NokenError
from generator.kinds.artwork import page, records
from generator.kinds.artwork.composition import Composition, Lettering, Look
from generator.kinds.artwork.placard import describe
from generator.kinds.artwork.side import paint_side
from generator.kinds.artwork.token_cells import TokenCells
from generator.kinds.artwork.word_marks import WordMarks
from generator.kinds.draft import Draft, Side
from generator.kinds.painted import NOT_IN_RECIPE
from generator.kinds.placard import Placard
from generator.questions.interpreting import FindThemes, FindWords, SortWords
from generator.questions.placing import ATLAS_SIDE, Atlas, Colour, Grammar, LayOut, Sites
from generator.questions.predicting import Listen, Predict, SampleReference, Tokenise
from generator.results.lookup import Lookup, Reply
from generator.site.sheet import Sheet
from generator.site.tables import Record
from generator.site.templating import Context
from generator.source import cleaning
from generator.source.controls import BarePaper, Contrast, Density, LineWeight, Variation
from generator.source.credits import Date, Language
from generator.source.fields import Keyword, Text
from generator.source.settings import ExhibitSettings, SiteSettings, Subjects
from generator.source.subjects import SUBJECTS
from generator.source.validation import Values, suggest
from generator.space.drafts import Merged
from generator.space.passage import Passage, Words
from generator.space.table import Array
from generator.space.words import NONE

FormName = Literal["cells", "territories", "score", "path", "islands"]
BEST_FORM = "territories"
LONGEST_DRAFT = 30_000  # characters
# A recipe has these only if they are given, so that a picture without them keeps its bytes.
LATER_KEYS = {*variations.RANGES, "variation", "sorting", "gesture", "lettering", "drawing"}


def new_look(choices: Mapping[str, object]) -> Values:
    """What `noken add` and `noken.picture` draw, unless a choice belongs to the source's picture.

    These are not the keys' defaults, so that an exhibit without them stays as it first was.
    """
    of_tokens = choices.get("form") == "cells" or "layout" in choices
    by_difference = of_tokens or choices.keys() & {"grammar", "axes_from", "compare_grammar"}
    look: Values = {
        "form": "cells" if of_tokens else BEST_FORM,
        "colour": "difference" if by_difference else "subject",
    }
    if of_tokens:
        look["smoke"] = True
    else:
        look |= {"style": "watercolour", "gesture": 1, "lettering": "fitted"}
    if not of_tokens or choices.get("colour") == "subject":
        look |= {"sorting": "context", "drawing": 3}
    return look


class Artwork(Draft[Composition]):
    text: Text
    author: Keyword | None = None
    date: Date | None = None
    language: Language | None = None
    form: FormName = "cells"
    colour: Literal["difference", "subject"] = "difference"
    subjects: Subjects | None = None
    sorting: Literal["alone", "context"] = "alone"
    style: str = "mosaic"
    grammar: Grammar = "remove"
    layout: Literal["text", "atlas"] = "text"
    axes_from: str | None = None
    aspect: Annotated[float, Field(ge=0.2, le=5)] = 1.0
    contrast: Contrast = 1.0
    density: Density = 1.0
    line_weight: LineWeight = 1.0
    paper: BarePaper = 0.0
    gesture: Annotated[float, Field(ge=0, le=1)] = 0.0
    drawing: Annotated[int, Field(ge=1, le=3)] = 1
    variation: Variation = 0
    line_breaks: Literal["auto", "keep", "join"] = "auto"
    inscribe: bool = True
    lettering: Lettering = "level"
    smoke: bool | None = None  # by default, in every form but cells
    publish_text: bool = True
    contact_sheet: bool = False
    compare_grammar: bool = False

    follow_ups = (Tokenise, Predict, Listen, Colour, LayOut, FindWords, SortWords, FindThemes)

    @classmethod
    def inherit(cls, own: Values, site: SiteSettings) -> Values:
        usual = {} if own.get("form", "cells") == "cells" else {"style": "wash"}
        return super().inherit({**usual, **own}, site)

    @property
    def reads_words(self) -> bool:
        return self.form != "cells" or self.colour == "subject"

    @property
    def subject_names(self) -> list[str]:
        return list(self.subjects or SUBJECTS)

    @property
    def suitable_styles(self) -> list[str]:
        has_tiles = self.form == "cells" or FORMS[self.form].has_tiles
        return [
            name
            for name, style in STYLES.items()
            if (has_tiles or not style.needs_tiles) and not (self.private and style.in_order)
        ]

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
        self._check_choices()

    def read(self, lookup: Lookup) -> Passage:
        return lookup.read(Sealed(self._words), self.private)

    def compute(self, lookup: Lookup) -> Composition:
        model, by_difference = lookup.model, self.colour == "difference"
        reference = lookup.ask(SampleReference(model)) if by_difference else None
        atlas = lookup.ask(Atlas(model)) if self.layout == "atlas" else None
        passage = self.read(lookup)
        colours = None
        if reference:
            lender = lookup.settings(self.axes_from, Artwork) if self.axes_from else None
            basis = lender.read(lookup) if lender else passage
            colours = lookup.ask(Colour(model, passage.reading, basis.reading, reference.one()))
        words = None
        if self.reads_words:
            words = lookup.read_words(passage, self._lists, self.sorting == "context", self.drawing)
        pigments = [subject.pigment for subject in (self.subjects or {}).values()]
        if words and self.form != "cells":
            colouring = colours.one() if colours else None
            return WordMarks(passage, words, colouring, pigments, FORMS[self.form], self.inscribe)
        places = _word_places(words) if words else self._token_places(lookup, passage, atlas)
        return TokenCells(passage, words, colours.one() if colours else None, pigments, places)

    def look(self, site: SiteSettings) -> Look:
        """A variation turns only those controls that the author has left alone."""
        own = self.model_dump(include=set(variations.RANGES), exclude_unset=True)
        turned = variations.controls(self.variation) | own
        return Look(
            style=self.style,
            palette=self.colours(site),
            grammar=self.grammar,
            aspect=self.aspect,
            controls=Controls(**turned, gesture=self.gesture, variation=self.variation),
            lettering=self.lettering,
            smoke=self.form != "cells" if self.smoke is None else self.smoke,
            drawing=self.drawing,
        )

    def picture(self, results: Composition, site: SiteSettings) -> Picture:
        return results.paint(self.look(site))

    def placard(self, results: Composition, picture: Picture, site: SiteSettings) -> Placard:
        return describe(self, results, picture, self.look(site))

    def in_whole_words(self) -> Self:
        form = BEST_FORM if self.form == "cells" else self.form
        of_tokens = {"layout": "text", "axes_from": None, "compare_grammar": False}
        return self.model_copy(update={"form": form, "colour": "subject", **of_tokens})

    def words(self, results: Composition) -> Words:
        assert results.words
        return results.words

    def check_beside(self, other: Self) -> None:
        if self.private or other.private:
            raise NokenError(
                "exhibits: one has publish_text = false, and a diptych shows which words differ.",
                "Name two artworks whose texts are published.",
            )
        if max(len(self.text), len(other.text)) > LONGEST_DRAFT:
            raise NokenError(
                f"exhibits: one is past a diptych's limit of {LONGEST_DRAFT:,} characters.",
                "Compare a passage of each.",
            )
        for key in ("model", "revision", "subjects"):
            if getattr(self, key) != getattr(other, key):
                raise NokenError(
                    f"exhibits: they differ in `{key}`, so one word would have two places.",
                    "Give both the same.",
                )

    def side(
        self,
        results: Composition,
        merged: Merged | None,
        draft: int,
        like: Self,
        site: SiteSettings,
    ) -> Side:
        assert isinstance(results, WordMarks)
        work = replace(results, form=FORMS[like.form], inscribed=like.inscribe, _designs={})
        return paint_side(self, work, merged, draft, like.look(site))

    def table(self, results: Composition, lookup: Lookup, site: SiteSettings) -> list[Record]:
        picture = self.picture(results, site)
        if results.passage.private:
            return records.bare_cells(picture)
        return [token.record() for token in records.tokens(results, picture, self.look(site))]

    def render(self, results: Composition, sheet: Sheet) -> Context:
        return page.render(self, results, sheet)

    def recipe(self, title: str, site: SiteSettings, provenance: Mapping[str, object]) -> Recipe:
        """A private text's hash would confirm a guess, and its subjects' lists may quote it."""
        recipe, left_out = super().recipe(title, site, provenance), set(NOT_IN_RECIPE)
        if not self.reads_words:  # such a picture has none of these, and its file stays as it was
            left_out |= {"form", "colour", "subjects", "inscribe"}
        left_out |= LATER_KEYS - self.model_fields_set
        if self.private:
            left_out.add("subjects")
        recipe["settings"] = self.model_dump(exclude=left_out, exclude_none=True)
        if self.publish_text:
            recipe["text_sha256"] = hashlib.sha256(self._words.encode()).hexdigest()
        return recipe

    @property
    def _lists(self) -> tuple[tuple[str, ...], ...]:
        own = tuple(tuple(subject.words) for subject in (self.subjects or {}).values())
        return own or tuple(SUBJECTS.values())

    def _token_places(self, lookup: Lookup, passage: Passage, atlas: Reply[Sites] | None) -> Array:
        pieces = passage.pieces.unseal()
        distinct = sorted(set(pieces))
        if atlas:
            table = np.array(atlas.one()) / ATLAS_SIDE
            mapped = np.array([table[list(ids)].mean(axis=0) for ids in distinct])
        else:
            mapped = np.array(lookup.ask(LayOut(lookup.model, distinct, self.seed)).one())
        place = dict(zip(distinct, mapped, strict=True))
        return np.array([place[ids] for ids in pieces])

    def _check_choices(self) -> None:
        if self.style not in self.suitable_styles:
            raise NokenError(
                f"style: `{self.style}` paints tiles, and the form `{self.form}` has none.",
                f'Choose from: {", ".join(self.suitable_styles)}. Or set form = "territories".',
            )
        if self.layout == "atlas" and self.reads_words:
            raise NokenError(
                "layout: places tokens. Words always lie on the map that all texts share.",
                'Remove it, or set form = "cells" and colour = "difference".',
            )
        for key in ("axes_from", "compare_grammar"):
            if self.colour == "subject" and getattr(self, key):
                raise NokenError(
                    f'{key}: belongs to colour = "difference". Subjects have one key in all works.',
                    'Remove it, or set colour = "difference".',
                )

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


def _word_places(words: Words) -> Array:
    """Each token has its word's place on the shared map, and what is no word has the middle."""
    owners = words.owners.unseal()
    return np.where(owners[:, None] == NONE, 0.5, words.columns.places[owners])
