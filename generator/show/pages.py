"""The exports that are one page: a print, a poster, a wall label and a sheet of variations."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import cast

import numpy as np

from generator.basics import display, terminal
from generator.draw.canvas import Picture
from generator.kinds.placard import Wording
from generator.show import lettering, records
from generator.show.paper import Paper
from generator.show.typesetting import Output, typeset
from generator.show.work import Made, Work
from generator.space.table import Array

BRIEF = 1200  # characters
MOST_SET = 3500  # words or tokens; more would fit no poster
# The picture's share of a poster's length, by the characters of its text.
CHARACTERS, PICTURE_SHARES = [0, 150, 1200, 3000], [0.74, 0.7, 0.65, 0.62]
WIDE_PAIR, TALL_PAIR = (0.77, 0.6), (1, 0.42)  # that of two pictures, across and down
CONTROLS = {
    "contrast": "contrast",
    "density": "density",
    "line_weight": "line weight",
    "paper": "bare paper",
}
RECORDERS = {"pdf": records.in_pdf, "png": records.in_png, "svg": records.in_svg}


def plain_print(work: Work, paper: Paper) -> Made:
    work = work.within(paper.room)
    picture, recipe = work.picture, work.recipe(paper)
    view, ground = paper.view(picture.cells.size), picture.palette.ground
    svg = picture.canvas.document(view, ground, work.title, recipe, paper.svg_size)
    if work.request.format == "svg":
        return Made(svg.encode())
    return _page("print", work, paper, {"ground": ground}, {"picture.svg": svg})


@dataclass(frozen=True)
class Frame:
    """The most that a poster's picture may take."""

    layout: str  # of the words: "below" or "beside" the picture, or under each half of a "pair"
    room: Array


def poster(work: Work, paper: Paper) -> Made:
    frame = _frame(work, paper)
    work = work.within(frame.room)
    size = work.picture.cells.size
    data = {
        **lettering.heading(work),
        **lettering.explanation(work),
        "layout": frame.layout,
        "frame": frame.room.tolist(),
        "brief": _characters(work) < BRIEF,
        "picture": (size * (frame.room / size).min()).tolist(),
        "texts": [_text(wording, work.picture) for wording in work.placard.wordings],
    }
    return _page("poster", work, paper, data, {"picture.svg": unframed(work.picture)})


def label(work: Work, paper: Paper) -> Made:
    data = {
        **lettering.heading(work),
        **lettering.explanation(work),
        "picture": work.picture.cells.size.tolist(),
        "description": display.shorten(work.settings.description, 300),
    }
    return _page("label", work, paper, data, {"picture.svg": unframed(work.picture)})


def variations(work: Work, paper: Paper) -> Made:
    request = work.request
    plates, pictures = [], {}
    with terminal.progress() as progress:
        progress.expect(len(request.numbers))
        for number in request.numbers:
            progress.begin("variations", 1)
            varied = work.changed({"variation": number})
            pictures[f"{number}.svg"] = unframed(varied.picture)
            controls = varied.placard.controls
            said = [f"{name} {getattr(controls, key):g}" for key, name in CONTROLS.items()]
            plates.append({"number": number, "controls": said})
    data = {
        **lettering.heading(work),
        "picture": work.picture.cells.size.tolist(),
        "plates": plates,
        "command": display.one_line(request.of_variation(request.numbers[0]).command(work.name)),
    }
    return _page("variations", work, paper, data, pictures)


def _page(
    template: str, work: Work, paper: Paper, data: Mapping[str, object], pictures: Mapping[str, str]
) -> Made:
    output = cast("Output", work.request.format)
    (content,) = typeset(template, data, pictures, paper, output)
    return Made(RECORDERS[output](content, paper, work.recipe(paper)))


def _frame(work: Work, paper: Paper) -> Frame:
    """Of the two ways to divide the sheet, the one that leaves the picture larger."""
    wordings, size = work.placard.wordings, work.picture.cells.size
    if len(wordings) == 2:
        return Frame("pair", paper.room * (WIDE_PAIR if paper.width > paper.height else TALL_PAIR))
    share = np.interp(_characters(work), CHARACTERS, PICTURE_SHARES)
    frames = [Frame("below", paper.room * [1, share]), Frame("beside", paper.room * [share, 1])]
    if work.request.fill:
        return max(frames, key=lambda frame: frame.room.min())
    return max(frames, key=lambda frame: (frame.room / size).min())


def _characters(work: Work) -> int:
    return sum(
        len(each.before + each.text) for one in work.placard.wordings for each in one.readings
    )


def _text(wording: Wording, picture: Picture) -> dict[str, object]:
    is_cut = len(wording.readings) > MOST_SET
    if is_cut:
        wording = replace(wording, readings=wording.readings[:MOST_SET], ending="")
    lines = lettering.lines(wording, picture.palette)
    return {
        **lettering.language(wording),
        "heading": display.shorten(wording.heading, lettering.LONGEST_TITLE),
        "lines": [asdict(line) for line in lines],
        "verse": lettering.is_verse(lines),
        "cut": is_cut,
    }


def unframed(picture: Picture) -> str:
    """With as much beyond each edge as `picture` in parts.typ allows for."""
    size = picture.cells.size
    view = np.concatenate([-0.04 * size, 1.08 * size])
    return picture.canvas.document(view, None, "")
