"""`noken export`: a picture for a printer or a plotter, from stored results."""

from dataclasses import asdict
from pathlib import Path

from generator.basics import terminal
from generator.basics.files import write_atomically
from generator.build.project import Project
from generator.draw.printing import FORMATS, Paper
from generator.errors import NokenError, blame
from generator.kinds.painted import Painted


def export(
    name: str,
    source: Path,
    form: str | None,
    file: Path | None,
    paper: str,
    landscape: bool,
    margin: float,
    bleed: float,
    fill: bool,
    **choices: str | None,
) -> None:
    form = form or (file.suffix[1:].lower() if file else "pdf")
    if form not in FORMATS:
        raise NokenError("its ending names no format.", "Use .svg, .pdf or .png.", file or "")
    sheet = Paper.parse(paper, landscape, margin, bleed)
    if form == "png":
        sheet.check_pixels()
    project = Project.open(source, frozen=True, drafts=True)
    exhibit, site = project.site.exhibit(name), project.site.settings
    changes: dict[str, object] = {key: value for key, value in choices.items() if value}
    if fill or not margin:  # only a picture in the paper's proportions reaches all its edges
        changes["aspect"] = float(sheet.room[0] / sheet.room[1])
    with blame(exhibit.path):
        settings = exhibit.settings.model_copy(update=changes)
        if not isinstance(settings, Painted):
            raise NokenError(
                "has no picture to print.", "Its charts are in the gallery, as SVG and PNG."
            )
        if unknown := changes.keys() - type(settings).model_fields.keys():
            raise NokenError(
                f"a {settings.kind} has no {' or '.join(sorted(unknown))} to change.",
                "Leave out --style and --fill, and keep a margin.",
            )
        settings.check(site, [])
    lookup = project.finished(exhibit.name)
    picture = settings.picture(settings.compute(lookup), site)
    recipe = settings.recipe(exhibit.title, site, lookup.provenance()[0])
    recipe["export"] = {"exhibit": exhibit.name, "format": form, "paper_mm": asdict(sheet)}
    ending = "plotter.svg" if form == "plotter" else form
    file = file or Path(f"{exhibit.name}-{paper.lower()}.{ending}")
    write_atomically(file, FORMATS[form](picture, sheet, recipe))
    terminal.say(f"Wrote {file}: {sheet.width:g} × {sheet.height:g} mm.")
