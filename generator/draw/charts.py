"""Charts, described as plain records and drawn by Vega-Lite."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import vl_convert
from markupsafe import escape

from generator import display
from generator.space.statistics import Estimate

INK, FAINT, GRID = "#26231f", "#6a645b", "#e4dfd5"  # style.css swaps these in the dark
SERIES = ["#2f6db0", "#d4622a", "#8a8f98", "#1f9c86", "#b0569e", "#c9a227", "#6b4f3a", "#6cb8e0"]
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
WIDTH = 700
Spec = dict[str, Any]


@dataclass(frozen=True)
class Mark:
    x: float | str
    y: Estimate
    href: str = ""  # the evidence
    series: str = ""
    label: str = ""  # beside a row, or under a column in place of x


@dataclass(frozen=True)
class Panel:
    """`rows` and `ranks` lie on their side. `linear` and `log` are lines."""

    title: str
    form: Literal["rows", "ranks", "columns", "linear", "log", "histogram"]
    x_title: str
    y_title: str
    marks: Sequence[Mark]
    top: float | None = None  # of the value axis, where panels should share one


def draw(panels: Sequence[Panel], columns: int, description: str) -> tuple[str, str]:
    """The SVG for a page, whose marks link to their evidence, and the SVG that stands alone."""
    columns = min(columns, len(panels))
    series = list(dict.fromkeys(mark.series for panel in panels for mark in panel.marks))
    links: list[str] = []
    data = {f"panel{i}": _rows(panel, series, links) for i, panel in enumerate(panels)}
    views = [_view(panel, f"panel{i}", columns, series) for i, panel in enumerate(panels)]
    spec = json.loads(
        _compile(json.dumps({"concat": views, "columns": columns, "config": _CONFIG}))
    )
    for source in spec["data"]:
        if source["name"] in data:
            source["values"] = data[source["name"]]
    svg = vl_convert.vega_to_svg(spec)
    svg = re.sub(
        r' (?:class|role|aria-roledescription|pointer-events|aria-hidden)="[^"<]*"(?=[^<]*>)',
        "",
        svg,
    )
    svg = re.sub(r'<g([^<>]*?) aria-label="[^"]*"', r"<g\1", svg)
    svg = re.sub(r'<path d="[^"]*"(?: display="none")?/>', "", svg)  # unpainted backgrounds

    def anchor(match: re.Match[str]) -> str:
        href, label = links[int(match[1])], match[2]
        mark = f"<path{match[3]}><title>{label}</title></path>"
        return f'<a href="{href}" aria-label="{label}">{mark}</a>' if href else mark

    # vl-convert would rewrite a relative link, so marks carry numbers that are looked up here.
    linked = r'<a [^<>]*?href="https://mark/(\d+)"[^<>]*><path aria-label="([^"]*)"([^<>]*)/></a>'
    title = f' role="group" aria-label="{escape(display.one_line(description))}">'
    inline = re.sub(linked, anchor, svg).replace(">", title, 1)
    alone = re.sub(linked, "", svg).replace(">", title.replace("group", "img"), 1)
    return re.sub(r'<rect [^<>]*fill="white"/>', "", inline, count=1), alone


@lru_cache(maxsize=32)
def _compile(spec: str) -> str:
    """Compiling costs more than drawing, and many charts differ only in their data."""
    return json.dumps(vl_convert.vegalite_to_vega(spec))


def _rows(panel: Panel, series: list[str], links: list[str]) -> list[Spec]:
    rows = []
    for mark in panel.marks:
        x = display.one_line(mark.x) if isinstance(mark.x, str) else mark.x
        name = x if isinstance(x, str) else f"{panel.x_title} {display.number(x)}"
        about = ", ".join(filter(None, [panel.title, mark.series, name]))
        rows.append(
            {
                "x": x,
                "tick": display.one_line(mark.label) or (x if isinstance(x, str) else f"{x:g}"),
                "y": mark.y.value,
                "low": mark.y.low,
                "high": mark.y.high,
                "series": display.one_line(mark.series),
                "about": display.one_line(
                    f"{about}: {mark.label if panel.form == 'ranks' else mark.y}"
                ),
                "href": f"https://mark/{len(links)}",
            }
        )
        links.append(mark.href)
    return rows


def _view(panel: Panel, data: str, columns: int, series: list[str]) -> Spec:
    shares = any(mark.y.count is not None for mark in panel.marks)
    value: Spec = {
        "type": "quantitative",
        "title": panel.y_title,
        "axis": {"tickCount": 4, "format": "~%" if shares else ",~f"},
        "scale": {"domain": [0, panel.top]} if panel.top else {"zero": True},
    }
    names = [display.one_line(name) for name in series]
    colour = {
        "field": "series",
        "scale": {"domain": names, "range": SERIES},
        "legend": {"title": None, "columns": 3} if len(series) > 1 else None,
    }
    build = {"rows": _sideways, "ranks": _sideways, "columns": _columns, "histogram": _histogram}
    view = build.get(panel.form, _lines)(panel, value, colour)
    size = {"width": WIDTH // columns - 66, "height": {1: 250, 2: 150}.get(columns, 120)}
    return {"title": display.one_line(panel.title), "data": {"name": data}} | size | view


_LINK = {"href": {"field": "href"}, "description": {"field": "about"}}


def _layer(kind: str, encoding: Spec, **style: Any) -> Spec:
    return {"mark": {"type": kind, "aria": "href" in encoding, **style}, "encoding": encoding}


def _span(axis: str, value: Spec) -> Spec:
    return {axis: value | {"field": "low"}, f"{axis}2": {"field": "high"}}


def _sideways(panel: Panel, value: Spec, colour: Spec) -> Spec:
    axis = {
        "ticks": False,
        "domain": False,
        "labelLimit": 210,
        "labelColor": INK,
        "labelPadding": 8,
    }
    row = {"field": "x", "type": "nominal", "sort": None, "title": None, "axis": axis}
    at = {"x": value | {"field": "y"}, "color": colour}
    layers = [
        _layer("bar", at) if panel.form == "rows" else _layer("circle", at, size=80, opacity=1),
        _layer("rule", _span("x", value), color=INK),
        _layer(
            "text", {"x": value | {"field": "high"}, "text": {"field": "tick"}}, align="left", dx=8
        ),
        _layer("bar", {"x": {"value": 0}, "x2": {"value": 440}} | _LINK, fill="transparent"),
    ]
    several = len({mark.series for mark in panel.marks}) > 1
    offset = {"yOffset": {"field": "series", "sort": None}} if several else {}
    step = {"step": 17 if several else 27}
    return {"width": 440, "height": step, "encoding": {"y": row} | offset, "layer": layers}


def _columns(panel: Panel, value: Spec, colour: Spec) -> Spec:
    axis = {"labelAngle": 0, "labelOverlap": "greedy", "labelExpr": "split(datum.label, '↵')"}
    x = {"field": "tick", "type": "ordinal", "sort": None, "title": panel.x_title, "axis": axis}
    layers = [
        _layer("bar", {"y": value | {"field": "y"}, "color": colour}),
        _layer("rule", _span("y", value), color=INK),
        _layer("bar", {"y": {"value": 0}, "y2": {"value": "height"}} | _LINK, fill="transparent"),
    ]
    return {"encoding": {"x": x}, "layer": layers}


def _lines(panel: Panel, value: Spec, colour: Spec) -> Spec:
    x: Spec = {"field": "x", "type": "quantitative", "title": panel.x_title}
    x["axis"] = {"grid": False, "tickCount": 5, "format": ",~f"}
    if panel.form == "log":  # linear near zero, so that the centroid has a place
        places = [float(mark.x) for mark in panel.marks]
        least = min([place for place in places if place > 0], default=1)
        x["scale"] = {"type": "symlog", "constant": least / 4, "nice": False}
        ticks = [0, *(10.0**power for power in range(-3, 7) if least <= 10.0**power <= max(places))]
        x["axis"] |= {"values": ticks if len(ticks) > 2 else sorted(set(places))}
        x["axis"] |= {"labelOverlap": "greedy", "labelFlush": False, "format": "~s"}
        x["axis"] |= {"labelExpr": "datum.value < 1000 ? format(datum.value, '~g') : datum.label"}
    at = {"y": value | {"field": "y"}, "color": colour}
    layers = [
        _layer("area", _span("y", value) | {"color": colour}, opacity=0.18),
        _layer("line", at, strokeWidth=1.8),
        _layer("circle", at, size=22, opacity=1),
        _layer("circle", {"y": at["y"]} | _LINK, size=220, fill="transparent"),
    ]
    return {"encoding": {"x": x}, "layer": layers}


def _histogram(panel: Panel, value: Spec, colour: Spec) -> Spec:
    x = {"field": "x", "type": "quantitative", "title": panel.x_title, "scale": {"zero": False}}
    encoding = {"x": x | {"axis": {"grid": False}}, "y": value | {"field": "y"}, "color": colour}
    return {"layer": [_layer("bar", encoding, width=WIDTH * 0.7 / len(panel.marks))], "height": 190}


_CONFIG = {
    "font": FONT,
    "background": "white",
    "padding": 12,
    "concat": {"spacing": 26},
    "view": {"stroke": None},
    "title": {"anchor": "start", "frame": "group", "fontSize": 13.5, "color": INK, "offset": 9},
    "text": {"color": FAINT, "fontSize": 11.5},
    "legend": {
        "orient": "top",
        "labelColor": INK,
        "labelFontSize": 12.5,
        "labelLimit": 260,
        "symbolOpacity": 1,
    },
    "scale": {"bandPaddingInner": 0.28},
    "axisQuantitative": {"domain": False, "ticks": False, "labelPadding": 6},
    "axis": {
        "labelColor": FAINT,
        "labelFontSize": 12,
        "titleColor": FAINT,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": GRID,
        "domainColor": FAINT,
        "tickColor": GRID,
    },
}
