"""A built page's words, for the site's search. What is read off a page can be found on it."""

import re
from html.parser import HTMLParser

BLOCKS = {"p", "li", "h1", "h2", "h3", "h4", "h5", "h6", "tr", "pre", "dt", "dd", "div", "br"}
BLOCKS |= {"figcaption", "summary", "caption"}
CELLS = {"td", "th"}
VOID = {"br", "hr", "img", "input"}
# Controls and signposts; and what an exhibit lists for the search itself, in whole lines.
SKIPPED_TAGS = {"nav", "script", "form", "noscript"}
SKIPPED_CLASSES = {"eyebrow", "links", "colophon", "contents", "room", "viewer", "lights"}
SKIPPED_CLASSES |= {"drawing", "contact", "passage", "branches", "tally"}


def lines(page: str) -> list[str]:
    """Each paragraph, heading, caption, item or row in its `main`, once."""
    main = page.partition("<main")[2].partition(">")[2].rpartition("</main>")[0]
    reader = _Reader()
    reader.feed(re.sub(r"<svg\b.*?</svg>", "", main, flags=re.S))  # which is most of some pages
    found = (" ".join(block.split()) for block in reader.blocks)
    return list(dict.fromkeys(filter(None, found)))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = [""]
        self._skipped = 0  # how many elements are open within one that is skipped

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = set((dict(attrs).get("class") or "").split())
        is_skipped = self._skipped or tag in SKIPPED_TAGS or classes & SKIPPED_CLASSES
        if is_skipped and tag not in VOID:
            self._skipped += 1
        if is_skipped or tag in BLOCKS:
            self.blocks.append("")
        elif tag in CELLS:
            self.blocks[-1] += " "

    def handle_endtag(self, tag: str) -> None:
        if self._skipped and tag not in VOID:
            self._skipped -= 1
        elif tag in BLOCKS:
            self.blocks.append("")

    def handle_data(self, data: str) -> None:
        if not self._skipped:
            self.blocks[-1] += data
