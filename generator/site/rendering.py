"""A rendered exhibit, before the author's prose and the site's frame are put around it."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from generator.basics.files import write_atomically
from generator.draw.panels import Chart

RECORD = ".record"


@dataclass(frozen=True)
class Page:
    title: str
    html: str


@dataclass(frozen=True)
class Searchable:
    address: str  # from the gallery's root
    title: str
    lines: list[str]


@dataclass
class Rendering:
    finding: str = ""  # one or two sentences, as text
    lede: str = ""  # the same as HTML, if it has a link
    credit: str = ""  # who wrote the text, and when
    language: str = ""  # of the text, if the author gave it
    lead: str = ""  # HTML before the author's commentary
    body: str = ""  # and after it
    # What Markdown can place, by key. A figure has its HTML for each way up to the root.
    figures: dict[str, dict[str, str]] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    unclear: dict[str, list[str]] = field(default_factory=dict)  # what such a key might stand for
    pages: dict[str, Page] = field(default_factory=dict)  # by file
    search: list[Searchable] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    drawings: dict[str, str] = field(default_factory=dict)  # SVG files, by their figures' keys
    charts: dict[str, Chart] = field(default_factory=dict)  # to lay out anew; these are not saved
    notices: list[str] = field(default_factory=list)  # for the page and for the terminal
    left_out: list[str] = field(default_factory=list)  # sections that lacked their results
    picture: tuple[int, int] | None = None  # the proportions of its artwork, if it has one
    alt: str = ""
    models: list[str] = field(default_factory=list)
    run: str = ""  # for a citation
    keys: list[str] = field(default_factory=list)  # of the results that it asked for
    settings_stamp: str = ""
    results_stamp: str = ""
    privacy_stamp: str = ""

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(RECORD, _adapter().dump_json(self, exclude={"files", "charts"}))
            for name, content in self.files.items():
                archive.writestr(name, content)
        write_atomically(path, buffer.getvalue())

    @staticmethod
    def load(path: Path) -> "Rendering | None":
        try:
            with zipfile.ZipFile(path) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
            rendering = _adapter().validate_json(files.pop(RECORD))
        except (OSError, zipfile.BadZipFile, KeyError, ValidationError):
            return None
        rendering.files = files
        return rendering


@cache
def _adapter() -> TypeAdapter[Rendering]:
    return TypeAdapter(Rendering)
