"""A chart for a paper: laid out anew at a column's width, with its fonts."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from xml.etree import ElementTree

from markupsafe import Markup

from generator.basics import display
from generator.basics.files import write_atomically
from generator.build.project import Project
from generator.build.renderer import render
from generator.draw import charts, raster
from generator.draw.canvas import Recipe
from generator.draw.panels import Chart
from generator.draw.specs import AXIS_ROOM, TEXT, Size
from generator.errors import NokenError, blame
from generator.show import records
from generator.show.paper import INCH, Paper
from generator.show.request import ending_of, flag, is_given
from generator.show.typesetting import inscriptions, require_fonts
from generator.source.validation import suggest

FORMATS = ["pdf", "svg", "png"]
COLUMN, NARROWEST, WIDEST = 85.0, 60, 300  # mm
POINT = INCH / 72  # mm
USUAL_TYPE, SMALLEST_TYPE = 7.5, 7.0  # points
LEAST_PLOT = 80  # pixels across
LEAST_PANEL = {"linear": 180, "log": 180, "columns": 180}  # pixels, axes included
LEAST_OTHER_PANEL = 300
FACES = {"normal": "liberation-sans-regular.woff2", "bold": "liberation-sans-bold.woff2"}


@dataclass(frozen=True)
class Fitted:
    svg: str  # as Vega wrote it
    width: float  # pixels
    height: float

    @classmethod
    def draw(cls, chart: Chart, plot_width: float) -> "Fitted":
        svg = charts.whole(chart, Size(plot_width, min(200, 45 + 0.4 * plot_width)))
        root = ElementTree.fromstring(svg)
        return cls(svg, float(root.attrib["width"]), float(root.attrib["height"]))


def export(project: Project, name: str, file: Path | None, options: Mapping[str, object]) -> str:
    """`noken export` of a report. Returns what there is to say of the file."""
    given = {key: value for key, value in options.items() if is_given(key, value)}
    exhibit, site = project.site.exhibit(name), project.site
    with blame(exhibit.path):
        if others := sorted(given.keys() - {"figure", "column", "format"}):
            raise NokenError(
                f"has no picture to print, and {flag(others[0])} means nothing to a chart.",
                "Leave it out. --column gives a chart's width.",
            )
        asked, column = given.get("format"), float(str(given.get("column", COLUMN)))
        ending = ending_of(file, FORMATS) if file else asked or FORMATS[0]
        if ending not in FORMATS or asked not in (None, ending):
            raise NokenError(
                f"a chart cannot be written as `{asked}` here.",
                f"Use one of {', '.join(FORMATS)}, and the same ending for the file.",
            )
        found = render(exhibit, site.settings, site.root, project.finished(exhibit.name)).charts
        if not found:
            raise NokenError("has no picture or chart to export.", "Its files are in the gallery.")
        key = str(given.get("figure", next(iter(found))))
        if key not in found:
            raise NokenError(f"--figure: it has no chart `{key}`.", suggest(key, found))
        file = file or Path(f"{name}-{key}.{ending}")
        return f"Wrote {file}: {save(found[key], file, column)}."


def save(chart: Chart, file: Path, column: float) -> Paper:
    """`column` is in millimetres. The file's ending gives its format."""
    ending, fitted = ending_of(file, FORMATS), _fit(chart, column)
    paper = Paper(column, round(column * fitted.height / fitted.width, 2))
    if ending != "svg":  # which leaves other scripts to whatever shows it
        require_fonts(inscriptions(fitted.svg))
    title = display.one_line(chart.caption)
    recipe: Recipe = {"title": title, "models": list(chart.models), "column_mm": column}

    def sheet(width: str, height: str, style: str = "") -> str:
        frame = Markup(
            '<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{}" height="{}" '
            'viewBox="0 0 {:g} {:g}"><title>{}</title><style>{}</style>{}</svg>'
        )
        whole = Markup(fitted.svg)
        return str(frame.format(width, height, fitted.width, fitted.height, title, style, whole))

    match ending:
        case "pdf":
            drawn = raster.pdf(sheet(*(f"{side:.3f}" for side in paper.sheet / POINT)))
            content = records.in_pdf(drawn, paper, recipe)
        case "png":
            drawn = raster.png(sheet(*map(str, paper.pixels)), scale=1)
            content = records.in_png(drawn, paper, recipe)
        case _:
            drawn = sheet(f"{paper.width:g}mm", f"{paper.height:g}mm", _font_faces()).encode()
            content = records.in_svg(drawn, paper, recipe)
    write_atomically(file, content)
    return paper


def _fit(chart: Chart, column: float) -> Fitted:
    """Labels take what room they need, so the plots shrink until the type is large enough."""
    if not NARROWEST <= column <= WIDEST:
        raise NokenError(
            f"column: {column:g} is not allowed.", f"Give {NARROWEST} to {WIDEST} millimetres."
        )
    usual, most = (column / POINT * TEXT / points for points in (USUAL_TYPE, SMALLEST_TYPE))
    least = max(LEAST_PANEL.get(panel.form, LEAST_OTHER_PANEL) for panel in chart.panels)
    for columns in range(max(1, min(chart.columns, int(usual // least))), 0, -1):
        plot_width = usual / columns - AXIS_ROOM
        while plot_width >= LEAST_PLOT:
            fitted = Fitted.draw(replace(chart, columns=columns), plot_width)
            if fitted.width <= most:
                return fitted
            plot_width -= (fitted.width - usual) / columns
    raise NokenError(
        f"the chart's labels do not fit in {column:g} mm at {SMALLEST_TYPE:g} points.",
        "Give a wider column.",
    )


def _font_faces() -> str:
    rules = []
    for weight, name in FACES.items():
        data = base64.b64encode((resources.files(__package__) / "fonts" / name).read_bytes())
        source = f"url(data:font/woff2;base64,{data.decode()})"
        rules.append(f"@font-face{{font-family:Liberation Sans;font-weight:{weight};src:{source}}}")
    return "".join(rules)
