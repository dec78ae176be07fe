"""Jinja, set up so that every value stays text and every link works from the page that holds it."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from generator.basics import display
from generator.basics.links import Link
from generator.errors import NokenError
from generator.source.reading import inside, read_lines

_PACKAGE = Path(__file__).parent.parent
# A wheel has the templates inside the package; a checkout has them beside it.
TEMPLATES = next(p for p in (_PACKAGE / "templates", _PACKAGE.parent / "templates") if p.is_dir())
FILTERS = ["token", "one_line", "shorten", "percent", "chance", "number", "plural", "listing"]
Context = Mapping[str, object]


@dataclass(frozen=True)
class Part:
    """A call of a macro in `parts.html`. It is made by whichever page prints it."""

    macro: str
    arguments: Context


class Templates:
    """For the pages at one depth. The author's templates win, and extend ours as `noken/NAME`."""

    def __init__(self, source: Path, up: str) -> None:
        self.source, self.up = source, up
        ours = jinja2.FileSystemLoader(TEMPLATES)
        loaders = [jinja2.PrefixLoader({"noken": ours}), jinja2.FunctionLoader(self._own), ours]
        self._jinja = SandboxedEnvironment(
            loader=jinja2.ChoiceLoader(loaders),
            autoescape=True,
            finalize=self._printable,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._jinja.globals["link"] = Link
        self._jinja.filters.update({name: getattr(display, name) for name in FILTERS})

    def render(self, template: str, context: Context) -> str:
        with _template_errors():
            return self._jinja.get_template(template).render(context)

    def render_with_lead(self, template: str, context: Context) -> tuple[str, str]:
        """What a template sets as `lead`, and what it writes."""
        with _template_errors():
            module = self._jinja.get_template(template).make_module(dict(context))
        return getattr(module, "lead", ""), str(module)

    def part(self, part: Part) -> Markup:
        with _template_errors():
            macros = self._jinja.get_template("parts.html").module
            return Markup(getattr(macros, part.macro)(**part.arguments))

    def _printable(self, value: object) -> object:
        if type(value) is str:
            return display.safe(value)
        if isinstance(value, Link):
            return Markup(value.address(self.up))
        return self.part(value) if isinstance(value, Part) else value

    def _own(self, name: str) -> tuple[str, str, None] | None:
        if not (self.source / "templates" / name).exists():
            return None
        path = inside(self.source, Path("templates", name))
        return read_lines(path), str(path), None


@cache
def templates(source: Path, up: str) -> Templates:
    return Templates(source, up)


@contextmanager
def _template_errors() -> Iterator[None]:
    try:
        yield
    except jinja2.TemplateError as error:
        stack = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in stack if frame.filename.endswith("html")]
        where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        remedy = "Mend or remove the template."
        raise NokenError(f"template error: {error}", remedy, where) from error
