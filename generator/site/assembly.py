"""Every file of the gallery: exhibits and prose in the site's frame, search, sitemap and assets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from markupsafe import Markup

from generator.basics import display
from generator.basics.links import AT_ROOT, way_up
from generator.errors import NokenError
from generator.site import formats, search
from generator.site.citation import Citation
from generator.site.prose import Prose, page_path
from generator.site.rendering import Rendering
from generator.site.templating import TEMPLATES, templates
from generator.source.documents import Document, Site
from generator.source.reading import inside, read_lines
from generator.source.settings import ExhibitSettings, PageSettings
from generator.source.validation import suggest

Files = Iterator[tuple[str, bytes]]


@dataclass(frozen=True)
class Work:
    """An exhibit as other pages show it."""

    name: str
    title: str
    room: str
    description: str
    rendering: Rendering

    @property
    def path(self) -> str:
        return f"{self.name}/index.html"


class Assembly:
    def __init__(self, site: Site[ExhibitSettings], url: str = "") -> None:
        """Converts all Markdown, so that a broken link is found before any model loads."""
        self.site = site
        self.url = (site.settings.url or url).rstrip("/")
        standing = {"index": site.settings.title, "about": "About"}
        self.pages = {
            name: Document(name, site.root / f"{name}.md", PageSettings(title=title), "")
            for name, title in standing.items()
        } | site.pages
        documents = [*self.pages.values(), *site.exhibits.values()]
        self.prose = {page_path(site, doc): Prose(site, doc) for doc in documents}
        templates.cache_clear()  # the author's templates may have changed under `serve`

    def files(self, renderings: dict[str, Rendering]) -> Files:
        self.rooms = self._rooms(renderings)
        self.works = {work.name: work for room in self.rooms.values() for work in room}
        self.texts = {path: prose.fill(renderings) for path, prose in self.prose.items()}
        self.cover = self._cover()
        pages = dict([*self._own_pages(), *self._exhibit_pages()])
        self._check_fragments(pages)
        yield from ((path, page.encode()) for path, page in pages.items())
        for work in self.works.values():
            for name, content in work.rendering.files.items():
                yield f"{work.name}/{name}", content
        yield "404.html", self._render("404.html", AT_ROOT, title="No such page").encode()
        yield "sitemap.xml", self._render("sitemap.xml", AT_ROOT, paths=map(quote, pages)).encode()
        yield "assets/search-index.js", self._index(pages)
        yield ".nojekyll", b""
        yield from self.assets

    def _rooms(self, renderings: dict[str, Rendering]) -> dict[str, list[Work]]:
        rooms: dict[str, list[Work]] = {room: [] for room in self.site.settings.rooms}
        for name, rendering in renderings.items():
            exhibit = self.site.exhibits[name]
            room = exhibit.settings.room or ("Pictures" if rendering.picture else "Reports")
            work = Work(name, exhibit.title, room, exhibit.settings.description, rendering)
            rooms.setdefault(room, []).append(work)
        return {room: works for room, works in rooms.items() if works}

    def _cover(self) -> Work | None:
        pictures = {name: work for name, work in self.works.items() if work.rendering.picture}
        return pictures.get(self.site.settings.cover or "") or next(iter(pictures.values()), None)

    def _own_pages(self) -> Iterator[tuple[str, str]]:
        """When it is shared, a page shows the first exhibit that it places, or else the cover."""
        usual = self.cover or next(iter(self.works.values()), None)
        for name, document in self.pages.items():
            path = f"{name}.html"
            names = (reference.exhibit for reference in self.prose[path].references)
            placed = next(filter(None, map(self.works.get, names)), usual)
            yield self._page(
                path,
                path if name in ("index", "about") else "page.html",
                usual if name == "index" else placed,
                title=self.site.settings.title if name == "index" else document.title,
                description=document.settings.description,
                prose=self.texts[path],
            )
        yield self._page("search.html", "search.html", usual, title="Search", description="")

    def _exhibit_pages(self) -> Iterator[tuple[str, str]]:
        works = list(self.works.values())
        for index, work in enumerate(works):
            about = {"work": work, "description": work.description or work.rendering.finding}
            yield self._page(
                work.path,
                "exhibit.html",
                work,
                title=work.title,
                prose=self.texts[work.path],
                citation=self._citation(work),
                previous=works[index - 1] if index > 0 else None,
                following=works[index + 1] if index + 1 < len(works) else None,
                **about,
            )
            for file, page in work.rendering.pages.items():
                path, html = f"{work.name}/{file}", Markup(page.html)
                yield self._page(path, "annex.html", work, title=page.title, content=html, **about)

    def _citation(self, work: Work) -> Citation | None:
        """For a report. A picture has a credit instead."""
        made, site = work.rendering, self.site.settings
        if made.picture or not made.run:
            return None
        url = f"{self.url}/{quote(work.name)}/" if self.url else ""
        return Citation(site.author, work.title, site.title, url, made.models, made.run)

    def _page(
        self, path: str, template: str, face: Work | None, **context: object
    ) -> tuple[str, str]:
        """`face` is the exhibit whose picture stands for the page."""
        preview = "assets/preview.png"
        if face and "preview.jpg" in face.rendering.files:
            preview = f"{face.name}/preview.jpg"
        return path, self._render(template, way_up(path), path=path, preview=preview, **context)

    def _render(self, template: str, up: str, **context: object) -> str:
        frame = {
            "site": self.site.settings,
            "url": self.url,
            "menu": [page for name, page in self.pages.items() if name not in ("index", "about")],
            "quote": quote,
            "rooms": self.rooms,
            "cover": self.cover,
            "works": list(self.works.values()),
        }
        return templates(self.site.root, up).render(template, {**frame, **context})

    def _check_fragments(self, pages: dict[str, str]) -> None:
        for prose in self.prose.values():
            for path, fragment, written in prose.fragments:
                ids = re.findall(r' id="([^"]*)"', pages.get(path, ""))
                if path in pages and fragment not in ids:
                    problem = f"{path} has no heading or figure #{fragment}."
                    raise NokenError(problem, suggest(fragment, ids), prose.where(written))

    def _index(self, pages: dict[str, str]) -> bytes:
        """[address, title, place, lines] for each part of the site.

        The pages' own words come first, and then what each exhibit lists, such as its definitions.
        """
        parts: list[list[object]] = [
            [quote(f"{name}.html"), page.title, "", search.lines(pages[f"{name}.html"])]
            for name, page in self.pages.items()
        ]
        listed: list[list[object]] = []
        for work in self.works.values():
            own = work.rendering.search
            listed += [[part.address, work.title, part.title, part.lines] for part in own]
            if work.description:  # which stands under its thumbnail
                parts.append(["index.html", work.title, "", [display.one_line(work.description)]])
            said = {line for part in own for line in part.lines}
            covered = {part.address.partition("#")[0] for part in own}
            annexes = (f"{work.name}/{file}" for file in work.rendering.pages)
            for path in [work.path, *(path for path in annexes if quote(path) not in covered)]:
                lines = [line for line in search.lines(pages[path]) if line not in said]
                parts.append([quote(path), work.title, "", lines])
        return formats.to_script("nokenIndex", [*parts, *listed])

    @cached_property
    def assets(self) -> list[tuple[str, bytes]]:
        """The author's `templates/assets/` replace or add to ours; their `style.css` follows it."""
        root, found = self.site.root, {}
        for folder in (TEMPLATES / "assets", root / "templates" / "assets"):
            for path in sorted(p for p in folder.rglob("[!.]*") if p.is_file()):
                checked = (
                    path if folder.parent == TEMPLATES else inside(root, path.relative_to(root))
                )
                found[f"assets/{path.relative_to(folder).as_posix()}"] = checked.read_bytes()
        if (root / "style.css").exists():
            found["assets/style.css"] += b"\n" + read_lines(inside(root, "style.css")).encode()
        media = {name: path for prose in self.prose.values() for name, path in prose.media.items()}
        return [*found.items(), *((name, path.read_bytes()) for name, path in media.items())]
