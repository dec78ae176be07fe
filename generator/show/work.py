"""An exhibit's picture, with the changes that an export asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from generator.basics import display
from generator.build.project import Project
from generator.draw.canvas import Picture, Recipe
from generator.errors import NokenError
from generator.kinds.painted import Painted
from generator.kinds.placard import Placard
from generator.show.paper import Paper
from generator.show.request import KEYS, Request, flag
from generator.site.sheet import Origin
from generator.source.settings import SiteSettings
from generator.space.table import Array


@dataclass(frozen=True)
class Made:
    content: bytes
    notes: Sequence[str] = ()  # for whoever asked for it


@dataclass(frozen=True)
class Work:
    name: str
    title: str
    settings: Painted[object]
    results: object
    site: SiteSettings
    provenance: Mapping[str, object]
    request: Request

    @classmethod
    def open(cls, project: Project, name: str, request: Request) -> "Work":
        exhibit, site = project.site.exhibit(name), project.site.settings
        assert isinstance(exhibit.settings, Painted), "a report's export is in figures.py"
        _check_keys(exhibit.settings, request)
        settings = exhibit.settings.model_copy(update=request.changes)
        settings.check(site, [each.settings for each in project.site.used_by(settings)])
        lookup = project.finished(exhibit.name)
        results = settings.compute(lookup)
        provenance = Origin(lookup.provenance(), settings.method(lookup), None).as_json()
        return cls(exhibit.name, exhibit.title, settings, results, site, provenance, request)

    def changed(self, keys: Mapping[str, object]) -> "Work":
        return replace(self, settings=self.settings.model_copy(update=keys))

    def within(self, room: Array) -> "Work":
        """Composed anew in the room's proportions, if the request is to fill it."""
        return self.changed({"aspect": float(room[0] / room[1])}) if _fills(self.request) else self

    @cached_property
    def picture(self) -> Picture:
        return self.settings.picture(self.results, self.site)

    @cached_property
    def placard(self) -> Placard:
        return self.settings.placard(self.results, self.picture, self.site)

    @property
    def model(self) -> str:
        return display.model(str(self.provenance["model"]))

    def recipe(self, paper: Paper) -> Recipe:
        export = {
            "exhibit": self.name,
            "format": self.request.format,
            "paper_mm": asdict(paper),
            "command": self.request.command(self.name),
        }
        return self.settings.recipe(self.title, self.site, self.provenance) | {"export": export}


def _fills(request: Request) -> bool:
    """Only a picture in the paper's proportions reaches all its edges."""
    return bool(request.fill) or request.margin == 0


def _check_keys(settings: Painted[object], request: Request) -> None:
    needs = {flag(option): key for option, key in KEYS.items() if key in request.changes}
    if _fills(request):
        needs["--fill" if request.fill else "--margin 0"] = "aspect"
    if request.variations:
        needs["--variations"] = "variation"
    for option, key in needs.items():
        if key not in type(settings).model_fields:
            raise NokenError(f"a {settings.kind} has no {key} to change.", f"Leave out {option}.")
