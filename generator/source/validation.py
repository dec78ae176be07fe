"""TOML into settings, with errors that name the file, the key and the remedy."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from generator.errors import NokenError

S = TypeVar("S", bound=BaseModel)
Values = dict[str, object]  # as tomllib gives them


def suggest(word: str, known: Iterable[str]) -> str:
    choices = sorted(known)
    if close := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."


def parse_toml(text: str, path: Path) -> Values:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        place = re.search(r"\(at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line = lines[number - 1]
        remedy = 'Write each setting once, as key = "text", key = 12 or key = ["a", "b"].'
        unquoted = re.sub(r'"[^"]*"', "", line)
        if re.search("[“”‘’„«»]", unquoted):
            remedy = 'It has curly quotes, as word processors type them. Use straight ones: "…".'
        elif "\xa0" in unquoted:
            remedy = "It has a non-breaking space. Type an ordinary one."
        elif "\\" in line:
            remedy = "A backslash needs single quotes around it. In a path, write / instead."
        elif re.match(r"\s*\w+\s*:", line):
            remedy = "This is YAML's `key: value`. TOML has `key = value`."
        problem = f"not TOML: {str(error).split(' (at ')[0].lower()} in `{line.strip()[:80]}`."
        raise NokenError(problem, remedy, f"{path}:{number}") from error


def validate(settings: type[S], values: Values, path: Path, root: Path | None) -> S:
    """Files must lie in the source folder `root`. Without one, they may be anywhere."""
    try:
        return settings.model_validate(values, context={"root": root})
    except ValidationError as invalid:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        problem, remedy = _explain(first, settings)
        key = _key(first["loc"], values)
        raise NokenError(f"{key}: {problem}" if key else problem, remedy, path) from None


def _key(location: tuple[int | str, ...], values: object) -> str:
    """The keys of a location that the author wrote, without pydantic's names for union members."""
    keys = list(location[:1])
    for step, following in pairwise(location):
        values = values.get(step) if isinstance(values, dict) else None
        if isinstance(values, dict) and (following in values or str(following).isalpha()):
            keys.append(following)
    return ".".join(map(str, keys))


def _keys_within(annotation: object) -> list[str]:
    """Those of the tables that a setting of this type holds."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return list(annotation.model_fields)
    return [key for part in get_args(annotation) for key in _keys_within(part)]


def _explain(error: ErrorDetails, settings: type[BaseModel]) -> tuple[str, str]:
    context, given = error.get("ctx", {}), error["input"]
    if isinstance(cause := context.get("error"), NokenError):
        return cause.problem, cause.remedy
    if error["type"] == "extra_forbidden":
        key, *inner = map(str, error["loc"])
        if not inner:
            return "unknown key.", suggest(key, settings.model_fields)
        known = _keys_within(settings.model_fields[key].annotation)
        if close := difflib.get_close_matches(inner[-1].lower(), known, n=1, cutoff=0.7):
            return "unknown key.", suggest(inner[-1], close)
        return "unknown key.", "Remove it. Keys after a [table] line belong to that table."
    if error["type"] == "missing":
        return "is missing.", "Add it."
    if error["type"] == "literal_error":
        return f"{given!r} is unknown.", suggest(
            str(given), re.findall("'(.*?)'", context["expected"])
        )
    rule = error["msg"].removeprefix("Input ").removeprefix("Value ")
    if error["type"] == "less_than_equal":
        return f"{given} is past the limit.", f"Use at most {context['le']:,}."
    return f"{given!r:.60} is not allowed.", f"{'It ' if rule[0].islower() else ''}{rule}."
