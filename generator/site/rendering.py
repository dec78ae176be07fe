"""A rendered exhibit, before the author's prose and the site's frame are put around it."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from generator.files import write_atomically

RECORD = ".record"


@dataclass
class Rendering:
    finding: str = ""  # one or two sentences, as text
    lead: str = ""  # HTML before the author's commentary
    body: str = ""  # and after it
    figures: dict[str, str] = field(default_factory=dict)  # HTML that Markdown can place
    values: dict[str, str] = field(default_factory=dict)  # text that Markdown can place
    unclear: dict[str, list[str]] = field(default_factory=dict)  # key: what it might stand for
    pages: dict[str, tuple[str, str]] = field(default_factory=dict)  # file: title and HTML
    search: list[tuple[str, str, list[str]]] = field(default_factory=list)  # address, title, texts
    files: dict[str, bytes] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)  # for the page and for the terminal
    picture: tuple[int, int] | None = None  # the proportions of its artwork, if it has one
    alt: str = ""
    models: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # the results that it used
    stamps: dict[str, str] = field(default_factory=dict)  # hashes of all that it was made from

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(RECORD, json.dumps(vars(self) | {"files": {}}))
            for name, content in self.files.items():
                archive.writestr(name, content)
        write_atomically(path, buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Rendering | None":
        try:
            with zipfile.ZipFile(path) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
            return cls(**json.loads(files.pop(RECORD)) | {"files": files})
        except (OSError, zipfile.BadZipFile, KeyError, TypeError):
            return None
