"""A file for a pen plotter: strokes only, in an Inkscape layer for each pen.

Every shape is filled with its own contours, the closer the stronger its colour, so the lines follow
whatever the form made. What lies under another shape is left out.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from generator.draw.canvas import Canvas, Picture, numbers, outline
from generator.draw.colour import from_hex
from generator.draw.design import Patch
from generator.show import pens, travel
from generator.show.paper import Paper
from generator.show.work import Made, Work
from generator.space.table import Array

NIB = 0.35  # mm
PALEST, DEEPEST = 0.12, 0.45  # the share of a shape that its lines cover
MOST_LINES = 600  # across the sheet, however fine the nib
TOLERANCE = 0.03  # mm by which a stroke may stray, to have fewer points


@dataclass(frozen=True)
class Part:
    patch: Patch
    shape: shapely.Geometry  # in millimetres on the sheet
    colour: Array  # in Oklab
    pigment: str
    strength: float


def plot(work: Work, paper: Paper) -> Made:
    work = work.within(paper.room)
    picture, nib = work.picture, work.request.nib or NIB
    parts = list(_parts(picture, paper))
    areas: dict[str, float] = defaultdict(float)
    for part in parts:
        areas[part.pigment] += part.strength * part.shape.area + nib * part.shape.length
    pen_of = pens.choose(areas, work.request.pens or len(areas), picture.palette)

    strokes: dict[str, list[Array]] = defaultdict(list)
    sheet, finest = shapely.box(0, 0, *paper.sheet), paper.short_side / MOST_LINES
    for part, visible in zip(parts, _visible(parts, sheet, nib), strict=True):
        pen = pen_of[part.pigment]
        spacing = max(nib / _coverage(part, pen, picture), finest)
        strokes[pen] += _strokes(_lines(part.patch, visible, nib, spacing), nib)
    return _document(work, paper, {pen: own for pen, own in strokes.items() if own}, nib)


def _parts(picture: Picture, paper: Paper) -> Iterator[Part]:
    corner, scale = paper.view(picture.cells.size)[:2], paper.scale(picture.cells.size)
    for patch, colour in picture.coloured_patches():
        shape = shapely.make_valid(shapely.transform(patch.shape, lambda xy: (xy - corner) * scale))
        if patch.mark is None:
            yield Part(patch, shape, colour, picture.palette.neutral_hex, 0)
        else:
            tones = picture.tones
            yield Part(patch, shape, colour, tones.pens[patch.mark], tones.strength[patch.mark])


def _visible(parts: list[Part], sheet: shapely.Geometry, nib: float) -> Iterator[shapely.Geometry]:
    """Each part without what is drawn over it. A line runs on where an area is too thin to fill."""
    shapes = np.array([part.shape for part in parts])
    covers = shapely.buffer(shapely.buffer(shapes, -nib, quad_segs=2), 1.5 * nib, quad_segs=2)
    tree = shapely.STRtree(covers)
    for index, shape in enumerate(shapes):
        over = tree.query(shape, "intersects")
        cover = shapely.union_all(covers[over[over > index]])
        yield shape.intersection(sheet).difference(cover)


def _coverage(part: Part, pen: str, picture: Picture) -> float:
    """A pen that stands in for a paler colour than its own draws more openly."""
    ground, own = from_hex(picture.palette.ground, pen)
    depth = np.linalg.norm(part.colour - ground) / np.linalg.norm(own - ground).clip(1e-3)
    return float(np.interp(part.strength * depth, [0.15, 1.05], [PALEST, DEEPEST]))


def _lines(patch: Patch, visible: shapely.Geometry, nib: float, spacing: float) -> Array:
    if patch.role == "thread" or visible.is_empty:
        return np.array([visible])
    # A field shows mostly as the joints between its figures, which are drawn by leaving them bare.
    contours, inset = [], spacing + nib if patch.role == "field" else nib
    while not (inner := visible.buffer(-inset, quad_segs=4)).is_empty:
        contours.append(inner.boundary)
        if patch.role == "grain":
            break
        inset += spacing
    if not contours and patch.role != "field":  # too fine for the nib to go inside
        return np.array([visible.buffer(0).boundary])
    return np.array(contours, object)


def _strokes(lines: Array, nib: float) -> list[Array]:
    single = shapely.simplify(shapely.get_parts(shapely.get_parts(lines)), TOLERANCE)
    return [shapely.get_coordinates(line) for line in single[shapely.length(single) > nib]]


def _document(work: Work, paper: Paper, strokes: dict[str, list[Array]], nib: float) -> Made:
    """The palest pen draws first, so that it picks up no darker ink."""
    canvas, notes = Canvas(), []
    canvas.svg["xmlns:inkscape"] = "http://www.inkscape.org/namespaces/inkscape"
    for number, pen in enumerate(sorted(strokes, key=lambda pen: -from_hex(pen)[0, 0]), 1):
        canvas.begin(
            id=f"pen-{number}",
            fill="none",
            stroke=pen,
            stroke_width=nib,
            stroke_linecap="round",
            stroke_linejoin="round",
        )
        canvas.layer["inkscape:groupmode"] = "layer"
        canvas.layer["inkscape:label"] = f"{number} {pen}"
        for stroke in travel.in_order(strokes[pen]):
            canvas.path(outline(stroke[:-1]) if travel.is_loop(stroke) else f"M{numbers(stroke)}")
        length = sum(np.linalg.norm(np.diff(each, axis=0), axis=1).sum() for each in strokes[pen])
        notes.append(f"Pen {number}: {pen}, {length / 1000:.1f} m of line.")
    if work.request.bleed:
        notes.append("It has no bleed, since a pen must stay on its paper.")
    if work.picture.palette.dark:
        notes.append("These pens are for dark paper. For white, give a light --palette.")
    view = np.array([0, 0, *paper.sheet])
    svg = canvas.document(view, None, work.title, work.recipe(paper), paper.svg_size)
    return Made(svg.encode(), notes)
