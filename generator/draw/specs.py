"""Vega-Lite specifications of charts. They hold no data, so that like charts share one."""

import json
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from generator.basics import display
from generator.draw.panels import FAINT, GRID, INK, Chart, Mark, Panel

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
TEXT = 12  # pixels; no text is smaller
LETTER = 0.55 * TEXT  # a generous mean width
AXIS_ROOM = 66  # beside a plot, for its value axis
SYMBOL_ROOM = 24  # beside a label of the legend
DOT = 5.3  # across
NAME_ROOM = 210  # the most for a name that stands beside its row
PADDING = 6  # around a drawing
SOURCE = "rows"  # where a specification expects its data
Spec = dict[str, Any]  # Vega's JSON


@dataclass(frozen=True)
class Size:
    """Of a plot without its axes, in pixels."""

    width: float
    height: float

    @property
    def is_wide(self) -> bool:
        """Rows have room for their names beside them, and not only above."""
        return self.width >= 440


def rows(panel: Panel, size: Size) -> list[Spec]:
    return [
        {
            "index": index,
            "x": display.one_line(mark.x) if isinstance(mark.x, str) else mark.x,
            "label": display.one_line(mark.label),
            "row": display.one_line(mark.row),
            "y": mark.y.value,
            "low": mark.y.low,
            "high": mark.y.high,
            "series": display.one_line(mark.series),
            "number": str(index),
            "aside": aside,
        }
        for index, (mark, aside) in enumerate(zip(panel.marks, _asides(panel, size), strict=True))
    ]


def plot(panel: Panel, size: Size, colours: Mapping[str, str]) -> Spec:
    """One panel, without the legend of its series. Its marks are labelled with their numbers."""
    shares = any(mark.y.count is not None for mark in panel.marks)
    value: Spec = {
        "type": "quantitative",
        "title": _wrap(panel.y_title, size.width if panel.is_sideways else size.height + 40),
        "axis": {"tickCount": 4, "format": "~%" if shares else ",~f"},
        "scale": {"domain": [0, panel.top]} if panel.top else {"zero": True},
        "stack": None,
    }
    title = _wrap(panel.title, 0.85 * size.width)  # its letters are larger
    return _view(size, title) | _FORMS[panel.form](panel, size, value, _colour(colours, None))


def frame(chart: Chart, size: Size) -> Spec:
    """A blank of this size for the panels, under the legend and over the model's name."""
    colours, label_room = chart.colours, size.width - SYMBOL_ROOM
    longest = min(label_room, _longest(colours))
    legend = {
        "columns": max(1, int(size.width // (longest + SYMBOL_ROOM))),
        "labelLimit": label_room,
    }
    credit = {"orient": "bottom", "color": FAINT, "fontWeight": "normal", "fontSize": TEXT}
    models = _wrap(display.listing(list(chart.models)), size.width, most=None)
    blank = _layer("circle", {"color": _colour(colours, legend if len(colours) > 1 else None)})
    return _view(size, credit | {"text": models}) | blank | {"background": "#ffffff"}


def _view(size: Size, title: object) -> Spec:
    return {
        "data": {"name": SOURCE},
        "title": title,
        "width": size.width,
        "height": size.height,
        "config": _CONFIG,
    }


def _longest(texts: Iterable[str]) -> float:
    return LETTER * max(map(cell_len, texts), default=0)


def _wrap(text: str, width: float, most: int | None = 3) -> list[str] | None:
    lines = textwrap.wrap(
        display.one_line(text), int(width / LETTER), max_lines=most, placeholder="…"
    )
    return lines or None


def _colour(colours: Mapping[str, str], legend: Spec | None) -> Spec:
    scale = {"domain": list(colours), "range": list(colours.values())}
    return {"field": "series", "scale": scale, "legend": legend}


def _marks(kind: str, encoding: Spec, **style: object) -> Spec:
    """The one layer of a panel whose shapes are described, by which a page finds them."""
    described = encoding | {"description": {"field": "number"}}
    return {"mark": {"type": kind, **style}, "encoding": described}


def _layer(kind: str, encoding: Spec, **style: object) -> Spec:
    return {"mark": {"type": kind, "aria": False, **style}, "encoding": encoding}


def _span(axis: str, value: Spec) -> Spec:
    return {axis: value | {"field": "low"}, f"{axis}2": {"field": "high"}}


def _sideways(panel: Panel, size: Size, value: Spec, colour: Spec) -> Spec:
    room = size.width + AXIS_ROOM
    name_room = min(NAME_ROOM, _longest(str(mark.x) for mark in panel.marks))
    label_room = min(room / 2, _longest(mark.label for mark in panel.marks))
    at = {"x": value | {"field": "y"}, "color": colour}
    label = {"x": value | {"field": "high"}, "text": {"field": "label"}}
    layers = [
        _marks("bar", at) if panel.form == "rows" else _marks("circle", at, size=80, opacity=1),
        _layer("rule", _span("x", value), color=INK),
        _layer("text", label, align="left", dx=8, limit=room / 2),
    ]
    series = len({mark.series for mark in panel.marks})
    band = 18 if series == 1 else 15 * series
    axis: Spec = {"ticks": False, "domain": False, "labelColor": INK}
    if size.is_wide or name_room + label_room < 0.55 * room:
        width, gap = room - label_room - (AXIS_ROOM if size.is_wide else name_room + 8), 8
        axis |= {"labelLimit": NAME_ROOM, "labelPadding": 8}
    else:  # each name stands in the gap above its row
        width, gap = room - label_room - 8, 20
        axis |= {"labelLimit": room, "labelPadding": 0, "labelOffset": -band / 2 - 2}
        axis |= {"labelAlign": "left", "labelBaseline": "bottom"}
    padding = gap / (gap + band)
    scale = {"type": "band", "paddingInner": padding, "paddingOuter": padding / 2, "align": 0.8}
    row = {"field": "x", "type": "nominal", "sort": None, "title": None}
    encoding: Spec = {"y": row | {"axis": axis, "scale": scale}}
    if series > 1:
        encoding["yOffset"] = {"field": "series", "sort": None}
    height = {"step": gap + band, "for": "position"}
    return {"width": width, "height": height, "encoding": encoding, "layer": layers}


def _grid(panel: Panel, size: Size, value: Spec, colour: Spec) -> Spec:
    """A dot's area is its value. Where there is little room, each name stands above its row."""
    rows = [*map(display.one_line, panel.rows)]
    columns = [display.one_line(x) if isinstance(x, str) else x for x in panel.columns]
    width = min(size.width if size.is_wide else size.width + 40, 64 * len(columns))
    band, gap = 22, 0 if size.is_wide else 16
    names: Spec = {"labelColor": INK, "labelLimit": NAME_ROOM + 40, "labelPadding": 8}
    if gap:
        names |= {
            "labelAlign": "left",
            "labelPadding": 0,
            "labelOffset": -gap - 1,
            "labelLimit": width,
        }
    plain: Spec = {"ticks": False, "domain": False}
    y: Spec = {"field": "row", "type": "nominal", "title": None}
    y["axis"] = plain | names | {"grid": True}
    x: Spec = {"field": "x", "type": "ordinal", "title": _x_title(panel, size)}
    if all(isinstance(column, str) for column in columns):
        x["axis"] = plain | {"labelAngle": -55, "labelColor": INK, "labelLimit": NAME_ROOM}
    else:
        short = "datum.value < 1000 ? format(datum.value, '~g') : format(datum.value, '~s')"
        x["axis"] = plain | {"labelAngle": 0, "labelOverlap": "parity", "labelExpr": short}
        x["axis"] |= {"labelSeparation": 4}
    largest = ((1.1 if gap else 1.35) * min(band, width / len(columns))) ** 2
    top = panel.top or max((mark.y.value for mark in panel.marks), default=1)
    area: Spec = {"field": "y", "type": "quantitative"}
    legend = {"format": value["axis"]["format"], "title": panel.y_title}
    legend |= {"titleOrient": "left", "titleColor": FAINT, "titleFontWeight": "normal"}
    legend |= {"titleFontSize": TEXT, "symbolFillColor": FAINT, "symbolStrokeWidth": 0}
    legend |= {"values": [step for step in (0.01, 0.1, 0.5) if step <= top]}
    encoding = {
        "x": x | {"scale": {"type": "point", "domain": columns, "padding": 0.5, "round": True}},
        "y": y | {"scale": {"type": "point", "domain": rows, "padding": 0.7, "round": True}},
        "size": area | {"scale": {"domain": [0, top], "range": [0, largest]}, "legend": legend},
        "color": colour,
    }
    dots = _marks("circle", encoding, opacity=0.85)
    return {"width": width, "height": (band + gap) * (len(rows) + 0.4), "layer": [dots]}


def _columns(panel: Panel, size: Size, value: Spec, colour: Spec) -> Spec:
    texts = [[f"{mark.x:g}", *filter(None, [mark.label])] for mark in panel.marks]
    axis = {
        "labelAngle": 0,
        "labelOverlap": "greedy",
        "labelSeparation": 2,
        "labelExpr": f"{json.dumps(texts)}[datum.value]",
    }
    x = {"field": "index", "type": "ordinal", "title": _x_title(panel, size), "axis": axis}
    layers = [
        _marks("bar", {"y": value | {"field": "y"}, "color": colour}),
        _layer("rule", _span("y", value), color=INK),
    ]
    return {"encoding": {"x": x}, "layer": layers}


def _lines(panel: Panel, size: Size, value: Spec, colour: Spec) -> Spec:
    x: Spec = {"field": "x", "type": "quantitative", "title": _x_title(panel, size)}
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
        _marks("circle", at, size=DOT**2, opacity=1, xOffset={"expr": "datum.aside"}),
    ]
    return {"encoding": {"x": x}, "layer": layers}


def _asides(panel: Panel, size: Size) -> list[float]:
    """Pixels by which each dot steps aside, so that no series hides another's."""
    if panel.form not in ("linear", "log") or not panel.marks:
        return [0.0] * len(panel.marks)
    top = panel.top or max(mark.y.high for mark in panel.marks)
    spacing = size.width / len({mark.x for mark in panel.marks})
    crowds: list[list[int]] = []

    def touches(mark: Mark, lower: Mark) -> bool:
        return mark.x == lower.x and mark.y.value - lower.y.value <= top * DOT / size.height / 2

    for index, mark in sorted(enumerate(panel.marks), key=lambda m: (m[1].x, m[1].y.value)):
        if not (crowds and touches(mark, panel.marks[crowds[-1][-1]])):
            crowds.append([])
        crowds[-1].append(index)
    asides = [0.0] * len(panel.marks)
    for crowd in crowds:
        step = min(0.7 * DOT, spacing / len(crowd))
        for place, index in enumerate(sorted(crowd)):
            asides[index] = round(step * (place - (len(crowd) - 1) / 2), 2)
    return asides


def _histogram(panel: Panel, size: Size, value: Spec, colour: Spec) -> Spec:
    x: Spec = {"field": "x", "type": "quantitative", "title": _x_title(panel, size)}
    x |= {"scale": {"zero": False}, "axis": {"grid": False, "tickCount": size.width // 60}}
    encoding = {"x": x, "y": value | {"field": "y"}, "color": colour}
    bars = _marks("bar", encoding, width=0.8 * size.width / len(panel.marks))
    return {"layer": [bars], "height": min(size.height, 150)}


def _x_title(panel: Panel, size: Size) -> list[str] | None:
    return _wrap(str(panel.x), size.width + 30)


_FORMS = {
    "rows": _sideways,
    "ranks": _sideways,
    "columns": _columns,
    "linear": _lines,
    "log": _lines,
    "histogram": _histogram,
    "grid": _grid,
}
_CONFIG = {
    "font": FONT,
    "background": None,
    "padding": PADDING,
    "view": {"stroke": None},
    "title": {
        "aria": False,
        "anchor": "start",
        "frame": "group",
        "fontSize": 13.5,
        "color": INK,
        "offset": 9,
    },
    "text": {"color": FAINT, "fontSize": TEXT},
    "legend": {
        "aria": False,
        "title": None,
        "orient": "top",
        "offset": 10,
        "titleLimit": 90,
        "labelColor": INK,
        "labelFontSize": TEXT,
        "symbolType": "circle",
        "symbolOpacity": 1,
    },
    "scale": {"bandPaddingInner": 0.28},
    "axisQuantitative": {"domain": False, "ticks": False, "labelPadding": 6},
    "axisYQuantitative": {"minExtent": 38},
    "axis": {
        "aria": False,
        "labelLimit": 0,  # to fit a label it is measured again, and measuring is most of the work
        "labelColor": FAINT,
        "labelFontSize": TEXT,
        "titleColor": FAINT,
        "titleFontSize": TEXT,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": GRID,
        "domainColor": FAINT,
        "tickColor": GRID,
    },
}
