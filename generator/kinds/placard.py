"""What a poster, a wall label or a film says of a picture. All of it may be published."""

from collections.abc import Sequence
from dataclasses import dataclass

from generator.draw.controls import Controls


@dataclass(frozen=True)
class Reading:
    """A word or a token, as the model met it."""

    text: str
    before: str  # text that has no shape
    expected: str | None  # unless it was foreseen
    surprise: float  # from 0 to 1
    colour: str | None  # that of its shape, unless that is neutral
    cell: int


@dataclass(frozen=True)
class Wording:
    """One text. A diptych has two, and a private text or a slice has none."""

    readings: Sequence[Reading]
    ending: str = ""
    language: str | None = None
    heading: str = ""
    in_pieces: bool = False  # its readings are tokens, not whole words


@dataclass(frozen=True)
class KeyEntry:
    colour: str
    name: str
    examples: Sequence[str] = ()


@dataclass(frozen=True)
class Placard:
    story: str  # what the model did, for someone who has not heard of one
    guide: str  # how to look at the picture
    key: Sequence[KeyEntry]
    wordings: Sequence[Wording] = ()
    greatest_surprise: Reading | None = None
    author: str | None = None
    date: str | None = None
    controls: Controls | None = None  # as they stand, if the picture has them
