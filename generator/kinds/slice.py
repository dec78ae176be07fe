"""`slice`: a map of the definitions on the plane through three points."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from generator import display
from generator.draw import territories
from generator.draw.canvas import Canvas, Picture
from generator.draw.cells import SIDE, voronoi
from generator.errors import NokenError
from generator.jobs.measure import Gist, Locate, Measure
from generator.kinds.base import Defining
from generator.kinds.painted import Painted
from generator.lab import Lab
from generator.site.evidence import Group, Withhold
from generator.site.sheet import Sheet
from generator.source.fields import Words
from generator.source.settings import SiteSettings
from generator.space import planes
from generator.space.definitions import Definition
from generator.space.planes import Plane
from generator.space.points import Centroid, Point, Token
from generator.space.table import Array


@dataclass
class Map:
    places: Array  # [samples, 2], in the unit square
    definitions: list[Definition]
    owners: Array  # each sample's territory
    axes: Array  # each territory's colour coordinates
    landmarks: list[tuple[str, Array]]
    side: float  # in token radii


class Slice(Painted, Defining):
    tokens: Annotated[Words, Field(min_length=2, max_length=3)]
    samples: Annotated[int, Field(ge=10, le=20_000)] = 1500
    extent: Annotated[float, Field(ge=1.1, le=1000)] = 1.7

    @property
    def effort(self) -> float:
        return 1 + self.samples / 1500

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        self.colours(site)
        if len({str(word).strip() or word for word in self.tokens}) < len(self.tokens):
            raise NokenError("tokens: one is named twice.", "A plane needs different points.")

    def compute(self, lab: Lab) -> Map:
        corners: tuple[Point, ...] = (*map(Token, self.tokens), Centroid())[:3]
        places, found = np.empty((0, 2)), list[Definition]()
        batch = planes.first_places(self.seed)
        while len(batch) and len(found) < self.samples:
            left = self.samples - len(found)
            cloud, count = Plane(corners, self.extent, batch), min(left, len(batch))
            later = [self.define(lab, cloud, left - count)]
            found += lab.ask([self.define(lab, cloud, count)], later)[0]
            places = np.vstack([places, batch[:count]])
            _, firsts, owners = np.unique(
                np.array([d["text"] for d in found], object), return_index=True, return_inverse=True
            )
            batch = planes.next_places(places, owners, max(200, len(found) // 4))
        sentences = [found[i]["token_ids"] for i in firsts]
        jobs = [Gist(lab.model, sentences, np.bincount(owners).tolist()), Measure(lab.model)]
        (axes,), (measures,), *located = lab.ask(jobs + [Locate(lab.model, p) for p in corners])
        vectors = np.array([record["embedding"] for (record,) in located])
        origin, edges = planes.frame(vectors, self.extent)
        names = [
            display.token(r["token"]["text"]) if "token" in r else "centroid" for (r,) in located
        ]
        landmarks = list(zip(names, planes.project(vectors, origin, edges), strict=True))
        side = float(np.linalg.norm(edges[0])) / measures["radius"]
        return Map(places, found, owners, np.array(axes), landmarks, side)

    def picture(self, results: Map, site: SiteSettings) -> Picture:
        withhold = Withhold(site.withhold)
        texts = {
            owner: d["text"] for owner, d in zip(results.owners, results.definitions, strict=True)
        }
        hidden = np.array([withhold(texts[owner]) for owner in range(len(texts))])
        names = ["" if hidden[owner] else _label(texts[owner]) for owner in range(len(texts))]
        axes = np.where(hidden[:, None], 0, results.axes)[results.owners]
        cells = voronoi(results.places * SIDE, np.array([SIDE, SIDE], float))
        picture = Picture(cells, axes, self.colours(site), Canvas())
        landmarks = [(name, place * SIDE) for name, place in results.landmarks]
        territories.paint(picture, results.owners, names, landmarks)
        return picture

    def render(self, results: Map, sheet: Sheet) -> dict[str, Any]:
        found, picture = results.definitions, self.picture(results, sheet.site)
        shares = np.bincount(results.owners, picture.cells.areas) / SIDE**2
        sample = {owner: i for i, owner in enumerate(results.owners)}
        lands = [
            (sheet.withhold.text(found[sample[o]]), shares[o], picture.colours[sample[o]])
            for o in range(len(shares))
        ]
        points = [
            {"x": x, "y": y, "colour": colour} | record
            for (x, y), colour, record in zip(
                results.places.tolist(), picture.colours, sheet.records(found), strict=True
            )
        ]
        ranked = sorted(lands, key=lambda land: -land[1])
        data = {
            "side": results.side,
            "landmarks": [{"label": name, "x": x, "y": y} for name, (x, y) in results.landmarks],
            "definitions": points,
            "territories": [{"text": t, "area": area, "colour": c} for t, area, c in ranked],
        }
        sheet.json("data.json", data, "Points and territories")
        rows = ((x, y, d) for (x, y), d in zip(results.places.tolist(), found, strict=True))
        sheet.definitions_csv("definitions.csv", ["x", "y"], rows, "Definitions")
        sheet.evidence(
            "evidence", "Definitions on the plane", [Group("all", "Commonest first", found)]
        )
        through = display.listing(
            [f"“{name.lstrip('·')}”" for name, _ in results.landmarks[: len(self.tokens)]]
            + ["the centroid"] * (3 - len(self.tokens))
        )
        sheet.values(
            finding=f"The plane through {through} divides into {len(lands):,} territories; the "
            f"largest, “{ranked[0][0]}”, covers {display.percent(ranked[0][1])} of the map.",
            territories=f"{len(lands):,}",
            samples=f"{len(found):,}",
        )
        readouts = {
            "owners": results.owners.tolist(),
            "lands": [[display.one_line(text), display.percent(area)] for text, area, _ in lands],
        }
        caption = (
            f"{len(found):,} definitions on a square {display.number(results.side)} token radii "
            "across, sampled more closely where they change. Like colours have like words."
        )
        return {"viewer": self.hang(picture, sheet, readouts, caption), "lands": ranked[:12]}


def _label(text: str) -> str:
    """With an ellipsis if the definition ran out of length before its full stop."""
    words = " ".join(text.split())
    return words if "." in words[-3:] or not words else f"{words.rstrip(',')}…"
