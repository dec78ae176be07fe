"""`slice`: a map of the definitions on the plane through three points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from generator.basics import display
from generator.basics.sealed import WITHHELD
from generator.draw import territories
from generator.draw.canvas import Canvas, Picture
from generator.draw.cells import SIDE, voronoi
from generator.draw.design import Patch
from generator.draw.tones import Tones
from generator.errors import NokenError
from generator.kinds.kind import Defining
from generator.kinds.named import Named, declare
from generator.kinds.painted import Painted
from generator.kinds.placard import KeyEntry, Placard
from generator.questions.measuring import Gist, Locate, Location, Measure
from generator.questions.writing import Define
from generator.results.lookup import Lookup
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.tables import Row
from generator.site.templating import Context
from generator.site.viewer import Light, in_tenths
from generator.source.fields import Points
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space import planes
from generator.space.definition import Definition, first_of_each
from generator.space.planes import Plane
from generator.space.points import Centroid, Point
from generator.space.table import Array

LISTED = 12  # territories, on the page
KEYED = 6  # and on a poster or a label
FEWEST_A_ROUND = 200
FINISHED_LENGTH = 60  # tokens
FINISHED = (
    "The points of a territory agree on how its definition begins. Each of these is written on "
    "from a territory’s middle, and its other points may end otherwise."
)


@dataclass(frozen=True)
class Landmark:
    point: Named | None  # None for the centroid
    place: Array

    @property
    def label(self) -> str:
        return self.point.label if self.point else "centroid"

    @property
    def in_a_sentence(self) -> str:
        return self.point.quoted if self.point else "the centroid"


@dataclass(frozen=True)
class Map:
    places: Array  # [samples, 2], in the unit square
    definitions: list[Definition]
    owners: Array  # each sample's territory
    firsts: list[int]  # each territory's first sample
    axes: Array  # each territory's colour coordinates
    landmarks: list[Landmark]
    side: float  # in token radii
    finished: dict[int, Definition]  # by territory, for those that `length` cut short

    @property
    def through(self) -> str:
        return display.listing([landmark.in_a_sentence for landmark in self.landmarks])

    @cached_property
    def lands(self) -> territories.Lands:
        cells = voronoi(self.places * SIDE, np.array([SIDE, SIDE], float))
        return territories.Lands(cells, self.owners)


@dataclass(frozen=True)
class Territory:
    text: str
    area: float  # as a share of the map
    colour: str
    finished: str | None  # how it goes on from the territory's middle, if it was cut short

    @property
    def label(self) -> str:
        return _label(self.text)

    @property
    def in_full(self) -> str:
        return display.one_line(_label(self.finished or self.text))

    @property
    def share(self) -> str:
        return display.percent(self.area) if self.area >= 0.001 else display.chance(self.area)

    @property
    def readout(self) -> dict[str, str]:
        """`shared` is what the whole territory says, and `rest` how its middle goes on."""
        shared = display.one_line(" ".join(self.text.split())) if self.finished else self.in_full
        return {"shared": shared, "rest": self.in_full.removeprefix(shared), "share": self.share}

    def light(self, number: int) -> Light:
        label, note = display.shorten(self.in_full, 110), f"It covers {self.share} of the map."
        return Light(f"territory-{number + 1}", label, self.colour, note, [number])


class Slice(Painted[Map], Defining[Map]):
    tokens: Annotated[Points, Field(min_length=2, max_length=3)]
    samples: Annotated[int, Field(ge=10, le=20_000)] = 1500
    extent: Annotated[float, Field(ge=1.1, le=1000)] = 1.7

    is_read = False

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        self.colours(site)
        if len({given.called for given in self.tokens}) < len(self.tokens):
            raise NokenError("tokens: one is named twice.", "A plane needs different points.")

    def compute(self, lookup: Lookup) -> Map:
        corners: tuple[Point, ...] = (*(given.point for given in self.tokens), Centroid())[:3]
        places, found = self._sample(lookup, corners)
        owners, firsts = _territories(found)
        sentences = [found[index].tokens for index in firsts]
        axes = lookup.ask(Gist(lookup.model, sentences, np.bincount(owners).tolist()))
        measures = lookup.ask(Measure(lookup.model))
        replies = [lookup.ask(Locate(lookup.model, corner)) for corner in corners]
        finished = lookup.optional(
            "the territories’ finished definitions",
            lambda lookup: self._finish(lookup, corners, places, found),
        )
        landmarks, side = self._survey([reply.one() for reply in replies])
        side /= measures.one().radius
        colouring = np.array(axes.one())
        return Map(places, found, owners, firsts, colouring, landmarks, side, finished or {})

    def _sample(self, lookup: Lookup, corners: tuple[Point, ...]) -> tuple[Array, list[Definition]]:
        """In rounds, each of which looks more closely where the definition changes."""
        places, found = np.empty((0, 2)), list[Definition]()
        batch = planes.first_places(self.seed)
        while len(batch) and len(found) < self.samples:
            count = min(self.samples - len(found), len(batch))
            found += self.define(lookup, Plane(corners, self.extent, batch), count).all()
            places = np.vstack([places, batch[:count]])
            owners, _ = _territories(found)
            batch = planes.next_places(places, owners, max(FEWEST_A_ROUND, len(found) // 4))
        return places, found

    def _finish(
        self, lookup: Lookup, corners: tuple[Point, ...], places: Array, found: list[Definition]
    ) -> dict[int, Definition]:
        """Define the middle of each territory that was cut short again, at greater length."""
        owners, firsts = _territories(found)
        cut = [land for land, first in enumerate(firsts) if found[first].length == self.length]
        if not cut or self.length >= FINISHED_LENGTH:
            return {}
        middles = Plane(corners, self.extent, np.array([_middle(places[owners == n]) for n in cut]))
        question = Define(lookup.model, self.prompt, FINISHED_LENGTH, middles, len(cut))
        return {
            land: whole
            for land, whole in zip(cut, lookup.ask(question).all(), strict=True)
            if _goes_on(found[firsts[land]], whole)
        }

    def _survey(self, corners: list[Location]) -> tuple[list[Landmark], float]:
        """Where the three points lie on the map, and its side in the model's units."""
        vectors = np.array([corner.embedding for corner in corners])
        origin, edges = planes.frame(vectors, self.extent)
        names = [corner.token for corner in corners if corner.token]
        points = [*map(Named, self.tokens, names), None]  # the centroid may be the third
        landmarks = list(map(Landmark, points, planes.project(vectors, origin, edges)))
        return landmarks, float(np.linalg.norm(edges[0]))

    def picture(self, results: Map, site: SiteSettings) -> Picture:
        """A territory whose definition is withheld is grey, and has no name."""
        definitions = [results.definitions[index] for index in results.firsts]
        names = ["" if each.withheld else _label(each.text) for each in definitions]
        withheld = np.array([[each.withheld] for each in definitions])
        axes = np.where(withheld, 0, results.axes)[results.owners]
        palette = self.colours(site)
        lands = zip(results.lands.areas, results.firsts, strict=True)
        fields = [Patch(area, "field", first) for area, first in lands]
        tones = Tones.of_differences(axes, palette)
        picture = Picture(results.lands.cells, tones, palette, Canvas(), fields)
        landmarks = [(landmark.label, landmark.place * SIDE) for landmark in results.landmarks]
        territories.paint(picture, results.lands, names, landmarks)
        return picture

    def placard(self, results: Map, picture: Picture, site: SiteSettings) -> Placard:
        largest = np.argsort(-np.bincount(results.owners, picture.cells.areas), kind="stable")
        firsts = [results.firsts[land] for land in largest[:KEYED]]
        return Placard(
            "A language model keeps its words as points in a space that is almost empty. This is a "
            f"flat cut through it, by way of {results.through}. The model was asked what "
            f"{len(results.definitions):,} points on the cut would mean.",
            "Each territory is one answer. Like colours have like words.",
            [KeyEntry(picture.colours[i], _label(results.definitions[i].text)) for i in firsts],
        )

    def rows(self, results: Map) -> Iterator[Row]:
        for (x, y), definition in zip(results.places.tolist(), results.definitions, strict=True):
            yield Row(definition, own={"x": x, "y": y})

    def render(self, results: Map, sheet: Sheet) -> Context:
        found, picture = results.definitions, self.picture(results, sheet.site)
        areas = np.bincount(results.owners, picture.cells.areas) / SIDE**2
        endings = {land: whole.text.strip() for land, whole in results.finished.items()}
        lands = [
            Territory(found[first].text.strip(), area, picture.colours[first], endings.get(land))
            for land, (first, area) in enumerate(zip(results.firsts, areas.tolist(), strict=True))
        ]
        by_area = sorted(range(len(lands)), key=lambda number: -lands[number].area)
        ranked = [lands[number] for number in by_area]
        samples = list(zip(results.places.tolist(), picture.colours, found, strict=True))
        declare((each.point for each in results.landmarks if each.point), sheet)
        data = {
            "side": results.side,
            "landmarks": [
                {"label": each.label, "x": each.place[0], "y": each.place[1]}
                for each in results.landmarks
            ],
            "definitions": [
                {"x": x, "y": y, "colour": colour, **definition.as_json()}
                for (x, y), colour, definition in samples
            ],
            "territories": [vars(land) for land in ranked],
        }
        sheet.json("data.json", data, "Points and territories")
        everything = Group("all", "Commonest first", found)
        sheet.evidence("evidence", "Definitions on the plane", [everything])
        if results.finished:
            whole = [results.finished[number] for number in by_area if number in results.finished]
            each = Group("all", "One for each territory", whole, FINISHED)
            sheet.evidence("finished", "Finished definitions", [each])
        sheet.values(
            finding=f"The plane through {results.through} divides into {len(lands):,} territories; "
            f"the largest, “{ranked[0].label}”, covers {ranked[0].share} of the map.",
            territories=f"{len(lands):,}",
            samples=f"{len(found):,}",
        )
        rings = [in_tenths(own) for own in results.lands.borders]
        readouts = {
            "outlines": [outline for outline, *_ in rings],
            "rings": {number: others for number, (_, *others) in enumerate(rings) if others},
            "lands": [land.readout for land in lands],
        }
        caption = (
            f"{len(found):,} definitions on a square {display.number(results.side)} token radii "
            "across, sampled more closely where they change. Like colours have like words."
        )
        viewer = self.publish_picture(picture, sheet, readouts, caption)
        key = [lands[number].light(number) for number in by_area[:LISTED]]
        return {
            "viewer": viewer,
            "key": sheet.part("lights", lights=key),
            "finished": bool(results.finished),
        }


def _territories(found: list[Definition]) -> tuple[Array, list[int]]:
    """Each sample's territory and each territory's first sample, in the order of their texts."""
    firsts = dict(sorted(first_of_each(found).items()))
    numbers = {wording: number for number, wording in enumerate(firsts)}
    return np.array([numbers[definition.wording] for definition in found]), list(firsts.values())


def _middle(places: Array) -> Array:
    """The one nearest to their mean. Rounding leaves no tie to the machine."""
    return np.asarray(
        places[np.linalg.norm(places - places.mean(axis=0), axis=1).round(8).argmin()]
    )


def _goes_on(beginning: Definition, whole: Definition) -> bool:
    """Whether `whole` can be shown as the rest of it. Near a border, rounding may tip it over."""
    if beginning.withheld or whole.withheld:
        return False
    return whole.text.startswith(beginning.text) and whole.length > beginning.length


def _label(text: str) -> str:
    """With an ellipsis if the definition ran out of length before its full stop."""
    words = " ".join(text.split())
    is_whole = "." in words[-3:] or words in ("", WITHHELD)
    return words if is_whole else f"{words.rstrip(',')}…"
