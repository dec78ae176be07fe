"""A map of themes: Voronoi cells, in territories whose colours set them apart."""

from collections.abc import Sequence

import numpy as np
import shapely

from generator.draw import territories
from generator.draw.canvas import Canvas, Picture, path_of
from generator.draw.cells import weighted_cells
from generator.draw.colour import from_hex
from generator.draw.palettes import PALETTES
from generator.draw.tones import NATURAL, Tones
from generator.space.table import Array

ASPECT = 1.25
UNPLACED = "#d9d3c7"
PALEST = 0.62  # of its theme's colour, for a definition that only just belongs
CLOSENESS = (0.45, 0.85)  # the cosines over which the colour deepens


def draw(
    places: Array, counts: Array, themes: Array, closeness: Array, names: Sequence[str]
) -> Picture:
    """`themes` has each definition's index into `names`, or a negative number."""
    cells, palette = weighted_cells(places, counts / counts.sum(), ASPECT), PALETTES["atelier"]
    present, owners = np.unique(themes, return_inverse=True)
    lands = territories.Lands(cells, owners).shapes
    pigments = np.where(present[:, None] < 0, from_hex(UNPLACED), _pigments(lands, present))
    depth = np.where(themes < 0, 1, np.interp(closeness, CLOSENESS, [PALEST, 1]))
    ground = from_hex(palette.ground)
    lab = ground + depth[:, None] * (pigments[owners] - ground)
    picture = Picture(cells, Tones(lab, depth, [], np.zeros_like(lab)), palette, Canvas())

    canvas = picture.canvas
    canvas.begin(stroke=palette.ground, stroke_width=0.7, stroke_opacity=0.35)
    for shape, colour in zip(cells.shapes, picture.colours, strict=True):
        canvas.path(path_of(shape), fill=colour)
    canvas.begin(fill="none", stroke=palette.ground, stroke_width=3.5, stroke_linejoin="round")
    for land in lands:
        canvas.path(path_of(land))
    labels = [names[theme] if theme >= 0 else "unplaced" for theme in present]
    lightness = [float(np.mean(lab[owners == land, 0])) for land in range(len(lands))]
    territories.name(picture, lands, labels, lightness, overhangs=(2, 10, 20, 35))
    return picture


def _pigments(lands: list[shapely.Geometry], themes: Array) -> Array:
    """The largest first, each takes the pigment least used that is most unlike its neighbours'."""
    natural = from_hex(*NATURAL)
    chosen = np.zeros(len(lands), int)
    done: list[int] = []
    for land in np.argsort(-shapely.area(lands), kind="stable"):
        if themes[land] < 0:
            continue
        near = [other for other in done if lands[land].distance(lands[other]) < 40]
        gaps = np.linalg.norm(natural[:, None] - natural[chosen[near]], axis=2)
        used = np.bincount(chosen[done], minlength=len(natural))
        chosen[land] = np.argmax(gaps.min(axis=1, initial=0.2) - 0.1 * used)
        done.append(int(land))
    return np.asarray(natural[chosen])
