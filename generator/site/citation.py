"""How to cite a report, as a sentence and as BibTeX."""

import re
from dataclasses import dataclass

from generator import __version__
from generator.basics import display

_SPELT_OUT = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_SPELT_OUT |= {"{": "textbraceleft", "}": "textbraceright"}  # BibTeX counts even escaped ones


@dataclass(frozen=True)
class Citation:
    """It has no date, since a build does not depend on when it ran."""

    author: str
    title: str
    site: str
    url: str
    models: list[str]
    run: str

    @property
    def note(self) -> str:
        return f"Run {self.run} on {display.listing(self.models)}, made with Noken {__version__}"

    def __str__(self) -> str:
        parts = [self.author, f"“{self.title}”", self.site, self.note]
        return " ".join([*(f"{part.rstrip('.')}." for part in parts if part), self.url]).strip()

    @property
    def bibtex(self) -> str:
        worded = {
            "author": self.author,
            "title": self.title,
            "howpublished": self.site,
            "note": self.note,
        }
        fields = {key: _as_tex(text) for key, text in worded.items()} | {"url": self.url}
        lines = [f"  {key} = {{{value}}}," for key, value in fields.items() if value]
        return "\n".join([f"@misc{{noken-{self.run},", *lines, "}"])


def _as_tex(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        name = _SPELT_OUT.get(found[0])
        return f"\\{name}{{}}" if name else f"\\{found[0]}"

    return re.sub(r"[\\~^{}&%$#_]", escape, display.one_line(text))
