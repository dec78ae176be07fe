"""Fitted themes that the encoder tells apart and a reader would not."""

import re
from collections import Counter
from collections.abc import Sequence

from generator.space.definition import Definition
from generator.space.keywords import WORD, is_content_word
from generator.space.openings import opening

REPETITION = "repetition"
FEWEST_ECHOES = 3  # of one word, in a stammer
ECHO = re.compile(r"\b(\w{3,})\W+(?:(?:and|or|very)\W+)*\1\b")  # "small, very small"
TWIN = 0.8  # of each of two themes open with the same phrase


def common_ground(members: Sequence[Definition]) -> str | None:
    """Themes with the same are one: REPETITION, or a phrase that nearly all of them open with."""
    texts = [each.wording.unseal() for each in members]
    if 2 * sum(map(stammers, texts)) > len(texts):
        return REPETITION
    [(commonest, count)] = Counter(map(opening, texts)).most_common(1)
    # "A person" alone says too little: those who are ill are a theme of their own.
    is_telling = commonest.kind != "person"
    return commonest.phrase if is_telling and count >= TWIN * len(texts) else None


def stammers(text: str) -> bool:
    """Whether it says the same few words again and again, or no real word at all.

    This is a vote among a theme's many definitions, so it is far readier to say yes than the test
    in `flaws.py`, which sets a centre apart on the strength of one.
    """
    words = WORD.findall(text.lower())
    content = Counter(filter(is_content_word, words))
    has_substance = bool(content) or not all(word.isascii() for word in words)  # English rules
    is_echoing = max(content.values(), default=0) >= FEWEST_ECHOES or bool(ECHO.search(text))
    return 2 * len(set(words)) < len(words) or is_echoing or not has_substance
