"""Each format's way of holding the recipe. No clock is read, so one recipe gives one file."""

import io
import json
import logging
import struct
from xml.sax.saxutils import escape

from PIL import ImageCms, PngImagePlugin

from generator.draw import raster
from generator.draw.canvas import Recipe
from generator.show.paper import INCH, Paper

PROFILE_DATE = slice(24, 36)  # in an ICC profile: year, month, day, hour, minute and second
GIF_BLOCK = 255  # bytes


def in_pdf(content: bytes, paper: Paper, recipe: Recipe) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import RectangleObject

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it remarks on each object that it adds
    (width, height), trim = paper.sheet / INCH * 72, paper.bleed / INCH * 72
    writer = PdfWriter(clone_from=io.BytesIO(content))
    writer.pdf_header = content.split(b"\n", 1)[0]  # or it claims 1.3, which has no transparency
    page = writer.pages[0]
    page.bleedbox = page.mediabox
    page.trimbox = RectangleObject((trim, trim, width - trim, height - trim))
    writer.add_metadata(
        {"/Title": str(recipe["title"]), "/Creator": "Noken", "/Noken": json.dumps(recipe)}
    )
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def in_png(content: bytes, paper: Paper, recipe: Recipe) -> bytes:
    image = PngImagePlugin.PngImageFile(io.BytesIO(content))  # Image.open refuses a poster's size
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("Title", str(recipe["title"]))
    notes.add_itxt("Noken", json.dumps(recipe))
    srgb = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    srgb[PROFILE_DATE] = struct.pack(">6H", 2000, 1, 1, 0, 0, 0)
    options = {"dpi": (paper.dpi, paper.dpi), "icc_profile": bytes(srgb), "pnginfo": notes}
    return raster.encode(image.convert("RGB"), "PNG", compress_level=3, **options)


def in_svg(content: bytes, paper: Paper, recipe: Recipe) -> bytes:
    note = f'<metadata><recipe xmlns="urn:noken">{escape(json.dumps(recipe))}</recipe></metadata>'
    return content.rstrip().removesuffix(b"</svg>") + f"{note}</svg>".encode()


def in_gif(content: bytes, recipe: Recipe) -> bytes:
    """As a comment after the header and its palette, which FFmpeg has no way to write."""
    text, flags = json.dumps(recipe).encode(), content[10]
    blocks = [text[start : start + GIF_BLOCK] for start in range(0, len(text), GIF_BLOCK)]
    comment = b"!\xfe" + b"".join(bytes([len(block)]) + block for block in blocks) + b"\0"
    header = 13 + (3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0)
    return content[:header] + comment + content[header:]
