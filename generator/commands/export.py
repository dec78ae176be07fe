"""`noken export`: a picture for a printer or a plotter, from stored results."""

from pathlib import Path

from generator.basics import terminal
from generator.basics.files import write_atomically
from generator.build import prints
from generator.build.project import Project
from generator.draw.printing import Paper


def export(
    name: str,
    source: Path,
    file_format: str | None,
    file: Path | None,
    paper: str,
    landscape: bool,
    margin: float,
    bleed: float,
    fill: bool,
    **choices: str | None,
) -> None:
    file_format = file_format or (prints.format_of(file) if file else "pdf")
    sheet = Paper.parse(paper, landscape, margin, bleed)
    project = Project.open(source, frozen=True, drafts=True)
    chosen = {key: value for key, value in choices.items() if value}
    content = prints.make(project, name, file_format, sheet, fill, chosen)
    ending = "plotter.svg" if file_format == "plotter" else file_format
    file = file or Path(f"{name}-{paper.lower()}.{ending}")
    write_atomically(file, content)
    terminal.say(f"Wrote {file}: {sheet.width:g} × {sheet.height:g} mm.")
