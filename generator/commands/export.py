"""`noken export`: a picture for a wall, a plotter or a screen, from stored results."""

from pathlib import Path

from generator.basics import terminal
from generator.build.project import Project
from generator.show import export as show
from generator.show.request import Request


def export(name: str, source: Path, file: Path | None, **options: object) -> None:
    request = Request.read(options, file)
    project = Project.open(source, frozen=True, drafts=True)
    terminal.say(show.export(project, name, request, file or request.file_name(name)))
