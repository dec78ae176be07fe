"""The text beside an artwork, and what its viewer needs in order to follow it."""

from collections.abc import Sequence
from dataclasses import dataclass

from generator.basics import display
from generator.kinds.artwork.records import Unit
from generator.site.sheet import Sheet
from generator.site.templating import Part
from generator.site.viewer import Light

UNITS_A_PAGE = 5000
CONTEXT = 5  # tokens or words on each side, in a quoted passage


@dataclass(frozen=True)
class Key:
    colours: list[Light]
    themes: list[Light]


@dataclass(frozen=True)
class Reader:
    units: Sequence[Unit]  # none, if the text is private
    ending: str  # what follows the last
    surprises: list[int]  # of the units, the greatest first
    language: str | None

    def file(self, unit: int) -> str:
        part = unit // UNITS_A_PAGE
        return f"text-{part + 1}.html" if part else "index.html"

    def address(self, unit: int) -> str:
        """From any page of the work."""
        return f"{self.file(unit)}?word={unit + 1}"

    def for_viewer(self, grouped: bool) -> dict[str, object]:
        text = {"length": len(self.units), "partLength": UNITS_A_PAGE, "surprises": self.surprises}
        return {"text": text, "samples": self._samples()} if grouped else {"text": text}

    def publish(self, viewer: Part, key: Key, sheet: Sheet) -> Part:
        """Over several pages, if it is long. Returns the first."""
        starts = range(0, len(self.units) or 1, UNITS_A_PAGE)
        files, parts = list(map(self.file, starts)), []
        for number, (file, start) in enumerate(zip(files, starts, strict=True), 1):
            units = self.units[start : start + UNITS_A_PAGE]
            tail = self.ending if file == files[-1] else ""
            text = {"units": units, "start": start, "tail": tail, "files": files, "current": file}
            parts.append(sheet.part("reader", viewer=viewer, key=key, whole=self, **text))
            if units:
                sheet.searchable(sheet.link(file), "Text", (_joined(units) + tail).split("\n"))
            if start:
                sheet.page(file, f"Part {number} of {len(files)}", "part.html", part=parts[-1])
        return parts[0]

    def _samples(self) -> dict[str, Sequence[object]]:
        """Columns with an entry for each cell, whose uses may be on other pages.

        `at` is its most surprising use, which the other columns but `first` and `uses` describe.
        """
        by_cell: dict[int, list[int]] = {}
        for index, unit in enumerate(self.units):
            by_cell.setdefault(unit.cell, []).append(index)
        uses = [by_cell[cell] for cell in range(len(by_cell))]
        places = [max(own, key=lambda index: self.units[index].surprisal) for own in uses]
        chiefs = [self.units[at] for at in places]
        return {
            "first": [own[0] for own in uses],
            "uses": [len(own) for own in uses],
            "at": places,
            "quote": [self._quote(at) for at in places],
            "expected": [unit.expected and display.safe(unit.expected) for unit in chiefs],
            "chance": [float(unit.probability) for unit in chiefs],
        }

    def _quote(self, at: int) -> list[str]:
        before = _joined(self.units[max(0, at - CONTEXT) : at]) + self.units[at].before
        after = _joined(self.units[at + 1 : at + 1 + CONTEXT])
        return [display.safe(text) for text in (before, self.units[at].text, after)]


def _joined(units: Sequence[Unit]) -> str:
    return "".join(unit.before + unit.text for unit in units)
