"""Finds an author's notes in Markdown: HTML comments, unless they are shown as code."""

import re
from pathlib import Path

from markdown.extensions.fenced_code import FencedBlockPreprocessor

from generator.errors import NokenError

# Word processors turn two hyphens into a dash.
COMMENT = r"<!(?:--|[–—]).*?(?:(?P<closed>--!?>|[–—]>)|\Z)"
CODE_SPAN = r"(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\s*\n).)*?(?<!`)(?P=ticks)(?!`)"
# Whichever begins first holds the others as plain text.
CODE_OR_COMMENT = re.compile(
    rf"""{FencedBlockPreprocessor.FENCED_BLOCK_RE.pattern}
    | \\[\\`]
    | {CODE_SPAN}
    | (?P<comment>{COMMENT})
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def without_comments(markdown: str, path: Path) -> str:
    """The text as if they had never been typed: one on its own line leaves no blank line."""
    comments = [part for part in CODE_OR_COMMENT.finditer(markdown) if part["comment"]]
    for comment in reversed(comments):
        before, after = markdown[: comment.start()], markdown[comment.end() :]
        if not comment["closed"]:
            raise NokenError(
                "this comment is not closed.",
                "Put --> after it. To show <!-- itself, put it between backticks.",
                f"{path}:{line_number(markdown, comment.start())}",
            )
        rest_of_line, _, following = after.partition("\n")
        starts_line = not before.rpartition("\n")[2].strip()
        if starts_line and not rest_of_line.strip():
            markdown = before.rstrip(" \t") + following
        elif starts_line:
            markdown = before + after.lstrip(" \t")
        elif not rest_of_line.strip():
            markdown = before.rstrip(" \t") + after
        else:
            markdown = before + after
    return markdown


def blank_comments(markdown: str) -> str:
    """The text with spaces in their place, so that line numbers hold."""

    def blank(part: re.Match[str]) -> str:
        return re.sub(".", " ", part[0]) if part["comment"] else part[0]

    return CODE_OR_COMMENT.sub(blank, markdown)


def mask_code(markdown: str) -> str:
    """The text without its comments, and with backticks for all its code. Line numbers hold."""
    return CODE_OR_COMMENT.sub(lambda code: re.sub(".", "`", code[0]), blank_comments(markdown))


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
