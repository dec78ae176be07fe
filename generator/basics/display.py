"""Any string, made fit to show: in XML, in HTML and in a terminal."""

import math
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal

_SAFE = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"},  # ␀ ␁ ␂ …
    0x7F: 0x2421,
    **dict.fromkeys([*range(0x80, 0xA0), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD),
    **dict.fromkeys([0x202D, 0x202E], 0xFFFD),  # overrides, which would mirror what follows
}
_BREAKS = str.maketrans({"\n": "↵", "\t": "⇥"})


def safe(text: str) -> str:
    """Replace the characters that XML forbids or that a terminal would obey."""
    return text if text.isprintable() else text.translate(_SAFE)  # the test is far quicker


def one_line(text: str) -> str:
    return safe(text).translate(_BREAKS)


def token(text: str) -> str:
    """A token with its spaces and line breaks visible."""
    return one_line(text).replace(" ", "·") or "∅"


def shorten(text: str, most: int) -> str:
    text = one_line(text.strip())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def model(name: str) -> str:
    """Without its owner, or the folders above it."""
    return name.rstrip("/").split("/")[-1]


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def chance(probability: float) -> str:
    """A percentage to two figures, without an exponent."""
    if probability < 1e-12:
        return "under 0.0000000001%"
    return f"{Decimal(f'{100 * probability:.2g}'):f}%"


def number(value: float) -> str:
    """Three significant figures, without an exponent."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def plural_span(counts: Collection[int], noun: str) -> str:
    """As in "3 to 44 directions"."""
    most = plural(max(counts), noun)
    return f"{min(counts):,} to {most}" if min(counts) < max(counts) else most


def listing(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def span(values: Sequence[float], show: Callable[[float], str] = number) -> str:
    """From the least to the most, or the one value."""
    return " to ".join(dict.fromkeys([show(min(values)), show(max(values))]))


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
