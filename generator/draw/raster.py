"""SVG pictures in other formats."""

import io
from functools import lru_cache

import vl_convert
from PIL import Image, ImageOps

from generator.draw import fonts

CARD = (1200, 630)  # what sites show of a shared link


def png(svg: str, scale: float) -> bytes:
    fonts.load()
    return bytes(vl_convert.svg_to_png(svg, scale=scale))


def pdf(svg: str) -> bytes:
    fonts.load()
    return bytes(vl_convert.svg_to_pdf(for_print(svg)))


def for_print(svg: str) -> str:
    """With each pattern's translucency moved from its strokes to what it fills.

    Ghostscript and Poppler draw a pattern of translucent strokes with dark fringes.
    """
    from lxml import etree

    root = etree.fromstring(svg.encode(), etree.XMLParser(huge_tree=True))
    for pattern in root.iterfind(".//{*}pattern"):
        opacities = {stroke.get("stroke-opacity") for stroke in pattern}
        if len(opacities) == 1 and (opacity := opacities.pop()):
            etree.strip_attributes(pattern, "stroke-opacity")
            for filled in root.iterfind(f".//*[@fill='url(#{pattern.get('id')})']"):
                filled.set("fill-opacity", opacity)
    return str(etree.tostring(root, encoding="unicode"))


def webp(picture: bytes, width: int, quality: int = 82) -> bytes:
    return encode(_reduced(picture, width), "WEBP", quality=quality, method=2)


def thumbnail(picture: bytes, width: int) -> bytes:
    """A page may have dozens. AVIF takes little more than half of WebP's bytes, but is slower."""
    return encode(_reduced(picture, width), "AVIF", quality=45, speed=8, max_threads=1)


def card(picture: bytes, ground: str) -> bytes:
    return encode(ImageOps.pad(_open(picture), CARD, color=ground), "JPEG", quality=84)


def encode(image: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def _reduced(picture: bytes, width: int) -> Image.Image:
    image = _open(picture).copy()
    image.thumbnail((width, 2 * width), Image.Resampling.LANCZOS)
    return image


@lru_cache(maxsize=1)  # one picture is published at several sizes
def _open(picture: bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture)).convert("RGB")
