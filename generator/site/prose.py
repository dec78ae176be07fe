"""An author's Markdown: links by file name, figures and numbers from exhibits, and mathematics."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

import markdown
from markdown.extensions.toc import slugify_unicode
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markupsafe import Markup, escape

from generator import display
from generator.errors import NokenError, blame
from generator.site.lists import NestLists
from generator.site.rendering import Rendering
from generator.site.templating import link
from generator.source.comments import COMMENT, blank_comments, line_number, without_comments
from generator.source.reading import inside
from generator.source.site import Document, Site
from generator.source.validation import suggest

REFERENCE = r"(?<!\\)\[\[([^\[\]\n]+)\]\]"
MATHEMATICS = r"""(?x)
    (?<!\\) \$\$ (.+?) \$\$
    | (?<![\\$])
    (?! (?<=[A-Za-z0-9]) \$ [^A-Za-z_^\\{] )  # money: US$5, 5$/hour; but not CO$_2$
    \$
    (?! \d[\d.,]*\w?,?\ [^\W\d_]{2,} [^$\\^_{=]* [\dA-Z] \$ )  # money: $5 or 5$
    (?!\s) ([^$\n]+?) (?<![\s\\]) \$ (?!\d)  # as in pandoc, money: $5 and $10
"""
SCHEMES = {"http", "https", "mailto"}
MEDIA = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".pdf", ".csv", ".bib", ".zip"}
SLOT = re.compile(r"(<p>)?\x04(\d+)\x04(?(1)(</p>)?)")


@dataclass
class Prose:
    """One document, converted. Its references are checked at once and filled in after rendering."""

    site: Site[Any]
    document: Document[Any]
    html: str = ""
    references: list[tuple[str, str]] = field(default_factory=list)  # exhibit and key
    media: dict[str, Path] = field(default_factory=dict)  # path in the site: path on disk
    fragments: list[tuple[str, str, str]] = field(default_factory=list)  # page, id, as written

    def __post_init__(self) -> None:
        if not self.document.body.strip():
            return
        converter = markdown.Markdown(
            extensions=["footnotes", "tables", "fenced_code", "sane_lists", "smarty", "toc"],
            extension_configs={"toc": {"slugify": slugify_unicode, "marker": ""}},
        )
        converter.ESCAPED_CHARS.append("$")
        converter.preprocessors.deregister("html_block")  # HTML in Markdown stays text
        converter.inlinePatterns.deregister("html")
        converter.inlinePatterns.register(_Inline(REFERENCE, self._reference), "reference_to", 185)
        converter.inlinePatterns.register(_Inline(MATHEMATICS, self._formula), "mathematics", 186)
        # Backticks that seemed to hold a comment, but lie in different list items or table cells.
        converter.inlinePatterns.register(_Inline(COMMENT, lambda _: ""), "comment", 187)
        converter.preprocessors.register(NestLists(), "nest_lists", 20)  # after fenced code
        converter.treeprocessors.register(_Links(self), "links", -1)
        text = without_comments(self.document.body, self.document.path)
        self.html = converter.convert(display.safe(text))
        for wide in ("table", "pre"):  # these may scroll, so the keyboard must reach them
            self.html = self.html.replace(f"<{wide}>", f'<{wide} class="scrolls" tabindex="0">')

    def fill(self, renderings: dict[str, Rendering]) -> Markup:
        def replace(slot: re.Match[str]) -> str:
            name, key = self.references[int(slot[2])]
            opening, closing = slot[1] or "", slot[3] or ""
            if name not in renderings:  # left out by --only
                return f"{opening}[not computed yet]{closing}"
            figures, values = renderings[name].figures, renderings[name].values
            if key in figures and closing:
                return figures[key]
            if key in values:
                return f"{opening}{escape(display.safe(values[key]))}{closing}"
            problem, remedy = f"`{name}` has no `{key}`.", suggest(key, [*figures, *values])
            if key in figures:
                problem, remedy = f"`{key}` is a figure.", "Give it a paragraph of its own."
            raise NokenError(problem, remedy, self.where(f"{name}.{key}"))

        return Markup(SLOT.sub(replace, self.html))

    def where(self, written: str) -> str:
        return self._place(rf"[\[(<: ] *{re.escape(written)} *(?:[\])>\s]|$)")

    def _place(self, pattern: str) -> str:
        """The file, and the first line that matches outside comments."""
        body = blank_comments(self.document.body)
        found = re.search(pattern, body)
        return f"{self.document.path}:{line_number(body, found.start()) if found else 1}"

    def _reference(self, match: re.Match[str]) -> str:
        written = match[1].strip()
        name, _, key = written.rpartition(".")
        with blame(self.where(written)):
            if not name:
                raise NokenError(f"[[{written}]] lacks a part.", "Write [[exhibit.figure]].")
            self.references.append((self.site.exhibit(name).name, key))
        return f"\x04{len(self.references) - 1}\x04"

    def _formula(self, match: re.Match[str]) -> Element:
        from latex2mathml.converter import convert_to_element

        tex = match[1] or match[2]
        try:
            formula = convert_to_element(tex, display="block" if match[1] else "inline")
        except Exception as error:  # latex2mathml's errors share no base class
            raise NokenError(
                f"the formula `{tex.strip()[:60]}` does not parse.",
                r"Check its braces, or write \$ for a dollar sign.",
                self._place(re.escape(tex)),
            ) from error
        for part in formula.iter():
            part.attrib.pop("href", None)
            part.text = markdown.util.AtomicString(html.unescape(part.text or ""))
        return formula

    def resolve(self, written: str) -> str:
        """Where a link leads. Paths are relative to the file, or else to the source folder."""
        with blame(self.where(written)):
            url = urlsplit(html.unescape(written.replace(markdown.util.AMP_SUBSTITUTE, "&")))
            if url.scheme in SCHEMES:
                return written
            if url.scheme or url.netloc:
                raise NokenError(
                    f"cannot link to {written}.", "Use https:, mailto: or a file name."
                )
            target = (
                self._target(unquote(url.path)) if url.path else page_path(self.site, self.document)
            )
        if url.fragment:
            self.fragments.append((target, unquote(url.fragment), written))
        return link(target, unquote(url.fragment)) if url.path else written

    def _target(self, name: str) -> str:
        root = self.site.root
        if name.lstrip("./") in ("about.md", "index.md"):  # these exist even without a source file
            return name.lstrip("./").replace(".md", ".html")
        folders = [self.document.path.parent, root, root / "exhibits"]
        folder = next((f for f in folders if (f / name).exists()), root)
        path = inside(root, folder.relative_to(root) / name).resolve()
        for document in [*self.site.pages.values(), *self.site.exhibits.values()]:
            if document.path.resolve() == path:
                return page_path(self.site, document)
        if path.suffix.lower() not in MEDIA:
            raise NokenError(
                f"{name} is a draft or a source file, and is not published.",
                f"Link to a published page, or to a file of type {', '.join(sorted(MEDIA))}.",
            )
        published = f"assets/media/{path.relative_to(root.resolve()).as_posix()}"
        self.media[published] = path
        return published


def page_path(site: Site[Any], document: Document[Any]) -> str:
    is_exhibit = site.exhibits.get(document.name) is document
    return f"{document.name}/index.html" if is_exhibit else f"{document.name}.html"


class _Inline(InlineProcessor):
    def __init__(self, pattern: str, convert: Any) -> None:
        super().__init__(pattern)
        self.convert = convert

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]  # noqa: N802
        return self.convert(m), m.start(), m.end()


class _Links(Treeprocessor):
    def __init__(self, prose: Prose) -> None:
        super().__init__()
        self.prose = prose

    def run(self, root: Element) -> None:
        for element in root.iter():
            for attribute in {"href", "src"} & element.attrib.keys():
                element.set(attribute, str(self.prose.resolve(element.attrib[attribute])))
