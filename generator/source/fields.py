"""The types of settings that several kinds share. Those that name a file hold its content."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
)

from generator.basics.sealed import Sealed
from generator.errors import NokenError
from generator.source.arrays import read_rows
from generator.source.defaults import NO_THEME
from generator.source.markup import read_words
from generator.source.point_settings import PointSetting, read_point
from generator.source.reading import inside
from generator.source.word_lists import read_word_list
from generator.space.table import Array

DOCUMENTS = "*.[mM][dD]"
MOST_SAMPLES = 100_000
MOST_DEFINITIONS = 250_000  # in one exhibit


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


@dataclass(frozen=True)
class TextFile:
    content: Sealed[str]  # what may be shown of it comes through the gate
    is_page: bool = False  # the file is also one of the site's pages

    def __len__(self) -> int:
        return len(self.content.unseal())


def _file(name: object, info: ValidationInfo) -> Path:
    if not isinstance(name, str):
        raise NokenError("should be the path of a file.", "Write it in quotes.")
    if root := _root(info):
        return inside(root, name)
    if not Path(name).expanduser().is_file():
        raise NokenError(f"there is no file {name}.", "Check its path.")
    return Path(name).expanduser()


def _root(info: ValidationInfo) -> Path | None:
    assert info.context
    return info.context["root"]


def _text(name: object, info: ValidationInfo) -> TextFile:
    if isinstance(name, TextFile):  # from Python
        return name
    path, root = _file(name, info), _root(info)
    pages = [*root.glob(DOCUMENTS), *root.glob(f"exhibits/{DOCUMENTS}")] if root else []
    is_page = path.suffix.lower() == ".md" and any(map(path.samefile, pages))
    return TextFile(Sealed(read_text(path)), is_page)


def read_text(path: Path) -> str:
    if content := read_words(path):
        return content
    raise NokenError(f"{path.name} is empty.", "Put a text in it.")


def _vectors(name: object, info: ValidationInfo) -> Array:
    return read_rows(_file(name, info))


def _point(given: object, info: ValidationInfo) -> PointSetting:
    return read_point(given, lambda name: _file(name, info))


def _as_written(point: PointSetting) -> str | int:
    """A row is given by its label, since its path may be one on the author's machine."""
    return f"{point.label} = {point.source}" if point.source else point.written


def _word_list(words: object, info: ValidationInfo) -> object:
    return read_word_list(_file(words, info)) if isinstance(words, str) else words


def _one_slot(prompt: str) -> str:
    if prompt.count("{}") != 1:
        raise NokenError(
            f"has {prompt.count('{}')} slots, and needs exactly one.",
            "Write {} once, where the vector goes.",
        )
    return prompt


def _no_slot(chat: bool | str) -> bool | str:
    if isinstance(chat, str) and "{}" in chat:
        raise NokenError(
            "has a slot, which belongs in `prompt`.", "Move it there, and write chat = true."
        )
    return chat


def _pattern(pattern: str) -> str:
    try:
        matches_everything = re.search(f"(?:{pattern})", "")
    except re.error as error:
        raise NokenError(
            f"{pattern!r} is not a regular expression: {error}.",
            "Put a backslash before ( ) [ ] + * and ? to match them as they are.",
        ) from error
    if matches_everything or "\b" in pattern:
        raise NokenError(
            f"{pattern!r} would not match what you mean.",
            r"Write a word, with patterns in single quotes: '\bword\b'.",
        )
    return pattern


def _not_the_rest(themes: dict[str, list[str]]) -> dict[str, list[str]]:
    if NO_THEME in themes:
        raise NokenError(f"“{NO_THEME}” is the name of what fits none.", "Rename that theme.")
    return themes


def _listed(value: object) -> object:
    return value if isinstance(value, list | dict) else [value]


def _rising(values: list[float]) -> list[float]:
    return sorted(set(values))


Text = Annotated[TextFile, PlainValidator(_text)]
Vectors = Annotated[Array, PlainValidator(_vectors)]
Keyword = Annotated[str, Field(pattern=r"\S")]
Keywords = Annotated[list[Keyword], BeforeValidator(_listed), Field(min_length=1)]
WordList = Annotated[list[Keyword], BeforeValidator(_word_list), Field(max_length=5000)]
AnyPoint = Annotated[PointSetting, PlainValidator(_point), PlainSerializer(_as_written)]
Points = Annotated[list[AnyPoint], BeforeValidator(_listed), Field(max_length=MOST_SAMPLES)]
Prompt = Annotated[str, Field(max_length=2000), AfterValidator(_one_slot)]
Chat = Annotated[bool | Keyword, AfterValidator(_no_slot)]
Length = Annotated[int, Field(ge=1, le=200)]
Samples = Annotated[int, Field(ge=1, le=MOST_SAMPLES)]
Seed = Annotated[int, Field(ge=0)]
Distance = Annotated[float, Field(ge=0, le=1e6)]
Distances = Annotated[
    list[Distance],
    BeforeValidator(_listed),
    Field(min_length=1, max_length=100),
    AfterValidator(_rising),
]
Patterns = Annotated[list[Annotated[str, AfterValidator(_pattern)]], BeforeValidator(_listed)]
Themes = Annotated[dict[Keyword, Keywords], AfterValidator(_not_the_rest)]
