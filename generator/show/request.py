"""What is asked of an export, from the command line or from Python. It is checked whole, first."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from generator.errors import NokenError
from generator.show.paper import PIXEL, Paper
from generator.source.controls import (
    MOST_VARIATIONS,
    BarePaper,
    Contrast,
    Density,
    LineWeight,
    Variation,
)
from generator.source.fields import Settings
from generator.source.validation import validate

Format = Literal["pdf", "png", "svg", "plotter", "mp4", "gif"]
ENDINGS = ["pdf", "png", "svg", "mp4", "gif"]
MOST_PIXELS = {"png": 160_000_000, "mp4": 3840 * 2160, "gif": 1920 * 1080}  # the first is A0
FILM_SIZES = {"mp4": ("1080x1350px", "1920x1080px"), "gif": ("540x676px", "960x540px")}
LEAST_ROOM = 10  # mm
NARROWEST = 2.5  # the proportions of a sheet with type on it
# The options that replace an exhibit's own keys.
KEYS = {
    **{key: key for key in ("style", "palette", "contrast", "density", "line_weight")},
    **{"bare_paper": "paper", "seed": "variation"},
}


@dataclass(frozen=True)
class Product:
    """One of the things that `export` makes."""

    name: str
    formats: tuple[Format, ...]  # the first is the usual
    refuses: Mapping[str, str]  # options that mean nothing to it, and why
    paper: str = "A3"
    margin: float | None = None  # of the short side; without it, 20 mm
    least_side: float = 0  # mm, for its type to be legible
    least_margin: float = 0  # mm


PAGES: tuple[Format, ...] = ("pdf", "png", "svg")
OWN_SHAPE = {"fill": "it shows the picture in its own proportions"}
PRINT = Product("print", PAGES, {})
POSTER = Product("poster", PAGES, {}, margin=0.068, least_side=140, least_margin=3)
LABEL = Product("label", PAGES, OWN_SHAPE, "A6", margin=0.095, least_side=100, least_margin=3)
VARIATIONS = Product("variations", PAGES, OWN_SHAPE, margin=0.05, least_side=140, least_margin=3)
PLOT = Product(
    "plot",
    ("plotter",),
    {
        "style": "its pens follow the form, whatever the style",
        "line_weight": "--nib gives the width of its lines",
    },
)
FILM = Product(
    "film",
    ("mp4", "gif"),
    {"bleed": "it is not trimmed"},
    margin=0.06,
    least_side=63,
    least_margin=1,
)
ASKED_BY = {
    **{"poster": POSTER, "label": LABEL, "variations": VARIATIONS},
    **{"pens": PLOT, "nib": PLOT, "seconds": FILM},
}


def _as_typed(size: object) -> str:
    """Python may give a number, or a width and a height."""
    return "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)


class Request(Settings):
    """An option that is not given is None."""

    format: Format
    poster: bool | None = None
    label: bool | None = None
    variations: Annotated[int, Field(ge=2, le=48)] | None = None
    pens: Annotated[int, Field(ge=1, le=25)] | None = None
    nib: Annotated[float, Field(ge=0.05, le=5)] | None = None
    seconds: Annotated[float, Field(ge=2, le=600)] | None = None
    paper: str | None = None
    size: Annotated[str, BeforeValidator(_as_typed)] | None = None
    landscape: bool | None = None
    margin: Annotated[float, Field(ge=0)] | None = None
    bleed: Annotated[float, Field(ge=0, le=100)] | None = None
    fill: bool | None = None
    seed: Variation | None = None
    style: str | None = None
    palette: str | None = None
    contrast: Contrast | None = None
    density: Density | None = None
    line_weight: LineWeight | None = None
    bare_paper: BarePaper | None = None

    @classmethod
    def read(cls, options: Mapping[str, object], file: Path | None) -> "Request":
        given = {key: value for key, value in options.items() if is_given(key, value)}
        given["format"] = _format(given, file)
        request = validate(cls, given, Path("export"), None)
        request._check_options()
        request._check_paper(request.sheet())
        return request

    @property
    def product(self) -> Product:
        by_format = next(each for each in (PRINT, PLOT, FILM) if self.format in each.formats)
        return ASKED_BY[self._asking[0]] if self._asking else by_format

    @property
    def changes(self) -> dict[str, object]:
        """To the exhibit's keys."""
        return {KEYS[option]: value for option, value in self._given.items() if option in KEYS}

    @property
    def numbers(self) -> range:
        """Those on a sheet of variations."""
        first = self.seed or 1
        return range(first, first + (self.variations or 0))

    def sheet(self, landscape: bool = False) -> Paper:
        """`landscape` is how a named paper lies unless the request says."""
        landscape = landscape if self.landscape is None else self.landscape
        paper = Paper.of_pixels(self.size) if self.size else Paper.named(self._paper(landscape))
        has_own_sides = self.size or self._paper(landscape)[0].isdigit()
        if self.landscape is not None or not has_own_sides:
            width, height = sorted([paper.width, paper.height], reverse=landscape)
            paper = replace(paper, width=width, height=height)
        if self.margin is not None:
            margin = self.margin * (PIXEL if paper.is_screen else 1)
        elif self.product.margin or paper.is_screen:
            margin = round((self.product.margin or 0.04) * paper.short_side, 1)
        else:
            margin = 20
        bleed = 0.0 if self.product is PLOT else self.bleed or 0.0  # a pen must stay on its paper
        return replace(paper, margin=margin, bleed=bleed)

    def command(self, name: str) -> str:
        """The command that asks for the same, in the site's folder."""
        words = ["noken", "export"]
        for option, value in self._given.items():
            if (option, value) == ("format", "pdf"):
                continue
            if value is False:
                words.append("--portrait")
            else:
                words += [flag(option)] if value is True else [flag(option), _spelt(value)]
        named = [*words, "--", name] if name.startswith("-") else [*words[:2], name, *words[2:]]
        return shlex.join(named)

    def of_variation(self, number: int) -> "Request":
        """A plain print of one picture from a sheet of variations."""
        look = {option: value for option, value in self._given.items() if option in KEYS}
        return Request.read(look | {"seed": number}, None)

    def file_name(self, name: str) -> Path:
        seed = f"seed-{self.seed}" if self.seed else ""
        product = self.product.name if self.format in PAGES and self.product is not PRINT else ""
        paper = self.size or self.paper or ("" if self.product is FILM else self.product.paper)
        stem = "-".join(filter(None, [name, seed, product, paper.lower()]))
        return Path(f"{stem}.{'plotter.svg' if self.format == 'plotter' else self.format}")

    @property
    def _given(self) -> dict[str, object]:
        return self.model_dump(exclude_none=True)

    @property
    def _asking(self) -> list[str]:
        return [option for option in ASKED_BY if option in self._given]

    def _paper(self, landscape: bool) -> str:
        if self.format in FILM_SIZES:
            tall, wide = FILM_SIZES[self.format]
            return self.paper or (wide if landscape else tall)
        return self.paper or self.product.paper

    def _check_options(self) -> None:
        product = self.product
        for option in self._asking:
            if ASKED_BY[option] is not product:
                raise NokenError(
                    f"{flag(self._asking[0])} and {flag(option)} belong to different things.",
                    "Export each with a command of its own.",
                )
        if self.format not in product.formats:
            asking = flag(self._asking[0])
            raise NokenError(
                f"{asking} does not suit the format `{self.format}`.",
                f"Leave it out, or choose: {', '.join(product.formats)}.",
            )
        for option, reason in product.refuses.items():
            if option in self._given:
                raise NokenError(
                    f"{flag(option)} means nothing to this export: {reason}.", "Leave it out."
                )
        if self.numbers and self.numbers[-1] > MOST_VARIATIONS:
            raise NokenError(
                f"--seed: variations end at {MOST_VARIATIONS:,}.", "Start from a lower one."
            )
        if self.paper and self.size:
            raise NokenError("--paper and --size both give its size.", "Leave one out.")

    def _check_paper(self, paper: Paper) -> None:
        product = self.product
        if paper.is_screen and (self.format in ("pdf", "plotter") or self.bleed):
            asked = "--bleed" if self.bleed else f"the format `{self.format}`"
            raise NokenError(
                f"{asked} needs a size on paper, not in pixels.", "Give one such as --paper A3."
            )
        if product is FILM and not paper.is_screen:
            raise NokenError("--paper: a film is measured in pixels.", "Use --size 1920x1080.")
        if self.format == "mp4" and (paper.pixels % 2).any():
            raise NokenError("an MP4's sides must be even.", "Add a pixel to the odd side.")
        if self.format in MOST_PIXELS and paper.pixels.prod() > MOST_PIXELS[self.format]:
            raise NokenError(
                f"{paper} is past the limit of {MOST_PIXELS[self.format] // 10**6} megapixels for "
                f"the format `{self.format}`.",
                "Choose a smaller size. A PDF may be larger than a PNG, and an MP4 than a GIF.",
            )
        if paper.short_side < product.least_side:
            pixels = math.ceil(product.least_side / PIXEL)
            least = f"{pixels} pixels" if paper.is_screen else f"{product.least_side} mm"
            raise NokenError(
                f"{paper} is too small for the type of this export.",
                f"Give each side at least {least}.",
            )
        if product.least_side and max(paper.width, paper.height) > NARROWEST * paper.short_side:
            raise NokenError(
                f"{paper} is too narrow for the type of this export.",
                f"Make it at most {NARROWEST} times as long as it is wide.",
            )
        least_room = max(LEAST_ROOM, 0.75 * product.least_side)
        if paper.short_side - 2 * paper.margin < least_room:
            raise NokenError("--margin leaves no room for the picture.", "Choose a smaller one.")
        if paper.margin < product.least_margin:
            raise NokenError("--margin would put type on the paper's edge.", "Choose a wider one.")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def ending_of(file: Path, known: list[str]) -> str:
    ending = file.suffix.lower().removeprefix(".")
    if ending not in known:
        endings = ", ".join(f".{each}" for each in known)
        raise NokenError("its ending names no format.", f"Use one of {endings}.", file)
    return ending


def is_given(option: str, value: object) -> bool:
    """Of the flags, only `landscape` says anything by being false. No bleed is the default."""
    if option == "landscape":
        return value is not None
    return value is not None and value is not False and (option, value) != ("bleed", 0)


def _format(given: Mapping[str, object], file: Path | None) -> object:
    asked = next((product for option, product in ASKED_BY.items() if option in given), PRINT)
    if file is None:
        in_pixels = "size" in given or str(given.get("paper")).lower().endswith("px")
        return given.get(
            "format", "png" if in_pixels and "png" in asked.formats else asked.formats[0]
        )
    if "format" not in given:
        ending = ending_of(file, ENDINGS)
        return "plotter" if asked is PLOT and ending == "svg" else ending
    ending = file.suffix.lower().removeprefix(".")
    if ending in ENDINGS and ending != ("svg" if given["format"] == "plotter" else given["format"]):
        raise NokenError(
            f"its ending does not suit the format `{given['format']}`.", "Change one of them.", file
        )
    return given["format"]


def _spelt(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
