"""`noken prune`: the stored results that no exhibit or draft uses."""

from pathlib import Path

from generator import display, terminal
from generator.errors import NokenError
from generator.plan import Project


def prune(source: Path, delete: bool) -> None:
    project = Project.open(source, frozen=True, drafts=True)
    unused = set(project.store.addresses())
    for name, exhibit in project.site.exhibits.items():
        lab = project.lab(name)
        missing = project.survey(lab)
        # A missing answer hides the questions that follow from it, and their stored answers.
        if missing and missing.later and delete and not exhibit.settings.draft:
            raise NokenError(
                "is not fully computed, so what it will use is not known.",
                "Build first. Nothing was removed.",
                exhibit.path,
            )
        unused -= lab.used.keys()
    for address in unused:
        project.store.read(address)  # refuses a newer format, whose keys would all seem unused
    paths = [project.store.path(address) for address in sorted(unused)]
    size = sum(path.stat().st_size for path in paths)
    total = f"{display.plural(len(paths), 'unused file')}, {size:,} bytes"
    for path in paths:
        terminal.say(str(path))
        if delete:
            path.unlink()
    if not paths:
        terminal.say("Every stored result is in use.")
    else:
        terminal.say(
            f"Removed {total}." if delete else f"{total}. `noken prune --yes` removes them."
        )
