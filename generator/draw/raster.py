"""SVG pictures in other formats."""

import io

import vl_convert
from lxml import etree
from PIL import Image, ImageOps

from generator.draw import fonts

CARD = (1200, 630)  # what sites show of a shared link


def png(svg: str, scale: float) -> bytes:
    fonts.load()
    return bytes(vl_convert.svg_to_png(svg, scale=scale))


def read(file: bytes) -> Image.Image:
    return Image.open(io.BytesIO(file))


def bitmap(svg: str, scale: float) -> Image.Image:
    """Of a picture measured in pixels. libvips is twice as fast as `png`, but brings no font."""
    import pyvips

    if "<text" in svg and not fonts.has("Liberation Serif"):
        return read(png(svg, scale))
    drawn = pyvips.Image.svgload_buffer(
        svg.encode(), scale=scale, unlimited=True, access="sequential"
    )
    return Image.fromarray(drawn.numpy())


def pdf(svg: str) -> bytes:
    fonts.load()
    return bytes(vl_convert.svg_to_pdf(for_print(svg)))


def for_print(svg: str) -> str:
    """With each pattern's translucency moved from its strokes to what it fills.

    Ghostscript and Poppler draw a pattern of translucent strokes with dark fringes.
    """
    root = etree.fromstring(svg.encode(), etree.XMLParser(huge_tree=True))
    for pattern in root.iterfind(".//{*}pattern"):
        opacities = {stroke.get("stroke-opacity") for stroke in pattern}
        if len(opacities) == 1 and (opacity := opacities.pop()):
            etree.strip_attributes(pattern, "stroke-opacity")
            for filled in root.iterfind(f".//*[@fill='url(#{pattern.get('id')})']"):
                filled.set("fill-opacity", opacity)
    return str(etree.tostring(root, encoding="unicode"))


def webp(picture: Image.Image, width: int, quality: int = 82) -> bytes:
    return encode(_reduced(picture, width), "WEBP", quality=quality, method=2)


def thumbnail(picture: Image.Image, width: int) -> bytes:
    """A page may have dozens. AVIF takes far fewer bytes than WebP."""
    return encode(_reduced(picture, width), "AVIF", quality=45, speed=9, max_threads=1)


def card(picture: Image.Image, ground: str) -> bytes:
    return encode(ImageOps.pad(picture.convert("RGB"), CARD, color=ground), "JPEG", quality=84)


def encode(image: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def _reduced(picture: Image.Image, width: int) -> Image.Image:
    image = picture.convert("RGB")  # a copy
    image.thumbnail((width, 2 * width), Image.Resampling.LANCZOS)
    return image
