"""The forms that turn a text's words into shapes. A new one is a module and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from generator.draw.design import Design, Marks
from generator.draw.forms import bearings, grouping, islands, path, score, territories
from generator.space.manner import Manner
from generator.space.table import Array
from generator.space.voice import Voice


@dataclass(frozen=True)
class Form:
    compose: Callable[[Marks, float], Design]  # at an aspect
    group: Callable[[Marks], Array]  # which words share a mark, where there are too many
    caption: str
    has_tiles: bool = False
    in_order: bool = False  # it follows the text
    describe_voice: Callable[[Manner | Voice, bool], str] | None = None  # where it flows


FORMS = {
    "territories": Form(
        territories.compose,
        grouping.by_word,
        "Each field is a subject. Its cells are words, the larger the more surprising.",
        has_tiles=True,
        describe_voice=bearings.caption,
    ),
    "score": Form(
        score.compose,
        grouping.by_band,
        "Each band is a line or a sentence, read from the left, and swells at its surprises.",
        in_order=True,
    ),
    "path": Form(
        path.compose,
        grouping.by_passage,
        "One stroke follows the text, and turns and swells where a word surprised the model.",
        in_order=True,
    ),
    "islands": Form(
        islands.compose,
        grouping.by_word,
        "Surprising words raise land, on a map that all texts share.",
    ),
}
