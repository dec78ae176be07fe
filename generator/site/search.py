"""A built page's words, for the site's search. What is read off a page can be found on it."""

import re
from collections.abc import Mapping

from lxml import etree

BLOCKS = {"p", "li", "h1", "h2", "h3", "h4", "h5", "h6", "tr", "pre", "dt", "dd", "div", "br"}
BLOCKS |= {"figcaption", "summary", "caption"}
CELLS = {"td", "th"}
# Controls and signposts; and what an exhibit lists for the search itself, in whole lines.
SKIPPED_TAGS = {"nav", "script", "form", "noscript"}
SKIPPED_CLASSES = {"eyebrow", "links", "colophon", "contents", "room", "viewer", "lights"}
SKIPPED_CLASSES |= {"drawing", "contact", "passage", "branches", "tally"}


def lines(page: str) -> list[str]:
    """Each paragraph, heading, caption, item or row in its `main`, once."""
    main = page.partition("<main")[2].partition(">")[2].rpartition("</main>")[0]
    prose = re.sub(r"<svg\b.*?</svg>", "", main, flags=re.S)  # drawings are most of some pages
    blocks = etree.fromstring(f"<div>{prose}</div>", etree.HTMLParser(target=_Reader()))
    found = (" ".join(block.split()) for block in blocks)
    return list(dict.fromkeys(filter(None, found)))


class _Reader:
    """The parser calls it for each tag and text."""

    def __init__(self) -> None:
        self.blocks = [""]
        self._skipped = 0  # how many elements are open within one that is skipped

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        classes = set(attributes.get("class", "").split())
        is_skipped = self._skipped or tag in SKIPPED_TAGS or classes & SKIPPED_CLASSES
        if is_skipped:
            self._skipped += 1
        if is_skipped or tag in BLOCKS:
            self.blocks.append("")
        elif tag in CELLS:
            self.blocks[-1] += " "

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
        elif tag in BLOCKS:
            self.blocks.append("")

    def data(self, data: str) -> None:
        if not self._skipped:
            self.blocks[-1] += data

    def close(self) -> list[str]:
        return self.blocks
