"""The reading order as one thread, which knots at each token and takes its colour."""

import numpy as np

from generator.draw.canvas import Picture, numbers


def paint(picture: Picture) -> None:
    cells, canvas = picture.cells, picture.canvas
    places, radii = cells.centres, 0.56 * cells.inradii
    steps = np.diff(places, axis=0)
    # Every stitch bows to its left and sags to the middle, so that the whole turns like a skein.
    bows = (places[:-1] + places[1:]) / 2 + 0.3 * steps[:, ::-1] * [1, -1]
    bows = (0.86 * bows + 0.14 * cells.size / 2).clip(0, cells.size)
    opacity = round(min(0.62, 14 / len(places) ** 0.5), 2)
    canvas.begin(fill="none", stroke_opacity=opacity, stroke_linecap="round")
    for i, bow in enumerate(bows, 1):
        stitch = f"M{numbers(places[i - 1])}Q{numbers(bow)} {numbers(places[i])}"
        canvas.path(stitch, stroke=picture.colours[i], stroke_width=f"{0.25 + radii[i] / 13:.2f}")
    canvas.begin(stroke=picture.palette.ground, stroke_width=round(cells.grain / 30, 2))
    for place, radius, colour in zip(places, radii, picture.colours, strict=True):
        canvas.disc(place, radius, fill=colour)
