"""What a kind's `render` writes on: files, figures, numbers and pages of evidence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from PIL.Image import Image

from generator.basics import display
from generator.basics.links import AT_ROOT, IN_EXHIBIT, Link
from generator.draw import charts, raster
from generator.draw.panels import Chart, Panel
from generator.model.identity import Provenance
from generator.site import evidence, formats
from generator.site.evidence import Group
from generator.site.rendering import Page, Rendering, Searchable
from generator.site.tables import Record
from generator.site.templating import Context, Part, templates
from generator.source.documents import Document
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.statistics import Estimate

T = TypeVar("T")
FORMAT_VERSION = 1  # of the published JSON files
WITHHELD_ROW = b'"withheld":true'


@dataclass(frozen=True)
class Origin:
    """Where an exhibit's results came from."""

    runs: list[Provenance]  # the different circumstances of their computing
    method: Mapping[str, object]  # the settings behind them
    rounding: Estimate | None  # below float32, the share of definitions that rounding changes
    encoder: Provenance | None = None  # if one read the definitions
    run: str = ""  # names the stored results

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(run["model"] for run in self.runs))

    def as_json(self) -> dict[str, object]:
        first, *others = self.runs
        record = {**first, **self.method}
        if others:
            record["also"] = others
        if self.encoder:
            record["encoder"] = self.encoder
        if self.rounding:
            record["changed_by_rounding"] = self.rounding.as_json()
        return record


class Sheet:
    def __init__(
        self, exhibit: Document[ExhibitSettings], site: SiteSettings, source: Path, origin: Origin
    ) -> None:
        self.name, self.title, self.settings = exhibit.name, exhibit.title, exhibit.settings
        self.site, self.origin, self.provenance = site, origin, origin.as_json()
        self.out = Rendering(alt=self.settings.alt)
        self.downloads: list[tuple[str, str]] = []  # file and label
        self.extracts: dict[str, str] = {}  # files with the rows of one centre, and its name
        self.withheld = 0  # answers that the page says are withheld
        self._source = source
        self._figures: dict[str, Part] = {}
        self._named_figures: dict[str, dict[str, Part]] = defaultdict(dict)
        self._named_values: dict[str, dict[str, str]] = defaultdict(dict)

    # Files

    def link(self, file: str = "index.html", fragment: str = "") -> Link:
        return Link(f"{self.name}/{file}", fragment)

    def file(self, name: str, content: bytes, label: str = "") -> None:
        """With a label, the exhibit's page lists it as a download."""
        self.out.files[name] = content
        if label:
            self.downloads.append((name, label))

    def saved_as(self, file: str) -> str:
        """The name under which a visitor's browser saves one of its files."""
        path = Path(file)
        return self.name + (path.suffix if path.stem == "art" else f"-{path.name}")

    def json(self, name: str, data: Mapping[str, object], label: str = "") -> None:
        """Definitions and estimates can be put in as they are."""
        head = {"format_version": FORMAT_VERSION, "provenance": self.provenance}
        if self.origin.run:
            head["run"] = self.origin.run
        content = formats.to_json({**head, **data})
        self.withheld += content.count(WITHHELD_ROW)
        self.file(name, content, label)

    def csv(self, name: str, records: Sequence[Mapping[str, object]], label: str = "") -> None:
        self.file(name, formats.to_csv(records), label)

    def table(self, records: Sequence[Record]) -> None:
        """definitions.csv, and its extracts."""
        self.csv("definitions.csv", records, "Definitions")
        by_centre = defaultdict(list)
        for record in records if self.extracts else []:
            by_centre[record["centre"]].append(record)
        for file, centre in self.extracts.items():
            self.csv(file, by_centre[centre])

    def drawing(self, key: str, name: str, svg: str, label: str = "") -> None:
        """An SVG file that Python offers as a figure. The first stands for the exhibit there."""
        self.file(name, svg.encode(), label)
        self.out.drawings[key] = name

    def preview(self, picture: Image, ground: str = "#ffffff", width: int = 240) -> None:
        """The first picture offered stands for the exhibit, in its room and when it is shared."""
        if "preview.jpg" not in self.out.files:
            self.file("preview.jpg", raster.card(picture, ground))
            self.file("thumbnail.avif", raster.thumbnail(picture, width))

    # What Markdown can place as [[NAME.key]]

    def values(self, **values: object) -> None:
        self.out.values.update({key: str(value) for key, value in values.items()})

    def part(self, macro: str, **arguments: object) -> Part:
        """One macro of `parts.html`."""
        return Part(macro, {"sheet": self, **arguments})

    def figure(
        self, key: str, content: Part, caption: str, links: Mapping[str, Link] | None = None
    ) -> Part:
        anchor = f"figure-{formats.slug(self.name)}-{key}"
        self._figures[key] = self.part(
            "figure", anchor=anchor, content=content, caption=caption, links=links or {}
        )
        return self._figures[key]

    def chart(self, key: str, panels: Sequence[Panel], caption: str, columns: int = 2) -> Part:
        chart = Chart(panels, min(columns, len(panels)), caption, self.origin.models)
        self.out.charts[key] = chart
        plots = charts.plots(chart)
        svg = charts.together(chart, [plot.svg for plot in plots])
        png = raster.png(svg, scale=1.5)
        self.drawing(key, f"charts/{key}.svg", svg)
        self.file(f"charts/{key}.png", png)
        self.preview(raster.read(png))
        links = {"SVG": self.link(f"charts/{key}.svg"), "PNG": self.link(f"charts/{key}.png")}
        content = self.part("chart", chart=chart, plots=plots)
        return self.figure(key, content, caption, links)

    def offer(self, group: str, name: str, content: str | Part) -> None:
        """A value or a figure under a name that the author chose.

        Its key is `group.name`, and also `name` unless one of Noken's own keys is the same.
        """
        if isinstance(content, Part):
            self._named_figures[group].setdefault(name, content)
        else:
            self._named_values[group].setdefault(name, content)

    # Pages

    def searchable(self, link: Link, title: str, texts: Iterable[str]) -> None:
        distinct = dict.fromkeys(display.one_line(text.strip()) for text in texts)
        self.out.search.append(Searchable(link.address(), title, list(filter(None, distinct))))

    def page(self, file: str, title: str, template: str, **context: object) -> None:
        """A further page of this exhibit."""
        html = templates(self._source, IN_EXHIBIT).render(template, {"sheet": self, **context})
        self.out.pages[file] = Page(title, html)

    def evidence(
        self,
        stem: str,
        title: str,
        groups: Sequence[Group],
        intro: Part | None = None,
        overlap: bool = False,
        is_searched: bool = True,
    ) -> None:
        """The page `STEM.html`, with the definitions of each group, commonest first.

        Definitions that another page also lists need not be searched twice.
        """
        first_page, first_sections = f"{stem}.html", []
        for section in evidence.paginate(stem, groups, overlap):
            link, texts = self.link(section.file, section.group.anchor), section.lines
            if is_searched:
                self.searchable(link, f"{title}, {section.group.title}", (x.text for x in texts))
            if section.file == first_page:
                first_sections.append(section)
            else:
                self.page(section.file, title, "evidence.html", sections=[section], intro="")
        self.page(first_page, title, "evidence.html", sections=first_sections, intro=intro or "")

    def finish(self, context: Context) -> Rendering:
        """Fill the kind's template, which sets `lead` and then writes the rest of the page."""
        out, own_pages = self.out, templates(self._source, IN_EXHIBIT)
        out.finding, out.run = out.values["finding"], self.origin.run
        out.models = self.origin.models
        self.values(model=display.listing(out.models), withheld=self.withheld)
        shared = {"sheet": self, "figures": self._figures, "values": out.values}
        template = f"kinds/{self.settings.kind}.html"
        out.lead, body = own_pages.render_with_lead(template, {**shared, **context})
        out.body = body + str(own_pages.part(self.part("colophon")))
        out.values = self._with_named(out.values, self._named_values)
        out.figures = {
            key: {up: str(templates(self._source, up).part(figure)) for up in (AT_ROOT, IN_EXHIBIT)}
            for key, figure in self._with_named(self._figures, self._named_figures).items()
        }
        return out

    def _with_named(self, own: dict[str, T], named: dict[str, dict[str, T]]) -> dict[str, T]:
        everything = dict(own)
        for group, members in named.items():
            for name, content in members.items():
                everything[f"{group}.{name}"] = content
                everything.setdefault(name, content)
                if name in own:
                    everything[f"report.{name}"] = own[name]
                    self.out.unclear[name] = [f"{group}.{name}", f"report.{name}"]
        return everything
