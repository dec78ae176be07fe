"""HTML for a notebook's cells. It needs no file or script, and every text in it stays text."""

import base64
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from generator.basics import display

MOST_ROWS = 100


def table(rows: Sequence[Mapping[str, object]]) -> str:
    def line(cells: Sequence[object], tag: str) -> Markup:
        cell = Markup(f'<{tag} style="text-align: left">{{}}</{tag}>')
        texts = (cell.format(display.one_line(str(each))) for each in cells)
        return Markup("<tr>{}</tr>").format(Markup().join(texts))

    lines = [line(list(row), "th") for row in rows[:1]]
    lines += [line(list(row.values()), "td") for row in rows[:MOST_ROWS]]
    rest = f"The first {MOST_ROWS} of {len(rows):,}." if len(rows) > MOST_ROWS else ""
    return str(Markup("<table>{}</table>").format(Markup().join(lines))) + paragraph(rest)


def paragraph(text: str) -> str:
    return str(Markup("<p>{}</p>").format(display.safe(text))) if text else ""


def image(svg: bytes, alt: str) -> str:
    """As an image, so that the ids within two pictures cannot collide."""
    tag = Markup('<img src="data:image/svg+xml;base64,{}" alt="{}" style="max-height: 40rem">')
    return str(tag.format(base64.b64encode(svg).decode(), display.one_line(alt)))
