"""An author's Markdown: links by file name, figures and numbers from exhibits, and mathematics."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element, SubElement

import markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions.toc import slugify_unicode
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markupsafe import Markup, escape

from generator.basics import display
from generator.basics.links import Link, way_up
from generator.errors import NokenError, blame
from generator.site.lists import NestLists
from generator.site.rendering import Rendering
from generator.source.comments import COMMENT, blank_comments, line_number, without_comments
from generator.source.documents import Document, Site
from generator.source.reading import inside
from generator.source.settings import ExhibitSettings, PageSettings
from generator.source.typed import plain_breaks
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
NOT_COMPUTED = "[not computed yet]"
SCHEMES = {"http", "https", "mailto"}
MEDIA = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".pdf", ".csv", ".bib", ".zip"}


class Reference(NamedTuple):
    exhibit: str
    key: str


@dataclass
class Prose:
    """One document. It is converted at once, to check it, and again to fill in its references."""

    site: Site[ExhibitSettings]
    document: Document[PageSettings]
    html: str = ""
    references: list[Reference] = field(default_factory=list)
    media: dict[str, Path] = field(default_factory=dict)  # path in the site: path on disk
    fragments: list[tuple[str, str, str]] = field(default_factory=list)  # page, id, as written

    def __post_init__(self) -> None:
        if self.document.body.strip():
            self.html = self._convert({})

    def fill(self, renderings: dict[str, Rendering]) -> Markup:
        return Markup(self._convert(renderings) if self.references else self.html)

    def _convert(self, renderings: dict[str, Rendering]) -> str:
        self.references, self.fragments = [], []
        converter = markdown.Markdown(
            extensions=["footnotes", "tables", "fenced_code", "sane_lists", "smarty", "toc"],
            extension_configs={"toc": {"slugify": slugify_unicode, "marker": ""}},
        )

        def value(match: re.Match[str]) -> str:
            return converter.htmlStash.store(str(escape(self._value(match[1], renderings))))

        converter.ESCAPED_CHARS.append("$")
        converter.preprocessors.deregister("html_block")  # HTML in Markdown stays text
        converter.inlinePatterns.deregister("html")
        converter.preprocessors.register(NestLists(), "nest_lists", 20)  # after fenced code
        figures = _Figures(converter, lambda written: self._figure(written, renderings))
        converter.parser.blockprocessors.register(figures, "figures", 11)  # before paragraphs
        # Backticks can seem to hold a comment, but lie in different list items or table cells.
        converter.inlinePatterns.register(_Inline(COMMENT, lambda _: ""), "comment", 187)
        converter.inlinePatterns.register(_Inline(MATHEMATICS, self._formula), "mathematics", 186)
        converter.inlinePatterns.register(_Inline(REFERENCE, value), "reference_to", 185)
        converter.treeprocessors.register(_Attributes(self), "attributes", -1)
        text = without_comments(self.document.body, self.document.path)
        converted = converter.convert(display.safe(plain_breaks(text)))
        # Like a table, code may scroll. Fenced code never enters the tree, so it is marked here.
        return converted.replace("<pre><code", '<pre class="scrolls" tabindex="0"><code')

    @property
    def _up(self) -> str:
        return way_up(page_path(self.site, self.document))

    def where(self, written: str) -> str:
        return self._place(rf"[\[(<: ] *{re.escape(written)} *(?:[\])>\s]|$)")

    def _place(self, pattern: str) -> str:
        """The file, and the first line that matches outside comments."""
        body = blank_comments(self.document.body)
        found = re.search(pattern, body)
        return f"{self.document.path}:{line_number(body, found.start()) if found else 1}"

    def _reference(self, written: str, renderings: dict[str, Rendering]) -> Reference:
        """Names and keys can both hold dots: the longest name of an exhibit wins."""
        parts = written.strip().split(".")
        readings = [
            Reference(".".join(parts[:cut]), ".".join(parts[cut:])) for cut in range(1, len(parts))
        ]
        known = [reading for reading in readings if reading.exhibit in self.site.exhibits]
        with blame(self.where(written.strip())):
            if not readings or not readings[0].exhibit:
                raise NokenError(f"[[{written}]] lacks a part.", "Write [[exhibit.figure]].")
            reference = (known or readings)[-1]
            name, key = reference
            self.site.exhibit(name)
            if name in renderings and (meanings := renderings[name].unclear.get(key)):
                choices = " or ".join(f"[[{name}.{meaning}]]" for meaning in meanings)
                raise NokenError(f"`{key}` names two things in `{name}`.", f"Write {choices}.")
        self.references.append(reference)
        return reference

    def _figure(self, written: str, renderings: dict[str, Rendering]) -> str | None:
        name, key = self._reference(written, renderings)
        figure = renderings[name].figures.get(key) if name in renderings else None
        return figure[self._up] if figure else None

    def _value(self, written: str, renderings: dict[str, Rendering]) -> str:
        name, key = self._reference(written, renderings)
        if name not in renderings:  # not rendered yet, or left out by --only
            return NOT_COMPUTED
        figures, values = renderings[name].figures, renderings[name].values
        if key in values:
            return display.safe(values[key])
        if renderings[name].left_out and key not in figures:
            return NOT_COMPUTED
        problem, remedy = f"`{name}` has no `{key}`.", suggest(key, [*figures, *values])
        if key in figures:
            problem, remedy = f"`{key}` is a figure.", "Give it a paragraph of its own."
        raise NokenError(problem, remedy, self.where(f"{name}.{key}"))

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
        return Link(target, unquote(url.fragment)).address(self._up) if url.path else written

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


def page_path(site: Site[ExhibitSettings], document: Document[PageSettings]) -> str:
    is_exhibit = site.exhibits.get(document.name) is document
    return f"{document.name}/index.html" if is_exhibit else f"{document.name}.html"


class _Inline(InlineProcessor):
    def __init__(self, pattern: str, convert: Callable[[re.Match[str]], Element | str]) -> None:
        super().__init__(pattern)
        self.convert = convert

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | str, int, int]:  # type: ignore[override]  # noqa: N802
        return self.convert(m), m.start(), m.end()


class _Figures(BlockProcessor):
    """A paragraph that is one reference becomes the figure that it names, if it names one."""

    def __init__(self, converter: markdown.Markdown, find: Callable[[str], str | None]) -> None:
        super().__init__(converter.parser)
        self.find = find

    def test(self, parent: Element, block: str) -> bool:
        return bool(re.fullmatch(REFERENCE, block.strip()))

    def run(self, parent: Element, blocks: list[str]) -> bool:
        figure = self.find(blocks[0].strip().removeprefix("[[").removesuffix("]]"))
        if figure is not None:
            SubElement(parent, "p").text = self.parser.md.htmlStash.store(str(figure))
            blocks.pop(0)
        return figure is not None


class _Attributes(Treeprocessor):
    def __init__(self, prose: Prose) -> None:
        super().__init__()
        self.prose = prose

    def run(self, root: Element) -> None:
        for table in root.iter("table"):  # it may scroll, so the keyboard must reach it
            table.attrib |= {"class": "scrolls", "tabindex": "0"}
        for element in root.iter():
            for attribute in {"href", "src"} & element.attrib.keys():
                element.set(attribute, str(self.prose.resolve(element.attrib[attribute])))
