"""The words of a file that also holds markup: Markdown, a web page or subtitles.

The converters' libraries are imported on use, since most sites have only plain texts.
"""

import html
import io
import re
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from generator.errors import NokenError
from generator.source.comments import without_comments
from generator.source.reading import read_lines, trim

REFUSED = {
    **dict.fromkeys([".doc", ".docx", ".odt", ".fodt", ".pages", ".rtf"], "a document"),
    **dict.fromkeys([".epub", ".mobi", ".azw3", ".fb2"], "an e-book"),
    **dict.fromkeys([".mht", ".mhtml", ".webarchive"], "a web archive"),
    **dict.fromkeys([".tex", ".latex"], "TeX"),
    **dict.fromkeys([".rst"], "reStructuredText"),
    **dict.fromkeys([".adoc", ".asciidoc"], "AsciiDoc"),
    **dict.fromkeys([".org"], "an Org file"),
    **dict.fromkeys([".ipynb", ".rmd", ".qmd", ".mdx"], "a notebook"),
    **dict.fromkeys([".xml", ".tei", ".svg"], "XML"),
    **dict.fromkeys([".xls", ".xlsx", ".ods", ".numbers"], "a spreadsheet"),
    **dict.fromkeys([".csv", ".tsv"], "a table"),
    **dict.fromkeys([".json", ".jsonl"], "JSON"),
    **dict.fromkeys([".ass", ".ssa", ".sub", ".smi", ".ttml", ".lrc"], "timed text"),
}
# What a browser does not show as running text. <rt> and <rp> hold readings of Chinese characters.
UNSEEN = (
    "//script | //style | //template | //noscript | //svg | //iframe | //nav | //button | //select"
    " | //rt | //rp | //*[@hidden]"
)
# YAML, TOML or JSON, whatever its keys. A poem can also begin with a rule, but no key follows that.
FRONT_MATTER = re.compile(
    r"\A\s*(?:(---|\+{2,})[ \t]*\n(?:\s*#.*\n)*\s*(?:[\w-]+ *[=:](?s:.*?))?^(?:\1|\.\.\.)"
    r'|\{\s*"[^"]+" *:(?s:.*?)^\})[ \t]*$',
    re.M,
)
BRACED_STYLE = re.compile(r"\{\\[^}]*\}")  # such as {\an8}, which moves a subtitle to the top
TIMED_WORD = re.compile(r"<[\d:.]+><c>")


def read_words(path: Path) -> str:
    """A file's text, without what its suffix says is markup."""
    suffix = path.suffix.lower()
    if suffix in REFUSED:
        raise NokenError(
            f"{path.name} is a {suffix} file ({REFUSED[suffix]}), which Noken does not read.",
            "Save the words as plain text, in a .txt file.",
        )
    text = read_lines(path)
    if convert := CONVERTERS.get(suffix):
        text = convert(text, path)
    return trim(text)


def _from_markdown(text: str, path: Path) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    # Without lists and indented code, "1863. A year" and indented verse stay as they were typed.
    parser = MarkdownIt("commonmark", {"breaks": True}).disable(["list", "code"])
    parser.enable(["table", "strikethrough"]).use(footnote_plugin)
    for mark in ("footnote_ref", "footnote_anchor"):
        parser.add_render_rule(mark, lambda *_: "")
    body = FRONT_MATTER.sub(lambda block: "\n" * block[0].count("\n"), text)
    return _from_html(parser.render(without_comments(body, path)), path)


def _from_html(text: str, path: Path) -> str:
    import lxml.html
    from inscriptis import Inscriptis
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.model.config import ParserConfig

    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = lxml.html.etree.fromstring(text.encode(), parser)
    if parser.error_log.filter_from_fatals():  # the rest of the page would be lost
        raise NokenError(f"{path.name} is too broken to read.", "Copy its words into a .txt file.")
    if page is None:
        return ""
    for element in page.xpath(UNSEEN):
        element.drop_tree()
    shown = Inscriptis(page, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
    return re.sub(r"\n{3,}", "\n\n", trim(shown))


def _from_subtitles(text: str, path: Path) -> str:
    import webvtt

    text, form = text.strip(), path.suffix.lower().removeprefix(".")
    broken = NokenError(
        f"{path.name} is not well-formed {path.suffix} subtitles.",
        "Check each cue's times, or copy the words into a .txt file.",
    )
    try:
        cues = webvtt.WebVTT.from_buffer(io.StringIO(text), format=form).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise broken from error
    if len(cues) < len(re.findall(r"\d.*-> *\d.*\n.*\S", text)):  # it skips a cue with bad times
        raise broken
    spoken = html.unescape(BRACED_STYLE.sub("", "\n".join(cue.text for cue in cues)))
    lines = [line.strip() for line in spoken.split("\n") if line.strip()]
    if TIMED_WORD.search(text):  # automatic captions scroll, and so repeat each line
        lines = [line for line, _ in groupby(lines)]
    return "\n".join(lines)


CONVERTERS: dict[str, Callable[[str, Path], str]] = {
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mkd"], _from_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _from_html),
    **dict.fromkeys([".srt", ".vtt", ".sbv"], _from_subtitles),
}
