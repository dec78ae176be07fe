"""Watercolour: thin glazes that pool at their edges and bloom within, on a toothed paper."""

from functools import lru_cache

import numpy as np
import shapely

from generator.draw.canvas import Picture, path_of
from generator.draw.colour import shade, to_hex
from generator.draw.design import Patch
from generator.draw.shapes import disturb, room, wobble
from generator.space.table import Array, unit

SMALL = 7  # the inner radius under which a shape is one dab
# Pigment settles to one side of a shape, and water to the other: how far off, and how wide.
PUDDLES = [("deep", 1.2, 1.3), ("deep", 1.2, 0.95), ("pale", -1, 1.0), ("pale", -0.6, 0.45)]
TOOTH, SPECKS = 173, 520  # the side of the paper's repeating tile, and the specks on it


def paint(picture: Picture) -> None:
    """Translucent shapes rather than filters, so that a PDF of it stays vector."""
    canvas, weight = picture.canvas, picture.line_weight
    canvas.begin(fill_rule="evenodd", stroke_linejoin="round", stroke_linecap="round")
    for patch, lab in picture.coloured_patches():
        body, deep, pale = to_hex(shade(np.array([lab] * 3), np.array([0, -0.11, 0.16]), 1.04))
        if patch.role == "thread":
            width = patch.width * weight
            canvas.path(path_of(patch.shape), fill="none", stroke=body, stroke_width=width)
        elif room(patch.shape) < SMALL or patch.role == "grain":
            rim = {"stroke": deep, "stroke_opacity": 0.3, "stroke_width": f"{0.7 * weight:g}"}
            canvas.path(path_of(patch.shape), fill=body, fill_opacity=0.9, **rim)
        else:
            _glaze(picture, patch, body, deep, pale)
    _tooth(picture)


def _glaze(picture: Picture, patch: Patch, body: str, deep: str, pale: str) -> None:
    canvas = picture.canvas
    if patch.role == "field":  # laid wet, so that it creeps beyond its line
        for seed, spread in enumerate([7, 3]):
            creep = disturb(disturb(patch.shape.buffer(spread, 3), 4, 130, seed), 1.3, 34, seed)
            canvas.path(path_of(creep), fill=body, fill_opacity=0.3)
    shape = disturb(patch.shape, 0.55, 30).simplify(0.2)
    outline = path_of(shape)
    canvas.path(outline, fill=body, fill_opacity=0.8)
    if patch.role == "figure":
        for colour, puddle in _puddles(shape):
            canvas.path(puddle, fill={"deep": deep, "pale": pale}[colour], fill_opacity=0.15)
        width = f"{picture.line_weight:g}"
        canvas.path(outline, fill="none", stroke=deep, stroke_opacity=0.4, stroke_width=width)


@lru_cache(maxsize=512)  # a contact sheet has the same shapes in every palette
def _puddles(shape: shapely.Geometry) -> list[tuple[str, str]]:
    """Each one's colour, by name, and its path."""
    whole = shape.buffer(0)
    middle = shapely.get_coordinates(whole.centroid)[0]
    reach = float(shapely.minimum_bounding_radius(whole))
    downhill = reach * unit(wobble(middle[None], 330, 7)[0])
    return [
        (colour, path_of(_puddle(middle + side * downhill, size * reach, seed) & whole))
        for seed, (colour, side, size) in enumerate(PUDDLES)
    ]


def _puddle(centre: Array, radius: float, seed: int) -> shapely.Geometry:
    """A disc, frayed as the edge of a drying wash is."""
    disc = disturb(shapely.Point(centre).buffer(radius, 6), 0.1 * radius, 0.9 * radius + 25, seed)
    return disturb(disc, 1.5, 30, seed).buffer(0).simplify(0.4)


def _tooth(picture: Picture) -> None:
    """Specks of bare paper, which show only where there is paint."""
    random, canvas = np.random.RandomState(0), picture.canvas
    tile = canvas.svg.pattern(id="tooth", size=(TOOTH, TOOTH), patternUnits="userSpaceOnUse")
    for width in (0.7, 1.1, 1.7):
        specks = random.uniform(
            [2, 2, -1, -1], [TOOTH - 2, TOOTH - 2, 1, 1], (round(SPECKS / width**2), 4)
        )
        data = "".join("M{:g} {:g}l{:g} {:g}".format(*speck) for speck in specks.round(1).tolist())
        tile.add(
            canvas.svg.path(
                data,
                stroke=picture.palette.ground,
                stroke_width=width,
                stroke_opacity=0.2,
                stroke_linecap="round",
            )
        )
    canvas.svg.defs.add(tile)
    x, y, width, height = picture.view
    canvas.path(path_of(shapely.box(x, y, x + width, y + height)), fill="url(#tooth)")
