"""The settings at the top of a Markdown file, and whatever else looks meant to be that."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from generator.errors import NokenError
from generator.source.comments import line_number, mask_code
from generator.source.settings import ExhibitSettings
from generator.source.validation import Values, parse_toml

OPENING = re.compile(r"\s*\+\+\+[^\S\n]*$", re.M)
CLOSING = re.compile(r"^[^\S\n]*\+\+\+[^\S\n]*$", re.M)

# Ours, and those that other site generators have taught authors to write.
KEYS = "|".join([*ExhibitSettings.model_fields, "text", "date", "tags", "layout", "published"])
PLUSES = r"(?:[+➕✚†ᐩ] *)"
PLUS_FENCE = re.compile(rf"{PLUSES}+")
RULE = re.compile(r"(?:[-–—−_=*~;] *){2,}(?:yaml|toml|json)?|[–—]")
# Any key, with what begins like a TOML value.
ASSIGNMENT = re.compile(r"""[\w-]+ *= *(?:["'“‘„«\[{]|(?:true|false|[\d.]+)$)""")
# "Title: The Raven" is how prose begins, so with a colon a key counts only in lower case.
KNOWN_SETTING = re.compile(rf"(?i:{KEYS}) *=|(?:{KEYS}) *:")
# These count wherever they stand, with or without a fence.
NEVER_PROSE = re.compile(
    r"""["“]?draft["”]? *[=:] *["'“‘]?(?:true|false|yes|no)\b\W*(?:#.*)?$"""
    r"""|(?:title|description|kind) *= *["'“‘„«].*["'”’“»]$""",
    re.I,
)
INDENTS = ("    ", "\t")
FOREIGN = {
    "YAML": re.compile(
        r"\s*(?P<start>---)\s*\n(?:\s*#.*\n)*\s*[\w-]+ *[=:](?s:.*?)^(?:---|\.\.\.)[ \t]*$", re.M
    ),
    "JSON": re.compile(r'\s*(?P<start>(?:[-;]{3}\w*\s*)?\{)\s*["“][^"”]+["”] *:'),
}


@dataclass(frozen=True)
class Line:
    number: int
    text: str


def split_front_matter(text: str, path: Path) -> tuple[Values, str]:
    """The settings, and the Markdown with blank lines in their place so that line numbers hold."""
    opening = OPENING.match(text)
    if not opening:
        return {}, text
    closing = CLOSING.search(text, opening.end())
    if not closing:
        raise NokenError(
            "the front matter is not closed.",
            "Put +++ alone on a line after it.",
            f"{path}:{line_number(text, opening.end())}",
        )
    toml = "\n" * opening[0].count("\n") + text[opening.end() : closing.start()]
    return parse_toml(toml, path), "\n" * toml.count("\n") + text[closing.end() :]


def refuse_stray_settings(markdown: str, path: Path) -> None:
    """Settings that were not read as such must not be shown: one of them may say `draft`."""
    for language, pattern in FOREIGN.items():
        if block := pattern.match(markdown):
            raise NokenError(
                f"has {language} front matter.",
                'Noken reads TOML between +++ lines, such as: title = "A poem"',
                f"{path}:{line_number(markdown, block.start('start'))}",
            )
    if stray := _stray(_prose_lines(markdown)):
        raise NokenError(
            f"`{stray.text[:60]}` looks like front matter, but is not read as that.",
            "Put all settings at the very top, between two lines of just +++."
            " To show them on the page, put them between ``` lines.",
            f"{path}:{stray.number}",
        )


def _prose_lines(markdown: str) -> list[Line]:
    """The lines in plain characters, without code, blank lines, headings and # comments."""
    lines = []
    indented_from_the_top = markdown.lstrip("\n").startswith(INDENTS)
    for number, typed in enumerate(mask_code(markdown).split("\n"), start=1):
        plain = unicodedata.normalize("NFKC", typed)
        text = "".join(char for char in plain if unicodedata.category(char) != "Cf").strip()
        indented_code = typed.startswith(INDENTS) and not indented_from_the_top
        if text and not text.startswith("#") and not indented_code:
            lines.append(Line(number, text))
    return lines


def _stray(lines: list[Line]) -> Line | None:
    """The line at which misplaced or misfenced settings begin, if there are any."""
    if lines and _opens_settings(lines[0].text):
        return lines[0]
    for line, following in pairwise([*lines, Line(0, "")]):
        if _by_a_fence(line.text, following.text) or NEVER_PROSE.match(line.text):
            return line
    return None


def _opens_settings(text: str) -> bool:
    after_fence = re.sub(rf"^{PLUSES}{{2,}}", "", text)
    return after_fence in ("", "toml") or bool(KNOWN_SETTING.match(after_fence))


def _by_a_fence(line: str, following: str) -> bool:
    """A rule is common in prose, so only a key that we know makes it a fence."""
    if RULE.fullmatch(line):
        return bool(KNOWN_SETTING.match(following))
    return any(
        PLUS_FENCE.fullmatch(fence) and (KNOWN_SETTING.match(setting) or ASSIGNMENT.match(setting))
        for fence, setting in [(line, following), (following, line)]
    )
