"""Vega-Lite specifications of panels. They hold no data, so that like panels share one."""

import json
from typing import Any

from generator.basics import display
from generator.draw.panels import FAINT, GRID, INK, SERIES, Panel

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
SIZES = {1: (450, 200), 2: (290, 150), 3: (170, 110)}  # of a plot, by the number in a row
ROW_WIDTH = 320
DATA = "points"  # the name under which a specification expects its rows
Spec = dict[str, Any]  # Vega's JSON


def rows(panel: Panel) -> list[Spec]:
    return [
        {
            "index": index,
            "x": display.one_line(mark.x) if isinstance(mark.x, str) else mark.x,
            "label": display.one_line(mark.label),
            "y": mark.y.value,
            "low": mark.y.low,
            "high": mark.y.high,
            "series": display.one_line(mark.series),
        }
        for index, mark in enumerate(panel.marks)
    ]


def view(panel: Panel, columns: int, series: list[str]) -> Spec:
    shares = any(mark.y.count is not None for mark in panel.marks)
    value: Spec = {
        "type": "quantitative",
        "title": panel.y_title,
        "axis": {"tickCount": 4, "format": "~%" if shares else ",~f", "minExtent": 38},
        "scale": {"domain": [0, panel.top]} if panel.top else {"zero": True},
    }
    if panel.form in ("rows", "ranks"):
        del value["axis"]["minExtent"]
    build = {"rows": _sideways, "ranks": _sideways, "columns": _columns, "histogram": _histogram}
    layers = build.get(panel.form, _lines)(panel, value, _colour(series) | {"legend": None})
    width, height = SIZES[columns]
    title = display.one_line(panel.title) or None
    return _FRAME | {"title": title, "width": width, "height": height} | layers


def targets(panel: Panel, spec: Spec) -> Spec:
    """The same scales without the axes, and a last layer with a shape to point at for each mark."""
    if panel.form in ("rows", "ranks"):
        layer = _layer("bar", {"x": {"value": 0}, "x2": {"value": ROW_WIDTH}})
    elif panel.form == "columns":
        layer = _layer("bar", {"y": {"value": 0}, "y2": {"value": "height"}})
    else:
        layer = spec["layer"][-1]  # the dots
    config = _CONFIG | {"axis": {"disable": True}}
    return spec | {"title": None, "config": config, "layer": [*spec["layer"], layer]}


def legend(series: list[str]) -> Spec:
    colour = _colour(series) | {"legend": {"title": None, "columns": 2 if len(series) > 3 else 3}}
    return _FRAME | {"width": 1, "height": 1} | _layer("circle", {"color": colour})


def _colour(series: list[str]) -> Spec:
    return {"field": "series", "scale": {"domain": series, "range": SERIES}}


def _layer(kind: str, encoding: Spec, **style: object) -> Spec:
    """Screen readers get the links that lie over the marks."""
    return {"mark": {"type": kind, "aria": False, **style}, "encoding": encoding}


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
            "text", {"x": value | {"field": "high"}, "text": {"field": "label"}}, align="left", dx=8
        ),
    ]
    several = len({mark.series for mark in panel.marks}) > 1
    offset = {"yOffset": {"field": "series", "sort": None}} if several else {}
    step = {"step": 17 if several else 27}
    return {"width": ROW_WIDTH, "height": step, "encoding": {"y": row} | offset, "layer": layers}


def _columns(panel: Panel, value: Spec, colour: Spec) -> Spec:
    lines = [[f"{mark.x:g}", *filter(None, [mark.label])] for mark in panel.marks]
    axis = {
        "labelAngle": 0,
        "labelOverlap": "greedy",
        "labelLimit": 0,  # measuring labels is most of the work
        "labelExpr": f"{json.dumps(lines)}[datum.value]",
    }
    x = {"field": "index", "type": "ordinal", "title": str(panel.x), "axis": axis}
    layers = [
        _layer("bar", {"y": value | {"field": "y"}, "color": colour}),
        _layer("rule", _span("y", value), color=INK),
    ]
    return {"encoding": {"x": x}, "layer": layers}


def _lines(panel: Panel, value: Spec, colour: Spec) -> Spec:
    x: Spec = {"field": "x", "type": "quantitative", "title": str(panel.x)}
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
    ]
    return {"encoding": {"x": x}, "layer": layers}


def _histogram(panel: Panel, value: Spec, colour: Spec) -> Spec:
    x = {"field": "x", "type": "quantitative", "title": str(panel.x), "scale": {"zero": False}}
    encoding = {"x": x | {"axis": {"grid": False}}, "y": value | {"field": "y"}, "color": colour}
    return {
        "layer": [_layer("bar", encoding, width=0.8 * SIZES[1][0] / len(panel.marks))],
        "height": 150,
    }


_CONFIG = {
    "font": FONT,
    "aria": False,
    "background": None,
    "padding": 10,
    "view": {"stroke": None},
    "title": {"anchor": "start", "frame": "group", "fontSize": 13.5, "color": INK, "offset": 9},
    "text": {"color": FAINT, "fontSize": 11.5},
    "legend": {
        "aria": False,
        "orient": "top",
        "offset": 0,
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
_FRAME: Spec = {"data": {"name": DATA}, "config": _CONFIG}
