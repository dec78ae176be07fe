"""`deck`: a probe for each of several lists of words, and each one's tree as a card."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from generator.basics import display
from generator.draw import raster
from generator.draw.cards import Card, draw_card, numeral, spread
from generator.errors import NokenError
from generator.kinds import finished
from generator.kinds.finished import Finishing
from generator.questions.finishing import Endings
from generator.questions.measuring import Locate, Location, ProbeScores, ScoreProbe
from generator.results.lookup import Lookup
from generator.site import formats
from generator.site.sheet import Sheet
from generator.site.tables import Row
from generator.site.templating import Context
from generator.source import defaults
from generator.source.arcana import ARCANA
from generator.source.fields import Keyword, Prompt, WordList
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.probes import FEWEST_WORDS, Probe, around_a_circle

MOST_CARDS = 30  # whose pictures keep the page under a megabyte
CARD_PIXELS = 370  # across, on the deck's page
NOTHING = "no finished definition"


@dataclass(frozen=True)
class Reading:
    """What the model makes of one card."""

    name: str
    scores: ProbeScores
    location: Location
    endings: Endings

    @property
    def stem(self) -> str:
        return formats.slug(self.name)

    @property
    def likeliest(self) -> str:
        return finished.wording(self.endings.found[0]) if self.endings.found else NOTHING


class Deck(Finishing[list[Reading]]):
    cards: Annotated[dict[Keyword, WordList], Field(min_length=1, max_length=MOST_CARDS)] = ARCANA
    tree_prompt: Prompt = defaults.TREE_PROMPT

    @property
    def growing_prompt(self) -> str:
        return self.tree_prompt

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        for name, words in self.cards.items():
            if (count := len(Probe.of(words, self.seed).words)) < FEWEST_WORDS:
                raise NokenError(
                    f"cards: “{name}” has only {count} different words.",
                    f"A card needs {FEWEST_WORDS} that are single tokens.",
                )

    def method(self, lookup: Lookup) -> dict[str, object]:
        return {"prompt": self.tree_prompt, "seed": self.seed}

    def compute(self, lookup: Lookup) -> list[Reading]:
        replies = {}
        for name, words in self.cards.items():
            probe = Probe.of(words, self.seed)
            scores = lookup.ask(ScoreProbe(lookup.model, probe))
            location = lookup.ask(Locate(lookup.model, probe))
            replies[name] = (scores, location, self.finish(lookup, probe))
        return [
            Reading(name, scores.one(), location.one(), endings.one())
            for name, (scores, location, endings) in replies.items()
        ]

    def rows(self, results: list[Reading]) -> Iterator[Row]:
        for reading in results:
            yield from finished.as_rows(reading.endings, reading.name)

    def render(self, results: list[Reading], sheet: Sheet) -> Context:
        hues = around_a_circle(np.array([reading.location.embedding for reading in results]))
        drawings = []
        for number, (reading, hue) in enumerate(zip(results, hues, strict=True)):
            words, tree = self._roots(reading), finished.as_tree(reading.endings.found)
            card = Card(numeral(number), reading.name, reading.likeliest, words, tree, hue)
            drawings.append(draw_card(card))
            self._publish_card(reading, drawings[-1], sheet)
        self._publish_deck(results, drawings, sheet)
        sheet.json("data.json", {"cards": list(map(_as_json, results))}, "Cards and definitions")
        proven = sum(reading.endings.is_proven for reading in results)
        sheet.values(
            finding=_finding(results),
            cards=len(results),
            proven=proven,
            certainty=f"Each card shows the likeliest finished definition {self.scope}, that a "
            f"search could find. For {proven} of the {len(results)}, it is proven that none is "
            "likelier.",
        )
        return {"readings": results}

    def _roots(self, reading: Reading) -> list[str]:
        """The words that made the direction, in the author's order."""
        words = dict.fromkeys(word.strip() for word in self.cards[reading.name])
        return [word for word in words if word not in reading.scores.skipped]

    def _publish_card(self, reading: Reading, svg: str, sheet: Sheet) -> None:
        name, stem, endings = reading.name, reading.stem, reading.endings
        sheet.drawing(f"cards.{name}", f"{stem}.svg", svg)
        links = {"SVG": sheet.link(f"{stem}.svg"), "Its tree": sheet.link(f"{stem}.html")}
        caption = f"{name}: “{reading.likeliest}”."
        figure = sheet.figure(stem, sheet.part("card", reading=reading), caption, links)
        sheet.offer("cards", name, figure)
        sheet.offer("definitions", name, reading.likeliest)
        sheet.page(
            f"{stem}.html",
            name,
            "kinds/card.html",
            reading=reading,
            words=self._roots(reading),
            certainty=self.certainty(endings),
            tree=finished.drawing(finished.highlights(endings), f"The tree of {name}", sheet),
            caption=finished.HOW_TO_READ,
            table=finished.table(endings, sheet),
        )
        texts = map(finished.wording, finished.tabulated(endings))
        sheet.searchable(sheet.link(f"{stem}.html", "finished"), name, [name, *texts])

    def _publish_deck(self, readings: list[Reading], drawings: list[str], sheet: Sheet) -> None:
        pictures = [raster.read(raster.png(svg, scale=1.4)) for svg in drawings]
        for reading, picture in zip(readings, pictures, strict=True):
            sheet.file(f"{reading.stem}.webp", raster.webp(picture, CARD_PIXELS, quality=62))
        sheet.preview(spread(pictures))
        sheet.file("deck.pdf", _booklet(drawings), "The cards, to print at 70 × 120 mm")
        sheet.figure(
            "deck",
            sheet.part("deck", readings=readings),
            "Each tree is rooted in its card’s words. Every fruit is a finished definition and "
            "every leaf a token of one; the less likely, the further out. The gold branch leads "
            "to the likeliest, which is printed below. Cards that lie near each other in the "
            "model tend to have like colours.",
            {"PDF": sheet.link("deck.pdf")},
        )


def _finding(readings: list[Reading]) -> str:
    """It quotes the cards of which the model is surest."""
    defined = [reading for reading in readings if reading.endings.found]
    surest = sorted(defined, key=lambda reading: -reading.endings.found[0].p)[:3]
    opening = f"{display.plural(len(readings), 'card')}, each grown from a list of words."
    if not surest:
        return f"{opening} The search found no finished definition."
    quoted = display.listing([f"{reading.name} (“{reading.likeliest}”)" for reading in surest])
    return f"{opening} The model is surest of {quoted}."


def _as_json(reading: Reading) -> dict[str, object]:
    return {
        "name": reading.name,
        "file": f"{reading.stem}.svg",
        "words": reading.scores.used,
        "skipped": reading.scores.skipped,
        "held_out": reading.scores.held_out.estimates,
        "shuffled": reading.scores.shuffled.estimates,
        "embedding": reading.location.embedding,
        **finished.as_json(reading.endings),
    }


def _booklet(drawings: list[str]) -> bytes:
    """A page for each card."""
    from pypdf import PdfWriter

    writer, buffer = PdfWriter(), io.BytesIO()
    for svg in drawings:
        writer.append(io.BytesIO(raster.pdf(svg)))
    for page in writer.pages:
        page.scale_by(72 / 96)  # the converter takes a CSS pixel for a point
        page.compress_content_streams()
    writer.write(buffer)
    return buffer.getvalue()
