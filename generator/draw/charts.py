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
        title = escape(display.one_line(description))
        width, height = np.max([(x + p.width, y + p.height) for p, x, y in placed], axis=0)
        content = "".join(
            f'<g transform="translate({x:g} {y:g})">{p.plain}</g>' for p, x, y in placed
        )
        return (
            f'<svg xmlns="{SVG[1:-1]}" width="{width:g}" height="{height:g}" role="img" '
            f'viewBox="0 0 {width:g} {height:g}"><title>{title}</title>'
            f'<rect width="100%" height="100%" fill="#fff"/>{content}</svg>'
        )


def draw(panels: Sequence[Panel], columns: int) -> Chart:
    columns = min(columns, len(panels))
    series = list(dict.fromkeys(display.one_line(m.series) for p in panels for m in p.marks))
    pieces = [
        _piece(
            specs.view(panel, display.one_line(panel.title), columns, series),
            _rows(panel),
            fixed=panel.form == "columns" and bool(panel.top),
        )
        for panel in panels
    ]
    return Chart(_piece(specs.legend(series), []) if len(series) > 1 else None, pieces, columns)


def _piece(spec: Spec, rows: list[Spec], fixed: bool = False) -> Piece:
    """`fixed` says that the axes do not depend on the values."""
    text = json.dumps(spec)
    if fixed:  # Measuring labels is most of the work, and many panels have the same ones.
        bare = [row | {"y": 0, "low": 0, "high": 0, "about": "", "href": ""} for row in rows]
        root = ElementTree.fromstring(_render(text, json.dumps(bare), ("marks",)))
        root[-1].extend(
            ElementTree.fromstring(_render(text, json.dumps(rows), ("axes", "title")))[-1]
        )
    else:
        root = ElementTree.fromstring(_render(text, json.dumps(rows)))
    targets = []
    for parent in root.iter():
        parent.tag = parent.tag.removeprefix(SVG)
        for key in [k for k in parent.attrib if re.match("aria-|class|role|pointer-events", k)]:
            del parent.attrib[key]
        unpainted = [c for c in parent if c.get("class") in ("background", "foreground")]
        targets += [(parent, child) for child in parent if child.get("fill") == specs.TARGET]
        parent[:] = [c for c in parent if c not in unpainted and c.get("fill") != specs.TARGET]
    plain = _content(root)
    # Vega's own links would be rewritten to another site, and cost a third of the drawing time.
    for (parent, target), row in zip(targets, rows if targets else [], strict=True):
        tag, attributes = ("a", {"href": row["href"]}) if row["href"] else ("g", {})
        link = ElementTree.SubElement(parent, tag, attributes)
        ElementTree.SubElement(link, "title").text = row["about"]
        link.append(ElementTree.Element("path", target.attrib))
    return Piece(float(root.attrib["width"]), float(root.attrib["height"]), plain, _content(root))


def _content(root: ElementTree.Element) -> str:
    return "".join(ElementTree.tostring(child, "unicode") for child in root)


@lru_cache(maxsize=64)
def _render(spec: str, rows: str, without: tuple[str, ...] = ()) -> str:
    compiled = {key: part for key, part in json.loads(_compile(spec)).items() if key not in without}
    next(data for data in compiled["data"] if data["name"] == "points")["values"] = json.loads(rows)
    return str(vl_convert.vega_to_svg(compiled))


@lru_cache(maxsize=64)
def _compile(spec: str) -> str:
    """Compiling costs more than drawing, and many panels differ only in their data."""
    return json.dumps(vl_convert.vegalite_to_vega(spec))


def _rows(panel: Panel) -> list[Spec]:
    rows = []
    for mark in panel.marks:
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
                "href": mark.href,
            }
        )
    return rows
