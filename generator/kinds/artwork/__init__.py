"""`artwork`: a text, coloured by how each token differs from the one that the model predicted."""

import hashlib
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from generator.draw.canvas import Picture
from generator.draw.styles import STYLES
from generator.errors import NokenError
from generator.jobs.base import Job
from generator.jobs.text import WINDOW, Atlas, Colour, Improvise, LayOut, Predict, Tokenise
from generator.kinds.artwork import page
from generator.kinds.artwork.composition import Composition, Passage
from generator.kinds.painted import Painted
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source import prose
from generator.source.fields import Text
from generator.source.settings import SiteSettings
from generator.source.validation import suggest

CHARACTERS_A_TOKEN = 4  # for estimates


class Artwork(Painted):
    text: Text
    style: str = "mosaic"
    grammar: Literal["keep", "remove"] = "remove"
    layout: Literal["text", "atlas"] = "text"
    axes_from: str | None = None
    aspect: Annotated[float, Field(ge=0.2, le=5)] = 1.0
    line_breaks: Literal["auto", "keep", "join"] = "auto"
    publish_text: bool = True
    contact_sheet: bool = False
    compare_grammar: bool = False

    follow_ups = (Predict, Colour, LayOut)

    @property
    def usual_palette(self) -> str:
        return STYLES[self.style].palette

    @property
    def private(self) -> bool:
        return not self.publish_text

    @property
    def effort(self) -> float:
        return 1.5 + len(self.text.content) / 4000 + 12 * self.contact_sheet

    def words(self) -> str:
        """The text as the model reads it."""
        text = prose.strip_gutenberg(self.text.content)
        return (
            text if self.line_breaks == "keep" else prose.unwrap(text, self.line_breaks == "join")
        )

    def recipe(self, title: str, site: SiteSettings, provenance: dict[str, Any]) -> dict[str, Any]:
        """The hash of an unpublished text is left out: it would confirm a guess."""
        known = {"text_sha256": hashlib.sha256(self.words().encode()).hexdigest()}
        return super().recipe(title, site, provenance) | (known if self.publish_text else {})

    def uses(self) -> dict[str, list[str]]:
        return {"axes_from": [self.axes_from]} if self.axes_from else {}

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        if self.style not in STYLES:
            raise NokenError(f"style: `{self.style}` is unknown.", suggest(self.style, STYLES))
        self.colours(site)
        if not prose.strip_gutenberg(self.text.content):
            raise NokenError("text: holds only a Project Gutenberg header.", "Put a text in it.")
        for other in used:
            same = all(
                getattr(other, key) == getattr(self, key) for key in ("kind", "model", "revision")
            )
            if not same or other.axes_from or other.grammar != self.grammar:
                raise NokenError(
                    f"axes_from: `{self.axes_from}` cannot lend its axes.",
                    "Name an artwork with axes of its own, and the same model and grammar.",
                )
            if other.private != self.private:
                raise NokenError(
                    "axes_from: shared axes would let the published text's colours be used to "
                    "read the words of the one with publish_text = false.",
                    "Remove axes_from, or give both the same publish_text.",
                )
        if self.private:
            self._check_privacy()

    def _check_privacy(self) -> None:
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

    def compute(self, lab: Lab) -> Composition:
        model = lab.model
        texts = [
            self.words(),
            *(lab.exhibits[name].words() for name in self.uses().get("axes_from", [])),
        ]
        shared: list[Job] = [Improvise(model), *([Atlas(model)] if self.layout == "atlas" else [])]
        own_map = [LayOut(model, [], self.seed)] if self.layout == "text" else []
        guess = Predict(model, [0] * (len(texts[0]) // CHARACTERS_A_TOKEN + 1), WINDOW)
        answers = lab.ask([*(Tokenise(model, text) for text in texts), *shared], [guess, *own_map])
        splits = [split for (split,) in answers[: len(texts)]]
        (reference,), *atlas = answers[len(texts) :]

        predictions = lab.ask([Predict(model, s["ids"], s["window"]) for s in splits], own_map)
        passage, *lent = map(Passage.join, texts, splits, predictions)
        distinct = sorted(set(passage.pieces))
        colour = Colour(model, passage.reading, (lent or [passage])[0].reading, reference)
        (axes,), *mapped = lab.ask([colour, *(LayOut(model, distinct, self.seed) for _ in own_map)])
        if atlas:
            table = np.array(atlas[0][0]) / 10_000
            mapped = [[[table[list(ids)].mean(axis=0) for ids in distinct]]]
        place = dict(zip(distinct, mapped[0][0], strict=True))
        places = np.array([place[ids] for ids in passage.pieces])
        coordinates = {grammar: np.array(values) for grammar, values in axes.items()}
        return Composition(passage, coordinates, places, self.private)

    def picture(self, results: Composition, site: SiteSettings) -> Picture:
        return results.paint(self.style, self.colours(site), self.grammar, self.aspect)

    def render(self, results: Composition, sheet: Sheet) -> dict[str, Any]:
        return page.render(self, results, sheet)
