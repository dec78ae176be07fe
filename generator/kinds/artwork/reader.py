"""The text beside an artwork, and what its viewer needs in order to follow it."""

from collections.abc import Sequence
from dataclasses import dataclass

from generator.basics import display
from generator.kinds.artwork.records import Unit
from generator.site.sheet import Sheet
from generator.site.templating import Part
from generator.site.viewer import Light

UNITS_A_PAGE = 5000
CONTEXT = 6  # tokens or words on each side, in a quoted passage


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

    def _samples(self) -> dict[int, dict[str, object]]:
        """Of each cell, whose uses may be on other pages: the first, and the most surprising."""
        uses: dict[int, list[int]] = {}
        for index, unit in enumerate(self.units):
            uses.setdefault(unit.cell, []).append(index)
        samples: dict[int, dict[str, object]] = {}
        for cell, own in uses.items():
            at = max(own, key=lambda index: self.units[index].surprisal)
            unit = self.units[at]
            before = _joined(self.units[max(0, at - CONTEXT) : at]) + unit.before
            after = _joined(self.units[at + 1 : at + 1 + CONTEXT])
            samples[cell] = {
                "first": own[0],
                "uses": len(own),
                "at": at,
                "quote": [display.safe(text) for text in (before, unit.text, after)],
                "expected": unit.expected and display.safe(unit.expected),
                "chance": float(unit.probability),
            }
        return samples


def _joined(units: Sequence[Unit]) -> str:
    return "".join(unit.before + unit.text for unit in units)
