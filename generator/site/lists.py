"""Lists nested by two or three spaces, as most Markdown has them. Python-Markdown wants four."""

import re
from itertools import groupby

from markdown.preprocessors import Preprocessor

LEVEL = 4  # spaces
LEAST_STEP = 2  # spaces further in than an item's marker, for a line to belong to that item
ITEM = re.compile(r"(?:[-*+]|\d+\.) +\S")
RULE = re.compile(r"(?:[-*] *){3,}")
QUOTE = re.compile(r"^> ?")


class NestLists(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        nested = []
        for quoted, part in groupby(lines, key=lambda line: bool(QUOTE.match(line))):
            if quoted:
                inner = self.run([QUOTE.sub("", line, count=1) for line in part])
                nested += [f"> {line}" for line in inner]
            else:
                nested += _indent_by_level(list(part))
        return nested


def _indent_by_level(lines: list[str]) -> list[str]:
    indented = []
    markers: list[int] = []  # the indents of the items that are open, outermost first
    margin = 0  # where the text of the enclosing item begins
    shift = 0  # what the lines of this item or paragraph move by
    starts_block, in_code = True, False
    for line in lines:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        is_item = bool(ITEM.match(text)) and not RULE.fullmatch(text)
        in_code = in_code and indent >= margin + LEVEL
        if text and (starts_block or (is_item and markers and not in_code)):
            markers = [marker for marker in markers if indent >= marker + LEAST_STEP]
            margin = markers[-1] + LEVEL if markers else 0
            past_margin = max(0, indent - margin)
            in_code = starts_block and past_margin >= LEVEL
            shift = LEVEL * len(markers) - indent
            if is_item and not in_code:
                markers.append(indent)
            else:
                shift += past_margin
        indented.append(" " * (indent + shift) + text if text else "")
        starts_block = not text or text.startswith("#")
    return indented
