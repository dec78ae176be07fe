"""A picture for a printer or a plotter, from stored results."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from generator.build.project import Project
from generator.draw.printing import FORMATS, Paper
from generator.errors import NokenError, blame
from generator.kinds.painted import Painted


def format_of(file: Path) -> str:
    ending = file.suffix.lower().removeprefix(".")
    if ending not in ("svg", "pdf", "png"):
        raise NokenError("its ending names no format.", "Use .svg, .pdf or .png.", file)
    return ending


def make(
    project: Project,
    name: str,
    file_format: str,
    paper: Paper,
    fill: bool,
    choices: Mapping[str, object],
) -> bytes:
    """`choices` replace the exhibit's own settings."""
    if file_format == "png":
        paper.check_pixels()
    exhibit, site = project.site.exhibit(name), project.site.settings
    changes = dict(choices)
    if fill or not paper.margin:  # only a picture in the paper's proportions reaches all its edges
        changes["aspect"] = float(paper.room[0] / paper.room[1])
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
    recipe["export"] = {"exhibit": exhibit.name, "format": file_format, "paper_mm": asdict(paper)}
    return FORMATS[file_format](picture, paper, recipe)
