"""A film of the reading: each shape blooms as its word is read. It holds one frame at a time."""

import io
import json
import tempfile
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image, ImageColor

from generator.basics import terminal
from generator.draw.canvas import Recipe
from generator.errors import NokenError
from generator.show import lettering, records
from generator.show.blooming import Blooming
from generator.show.captions import Captions
from generator.show.pages import unframed
from generator.show.paper import PIXEL, Paper
from generator.show.timing import Timing
from generator.show.typesetting import typeset
from generator.show.work import Made, Work
from generator.space.table import Array

RATES = {"mp4": Fraction(25), "gif": Fraction(25, 2)}  # a GIF counts in hundredths of a second
WIDE = 1.3  # the proportions past which the words stand beside the picture
BELOW, BESIDE = 0.23, 0.4  # their share of the room
STEP = 4  # between the levels of a channel that a GIF's palette tells apart
SRGB = "colorprim=bt709:transfer=iec61966-2-1:colormatrix=bt709"


@dataclass(frozen=True)
class Box:
    """In pixels."""

    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> Array:
        return np.array([self.width, self.height])

    def of(self, frame: Array) -> Array:
        return frame[self.top : self.top + self.height, self.left : self.left + self.width]

    def holding(self, size: Array) -> "Box":
        """The largest box of such proportions, in the middle of this one."""
        width, height = (size * (self.size / size).min()).round().astype(int).tolist()
        left, top = self.left + (self.width - width) // 2, self.top + (self.height - height) // 2
        return Box(left, top, width, height)

    def in_millimetres(self) -> dict[str, float]:
        return {side: pixels * PIXEL for side, pixels in vars(self).items()}


@dataclass(frozen=True)
class Stage:
    picture: Box
    words: Box
    title: Box


def film(work: Work, paper: Paper) -> Made:
    if not work.settings.is_read:
        raise NokenError(
            f"a {work.settings.kind} is not read word by word, so it has no film.",
            "Export it as .png, .pdf or .svg.",
        )
    timing, rate = Timing.of(work), RATES[work.request.format]
    stage = _stage(paper, work.picture.cells.size, timing.shows_words)
    work = work.within(stage.picture.size)
    stage = replace(stage, picture=stage.picture.holding(work.picture.cells.size))
    captions = Captions(work, timing, stage.words.size)
    bare, finished = _stills(work, paper, stage)
    corner = np.array([stage.picture.left, stage.picture.top])
    scale = stage.picture.width / work.picture.cells.size[0]
    blooming = Blooming(work.picture, timing.cells, corner, scale, bare, finished)

    def frames() -> Generator[Array, None, None]:
        with terminal.progress() as progress:
            progress.expect(timing.seconds / 2)
            for index in range(round(timing.seconds * rate)):
                progress.begin("film", float(1 / rate) / 2)
                frame = blooming.advance(float(index / rate))
                if (caption := captions.advance(float(index / rate))) is not None:
                    stage.words.of(frame)[:] = caption
                yield frame

    recipe = work.recipe(paper)
    with closing(frames()) as shown:  # which ends its progress bar, even after Ctrl-C
        if work.request.format == "gif":
            inks = [blooming.frame, finished, captions.every_ink()]
            colours = _palette(inks, work.picture.palette.ground)
            content = records.in_gif(_gif(shown, paper, colours), recipe)
        else:
            content = _mp4(shown, paper, recipe)
    return Made(content, [f"It runs for {timing.seconds:.0f} seconds."])


def _stage(paper: Paper, size: Array, has_words: bool) -> Stage:
    margin = round(paper.margin / PIXEL)
    width, height = (paper.pixels - 2 * margin).tolist()
    gap = round(0.045 * min(width, height))
    if has_words and width / height > WIDE * size[0] / size[1]:
        side = round(BESIDE * width)
        left, title = margin + width - side, 3 * gap
        return Stage(
            Box(margin, margin, width - side - 2 * gap, height),
            Box(left, margin + title + gap, side, height - title - gap),
            Box(left, margin, side, title),
        )
    foot = round(BELOW * height) if has_words else 3 * gap
    top, side = margin + height - foot + gap, round((0.27 if has_words else 0.8) * width)
    return Stage(
        Box(margin, margin, width, height - foot),
        Box(margin + side + gap, top, width - side - gap, foot - gap),
        Box(margin, top, side, foot - gap),
    )


def _stills(work: Work, paper: Paper, stage: Stage) -> list[Array]:
    """The frame without its picture, and with it."""
    boxes = {name: box.in_millimetres() for name, box in vars(stage).items()}
    data = {**lettering.heading(work), "boxes": boxes}
    pages = typeset("film", data, {"picture.svg": unframed(work.picture)}, paper, "png")
    return [np.array(Image.open(io.BytesIO(page)).convert("RGB")) for page in pages]


def _mp4(frames: Iterable[Array], paper: Paper, recipe: Recipe) -> bytes:
    """Through a file, since its index is moved to the front at the end, for browsers."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
            container.metadata.update(title=str(recipe["title"]), comment=json.dumps(recipe))
            options = {"preset": "veryfast", "crf": "18", "x264-params": SRGB}
            stream = container.add_stream("libx264", RATES["mp4"], options)
            stream.width, stream.height = paper.pixels.tolist()
            stream.thread_count = 1  # or the bytes would depend on the machine's cores
            for pixels in frames:
                frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        return path.read_bytes()


def _gif(frames: Iterable[Array], paper: Paper, colours: Array) -> bytes:
    from scipy.spatial import KDTree

    # Pillow's own matching is too coarse to keep the ground's colour.
    levels = np.arange(STEP / 2, 256, STEP)
    cube = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=3)
    nearest = KDTree(colours).query(cube)[1].astype(np.uint8)
    nearest[tuple(colours[0] // STEP)] = 0
    buffer, argb = io.BytesIO(), np.zeros((256, 4), np.uint8)
    argb[: len(colours), 0], argb[: len(colours), 1:] = 255, colours
    with av.open(buffer, "w", format="gif") as container:
        stream = container.add_stream("gif", RATES["gif"])
        (stream.width, stream.height), stream.pix_fmt = paper.pixels.tolist(), "pal8"
        for pixels in frames:
            indexed = nearest[tuple(np.moveaxis(pixels // STEP, 2, 0))]
            frame = av.VideoFrame.from_ndarray((indexed, argb), "pal8")  # type: ignore[arg-type]
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return buffer.getvalue()


def _palette(images: Iterable[Array], ground: str) -> Array:
    """For the whole film, the ground first. One colour is left clear, for what stays the same."""
    pixels = np.vstack([image.reshape(-1, 1, 3) for image in images])
    chosen = Image.fromarray(pixels).quantize(254, Image.Quantize.MAXCOVERAGE, kmeans=1)
    return np.reshape([*ImageColor.getrgb(ground), *(chosen.getpalette() or [])], (-1, 3))
