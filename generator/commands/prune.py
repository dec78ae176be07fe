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
    unused = set(project.store.addresses())
    unfinished, not_read = [], set(unused)
    for name, exhibit in project.site.exhibits.items():
        survey = project.survey(name)
        if survey.missing or survey.left_out:
            unfinished.append((exhibit, survey))
            # A block that another overlaps is wanted if that one proves to be damaged.
            for question in survey.asked:
                unused -= set(project.store.addresses(question.key))
        not_read -= survey.used.keys()
    unused &= not_read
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
