"""What a kind's `render` writes on: files, figures, numbers and pages of evidence."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from generator import display
from generator.draw import charts, raster
from generator.draw.panels import Panel
from generator.site import formats
from generator.site.evidence import Group, Withhold, mark
from generator.site.rendering import Rendering
from generator.site.templating import environment, link, template_errors
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.source.site import Document
from generator.space.definitions import Definition
from generator.space.statistics import Estimate

FORMAT_VERSION = 1  # of the published JSON files
LINES_A_PAGE = 2500  # of evidence, which keeps a page well under a megabyte


class Sheet:
    def __init__(
        self,
        exhibit: Document[ExhibitSettings],
        site: SiteSettings,
        source: Path,
        circumstances: list[dict[str, Any]],
        method: dict[str, Any],
        rounding: Estimate | None,
    ) -> None:
        self.name, self.title, self.settings = exhibit.name, exhibit.title, exhibit.settings
        self.site, self.rounding, self.circumstances = site, rounding, circumstances
        self.withhold = Withhold(site.withhold)
        self.provenance = circumstances[0] | method
        if circumstances[1:]:
            self.provenance["also"] = circumstances[1:]
        if rounding:
            self.provenance["changed_by_rounding"] = rounding.as_json()
        self.out = Rendering(alt=self.settings.alt)
        self.downloads: list[tuple[str, str]] = []
        self.withheld = 0
        self._named: list[tuple[str, str, str]] = []
        self._jinja = environment(source)

    def link(self, file: str = "index.html", fragment: str = "") -> Markup:
        return link(f"{self.name}/{file}", fragment)

    def file(self, name: str, content: bytes, label: str = "") -> None:
        """With a label, the exhibit's page lists it as a download."""
        self.out.files[name] = content
        if label:
            self.downloads.append((name, label))

    def json(self, name: str, data: dict[str, Any], label: str = "") -> None:
        head = {"format_version": FORMAT_VERSION, "provenance": self.provenance}
        self.file(name, formats.to_json(head | data), label)

    def csv(
        self, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]], label: str = ""
    ) -> None:
        self.file(name, formats.to_csv(header, rows), label)

    def records(self, definitions: Sequence[Definition]) -> list[dict[str, Any]]:
        """Definitions for a JSON file. Those that pass through here are counted on the page."""
        self.withheld += self.withhold.count(definitions)
        return [self.withhold.record(definition) for definition in definitions]

    def definitions_csv(
        self, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]], label: str = ""
    ) -> None:
        """Each row ends with a definition."""
        records = ((row[:-1], self.withhold.record(row[-1])) for row in rows)
        cells = (
            [*row, record["text"], " ".join(map(str, record["token_ids"])), "withheld" in record]
            for row, record in records
        )
        self.csv(name, [*header, "text", "token_ids", "withheld"], cells, label)

    def values(self, **values: object) -> None:
        self.out.values.update({key: str(value) for key, value in values.items()})

    def offer(self, group: str, name: str, content: str) -> None:
        """A value, or with `Markup` a figure, under a name that the author chose.

        Markdown places it as [[NAME.group.name]] or, if no other key is the same, as [[NAME.name]].
        """
        self._named.append((group, name, content))

    def searchable(self, address: Markup, title: str, texts: Iterable[str]) -> None:
        distinct = dict.fromkeys(display.one_line(text.strip()) for text in texts)
        self.out.search.append((address[1:], title, [text for text in distinct if text]))

    def part(self, macro: str, **context: Any) -> Markup:
        """Render one macro of `parts.html`."""
        with template_errors():
            parts = self._jinja.get_template("parts.html").module
            return Markup(getattr(parts, macro)(self, **context))

    def figure(self, key: str, content: Markup, caption: str, links: Sequence[Any] = ()) -> Markup:
        """A captioned figure, which Markdown can place as [[NAME.key]]."""
        anchor = f"figure-{formats.slug(self.name)}-{key}"
        html = self.part("figure", anchor=anchor, content=content, caption=caption, links=links)
        self.out.figures[key] = html
        return html

    def chart(self, key: str, panels: Sequence[Panel], caption: str, columns: int = 2) -> Markup:
        chart = charts.draw(panels, columns)
        alone = self._jinja.get_template("chart.svg").render(chart=chart, caption=caption)
        picture = raster.png(alone, scale=1.5)
        self.file(f"charts/{key}.svg", alone.encode())
        self.file(f"charts/{key}.png", picture)
        self.preview(picture)
        links = [(self.link(f"charts/{key}.{end}"), end.upper()) for end in ("svg", "png")]
        return self.figure(key, self.part("chart", chart=chart), caption, links)

    def preview(self, png: bytes, ground: str = "#ffffff", width: int = 300) -> None:
        """The first picture offered stands for the exhibit, in its room and when it is shared."""
        if "preview.jpg" not in self.out.files:
            self.file("preview.jpg", raster.card(png, ground))
            self.file("thumbnail.webp", raster.webp(png, width, quality=70))

    def page(self, file: str, title: str, template: str, **context: Any) -> None:
        """A further page of this exhibit."""
        with template_errors():
            html = self._jinja.get_template(template).render(sheet=self, **context)
        self.out.pages[file] = (title, html)

    def evidence(
        self, stem: str, title: str, groups: Sequence[Group], intro: str = "", overlap: bool = False
    ) -> None:
        """The page `STEM.html`, with a section for each group. A long group runs on to others.

        With `overlap`, a text that is in several groups is the same definitions each time.
        """
        room = max(100, LINES_A_PAGE // max(1, len(groups)))
        tallies = [self.withhold.commonest(group.definitions) for group in groups]
        if sum(map(len, tallies)) <= LINES_A_PAGE:
            room = LINES_A_PAGE
        sections, on_first_page = [], set[str]()
        for group, tally in zip(groups, tallies, strict=True):
            bounds = [0, *range(room, len(tally), LINES_A_PAGE), len(tally)]
            files = [f"{stem}.html", *(f"{stem}-{group.anchor}-{n}.html" for n in bounds[1:-1])]
            for file, following, start, stop in zip(
                files, [*files[1:], None], bounds, bounds[1:], strict=False
            ):
                counted = on_first_page if overlap and not start else set()
                lines = [
                    (mark(found, group), count, found["text"] in counted)
                    for found, count in tally[start:stop]
                ]
                section = {"group": group, "lines": lines, "following": following}
                texts = [found["text"] for found, _ in tally[start:stop]]
                counted.update(texts)
                self.searchable(self.link(file, group.anchor), f"{title}, {group.title}", texts)
                if start:
                    self.page(file, title, "evidence.html", sections=[section], intro="")
                else:
                    sections.append(section)
        self.page(f"{stem}.html", title, "evidence.html", sections=sections, intro=intro)

    def finish(self, context: dict[str, Any]) -> Rendering:
        """Fill the kind's template, which sets `lead` and then writes the rest of the page."""
        out = self.out
        out.finding = out.values["finding"]
        out.models = list(dict.fromkeys(run["model"] for run in self.circumstances))
        self.values(model=display.listing(out.models), withheld=self.withheld)
        figures = {key: Markup(html) for key, html in out.figures.items()}
        with template_errors():
            template = self._jinja.get_template(f"kinds/{self.settings.kind}.html")
            module = template.make_module({"sheet": self, "figures": figures, **context})
        out.lead, out.body = getattr(module, "lead", ""), f"{module}{self.part('colophon')}"
        self._add_named()
        return out

    def _add_named(self) -> None:
        out = self.out
        own_figures, own_values = set(out.figures), set(out.values)
        for group, name, content in self._named:
            is_figure = isinstance(content, Markup)
            table, own = (out.figures, own_figures) if is_figure else (out.values, own_values)
            table.setdefault(f"{group}.{name}", content)
            table.setdefault(name, content)
            if name in own:
                table[f"report.{name}"] = table[name]
                out.unclear[name] = [f"{group}.{name}", f"report.{name}"]
