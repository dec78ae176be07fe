"""Files for printers and plotters, at a paper size."""

import io
import json
import logging
import re
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import ImageCms, PngImagePlugin

from generator.draw import raster
from generator.draw.canvas import Canvas, Picture, Recipe, outline, path_of
from generator.draw.cells import as_cells, corners
from generator.errors import NokenError
from generator.space.table import Array

PAPERS = {  # millimetres
    **{"a0": (841, 1189), "a1": (594, 841), "a2": (420, 594), "a3": (297, 420)},
    **{"a4": (210, 297), "a5": (148, 210), "a6": (105, 148)},
    **{"letter": (215.9, 279.4), "legal": (215.9, 355.6), "tabloid": (279.4, 431.8)},
}
UNITS = {"mm": 1, "cm": 10, "in": 25.4}
INCH, DPI = 25.4, 300
LONGEST_SIDE = 5000  # mm; a PDF page cannot be much larger
MOST_PIXELS = 160_000_000  # A0 with its bleed
PEN_SPACING = 0.8  # mm between the lines of the strongest colour


@dataclass(frozen=True)
class Paper:
    """In millimetres. The bleed lies outside `width` and `height`, and is trimmed off."""

    width: float
    height: float
    margin: float
    bleed: float

    @classmethod
    def parse(cls, name: str, landscape: bool, margin: float, bleed: float) -> "Paper":
        number = r"(\d+(?:\.\d+)?)"
        if custom := re.fullmatch(rf"{number} ?[x×] ?{number} ?(mm|cm|in)", name.lower()):
            sides = [float(custom[i]) * UNITS[custom[3]] for i in (1, 2)]
        elif name.lower() in PAPERS:
            sides = list(PAPERS[name.lower()])
        else:
            known = ", ".join(PAPERS)
            raise NokenError(f"--paper: `{name}` is unknown.", f"Use {known}, or such as 50x70cm.")
        if max(sides) > LONGEST_SIDE:
            raise NokenError(
                f"--paper: past the limit of {LONGEST_SIDE} mm.", "Choose a smaller one."
            )
        if not (min(sides) - 2 * margin >= 10 and bleed >= 0):
            raise NokenError("--margin leaves no room for the picture.", "Choose a smaller one.")
        width, height = sorted(sides, reverse=True) if landscape else sides
        return cls(width, height, margin, bleed)

    @property
    def sheet(self) -> Array:
        return np.array([self.width, self.height]) + 2 * self.bleed

    @property
    def room(self) -> Array:
        """For the picture. Without a margin it runs on into the bleed."""
        return self.sheet - 2 * (self.margin + self.bleed) if self.margin else self.sheet

    @property
    def pixels(self) -> Array:
        return np.asarray((self.sheet / INCH * DPI).round().astype(int))

    def check_pixels(self) -> None:
        if self.pixels.prod() > MOST_PIXELS:
            raise NokenError(
                f"a PNG of this paper is past the limit of {MOST_PIXELS // 10**6} megapixels.",
                "Choose A0 or smaller, or export a PDF.",
            )

    def scale(self, picture: Picture) -> float:
        """Millimetres to an SVG unit."""
        return float((self.room / picture.cells.size).min())

    def view(self, picture: Picture) -> Array:
        size = self.sheet / self.scale(picture)
        return np.concatenate([(picture.cells.size - size) / 2, size])


def svg(picture: Picture, paper: Paper, recipe: Recipe, size: list[str] | None = None) -> bytes:
    size = size or [f"{side:g}mm" for side in paper.sheet]
    ground = picture.palette.ground
    return picture.canvas.document(
        paper.view(picture), ground, str(recipe["title"]), recipe, size
    ).encode()


def pdf(picture: Picture, paper: Paper, recipe: Recipe) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import RectangleObject

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it remarks on each object that it adds
    points, trim = paper.sheet / INCH * 72, paper.bleed / INCH * 72
    drawn = raster.pdf(svg(picture, paper, recipe, [f"{x:.3f}" for x in points]).decode())
    writer = PdfWriter(clone_from=io.BytesIO(drawn))
    page = writer.pages[0]
    page.bleedbox = page.mediabox
    page.trimbox = RectangleObject((trim, trim, points[0] - trim, points[1] - trim))
    writer.add_metadata(
        {"/Title": str(recipe["title"]), "/Creator": "Noken", "/Noken": json.dumps(recipe)}
    )
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def png(picture: Picture, paper: Paper, recipe: Recipe) -> bytes:
    drawn = raster.png(svg(picture, paper, recipe, list(map(str, paper.pixels))).decode(), scale=1)
    image = PngImagePlugin.PngImageFile(io.BytesIO(drawn))  # Image.open refuses a poster's size
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("Title", str(recipe["title"]))
    notes.add_itxt("Noken", json.dumps(recipe))
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    options = {"dpi": (DPI, DPI), "icc_profile": srgb, "pnginfo": notes, "compress_level": 3}
    return raster.encode(image.convert("RGB"), "PNG", **options)


def plotter(picture: Picture, paper: Paper, recipe: Recipe) -> bytes:
    """Strokes only, in an Inkscape layer for each pen. Stronger colours get closer lines."""
    millimetre = 1 / paper.scale(picture)
    force, pens = picture.tones.strength, np.array(picture.tones.pens)
    cells = picture.cells
    if picture.patches:  # a form's shapes may be hollow, and their shrunken copies would cross
        cells = as_cells(shapely.convex_hull(cells.shapes), cells.size)
    rims = corners(cells.shapes)
    lines = np.maximum(
        1, np.round(cells.inradii * (0.35 + 0.65 * force) / (PEN_SPACING * millimetre))
    )
    # Rows of cells, to and fro, to keep the pen's travel short.
    row, x = cells.centres[:, 1] // 80, cells.centres[:, 0]
    order = np.lexsort([np.where(row % 2, -x, x), row])
    threads = [patch.shape for patch in picture.patches if patch.role == "thread"]
    neutral = picture.palette.neutral_hex
    canvas = Canvas()
    canvas.svg["xmlns:inkscape"] = "http://www.inkscape.org/namespaces/inkscape"
    for number, pen in enumerate(sorted({*pens.tolist(), *(neutral for _ in threads)}), 1):
        canvas.begin(id=f"pen-{number}", fill="none", stroke=pen)
        canvas.layer["stroke-width"] = round(0.35 * millimetre, 3)
        canvas.layer["inkscape:groupmode"] = "layer"
        canvas.layer["inkscape:label"] = f"{number} {pen}"
        for i in order[pens[order] == pen]:
            for size in (np.arange(lines[i]) + 0.6) / lines[i]:
                canvas.path(outline(cells.centres[i] + size * (rims[i] - cells.centres[i])))
        if pen == neutral:
            for thread in threads:
                canvas.path(path_of(thread))
    size = [f"{side:g}mm" for side in paper.sheet]
    return canvas.document(paper.view(picture), None, str(recipe["title"]), recipe, size).encode()


FORMATS = {"svg": svg, "pdf": pdf, "png": png, "plotter": plotter}
