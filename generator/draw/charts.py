"""Charts, drawn by Vega-Lite one panel at a time, so that a narrow page can stack them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

import numpy as np
import vl_convert
from markupsafe import escape

from generator import display
from generator.draw import specs
from generator.draw.panels import Panel
from generator.draw.specs import Spec

SVG = "{http://www.w3.org/2000/svg}"
# vl-convert would rewrite a relative link, so marks carry numbers that are looked up afterwards.
MARK = "https://mark/"


@dataclass(frozen=True)
class Piece:
    """The content of one panel's SVG, or the legend's."""

    width: float
    height: float
    plain: str
    linked: str  # with a link over each mark


@dataclass(frozen=True)
class Chart:
    legend: Piece | None
    panels: list[Piece]
    columns: int

    def svg(self, description: str) -> str:
        """The whole chart as one file."""
        cell = np.max([(piece.width, piece.height) for piece in self.panels], axis=0)
        top = self.legend.height if self.legend else 0
        placed = [(self.legend, 0.0, 0.0)] if self.legend else []
        for index, piece in enumerate(self.panels):
            row, column = divmod(index, self.columns)
            placed.append((piece, column * cell[0], top + row * cell[1]))
        width, height = np.max([(x + p.width, y + p.height) for p, x, y in placed], axis=0)
        content = "".join(
            f'<g transform="translate({x:g} {y:g})">{p.plain}</g>' for p, x, y in placed
        )
        return (
            f'<svg xmlns="{SVG[1:-1]}" width="{width:g}" height="{height:g}" role="img" '
            f'viewBox="0 0 {width:g} {height:g}"><title>{escape(display.one_line(description))}</title>'
            f'<rect width="100%" height="100%" fill="#fff"/>{content}</svg>'
        )


def draw(panels: Sequence[Panel], columns: int) -> Chart:
    columns = min(columns, len(panels))
    series = list(dict.fromkeys(display.one_line(m.series) for p in panels for m in p.marks))
    pieces = [
        _piece(specs.view(panel, display.one_line(panel.title), columns, series), _rows(panel))
        for panel in panels
    ]
    return Chart(_piece(specs.legend(series), []) if len(series) > 1 else None, pieces, columns)


def _piece(spec: Spec, rows: list[Spec]) -> Piece:
    compiled = json.loads(_compile(json.dumps(spec)))
    next(data for data in compiled["data"] if data["name"] == "points")["values"] = rows
    root = ElementTree.fromstring(vl_convert.vega_to_svg(compiled))
    links = []
    for parent in root.iter():
        parent.tag = parent.tag.removeprefix(SVG)
        for key in [k for k in parent.attrib if re.match("aria-|class|role|pointer-events", k)]:
            del parent.attrib[key]
        for child in list(parent):
            if child.tag == f"{SVG}a":
                links.append((parent, child))
            elif child.get("class") in ("background", "foreground"):  # unpainted
                parent.remove(child)
    for parent, link in links:
        row = rows[int(next(v for v in link.attrib.values() if MARK in v).removeprefix(MARK))]
        link.attrib = {"href": row["evidence"]}
        link.tag = "a" if row["evidence"] else "g"
        link.insert(0, ElementTree.Element("title"))
        link[0].text = row["about"]
    linked = _content(root)
    for parent, link in links:
        parent.remove(link)
    return Piece(float(root.attrib["width"]), float(root.attrib["height"]), _content(root), linked)


def _content(root: ElementTree.Element) -> str:
    return "".join(ElementTree.tostring(child, "unicode") for child in root)


@lru_cache(maxsize=64)
def _compile(spec: str) -> str:
    """Compiling costs more than drawing, and many panels differ only in their data."""
    return json.dumps(vl_convert.vegalite_to_vega(spec))


def _rows(panel: Panel) -> list[Spec]:
    rows = []
    for index, mark in enumerate(panel.marks):
        x = display.one_line(mark.x) if isinstance(mark.x, str) else mark.x
        name = x if isinstance(x, str) else f"{panel.x_title} {display.number(x)}"
        about = ", ".join(filter(None, [panel.title, mark.series, name]))
        value = mark.label if panel.form == "ranks" else mark.y
        rows.append(
            {
                "x": x,
                "tick": display.one_line(mark.label) or (x if isinstance(x, str) else f"{x:g}"),
                "y": mark.y.value,
                "low": mark.y.low,
                "high": mark.y.high,
                "series": display.one_line(mark.series),
                "about": display.one_line(f"{about}: {value}"),
                "href": f"{MARK}{index}",
                "evidence": mark.href,
            }
        )
    return rows
