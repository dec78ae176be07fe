"""How a point is written: `ice cream`, `#1234`, `king - man + woman`, `0.5 * sea + sky @ 1`."""

import re
from dataclasses import dataclass

from generator.errors import NokenError

NUMBER = r"(?:\d+\.?\d*|\.\d+)"
RADIUS = re.compile(rf"\s*@\s*({NUMBER})\s*\Z")
SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}  # word processors type the last two
# A sign stands between spaces, so that `well-known` and `C++` are words.
SIGN = r"[-+−–](?=\s|\Z)"
TERM = re.compile(
    rf"""\s* (?P<sign>{SIGN})? \s*
    (?: (?P<weight>{NUMBER}) \s* [*×] \s* )?
    (?: \#(?P<id>\d+) | "(?P<quoted>[^"]+)" | (?!{SIGN}) (?P<words>\S.*?) )
    (?= \s+{SIGN} | \s*\Z )""",
    re.VERBOSE | re.DOTALL,
)
CRAMPED = re.compile(r"\w(?:\+ ?| \+| [-−])\w")
FURTHEST = 1e6  # token radii


@dataclass(frozen=True)
class Term:
    weight: float
    word: str | int  # a word or a phrase, or a token id


@dataclass(frozen=True)
class Sum:
    terms: tuple[Term, ...]
    radius: float | None = None  # if the sum is only a direction


def split_radius(text: str) -> tuple[str, float | None]:
    """The text before a final `@ RADIUS`, and that radius."""
    found = RADIUS.search(text)
    if not found or not found.start():
        return text, None
    if float(found[1]) > FURTHEST:
        raise NokenError(f"@ {found[1]} is past the limit.", f"Use at most {FURTHEST:,.0f}.")
    return text[: found.start()], float(found[1])


def parse(text: str) -> Sum:
    body, radius = split_radius(text)
    terms: list[Term] = []
    position = 0
    while position < len(body.rstrip()) or not terms:
        found = TERM.match(body, position)
        if not found or CRAMPED.search(found["words"] or ""):
            raise NokenError(
                f"`{text}` is not a token, and cannot be read as a phrase or a sum.",
                "Put a word on each side of + and -, with spaces: king - man + woman. "
                'To mean the very characters, put them in "double quotes".',
            )
        weight = SIGNS[found["sign"] or "+"] * float(found["weight"] or 1)
        word = int(found["id"]) if found["id"] else found["quoted"] or found["words"]
        terms.append(Term(weight, word))
        position = found.end()
    return Sum(tuple(terms), radius)
