"""Exhibits as Python objects, from a site's stored results or straight from a model."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from generator.api import notebook
from generator.basics.files import write_atomically
from generator.build.project import Project
from generator.build.renderer import render
from generator.draw import raster
from generator.draw.panels import Chart
from generator.errors import NokenError, blame
from generator.kinds.painted import Painted
from generator.results.gate import Gate
from generator.show.request import ENDINGS, Request, ending_of
from generator.site.rendering import Rendering
from generator.site.tables import Record
from generator.source.validation import suggest

PNG_SCALE = 2
DRAWINGS = ["svg", "pdf", "png"]


@dataclass(frozen=True)
class Figure:
    """A chart, a tree or a picture."""

    name: str
    svg: str = field(repr=False)
    _chart: Chart | None = field(default=None, repr=False)

    def save(self, path: str | Path, column: float | None = None) -> Path:
        """Write it as .svg, .png or .pdf. A chart can be laid out for a `column` of so many mm."""
        path = Path(path)
        if column is not None:
            from generator.show import figures

            if not self._chart:
                raise NokenError(f"`{self.name}` is no chart.", "Leave out `column`.")
            figures.save(self._chart, path, column)
            return path
        match ending_of(path, DRAWINGS):
            case "png":
                content = raster.png(self.svg, PNG_SCALE)
            case "pdf":
                content = raster.pdf(self.svg)
            case _:
                content = self.svg.encode()
        write_atomically(path, content)
        return path

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        return notebook.image(self.svg.encode(), self.name)


class Exhibit:
    """One exhibit's results: what its page says, its figures and its data."""

    def __init__(self, project: Project, name: str) -> None:
        self._project, self._document = project, project.site.exhibit(name)
        self.name = self._document.name

    def __repr__(self) -> str:
        return f"<noken {self._document.settings.kind} `{self.name}`>"

    @property
    def finding(self) -> str:
        """The sentence with which its page opens."""
        return self._rendering.finding

    @property
    def data(self) -> dict[str, Any]:
        """Its data.json."""
        return json.loads(self._rendering.files["data.json"])

    @cached_property
    def figures(self) -> Mapping[str, Figure]:
        """Its drawings, by the keys with which Markdown places them. The main one comes first."""
        files, charts = self._rendering.files, self._rendering.charts
        return {
            key: Figure(key, files[file].decode(), charts.get(key))
            for key, file in self._rendering.drawings.items()
        }

    def table(self, withhold: bool = True) -> list[Record]:
        """A flat dict for each definition, or each of an artwork's tokens, as in its CSV file.

        With `withhold=False` it has the definitions that the gallery keeps back, too.
        """
        lookup, settings = self._project.finished(self.name), self._document.settings
        if not withhold:
            lookup.gate = Gate([])
        with blame(self._document.path):
            return settings.prepare(lookup).table(self._project.site.settings)

    def save(self, path: str | Path, figure: str | None = None) -> Path:
        """Write its main drawing, or the one named, as .svg, .png or .pdf."""
        key = figure or next(iter(self.figures), "")
        if key not in self.figures:
            raise NokenError(f"`{self.name}` has no such drawing.", suggest(key, self.figures))
        return self.figures[key].save(path)

    def _repr_html_(self) -> str:
        said = "".join(map(notebook.paragraph, [self.finding, *self._rendering.notices]))
        if main := next(iter(self.figures.values()), None):
            return said + main._repr_html_()
        rows = [{"point": row["centre"], "definition": row["text"]} for row in self.table()]
        return said + notebook.table(rows)

    @cached_property
    def _rendering(self) -> Rendering:
        site, lookup = self._project.site, self._project.finished(self.name)
        return render(self._document, site.settings, site.root, lookup)


class Picture(Exhibit):
    """An artwork, a diptych or a slice."""

    @property
    def svg(self) -> str:
        """The picture, as the gallery's art.svg has it."""
        return self.figures["art"].svg

    def save(self, path: str | Path, figure: str | None = None, **options: object) -> Path:
        """Write it as the gallery has it, or with any of `export`'s options, or as .mp4 or .gif."""
        ending = ending_of(Path(path), ENDINGS)
        if ending in DRAWINGS and not options:
            if ending != "svg":  # which leaves its fonts to whatever shows it
                from generator.show.typesetting import inscriptions, require_fonts

                require_fonts(inscriptions(self.svg))
            return super().save(path, figure)
        if figure not in (None, "art"):
            raise NokenError(f"`{figure}` can only be saved as it is.", "Leave out the options.")
        return self._export(Path(path), options)

    def export(
        self,
        path: str | Path,
        paper: str | None = None,
        landscape: bool | None = None,
        margin: float | None = None,
        bleed: float | None = None,
        fill: bool = False,
        plotter: bool = False,
        **options: object,
    ) -> Path:
        """Write it as `noken export` does, with its options: `poster=True`, `pens=4`, `seed=7`."""
        options |= {"paper": paper, "landscape": landscape, "margin": margin, "bleed": bleed}
        return self._export(Path(path), options | {"fill": fill, "plotter": plotter})

    def _export(self, path: Path, options: dict[str, object]) -> Path:
        from generator.show.export import export

        if options.pop("plotter", False):
            options["format"] = "plotter"
        export(self._project, self.name, Request.read(options, path), path)
        return path

    def _repr_svg_(self) -> str:
        return self.svg


class Site:
    """A site's exhibits, drafts included, with their stored results."""

    def __init__(self, source: Path) -> None:
        source = source.expanduser()
        if (source / "site_src").is_dir():
            source /= "site_src"
        self._project = Project.open(source, frozen=True, drafts=True)

    def __repr__(self) -> str:
        return f"<noken.Site {self._project.site.root}: {', '.join(self.exhibits)}>"

    @property
    def exhibits(self) -> list[str]:
        """Their names, in the gallery's order."""
        return list(self._project.site.exhibits)

    def exhibit(self, name: str) -> Exhibit:
        """An exhibit by its name. An artwork, a diptych or a slice is a `Picture`."""
        is_picture = isinstance(self._project.site.exhibit(name).settings, Painted)
        return Picture(self._project, name) if is_picture else Exhibit(self._project, name)

    def table(self, name: str, withhold: bool = True) -> list[Record]:
        """A flat dict for each of an exhibit's definitions. See `Exhibit.table`."""
        return self.exhibit(name).table(withhold)
