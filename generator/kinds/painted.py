"""What every kind of picture has: a palette, and the files and viewer of a picture."""

from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from generator.draw import raster
from generator.draw.canvas import Picture, Recipe
from generator.draw.palettes import PALETTES, Palette
from generator.errors import NokenError
from generator.kinds.kind import Kind
from generator.kinds.placard import Placard
from generator.site import formats, viewer
from generator.site.sheet import Sheet
from generator.site.templating import Part
from generator.source.settings import SiteSettings
from generator.source.validation import suggest

R = TypeVar("R")
BITMAP_SIDE = 1360
LIGHT_SVG = 450_000  # bytes; a heavier picture is shown as a bitmap until the reader zooms
NOT_IN_RECIPE = {"text", "model", "revision", "description", "order", "draft", "room", "alt"}


class Painted(Kind[R], Generic[R]):
    palette: str | None = None

    is_read: ClassVar[bool] = True  # its shapes are words, which a film can follow
    lies_wide: ClassVar[bool] = False  # its exports are in landscape, unless one asks otherwise

    @property
    def usual_palette(self) -> str:
        return "harbour"

    def colours(self, site: SiteSettings) -> Palette:
        name, known = self.palette or self.usual_palette, palettes(site)
        if name not in known:
            raise NokenError(f"palette: `{name}` is unknown.", suggest(name, known))
        return known[name]

    def picture(self, results: R, site: SiteSettings) -> Picture:
        raise NotImplementedError

    def placard(self, results: R, picture: Picture, site: SiteSettings) -> Placard:
        raise NotImplementedError

    def recipe(self, title: str, site: SiteSettings, provenance: Mapping[str, object]) -> Recipe:
        """How to make the picture again. It holds none of the text."""
        settings = self.model_dump(exclude=NOT_IN_RECIPE, exclude_none=True)
        colours = vars(self.colours(site))
        return {"title": title, "settings": settings, "palette": colours, "provenance": provenance}

    def publish_still(self, picture: Picture, sheet: Sheet, caption: str) -> str:
        """Write art.svg and its bitmaps. Returns the first."""
        svg = picture.svg(sheet.title, self.recipe(sheet.title, sheet.site, sheet.provenance))
        width, height = picture.view[2:]
        bitmap = raster.bitmap(svg, scale=BITMAP_SIDE / max(width, height))
        sheet.drawing("art", "art.svg", svg, "The picture")
        sheet.file("art.js", formats.to_script("nokenArt", svg))  # to save it, even from file://
        sheet.file("art.webp", raster.webp(bitmap, BITMAP_SIDE))
        sheet.preview(bitmap, picture.palette.ground, width=440)
        sheet.out.picture = round(width), round(height)
        sheet.out.alt = sheet.out.alt or caption
        sheet.figure("art", sheet.part("still"), caption, {sheet.title: sheet.link()})
        return svg

    def publish_picture(
        self, picture: Picture, sheet: Sheet, readouts: Mapping[str, object], caption: str
    ) -> Part:
        """The still picture, and the viewer's data. Returns the viewer."""
        svg = self.publish_still(picture, sheet, caption)
        shapes = {**viewer.shapes(picture), **readouts}
        sheet.file("cells.js", formats.to_script("nokenCells", shapes))
        vector, ground = len(svg) < LIGHT_SVG, picture.palette.ground
        return sheet.part("viewer", vector=vector, ground=ground, caption=caption)


def palettes(site: SiteSettings) -> dict[str, Palette]:
    return PALETTES | {name: Palette(**dict(own)) for name, own in site.palettes.items()}
