"""The types of settings that several kinds share. Those that name a file hold its content."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationInfo,
)

from generator.basics.sealed import Sealed
from generator.errors import NokenError
from generator.source.defaults import NO_THEME
from generator.source.markup import read_words
from generator.source.reading import inside
from generator.source.word_lists import read_word_list
from generator.space.table import Array

MOST_SAMPLES = 100_000
MOST_DEFINITIONS = 250_000  # in one exhibit
MOST_VALUES = 100_000_000  # in one .npy file


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


@dataclass(frozen=True)
class TextFile:
    content: Sealed[str]  # what may be shown of it comes through the gate
    is_page: bool  # the file is also one of the site's pages

    def __len__(self) -> int:
        return len(self.content.unseal())


def _file(name: object, info: ValidationInfo) -> Path:
    if not isinstance(name, str):
        raise NokenError("should be the path of a file.", "Write it in quotes.")
    return inside(_root(info), name)


def _root(info: ValidationInfo) -> Path:
    """The source folder, which `validate` passes."""
    assert info.context
    return info.context["root"]


def _text(name: object, info: ValidationInfo) -> TextFile:
    path, root = _file(name, info), _root(info).resolve()
    among_pages = path.resolve().parent in (root, root / "exhibits")
    return TextFile(Sealed(read_text(path)), among_pages and path.suffix.lower() == ".md")


def read_text(path: Path) -> str:
    if content := read_words(path):
        return content
    raise NokenError(f"{path.name} is empty.", "Put a text in it.")


def _vectors(name: object, info: ValidationInfo) -> Array:
    remedy = "Save finite numbers of shape (rows, width) with numpy.save."
    try:
        array = np.atleast_2d(np.lib.format.open_memmap(_file(name, info), mode="r"))
    except (ValueError, EOFError) as error:
        raise NokenError(f"{name} is not a .npy file of numbers.", remedy) from error
    if array.ndim != 2 or not array.size or array.dtype.kind not in "fiu":
        raise NokenError(f"{name} holds {array.dtype} of shape {array.shape}.", remedy)
    if len(array) > MOST_SAMPLES or array.size > MOST_VALUES:
        raise NokenError(
            f"{name} is past the limit of {MOST_SAMPLES:,} rows or {MOST_VALUES:,} numbers.",
            "Split it over several exhibits.",
        )
    if not (np.abs(array) < np.float64(1e15)).all():
        raise NokenError(f"{name} holds NaN, infinity or a number past 1e15.", remedy)
    return np.array(array, np.float32)


def _word_list(words: object, info: ValidationInfo) -> object:
    return read_word_list(_file(words, info)) if isinstance(words, str) else words


def _one_slot(prompt: str) -> str:
    if prompt.count("{}") != 1:
        raise NokenError(
            f"has {prompt.count('{}')} slots, and needs exactly one.",
            "Write {} once, where the vector goes.",
        )
    return prompt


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
Word = Annotated[str, Field(min_length=1)] | Annotated[int, Field(ge=0)]  # a token's text or id
Words = Annotated[list[Word], BeforeValidator(_listed), Field(max_length=MOST_SAMPLES)]
Prompt = Annotated[str, Field(max_length=2000), AfterValidator(_one_slot)]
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
