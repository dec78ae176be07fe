"""`noken export`: a picture for a wall, a plotter or a screen, or a chart for a paper."""

from pathlib import Path

from generator.basics import terminal
from generator.build.project import Project
from generator.errors import NokenError
from generator.kinds.painted import Painted
from generator.show import export as show
from generator.show import figures
from generator.show.request import Request


def export(name: str, source: Path, file: Path | None, **options: object) -> None:
    project = Project.open(source, frozen=True, drafts=True)
    if not isinstance(project.site.exhibit(name).settings, Painted):
        terminal.say(figures.export(project, name, file, options))
        return
    if [options.pop("figure"), options.pop("column")] != [None, None]:
        raise NokenError("--figure and --column are for a report's charts.", "Leave them out.")
    request = Request.read(options, file)
    terminal.say(show.export(project, name, request, file or request.file_name(name)))
