"""Pages set by Typst. Words reach it only as data, so none is ever read as markup."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, cast
from xml.etree import ElementTree

import regex
import typst

from generator.basics import display
from generator.draw import raster
from generator.errors import NokenError
from generator.show.paper import Paper

TEMPLATES = Path(__file__).parent / "templates"
SHOWN = 6  # missing characters, in a message
Output = Literal["pdf", "png", "svg"]


def typeset(
    template: str,
    data: Mapping[str, object],
    pictures: Mapping[str, str],
    paper: Paper,
    output: Output,
) -> list[bytes]:
    """A PDF, or an image for each page. `pictures` are SVG files by name."""
    require_fonts("".join([*_strings(data), *map(inscriptions, pictures.values())]))
    width, height = paper.sheet.tolist()
    page = {"width": width, "height": height, "margin": paper.margin + paper.bleed}
    files = {
        **{path.name: path.read_bytes() for path in TEMPLATES.glob("*.typ")},
        "main.typ": f'#include "{template}.typ"'.encode(),
        "data.json": json.dumps({**data, "page": page}).encode(),
        **{name: raster.for_print(svg).encode() for name, svg in pictures.items()},
    }
    source = cast("bytes", files)  # its annotations lack this documented form
    made = typst.compile(source, font_paths=_fonts(), format=output, ppi=paper.dpi)
    return made if isinstance(made, list) else [made]


@cache
def can_set(text: str) -> bool:
    """Whether some font has each of its characters. Only for an archival PDF does Typst say."""
    if text.isascii():
        return True
    source = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.text"
    try:
        typst.compile(source, sys_inputs={"text": text}, font_paths=_fonts(), pdf_standards="a-2b")
    except typst.TypstError as error:
        return "could not be displayed" not in error.message
    return True


def require_fonts(text: str) -> None:
    characters = sorted(set(text))
    if can_set(" ".join(characters)):
        return
    missing = [character for character in characters if not can_set(character)]
    scripts = display.listing(sorted(set(map(_script, missing))))
    raise NokenError(
        f"no installed font has the {scripts} characters {' '.join(missing[:SHOWN])}.",
        "Install one that has, such as a Noto font, and export again.",
    )


def inscriptions(svg: str) -> str:
    texts = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return "".join(words for text in texts for words in text.itertext())


def _script(character: str) -> str:
    """Most characters' names begin with that of their script."""
    if regex.match(r"\p{Extended_Pictographic}", character):
        return "emoji"
    first = unicodedata.name(character, "unnamed").split()[0]
    return first if first == "CJK" else first.title()


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for each in data.values() if isinstance(data, Mapping) else data:
            yield from _strings(each)


@cache
def _fonts() -> typst.Fonts:
    """Those that come with Typst, and this machine's."""
    return typst.Fonts()
