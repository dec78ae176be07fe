"""Glazed tiles, edge to edge. The glaze runs thin and pale at each tile's rim."""

from generator.draw.canvas import Picture, rounded
from generator.draw.cells import corners
from generator.draw.colour import shade, to_hex
from generator.draw.styles import flat


def paint(picture: Picture) -> None:
    cells = picture.cells
    flat.lay(picture, to_hex(shade(picture.lab, 0.36 * (1 - picture.lab[:, 0]), 0.72)))
    picture.canvas.begin()
    tiles = cells.inset(cells.grain / 30 * picture.line_weight)
    for tile, colour in zip(corners(tiles), picture.colours, strict=True):
        picture.canvas.path(rounded(tile, cells.grain / 7), fill=colour)
