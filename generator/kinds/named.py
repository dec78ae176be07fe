"""An author's point as pages speak of it: its label, how it was made, and what is odd about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from generator.basics import display
from generator.site.sheet import Sheet
from generator.source.point_settings import PointSetting
from generator.space.points import Name

USUAL_RADII = (0.25, 3)
USUAL_LENGTHS = (0.4, 2.5)  # against a typical token's
ADVICE = "If it is a direction, end it with a radius, such as @ 1."


@dataclass(frozen=True)
class Named:
    setting: PointSetting
    name: Name

    @property
    def is_token(self) -> bool:
        return self.name.id is not None

    @property
    def text(self) -> str:
        """For data files: a token exactly, or the point's label."""
        return self.setting.label or self.name.text

    @property
    def label(self) -> str:
        return display.token(self.text) if self.is_token else display.one_line(self.text)

    @property
    def quoted(self) -> str:
        return f"“{display.one_line(self.text.strip()) or self.label}”"

    @property
    def word(self) -> str:
        """What a circular definition would hold. A sum or a vector has none."""
        return self.text if self.is_token or self.name.is_phrase else ""

    @property
    def recipe(self) -> str:
        if self.is_token:
            return f"Token {self.name.id}."
        made = self.setting.source or self.name.recipe
        distance = display.number(self.name.radius or 0)
        return f"{made[0].upper()}{made[1:]}. It lies {distance} token radii from the centroid."

    @property
    def note(self) -> str:
        """For a vector of the author's that is far off the tokens' scale."""
        length, radius = self.name.length, self.name.radius
        if length is None or radius is None:
            return ""
        if not is_within(length, USUAL_LENGTHS):
            oddity = f"it is {display.number(length)} times as long as a typical token"
        elif not is_within(radius, USUAL_RADII):
            oddity = f"it lies {display.number(radius)} token radii from the centroid"
        else:
            return ""
        return f"{self.quoted} is far off the tokens’ scale: {oddity}. {ADVICE}"


def is_within(value: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] <= value <= bounds[1]


def declare(points: Iterable[Named], sheet: Sheet) -> None:
    """Have the page say how each was made, unless all are plain tokens. Call it before `json`."""
    points = list(points)
    if not all(point.is_token for point in points):
        sheet.provenance["points"] = [{"label": p.label, "made": p.recipe} for p in points]
    notes = [point.note for point in points if point.note]
    if len(notes) > 1:
        notes[0] += f" The same holds for {display.plural(len(notes) - 1, 'other point')}."
    sheet.out.notices += notes[:1]


def note_scale(radii: list[float], sheet: Sheet) -> None:
    """For the rows of a whole file, of which only their distances from the centroid are known."""
    odd = [radius for radius in radii if not is_within(radius, USUAL_RADII)]
    if odd:
        span = display.span(odd)
        sheet.out.notices.append(
            f"{display.plural(len(odd), 'vector')} of {len(radii):,} "
            f"{'lies' if len(odd) == 1 else 'lie'} far off the tokens’ scale, at {span} token "
            "radii from the centroid. A direction can be written as a point: FILE:ROW @ 1."
        )
