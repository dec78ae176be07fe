"""The definitions behind a number, as they are published: grouped, marked, and some withheld."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from markupsafe import Markup, escape

from generator import display
from generator.space.definitions import Definition, shared_tokens

WITHHELD = "[withheld]"


class Withhold:
    """The one gate between a model's words and the gallery."""

    def __init__(self, patterns: list[str]) -> None:
        compiled = [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
        self._spans = cache(lambda text: [m.span() for p in compiled for m in p.finditer(text)])

    def __call__(self, text: str) -> bool:
        return bool(self._spans(text))

    def clean_length(self, text: str) -> int:
        """How much of a text comes before the first word that has a match in it."""
        if not self(text):
            return len(text)
        first = min(start for start, _ in self._spans(text))
        return len(re.sub(r"\w+\Z", "", text[:first]))

    def completes(self, before: str, piece: str) -> bool:
        """Whether a piece matches, alone or as the end of what was written before it."""
        return self(piece) or any(end > len(before) for _, end in self._spans(before + piece))

    def count(self, definitions: Sequence[Definition]) -> int:
        return sum(self(definition["text"]) for definition in definitions)

    def record(self, definition: Definition) -> dict[str, Any]:
        """A withheld definition keeps its place in a list, and nothing else."""
        if self(definition["text"]):
            return {"text": "", "token_ids": [], "withheld": True}
        return {"text": definition["text"], "token_ids": definition["token_ids"]}

    def text(self, definition: Definition) -> str:
        return WITHHELD if self(definition["text"]) else definition["text"].strip()

    def commonest(self, definitions: Sequence[Definition]) -> list[tuple[Definition, int]]:
        """The distinct definitions that may be shown, with their counts."""
        counts = Counter(definition["text"] for definition in definitions)
        first = {definition["text"]: definition for definition in reversed(definitions)}
        return [(first[text], count) for text, count in counts.most_common() if not self(text)]


@dataclass(frozen=True)
class Group:
    anchor: str
    title: str
    definitions: Sequence[Definition]
    note: str = ""
    keywords: re.Pattern[str] | None = None
    reference: Definition | None = None


def mark(definition: Definition, group: Group) -> Markup:
    """A definition with its keywords marked, and the part that it shares with the reference."""
    text = display.safe(definition["text"])
    shared = shared_tokens(definition, group.reference) if group.reference else 0
    fork = sum(definition["widths"][:shared])
    spans = [found.span() for found in group.keywords.finditer(text)] if group.keywords else []
    cuts = sorted({0, fork, len(text), *(edge for span in spans for edge in span)})
    before, after = "", ""
    for start, stop in pairwise(cuts):
        piece = str(escape(display.one_line(text[start:stop])))
        if any(first <= start < last for first, last in spans):
            piece = f"<mark>{piece}</mark>"
        before, after = (before + piece, after) if stop <= fork else (before, after + piece)
    return Markup(f"<u>{before.lstrip()}</u>{after}" if before else after.lstrip())
