"""Every file of the gallery: exhibits and prose in the site's frame, search, sitemap and assets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from generator import display
from generator.errors import NokenError
from generator.site import formats
from generator.site.prose import Prose, page_path
from generator.site.rendering import Rendering
from generator.site.templating import ROOT, TEMPLATES, environment, template_errors
from generator.source.reading import inside, read_lines
from generator.source.settings import PageSettings
from generator.source.site import Document, Site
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
    def __init__(self, site: Site[Any], url: str = "") -> None:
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
        environment.cache_clear()  # the author's templates may have changed under `serve`
        self.jinja = environment(site.root)

    def files(self, renderings: dict[str, Rendering]) -> Files:
        rooms = self._rooms(renderings)
        works = [work for room in rooms.values() for work in room]
        hung = [w for w in works if w.name == self.site.settings.cover] + works
        cover = next((work for work in hung if work.rendering.picture), None)
        texts = {path: prose.fill(renderings) for path, prose in self.prose.items()}
        self.shared = {"rooms": rooms, "cover": cover, "works": works}
        pages = dict(self._pages(works, texts))
        self._check_fragments(pages)
        for path, page in pages.items():
            yield path, page.replace(ROOT, "../" * path.count("/")).encode()
        for work in works:
            yield from (
                (f"{work.name}/{name}", data) for name, data in work.rendering.files.items()
            )
        yield "404.html", self._render("404.html", title="No such page").encode()
        yield "sitemap.xml", self._render("sitemap.xml", paths=map(quote, pages)).encode()
        yield "assets/search-index.js", self._index(works, texts)
        yield ".nojekyll", b""
        yield from self._assets()

    def _rooms(self, renderings: dict[str, Rendering]) -> dict[str, list[Work]]:
        rooms: dict[str, list[Work]] = {room: [] for room in self.site.settings.rooms}
        for name, rendering in renderings.items():
            exhibit = self.site.exhibits[name]
            room = exhibit.settings.room or ("Pictures" if rendering.picture else "Reports")
            work = Work(name, exhibit.title, room, exhibit.settings.description, rendering)
            rooms.setdefault(room, []).append(work)
        return {room: works for room, works in rooms.items() if works}

    def _pages(self, works: list[Work], texts: dict[str, Markup]) -> Iterator[tuple[str, str]]:
        cover = self.shared["cover"] or next(iter(works), None)

        def page(path: str, template: str, face: Any, **context: Any) -> tuple[str, str]:
            shown = face and "preview.jpg" in face.rendering.files
            preview = f"{face.name}/preview.jpg" if shown else "assets/preview.png"
            return path, self._render(template, path=path, preview=preview, **context)

        for name, document in self.pages.items():
            path = f"{name}.html"
            template = path if name in ("index", "about") else "page.html"
            placed = [w for n, _ in self.prose[path].references for w in works if w.name == n]
            yield page(
                path,
                template,
                cover if name == "index" or not placed else placed[0],
                title=self.site.settings.title if name == "index" else document.title,
                description=document.settings.description,
                prose=texts[path],
            )
        yield page("search.html", "search.html", cover, title="Search", description="")
        for previous, work, following in zip(
            [None, *works], works, [*works[1:], None], strict=False
        ):
            about = {"work": work, "description": work.description or work.rendering.finding}
            yield page(
                work.path,
                "exhibit.html",
                work,
                title=work.title,
                prose=texts[work.path],
                previous=previous,
                following=following,
                **about,
            )
            for file, (title, html) in work.rendering.pages.items():
                path = f"{work.name}/{file}"
                yield page(path, "annex.html", work, title=title, content=Markup(html), **about)

    def _render(self, template: str, **context: Any) -> str:
        menu = [doc for name, doc in self.pages.items() if name not in ("index", "about")]
        frame = {"site": self.site.settings, "url": self.url, "menu": menu, "quote": quote}
        with template_errors():
            return self.jinja.get_template(template).render(frame | self.shared | context)

    def _check_fragments(self, pages: dict[str, str]) -> None:
        for prose in self.prose.values():
            for path, fragment, written in prose.fragments:
                ids = re.findall(r' id="([^"]*)"', pages.get(path, ""))
                if path in pages and fragment not in ids:
                    problem = f"{path} has no heading or figure #{fragment}."
                    raise NokenError(problem, suggest(fragment, ids), prose.where(written))

    def _index(self, works: list[Work], texts: dict[str, Markup]) -> bytes:
        """[address, title, place, lines] for each part of the site."""

        def paragraphs(path: str) -> list[str]:
            plain = re.sub(r"<figure.*?</figure>", "", texts[path], flags=re.S)
            blocks = re.split(r"</(?:p|li|h\d|tr|pre)>", plain)
            return [text for block in blocks if (text := Markup(block).striptags())]

        parts = [
            [quote(f"{name}.html"), page.title, "", [page.title, *paragraphs(f"{name}.html")]]
            for name, page in self.pages.items()
        ]
        for work in works:
            lines = [work.title, work.description, work.rendering.finding, *paragraphs(work.path)]
            parts.append([quote(work.path), work.title, "", [display.safe(x) for x in lines if x]])
        parts += [
            [address, work.title, place, lines]
            for work in works
            for address, place, lines in work.rendering.search
        ]
        return formats.to_script("nokenIndex", parts)

    def _assets(self) -> Files:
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
        yield from found.items()
        yield from ((name, path.read_bytes()) for name, path in media.items())
