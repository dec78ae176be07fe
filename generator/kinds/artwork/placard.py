"""An artwork in a visitor's words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generator.draw.canvas import Picture
from generator.draw.styles import STYLES
from generator.kinds.artwork import key, legend, records
from generator.kinds.artwork.composition import Composition, Look
from generator.kinds.artwork.word_marks import WordMarks
from generator.kinds.placard import KeyEntry, Placard, Reading, Wording
from generator.space.words import FULL

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork


def describe(art: Artwork, work: Composition, picture: Picture, look: Look) -> Placard:
    wordings, greatest = [], None
    if work.passage.shown:
        readings = list(_readings(art, work, picture, look))
        if isinstance(work, WordMarks):
            wordings.append(Wording(readings, work.words.ending, art.language))
        else:
            wordings.append(Wording(readings, "", art.language, in_pieces=True))
        greatest = max(readings, key=lambda reading: reading.surprise)
    return Placard(
        _story(work),
        guide(art, work, look),
        _key(art, work, picture),
        wordings,
        greatest if greatest and greatest.expected is not None else None,
        art.author,
        art.date,
        look.controls,
    )


def _readings(art: Artwork, work: Composition, picture: Picture, look: Look) -> Iterator[Reading]:
    if isinstance(work, WordMarks):
        words = records.words(work, picture, art.subject_names)
        units, surprises = [word.unit() for word in words], [word.surprise for word in words]
    else:
        units = [token.unit() for token in records.tokens(work, picture, look)]
        scale = max(FULL, *(unit.surprisal for unit in units))
        surprises = [unit.surprisal / scale for unit in units]
    for unit, surprise in zip(units, surprises, strict=True):
        is_coloured = unit.is_coloured and picture.tones.strength[unit.cell] > 0
        colour = unit.colour if is_coloured else None
        yield Reading(unit.text, unit.before, unit.expected, surprise, colour, unit.cell)


def _story(work: Composition) -> str:
    if isinstance(work, WordMarks):
        foreseen = work.words.columns.foreseen
        story = (
            "A language model read this text, and tried to guess each word before it came. "
            f"It guessed {_share(int(foreseen.sum()), len(foreseen))}."
        )
    else:
        story = (
            "A language model read this text in words and pieces of words, and tried to guess each "
            f"before it came. It guessed {_share(work.passage.foreseen, len(work.passage))}."
        )
    if work.words and work.words.known:
        story += " It knew much of the text by heart, which is why so much is grey."
    return story


def _share(count: int, total: int) -> str:
    return f"{count:,} of {total:,}" if count else "none"


def guide(art: Artwork, work: Composition, look: Look) -> str:
    if isinstance(work, WordMarks):
        shapes = work.caption(look)
    elif STYLES[art.style].weighted:
        shapes = "Each shape is one piece of the text, the larger the more surprising."
    else:
        shapes = "Each shape is one piece of the text."
    if work.colouring:
        return f"{shapes} Colour shows the way in which a guess went wrong."
    if work.tinted:
        return f"{shapes} Colour shows what a word is about, or else what it stands among."
    return f"{shapes} Colour shows what a word is about."


def _key(art: Artwork, work: Composition, picture: Picture) -> list[KeyEntry]:
    palette = picture.palette
    if work.words and not work.colouring:
        subjects = key.subjects(work.words, art.subject_names, work.pigments(palette))
        entries = [KeyEntry(subject.colour, subject.name, subject.words) for subject in subjects]
        return [*entries, KeyEntry(palette.neutral_hex, key.grey_label(work, "guessed"))]
    shown = work.passage.shown
    ends = legend.axis_ends(shown, work.axes(art.grammar), palette) if shown else []
    entries = [KeyEntry(end.colour, "", _examples(end)) for end in ends]
    return [*entries, KeyEntry(palette.neutral_hex, "guessed")]


def _examples(end: legend.AxisEnd) -> list[str]:
    """With the model's guess, if that is a word too."""
    pairs = [(pair.text.strip(), pair.predicted_text.strip()) for pair in end.pairs]
    whole = [
        f"“{text}” for “{guess}”" for text, guess in pairs if text.isalnum() and guess.isalnum()
    ]
    return whole or [f"“{text}”" for text, _ in pairs]
