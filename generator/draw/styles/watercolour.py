"""Watercolour, laid wet: colours run into the paper and into each other, and dry with dark rims.

It is made of translucent shapes and gradients rather than filters, so that a PDF stays vector.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import contourpy
import numpy as np
import shapely
from shapely.affinity import translate

from generator.draw.canvas import Picture, path_of, rounded
from generator.draw.colour import from_hex, shade, to_hex
from generator.draw.shapes import disturb, room, wobble
from generator.space.table import Array, unit

SMALL = 4  # the inner radius under which a shape is one dab
RUNS = np.linspace(1, 0.1, 9)  # how far each thin wash of a field runs out, as a share of REACH
REACH = 52
STOPS = (0, 0.35, 0.7, 1)  # along a stroke
BLOOMS = 16  # the inner radius from which a wash is wet enough to bloom
TILE, TILE_STEPS = 150, 90  # the side of the paper's repeating tile, and of its grid


@dataclass(frozen=True)
class Way:
    """How a wash is laid. Opacities run from its head to its tail."""

    body: tuple[float, ...]
    rim: tuple[float, ...]
    spreads: bool = False


WET = Way((0.86, 0.8, 0.58, 0.2), (0.7, 0.5, 0.15, 0), spreads=True)  # into a field's wash
POINTED = Way((0.92, 0.86, 0.68, 0.32), (0.7, 0.5, 0.25, 0.1))  # the same, keeping its tips
DRY = Way((0.92, 0.84, 0.66, 0.42), (0.75, 0.6, 0.45, 0.3))  # on bare paper
GLAZE = Way((0.62, 0.52, 0.34, 0.14), (0.6, 0.45, 0.25, 0.1))  # over a dry wash of its own colour


def paint(picture: Picture) -> None:
    canvas = picture.canvas
    canvas.begin(fill_rule="evenodd", stroke_linejoin="round", stroke_linecap="round")
    patches = list(picture.coloured_patches())
    fields = [(patch.shape, lab) for patch, lab in patches if patch.role == "field"]
    for shape, lab in fields:
        _flood(picture, shape, lab)
    laid = set()
    for patch, lab in patches:
        if patch.role == "thread":
            (colour,) = _diluted(picture, lab, [1.0])
            width = round(patch.width * picture.line_weight, 2)
            canvas.path(path_of(patch.shape), fill="none", stroke=colour, stroke_width=width)
        elif patch.role == "grain":
            _dab(picture, patch.shape, lab)
        elif patch.role == "figure":
            on_dry = GLAZE if patch.mark in laid else DRY
            on_wet = POINTED if patch.pointed else WET
            for part in shapely.get_parts(patch.shape):
                if room(part) < SMALL:
                    _dab(picture, part, lab)
                else:
                    _wash(picture, part, lab, on_wet if fields else on_dry)
            laid.add(patch.mark)
    _paper(picture)


def _diluted(picture: Picture, lab: Array, strengths: list[float], turn: float = 0) -> list[str]:
    """From bare paper, at 0, to the colour, at 1, and beyond. A thin wash keeps its chroma."""
    (ground,) = from_hex(picture.palette.ground)
    amounts = np.array(strengths)[:, None]
    mixed = ground + amounts ** np.array([1, 0.6, 0.6]) * (lab - ground)
    hues = (mixed[:, 1] + 1j * mixed[:, 2]) * np.exp(1j * turn * (amounts[:, 0] - 1))
    return to_hex(np.column_stack([mixed[:, 0].clip(0.16, 0.99), hues.real, hues.imag]))


def _rim(picture: Picture, lab: Array) -> str:
    """The colour of the pigment that gathers at a drying edge."""
    return to_hex(shade(lab[None], 0.06 if picture.palette.dark else -0.13, 1.2))[0]


def _flood(picture: Picture, shape: shapely.Geometry, lab: Array) -> None:
    """Where the paper happened to be wet, a field's colour creeps far beyond its line."""
    ring = shapely.segmentize(shapely.orient_polygons(shape).exterior, 5)
    points, size = shapely.get_coordinates(ring)[:-1], picture.cells.size
    ahead = np.roll(points, -5, axis=0) - np.roll(points, 5, axis=0)
    outward = unit(ahead[:, ::-1] * [1, -1])
    wetness = (0.4 + 0.7 * wobble(points, 520, 4)[:, :1]).clip(0, 1.6)
    inland = np.tanh(np.minimum(points, size - points).min(axis=1, keepdims=True).clip(0) / 60)
    reach = min(REACH, 0.55 * room(shape)) * wetness * inland
    colours = _diluted(picture, lab, np.linspace(1.3, 2.1, len(RUNS)).tolist(), turn=0.25)
    for seed, (run, colour) in enumerate(zip(RUNS, colours, strict=True)):
        edge = points + run * reach * outward
        edge += run * reach * (0.2 * wobble(edge, 90, seed) + 0.08 * wobble(edge, 24, seed))
        wash = shapely.Polygon(edge.clip(0, size)).simplify(0.4)
        picture.canvas.path(path_of(wash), fill=colour, fill_opacity=0.055, fill_rule="nonzero")


def _dab(picture: Picture, shape: shapely.Geometry, lab: Array) -> None:
    """One touch of the brush's tip, which has no corners."""
    (colour,) = _diluted(picture, lab, [1.15])
    data = path_of(shape)
    if isinstance(shape, shapely.Polygon) and shape.area and not shape.interiors:
        corners = shapely.get_coordinates(shape.simplify(0.25 * room(shape)))[:-1]
        data = rounded(corners, 2 * room(shape), digits=1)
    width = round(0.8 * picture.line_weight, 2)
    picture.canvas.path(data, fill=colour, fill_opacity=0.68, stroke=colour, stroke_width=width)


def _wash(picture: Picture, shape: shapely.Geometry, lab: Array, way: Way) -> None:
    """A stroke that begins full and runs thin. On a wet field it spreads, and its tail is lost."""
    canvas, middle = picture.canvas, shapely.get_coordinates(shape.centroid)
    chance = np.tanh(wobble(middle, 90, 7)[0])
    shape = _freehand(shape, chance, way.spreads, picture.cells.size)
    offsets = shapely.get_coordinates(shape) - middle
    # Mostly along the shape, since a brush is drawn that way.
    downhill = unit(unit(wobble(middle, 420, 8)[0]) @ (offsets.T @ offsets))
    along = offsets @ downhill
    head, tail = middle[0] + along.max() * downhill, middle[0] + along.min() * downhill
    length = float(np.ptp(along))
    geometry = {"center": head.round(1).tolist(), "r": round(1.05 * length, 1)}

    def graded(colours: Sequence[str], opacities: Sequence[float]) -> str:
        stops = list(zip(STOPS, colours, opacities, strict=True))
        return canvas.glow(stops, gradientUnits="userSpaceOnUse", **geometry)

    body = _diluted(picture, lab, [1.13, 1.08, 1, 0.88], turn=0.6 * chance[0])
    fill = graded(body, way.body)
    rim = graded([_rim(picture, lab)] * len(STOPS), way.rim)
    width = round(1.2 * picture.line_weight, 2)
    canvas.path(path_of(shape), fill=fill, stroke=rim, stroke_width=width)
    if room(shape) > BLOOMS and chance[1] > -0.3:
        across = room(shape) * chance[0] * downhill[::-1] * [1, -1]
        _bloom(picture, shape, lab, 0.45 * head + 0.55 * tail + across, room(shape) * 0.7)


def _freehand(
    shape: shapely.Geometry, chance: Array, spreads: bool, size: Array
) -> shapely.Geometry:
    if spreads:  # so that it overlaps its neighbours
        radius = room(shape)
        spread = min(7, 0.2 * radius) * (0.6 - 0.8 * chance[1])
        rounder = shape.buffer(-0.4 * radius).buffer(0.4 * radius + spread, 5)
        shape = translate(shape if rounder.is_empty else rounder, *min(4, 0.1 * radius) * chance)
    tremor = min(1, (room(shape) / 35) ** 1.5)
    shape = disturb(disturb(shape, 1.2 * tremor, 70, 1), 0.4 * tremor, 19, 2)
    return shapely.clip_by_rect(shape.simplify(0.2).buffer(0), -3, -3, *size + 3)


def _bloom(
    picture: Picture, shape: shapely.Geometry, lab: Array, centre: Array, radius: float
) -> None:
    """Water creeps back into a drying wash, and pushes the pigment into a frilled line."""
    angles = np.linspace(0, 2 * np.pi, max(24, round(3.6 * radius)), endpoint=False)
    spokes = np.column_stack([np.cos(angles), np.sin(angles)])
    ring = centre + radius * spokes
    lobes = sum(
        0.16 * length * np.abs(wobble(ring, length, seed)[:, :1])
        for seed, length in enumerate([2.6 * radius, 0.7 * radius + 6, 13])
    )
    bloom = shapely.Polygon(ring + lobes * spokes).simplify(0.3)
    canvas, (pale,) = picture.canvas, _diluted(picture, lab, [0.2])
    geometry = {"center": centre.round(1).tolist(), "r": round(1.7 * radius, 1)}
    fill = canvas.glow(
        [(0, pale, 0.14), (1, pale, 0.34)], gradientUnits="userSpaceOnUse", **geometry
    )
    canvas.path(path_of(bloom.intersection(shape)), fill=fill)
    frill, rim = path_of(bloom.exterior.intersection(shape)), _rim(picture, lab)
    canvas.path(frill, fill="none", stroke=rim, stroke_opacity=0.07, stroke_width=5)
    canvas.path(frill, fill="none", stroke=rim, stroke_opacity=0.16, stroke_width=1.1)


def _paper(picture: Picture) -> None:
    """The ridges of cold-pressed paper, which take less pigment. They show only under paint."""
    canvas = picture.canvas
    tile = canvas.svg.pattern(id="ridges", size=(TILE, TILE), patternUnits="userSpaceOnUse")
    for data, opacity in zip(_ridges(), (0.06, 0.09), strict=True):
        fill = {"fill": picture.palette.ground, "fill_opacity": opacity, "fill_rule": "evenodd"}
        tile.add(canvas.svg.path(data, **fill))
    canvas.svg.defs.add(tile)
    x, y, width, height = picture.view
    canvas.path(path_of(shapely.box(x, y, x + width, y + height)), fill="url(#ridges)")


@cache
def _ridges() -> list[str]:
    """Two contours of a noise that repeats."""
    from scipy.ndimage import gaussian_filter

    noise = np.random.RandomState(0).normal(size=(TILE_STEPS, TILE_STEPS))
    heights = gaussian_filter(noise, 0.6, mode="wrap") + gaussian_filter(noise, 3, mode="wrap")
    heights = np.pad(heights / heights.std(), (0, 1), "wrap")
    ticks = np.linspace(0, TILE, TILE_STEPS + 1)
    contours = contourpy.contour_generator(ticks, ticks, heights, fill_type="OuterOffset")
    return [
        "".join(
            path_of(shapely.Polygon(ring).simplify(0.35))
            for points, offsets in zip(*contours.filled(level, np.inf), strict=True)
            for ring in np.split(points, offsets[1:-1])
        )
        for level in (0.35, 1.3)
    ]
