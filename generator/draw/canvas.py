"""SVG marks, and the picture that holds them."""

import json
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from xml.etree.ElementTree import Element

import numpy as np
import shapely
import svgwrite
from shapely.affinity import translate

from generator.basics import display
from generator.draw.cells import Cells
from generator.draw.colour import from_hex, to_hex
from generator.draw.design import Patch
from generator.draw.palettes import Palette
from generator.draw.tones import Tones
from generator.space.table import Array

Recipe = dict[str, object]  # how to make a picture again
MAT = 44  # the border around the cells on screen, in SVG units
# Liberation Sans comes with the rasteriser, so that labels appear on a machine with no fonts.
SERIF = "'Times New Roman', 'Liberation Serif', Times, 'Liberation Sans', serif"
MONO = "'IBM Plex Mono', Menlo, Consolas, 'DejaVu Sans Mono', 'Liberation Sans', monospace"


def numbers(points: Array) -> str:
    if not np.isfinite(points).all():  # svgwrite would write "nan"
        raise ArithmeticError("a picture has a coordinate that is not a number")
    return " ".join([f"{value:g}" for value in points.round(2).ravel().tolist()])


def outline(points: Array) -> str:
    return f"M{numbers(points)}Z"


def path_of(shape: shapely.Geometry) -> str:
    """Any areas and lines, to a tenth of a unit."""
    data = []
    for part in shapely.get_parts(shapely.get_parts(shape)):
        if isinstance(part, shapely.Polygon):
            rings = shapely.get_rings(part)
            data += [outline(shapely.get_coordinates(ring)[:-1].round(1)) for ring in rings]
        elif part.length:
            data.append(f"M{numbers(shapely.get_coordinates(part).round(1))}")
    return "".join(data)


def rounded(points: Array, reach: float, digits: int = 2) -> str:
    """A polygon whose corners become curves that begin up to `reach` along each side."""
    ahead = np.concatenate([points[1:], points[:1]])
    sides = ahead - points
    part = np.minimum(0.5, reach / np.maximum(np.hypot(*sides.T), 1e-9))[:, None] * sides
    leave = points + part
    turns = np.hstack([ahead - part, ahead, np.concatenate([leave[1:], leave[:1]])]).round(digits)
    pattern = "L{:g} {:g}Q{:g} {:g} {:g} {:g}"
    return f"M{numbers(leave[0])}{''.join(pattern.format(*turn) for turn in turns.tolist())}Z"


def own_patches(patches: Sequence[Patch], cells: Cells) -> dict[int, Patch]:
    """By cell, the patch that is its shape. Others, such as an island, belong to many cells."""
    bounds = shapely.bounds(cells.shapes)
    return {
        patch.mark: patch
        for patch in patches
        if patch.mark is not None
        and patch.role in ("figure", "grain")
        and np.allclose(patch.shape.bounds, bounds[patch.mark], atol=0.5)
    }


class Canvas:
    def __init__(self) -> None:
        # The validator would reject ARIA attributes, and triple the time.
        self.svg = svgwrite.Drawing(debug=False)
        self.root = self.layer = self.svg.g()

    def begin(self, **attributes: object) -> None:
        """Start a group. The marks that follow inherit its attributes."""
        self.layer = self.root.add(self.svg.g(**attributes))

    def path(self, data: str, **attributes: object) -> None:
        if data:
            self.layer.add(self.svg.path(data, **attributes))

    def disc(self, centre: Array, radius: float, **attributes: object) -> None:
        self.layer.add(self.svg.circle(numbers(centre).split(), f"{radius:.2f}", **attributes))

    def text(self, words: str, x: float, y: float, **attributes: object) -> None:
        self.layer.add(
            self.svg.text(display.one_line(words), (f"{x:.1f}", f"{y:.1f}"), **attributes)
        )

    def glow(self, stops: Sequence[tuple[float, str, float]], **geometry: object) -> str:
        """A radial gradient of (offset, colour, opacity) stops, to use as a fill."""
        gradient = self.svg.radialGradient(id=f"g{len(self.svg.defs.elements)}", **geometry)
        for offset, colour, opacity in stops:
            gradient.add_stop_color(offset, colour, None if opacity == 1 else opacity)
        return f"url(#{self.svg.defs.add(gradient)['id']})"

    def take_in(self, other: "Canvas", across: float) -> None:
        """A copy of its marks, moved to the right. Its fills get names of their own."""
        marks, fills = deepcopy([other.root, other.svg.defs.elements])
        prefix, pending = f"c{len(self.root.elements)}-", [marks, *fills]
        while pending:
            element = pending.pop()
            pending += element.elements
            for name, value in element.attribs.items():
                if name == "id":
                    element[name] = prefix + value
                elif isinstance(value, str):
                    element[name] = value.replace("url(#", f"url(#{prefix}")
        marks.translate(round(across, 2))
        self.root.add(marks)
        self.svg.defs.elements += fills

    def document(
        self,
        view: Array,
        ground: str | None,
        title: str,
        recipe: Recipe | None = None,
        size: Sequence[str] | None = None,
    ) -> str:
        """A whole SVG file that shows the rectangle `view`: x, y, width and height."""
        width, height = numbers(view[2:]).split()
        svg = svgwrite.Drawing(size=size or (width, height), debug=False, role="img")
        svg["viewBox"] = numbers(view)
        svg.attribs.update({k: v for k, v in self.svg.attribs.items() if k.startswith("xmlns:")})
        if recipe:
            note = Element("recipe", xmlns="urn:noken")
            note.text = json.dumps(recipe, allow_nan=False)
            svg.set_metadata(note)
        svg.set_desc(title=display.one_line(title))
        svg.defs.elements += self.svg.defs.elements
        if ground:  # overhanging, so that no rounding leaves an edge bare
            beyond = numbers(view + np.array([-2, -2, 4, 4])).split()
            svg.add(svg.rect(beyond[:2], beyond[2:], fill=ground))
        svg.elements += self.root.elements  # plotter software looks for layers at the top
        return str(svg.tostring())


@dataclass(frozen=True)
class Picture:
    """Coloured cells, and the canvas on which a style paints them."""

    cells: Cells
    tones: Tones
    palette: Palette
    canvas: Canvas
    patches: Sequence[Patch] = ()  # what a form made; by default, the cells themselves
    line_weight: float = 1.0  # times the usual width of every line, lead and joint
    smoke: bool = False  # a style that glows must keep the neutral cells dim

    @property
    def lab(self) -> Array:
        return self.tones.lab

    @property
    def axes(self) -> Array:
        return self.tones.axes

    def coloured_patches(self) -> Iterator[tuple[Patch, Array]]:
        """The lowest first, each with its colour in Oklab."""
        (ground,) = from_hex(self.palette.ground)
        own = (Patch(shape, "figure", mark) for mark, shape in enumerate(self.cells.shapes))
        for patch in self.patches or own:
            lightness, a, b = self.palette.neutral if patch.mark is None else self.lab[patch.mark]
            hue = complex(a, b) * np.exp(1j * patch.warmth)
            colour = np.array([lightness + patch.shade, hue.real, hue.imag])
            if not patch.shape.is_empty:
                yield patch, ground + patch.tint * (colour - ground)

    @property
    def figures(self) -> Array:
        """Each cell as it is painted, with any holes that its outline lacks."""
        shapes = self.cells.shapes.copy()
        for mark, patch in own_patches(self.patches, self.cells).items():
            shapes[mark] = patch.shape
        return shapes

    @cached_property
    def colours(self) -> list[str]:
        return to_hex(self.lab)

    @property
    def view(self) -> Array:
        return np.array([-MAT, -MAT, *(self.cells.size + 2 * MAT)])

    def beside(self, other: "Picture", gap: float) -> "Picture":
        """One picture of both, already painted, with the other's cells after its own."""
        shift, count = np.array([self.cells.size[0] + gap, 0]), len(self.cells.shapes)
        canvas = Canvas()
        canvas.take_in(self.canvas, 0)
        canvas.take_in(other.canvas, shift[0])
        cells = Cells(
            np.append(self.cells.shapes, [translate(each, *shift) for each in other.cells.shapes]),
            np.vstack([self.cells.sites, other.cells.sites + shift]),
            other.cells.size + shift,
        )
        moved = [
            replace(
                patch,
                shape=translate(patch.shape, *shift),
                mark=None if patch.mark is None else patch.mark + count,
            )
            for patch in other.patches
        ]
        tones = self.tones.followed_by(other.tones)
        return replace(
            self, cells=cells, tones=tones, canvas=canvas, patches=[*self.patches, *moved]
        )

    def svg(self, title: str, recipe: Recipe | None = None) -> str:
        return self.canvas.document(self.view, self.palette.ground, title, recipe)
