"""Jinja, set up so that every value stays text."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from generator import display
from generator.errors import NokenError
from generator.source.reading import inside, read_lines

_PACKAGE = Path(__file__).parent.parent
# A wheel has the templates inside the package; a checkout has them beside it.
TEMPLATES = next(p for p in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if p.is_dir())

# Stands for the way from a page up to the site's root, since a figure may be placed on any page.
# No text can hold it: `display.safe` replaces control characters.
ROOT = "\x01"


def link(path: str, fragment: str = "") -> Markup:
    """The address of a file, given by its path from the site's root."""
    return Markup(ROOT + quote(path) + (f"#{quote(fragment)}" if fragment else ""))


def _as_text(value: Any) -> Any:
    return display.safe(value) if type(value) is str else value


@cache
def environment(source: Path) -> jinja2.Environment:
    """Templates in the source's `templates/` win, and can extend ours as `noken/NAME`."""

    def authors(name: str) -> tuple[str, str, Any] | None:
        if not (source / "templates" / name).exists():
            return None
        path = inside(source, Path("templates", name))
        return read_lines(path), str(path), None

    ours = jinja2.FileSystemLoader(TEMPLATES)
    jinja = SandboxedEnvironment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PrefixLoader({"noken": ours}), jinja2.FunctionLoader(authors), ours]
        ),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals["link"] = link
    for name in ("token", "one_line", "shorten", "percent", "number", "plural", "listing"):
        jinja.filters[name] = getattr(display, name)
    return jinja


@contextmanager
def template_errors() -> Iterator[None]:
    try:
        yield
    except jinja2.TemplateError as error:
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith("html")
        ]
        where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        raise NokenError(
            f"template error: {error}", "Mend or remove the template.", where
        ) from error
