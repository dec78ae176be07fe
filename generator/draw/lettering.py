"""Words lettered as on a map: each along its shape, as large as suits it, and clear of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from generator.draw.canvas import SERIF, Picture
from generator.draw.colour import from_hex, shade, to_hex
from generator.draw.design import Place
from generator.draw.inscriptions import LETTER, can_be_set
from generator.draw.palettes import Palette
from generator.space.table import Array

LARGEST, SMALLEST = 17.5, 11.5  # type sizes; a word that would be smaller is left out
SLOPES = np.radians(np.arange(-90, 90, 7.5))
CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])  # as complex numbers, to turn
OVERHANG = 2.5  # how far a word may pass the edge of its shape
HALO = {
    "stroke_width": 3,
    "stroke_opacity": 0.45,
    "stroke_linejoin": "round",
    "paint_order": "stroke",
}
COVER = 0.82  # how far one coat of paint hides what is under it
DARKER = 0.46  # than the paint, so that a word on a pale wash does not shout
MID_TONE = 0.58  # the lightness on which black and white are equally easy to read


@dataclass(frozen=True)
class Setting:
    centre: Array
    slope: float
    size: float
    box: shapely.Geometry


def inscribe(picture: Picture, places: Sequence[Place], words: Sequence[str], drawing: int) -> None:
    picture.canvas.begin(font_family=SERIF, font_style="italic", text_anchor="middle", **HALO)
    painted = [(p.shape, lab) for p, lab in picture.coloured_patches() if p.role == "figure"]
    shapes = shapely.STRtree([shape for shape, _ in painted])
    (ground,) = from_hex(picture.palette.ground)
    taken: list[shapely.Geometry] = []
    for place in sorted(places, key=lambda place: -place.area.area):
        word = words[place.mark]
        setting = _fit(place.area, len(word), taken) if can_be_set(word) else None
        if not setting:
            continue
        taken.append(setting.box.buffer(3, 1))
        under = ground
        for coat in np.sort(shapes.query(shapely.Point(setting.centre), "intersects")):
            under = under + COVER * (painted[coat][1] - under)
        colours = _clear_colours(under) if drawing > 1 else _soft_colours(under, picture.palette)
        _write(picture, word, setting, *colours)


def _soft_colours(under: Array, palette: Palette) -> list[str]:
    """The ink, and a halo in the paint's own colour."""
    mid_tone = MID_TONE + (0.08 if palette.dark else 0)  # where the paint may run thin
    lightness = max(0.2, under[0] - DARKER) if under[0] > mid_tone else 0.985
    return to_hex(np.vstack([shade(under[None], lightness - under[0], 0.6), under]))


def _clear_colours(under: Array) -> list[str]:
    """On a middle tone neither ink stands out, so the halo moves away from it."""
    if under[0] > MID_TONE + 0.07:  # since a field's wash may darken it
        ink, halo = max(0.16, under[0] - 0.56), max(under[0], 0.8)
    else:
        ink, halo = 0.99, min(under[0], 0.36)
    return to_hex(np.column_stack([[ink, halo], np.outer([0.4, 0.8], under[1:])]))


def _write(picture: Picture, word: str, setting: Setting, ink: str, halo: str) -> None:
    """A faint halo evens out whatever lies behind the letters."""
    x, y = setting.centre
    picture.canvas.text(
        word,
        x,
        y + 0.26 * setting.size,
        font_size=f"{setting.size:.1f}",
        fill=ink,
        stroke=halo,
        transform=f"rotate({np.degrees(setting.slope):.1f} {x:.1f} {y:.1f})",
    )


def _middle(area: shapely.Geometry) -> Array:
    """Its centroid if there is room there, and otherwise its widest place."""
    if area.contains(area.centroid) and area.boundary.distance(area.centroid) > LARGEST:
        return np.array(area.centroid.coords[0])
    return np.array(shapely.maximum_inscribed_circle(area, 1).coords[0])


def _fit(area: shapely.Geometry, letters: int, taken: Sequence[shapely.Geometry]) -> Setting | None:
    area = area.buffer(OVERHANG, 2)
    if area.area < letters * LETTER * SMALLEST**2:
        return None
    centre = _middle(area)
    along = np.column_stack([np.cos(SLOPES), np.sin(SLOPES)])
    chords = shapely.linestrings(centre + 150 * np.stack([-along, along], axis=1))
    # The longest chord is best, unless a more level one is nearly as long.
    merit = shapely.length(shapely.intersection(chords, area)) * (1 + 0.22 * np.cos(2 * SLOPES))
    others = shapely.STRtree(taken)
    for size in np.linspace(np.clip(area.area**0.5 / 6.5, SMALLEST, LARGEST), SMALLEST, 4):
        corners = size * (CORNERS.real * LETTER * letters / 2 + 0.42j * CORNERS.imag)
        turned = np.exp(1j * SLOPES)[:, None] * corners
        boxes = shapely.polygons(centre + np.stack([turned.real, turned.imag], axis=2))
        fits = shapely.contains(area, boxes)
        fits[others.query(boxes, "intersects")[0]] = False
        if fits.any():
            best = int(np.argmax(merit * fits))
            return Setting(centre, float(SLOPES[best]), float(size), boxes[best])
    return None
