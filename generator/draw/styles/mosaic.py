"""Flat colour, edge to edge."""

from generator.draw.canvas import Picture, outline
from generator.draw.cells import corners


def paint(picture: Picture) -> None:
    # Renderers let the ground show between abutting shapes. A rim of each one's colour closes it.
    picture.canvas.begin(stroke_width=round(picture.cells.grain / 60 + 0.3, 2), stroke_linejoin="round")
    for points, colour in zip(corners(picture.cells.shapes), picture.colours, strict=True):
        picture.canvas.path(outline(points), fill=colour, stroke=colour)
