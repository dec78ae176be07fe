"""`noken init`: a new site."""

import shutil
from pathlib import Path

import tomlkit

from generator.basics import terminal
from generator.commands.workflow import write_workflow
from generator.errors import NokenError
from generator.source import defaults

STARTERS = Path(__file__).parent.parent / "starters"
IGNORED = ["/gallery/", ".venv/"]


def init(folder: Path, study: bool, pilot: bool, model: str | None) -> None:
    source = folder / "site_src"
    if source.exists():
        raise NokenError("already exists, and was left as it is.", "Choose another DIR.", source)
    study |= pilot
    starter = STARTERS / ("study" if study else "small")
    shutil.copytree(starter, source, copy_function=shutil.copyfile)
    (source / "exhibits").mkdir(exist_ok=True)
    if model and Path(model).is_dir():
        model = Path(model).resolve().as_posix()
    settings = tomlkit.parse((starter / "site.toml").read_text("utf-8"))
    settings["model"] = model or defaults.MODEL
    if pilot:
        settings["pilot"] = True
    (source / "site.toml").write_text(tomlkit.dumps(settings), "utf-8")
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignore:
        if ignore.tell():  # the author's last line may have no end
            ignore.write("\n")
        ignore.writelines(f"{pattern}\n" for pattern in IGNORED)
    write_workflow(folder, replace=False)
    first = "noken --dry-run" if study else "noken add FILE"
    terminal.say(f"Started a site in {source}. In {folder}, run `{first}` and then `noken`.")
