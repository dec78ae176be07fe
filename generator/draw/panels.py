"""What a chart shows, as plain records."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

from generator.basics import display
from generator.basics.links import Link
from generator.space.statistics import Estimate

INK, FAINT, GRID = "#26231f", "#6a645b", "#e4dfd5"  # style.css swaps these in the dark
SERIES = ["#2f6db0", "#d4622a", "#8a8f98", "#1f9c86", "#b0569e", "#c9a227", "#6b4f3a", "#6cb8e0"]


@dataclass(frozen=True)
class Axis:
    name: str = ""
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


@dataclass(frozen=True)
class Mark:
    x: float | str
    y: Estimate
    evidence: Link | None = None
    series: str = ""
    label: str = ""  # beside a row, or under a column's x
    row: str = ""  # in a grid


@dataclass(frozen=True)
class Panel:
    """`rows` and `ranks` lie on their side. `linear` and `log` are lines. `grid` is of dots."""

    title: str
    form: Literal["rows", "ranks", "columns", "linear", "log", "histogram", "grid"]
    x: Axis
    y_title: str
    marks: Sequence[Mark]
    top: float | None = None  # of the value axis, where panels should share one
    rows: Sequence[str] = ()  # of a grid, in order, whether or not they have marks
    columns: Sequence[float | str] = ()

    @property
    def is_sideways(self) -> bool:
        return self.form in ("rows", "ranks")

    def describe(self, mark: Mark) -> str:
        """A mark in words, for a tooltip or a screen reader."""
        name = mark.x if isinstance(mark.x, str) else f"{self.x} {display.number(mark.x)}"
        subject = ", ".join(filter(None, [self.title, mark.series, mark.row, name]))
        is_exact = mark.y.low == mark.y.high
        value = display.number(mark.y.value) if is_exact else str(mark.y)
        return display.one_line(f"{subject}: {mark.label if self.form == 'ranks' else value}")


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    columns: int  # of panels, where there is room
    caption: str
    models: Sequence[str]

    @property
    def colours(self) -> dict[str, str]:
        """By series, in the order in which they first appear."""
        names = (display.one_line(mark.series) for panel in self.panels for mark in panel.marks)
        return dict(zip(dict.fromkeys(names), cycle(SERIES)))
