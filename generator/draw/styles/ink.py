"""Pen and coloured ink: each shape is hatched by hand, the more closely the stronger its colour."""

from functools import lru_cache

import numpy as np
import shapely
from shapely.affinity import translate

from generator.draw.canvas import Picture, path_of
from generator.draw.colour import shade, to_hex
from generator.draw.shapes import disturb, room, wobble

SPACING = 4.6
FINE, CONTOUR, NIB = 1.1, 1.3, 2.5  # line widths
SMALL = 3.5  # the inner radius under which a shape is filled in


def paint(picture: Picture) -> None:
    canvas, weight = picture.canvas, picture.line_weight
    fine, contour, nib = (round(width * weight, 2) for width in (FINE, CONTOUR, NIB))
    canvas.begin(fill="none", fill_rule="evenodd", stroke_linejoin="round", stroke_linecap="round")
    for patch, lab in picture.coloured_patches():
        colour, deep = to_hex(shade(np.array([lab, lab]), np.array([0, -0.09])))
        outline = path_of(patch.shape)
        if patch.role == "thread":
            canvas.path(outline, stroke=deep, stroke_width=round(0.7 * patch.width * weight, 2))
        elif patch.role == "field":
            canvas.path(outline, fill=colour, fill_opacity=0.3)
        elif room(patch.shape) < SMALL:
            canvas.path(outline, fill=deep)
        elif patch.role == "grain":
            canvas.path(outline, stroke=deep, stroke_width=fine)
        else:
            hatched, crossed = _hatchings(patch.shape)
            canvas.path(outline, fill=colour, fill_opacity=0.22, stroke=deep, stroke_width=contour)
            canvas.path(hatched, stroke=colour, stroke_width=nib)
            canvas.path(crossed, stroke=deep, stroke_width=fine)


@lru_cache(maxsize=512)  # a contact sheet has the same shapes in every palette
def _hatchings(shape: shapely.Geometry) -> tuple[str, str]:
    """Over the whole shape, and across its side that is away from the light."""
    shape = shape.buffer(0)
    angle = 1.5 * wobble(shapely.get_coordinates(shape.centroid), 150, 5)[0, 0]
    lit = translate(shape, -0.55 * room(shape), -0.55 * room(shape))
    return path_of(_hatch(shape, angle)), path_of(_hatch(shape.difference(lit), angle + 1.1))


def _hatch(shape: shapely.Geometry, angle: float) -> shapely.Geometry:
    inner = shape.buffer(-0.8, 1)
    if inner.is_empty:
        return inner
    along = np.array([np.cos(angle), np.sin(angle)])
    across, reach = along[::-1] * [-1, 1], float(shapely.minimum_bounding_radius(inner))
    middle = shapely.get_coordinates(shapely.minimum_bounding_circle(inner).centroid)[0]
    starts = middle + np.arange(-reach, reach, SPACING)[:, None] * across - reach * along
    lines = shapely.multilinestrings(np.stack([starts, starts + 2 * reach * along], axis=1))
    return disturb(lines.intersection(inner), 0.9, 150, 3).simplify(0.25)
