"""Tidy tables: one row a definition, with the same leading columns for every kind."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from generator.space.definition import Definition
from generator.space.keyword_themes import pattern

Cell = str | int | float | bool | None
Record = dict[str, Cell]
CENTROID = "centroid"
SEPARATOR = "; "  # between the themes or the matches of one definition


@dataclass(frozen=True)
class Row:
    definition: Definition
    centre: str | None = None  # the point that was defined, or around which it was sampled
    noise: float | None = None
    themes: list[str] = field(default_factory=list)
    keywords: Sequence[re.Pattern[str]] = ()  # what it may match
    own: Mapping[str, Cell] = field(default_factory=dict)  # the kind's further columns

    def record(self, shared: Record) -> Record:
        definition = self.definition
        text = "" if definition.withheld else definition.text
        matches = [match for each in self.keywords for match in each.findall(text.lower())]
        return {
            **shared,
            "centre": self.centre,
            "noise": self.noise,
            **self.own,
            "theme": SEPARATOR.join(self.themes) or None,
            "matches": SEPARATOR.join(dict.fromkeys(matches)) or None,
            "text": text,
            "token_ids": " ".join(map(str, definition.token_ids)),
            "withheld": definition.withheld,
        }


def themed_rows(
    definitions: Sequence[Definition],
    themes: Mapping[str, list[str]],
    found_theme: Callable[[Definition], str | None] | None,
    radius: float | None = None,
) -> Iterator[Row]:
    """Of random points around the centroid: all at one `radius`, or each at its own."""
    patterns = {name: pattern(keywords) for name, keywords in themes.items()}
    for definition in definitions:
        held = [name for name, keywords in patterns.items() if definition.holds(keywords)]
        own: Record = {
            "radius": definition.distance if radius is None else radius,
            "found_theme": found_theme(definition) if found_theme else None,
        }
        yield Row(definition, CENTROID, None, held, [patterns[name] for name in held], own)
