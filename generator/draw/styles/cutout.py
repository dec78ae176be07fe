"""Cut paper: sheets of flat colour, cut with scissors and laid one on another."""

from shapely.affinity import translate

from generator.draw.canvas import Picture, path_of
from generator.draw.colour import to_hex
from generator.draw.shapes import disturb, room

SHADOW = (0.9, 1.6)


def paint(picture: Picture) -> None:
    canvas = picture.canvas
    canvas.begin(fill_rule="evenodd", stroke_linejoin="round", stroke_linecap="round")
    for patch, lab in picture.coloured_patches():
        (colour,) = to_hex(lab[None])
        if patch.role == "field":  # tissue paper, which lies flat
            canvas.path(path_of(patch.shape.simplify(4)), fill=colour, fill_opacity=0.7)
            continue
        if patch.role == "thread":
            width = round(1.15 * patch.width * picture.line_weight, 2)
            canvas.path(path_of(patch.shape), fill="none", stroke=colour, stroke_width=width)
            continue
        radius = room(patch.shape)
        trimmed = patch.shape.buffer(-min(1.5, 0.04 * radius), 2)
        cut = disturb(trimmed, min(1.5, 0.06 * radius), 70).simplify(min(2.2, 0.075 * radius))
        if radius > 3:
            shadow = translate(cut, *SHADOW)
            canvas.path(path_of(shadow), fill="#14100c", fill_opacity=0.2)
        canvas.path(path_of(cut), fill=colour)
