"""Flat colour, edge to edge."""

from generator.draw.canvas import Picture, outline
from generator.draw.cells import corners


def paint(picture: Picture) -> None:
    lay(picture, picture.colours)


def lay(picture: Picture, colours: list[str]) -> None:
    # Renderers let the ground show between abutting shapes. A rim of each one's colour closes it.
    rim = round(picture.cells.grain / 60 + 0.6, 2)
    picture.canvas.begin(stroke_width=rim, stroke_linejoin="round")
    for points, colour in zip(corners(picture.cells.shapes), colours, strict=True):
        picture.canvas.path(outline(points), fill=colour, stroke=colour)
