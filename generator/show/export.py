"""From an exhibit's stored results to a file. `noken export` and Python's `save` both come here."""

from collections.abc import Callable
from pathlib import Path

from generator.basics.files import write_atomically
from generator.build.project import Project
from generator.errors import blame
from generator.show import pages
from generator.show.film import film
from generator.show.paper import Paper
from generator.show.plot import plot
from generator.show.request import Request
from generator.show.work import Made, Work

MAKERS: dict[str, Callable[[Work, Paper], Made]] = {
    "print": pages.plain_print,
    "poster": pages.poster,
    "label": pages.label,
    "variations": pages.variations,
    "plot": plot,
    "film": film,
}


def export(project: Project, name: str, request: Request, file: Path) -> str:
    """Returns what there is to say of the file."""
    with blame(project.site.exhibit(name).path):
        work = Work.open(project, name, request)
        paper = request.sheet(landscape=work.settings.lies_wide)
        made = MAKERS[request.product.name](work, paper)
    write_atomically(file, made.content)
    return "\n".join([f"Wrote {file}: {paper}.", *made.notes])
