"""`noken add`: a text becomes an artwork."""

import re
import unicodedata
from pathlib import Path

import tomlkit

from generator.basics import terminal
from generator.basics.files import write_atomically
from generator.errors import NokenError
from generator.kinds import KINDS
from generator.kinds.artwork import new_look
from generator.source.documents import RESERVED_EXHIBITS, load_site, title_from
from generator.source.fields import read_text


def add(file: Path, source: Path, name: str | None, **choices: str | None) -> None:
    load_site(source, KINDS)
    if not file.is_file():
        raise NokenError("there is no such file.", "Give the path of a text file.", file)
    text = read_text(file)
    stem = unicodedata.normalize("NFC", name or file.stem)
    name = name or "-".join(re.findall(r"[^\s!-/:-@\[-`{-~]+", stem)).lower() or "text"
    taken = {path.stem.casefold() for path in source.glob("exhibits/*")} | RESERVED_EXHIBITS
    if name.casefold() in taken or re.search(r"^\.|[/\\]", name):
        raise NokenError(f"the name `{name}` is taken or is not a file's.", "Give another --name.")

    exhibit = source / "exhibits" / f"{name}.md"
    copy = source / "texts" / f"{name}.txt"
    created = {}
    if file.resolve().is_relative_to(source.resolve()):
        copy = source / file.resolve().relative_to(source.resolve())
    elif not copy.exists():
        created[copy] = f"{text}\n"
    elif read_text(copy) != text:
        raise NokenError("holds another text.", "Give another --name.", copy)
    settings = {
        "kind": "artwork",
        "title": title_from(stem),
        "text": copy.relative_to(source).as_posix(),
        **new_look(choices),
    }
    settings |= {key: value for key, value in choices.items() if value}
    created[exhibit] = f"+++\n{tomlkit.dumps(settings)}+++\n"
    try:
        for path, content in created.items():
            write_atomically(path, content.encode())
        load_site(source, KINDS)
    except (NokenError, OSError):
        for path in created:
            path.unlink(missing_ok=True)
        raise
    terminal.say(f"Added {exhibit}. Run `noken` to draw it.")
