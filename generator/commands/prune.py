"""`noken prune`: the stored results that no exhibit or draft can want."""

from pathlib import Path

from generator.basics import display, terminal
from generator.build.project import Project
from generator.errors import NokenError


def prune(source: Path, delete: bool) -> None:
    project = Project.open(source, frozen=True, drafts=True)
    if project.site.settings.pilot:
        raise NokenError(
            "pilot: the results of the whole study would seem unused.",
            "Set `pilot = false` first. What the pilot computed is part of the study, and is kept.",
            source / "site.toml",
        )
    not_read, unfinished = set(project.store.addresses()), []
    for name, exhibit in project.site.exhibits.items():
        survey = project.survey(name)
        not_read -= survey.used.keys()
        if survey.missing or survey.left_out:
            unfinished.append((exhibit, survey))
    # A block that another overlaps is wanted if that one proves to be damaged.
    asked = {question.key for _, survey in unfinished for question in survey.asked}
    unused = {address for address in not_read if address.key not in asked}
    for exhibit, survey in unfinished:
        is_blind = survey.pinned_encoder is None  # so it has not even begun to ask for meanings
        if doubtful := {a for a in unused if is_blind or exhibit.settings.may_ask_later(a.folder)}:
            unused -= doubtful
            command = "noken serve --drafts" if exhibit.settings.draft else "noken"
            terminal.say(
                f"Keeping {display.plural(len(doubtful), 'file')} that {exhibit.path} may want: "
                f"it is not fully computed. `{command}` computes it."
            )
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
        terminal.say("Nothing to remove." if not_read else "Every stored result is in use.")
    else:
        terminal.say(
            f"Removed {total}." if delete else f"{total}. `noken prune --yes` removes them."
        )
