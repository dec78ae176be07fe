"""The source's plot: a dot for each occurrence, at its token's place on the map."""

from generator.draw.canvas import Picture


def paint(picture: Picture) -> None:
    radius = picture.cells.grain / 6
    picture.canvas.begin(stroke=picture.palette.ground, stroke_width=round(radius / 6, 2))
    for site, colour in zip(picture.cells.sites, picture.colours, strict=True):
        picture.canvas.disc(site, radius, fill=colour)
