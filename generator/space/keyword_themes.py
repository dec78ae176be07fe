"""Themes that an author gives as lists of keywords, as Watkins did."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from generator.space.definition import Definition
from generator.space.keywords import matcher

OPENS = "^"  # before a keyword that counts only as a definition's first words
DENIALS = ["not ", "not a ", "not an ", "not the ", "not in a ", "n't ", "non-"]
# Python's look-behinds have fixed widths, so each case gets its own.
UNDENIED = "".join(rf"(?<!{denial})" for denial in DENIALS)
AT_OPENING = "|".join(rf"(?<=^\W{{{marks}}})" for marks in range(6))


def pattern(keywords: Iterable[str]) -> re.Pattern[str]:
    """A keyword that is denied does not count: "member" does not find "not a member"."""
    given = [keyword.strip() for keyword in keywords]
    anywhere = matcher(word for word in given if not word.startswith(OPENS))
    opening = matcher(word.removeprefix(OPENS) for word in given if word.startswith(OPENS))
    choices = [  # looking ahead first spares most places the looks behind
        f"(?={words.pattern})(?:{before}){words.pattern}"
        for before, words in [(UNDENIED, anywhere), (AT_OPENING, opening)]
    ]
    return re.compile("|".join(choices), re.IGNORECASE)


@dataclass(frozen=True)
class Themed:
    themes: dict[str, list[Definition]]  # one definition may be in several
    rest: list[Definition]


def sort_into_themes(definitions: Sequence[Definition], themes: Mapping[str, list[str]]) -> Themed:
    patterns = {name: pattern(keywords) for name, keywords in themes.items()}
    themed = Themed({name: [] for name in themes}, [])
    for definition in definitions:
        held = [themed.themes[name] for name, own in patterns.items() if definition.holds(own)]
        for group in held or [themed.rest]:
            group.append(definition)
    return themed
