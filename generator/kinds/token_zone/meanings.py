"""What the sentence encoder finds in a token zone, with real words as the control."""

from dataclasses import dataclass

from generator.basics import display
from generator.kinds import found
from generator.kinds.found import Batch, Found
from generator.kinds.token_zone import void_map
from generator.model.identity import ModelId
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.space.definition import Definition
from generator.space.statistics import Estimate


@dataclass(frozen=True)
class Meanings:
    found: Found
    points: Batch
    words: Batch
    spelt: list[Definition]  # the words themselves, as the gate lets them through
    sameness: dict[Batch, Estimate]
    mapped: void_map.Mapped

    def as_json(self) -> dict[str, object]:
        def side(batch: Batch) -> dict[str, object]:
            return {"placed": self.found.placed(batch), "sameness": self.sameness.get(batch)}

        words = [
            {"word": word.text, **self.found.labelled(definition)}
            for word, definition in zip(self.spelt, self.words.definitions, strict=True)
        ]
        return {
            "found_themes": self.found,
            **side(self.points),
            "control": {"definitions": words, **side(self.words)},
        }


def compute(
    lookup: Lookup, encoder: ModelId, points: Batch, words: Batch, spelt: list[Definition]
) -> Meanings:
    themes = found.find(lookup, encoder, [points, words])
    sameness = found.sameness(lookup, encoder, [points, words])
    mapped = void_map.compute(lookup, encoder, themes, points)
    return Meanings(themes, points, words, spelt, sameness, mapped)


def publish(meanings: Meanings, sheet: Sheet) -> None:
    themes, points, words = meanings.found, meanings.points, meanings.words
    themes.publish(sheet)
    void_map.publish(meanings.mapped, themes, points, sheet)
    sheet.chart(
        "found",
        [themes.rows_panel({points.title: points, words.title: words}, sheet)],
        f"The themes found in {len(points.definitions):,} random points, and the share of "
        f"{len(words.definitions):,} real words whose definitions fall into each, with 95% "
        "intervals. Each bar leads to its definitions.",
    )
    for theme in themes.themes:
        sheet.offer("found", theme.name, str(themes.share(theme, points)))
    sheet.values(
        finding=_finding(meanings),
        found_themes=len(themes.themes),
        placed=themes.placed(points),
        control=_control(meanings),
        sameness=_sameness(meanings),
    )


def _finding(meanings: Meanings) -> str:
    themes, points = meanings.found, meanings.points
    sample = f"{display.plural(len(points.definitions), 'random point')} among the tokens"
    if not themes.themes:
        return f"No theme holds together in the definitions of {sample}."
    first = themes.leader(points)
    return (
        f"Of {sample}, {display.percent(themes.placed(points).value)} are defined in one of "
        f"{display.plural(len(themes.themes), 'recurring way')}. The commonest is “{first.name}”, "
        f"at {display.percent(themes.share(first, points).value)}, against "
        f"{display.percent(themes.share(first, meanings.words).value)} of real words."
    )


def _control(meanings: Meanings) -> str:
    themes, points, words = meanings.found, meanings.points, meanings.words
    commoner: dict[Batch, list[str]] = {points: [], words: []}
    for theme in themes.themes:
        void, real = themes.share(theme, points), themes.share(theme, words)
        if void.differs_from(real):
            commoner[points if void.value > real.value else words].append(f"“{theme.name}”")
    said = [f"The same themes take in {themes.placed(words)} of real words’ definitions."]
    for batch, names in commoner.items():
        if names:
            said.append(f"Clearly commoner among {batch.title.lower()}: {display.listing(names)}.")
    if not any(commoner.values()):
        said.append("No theme is clearly commoner on either side.")
    return " ".join(said)


def _sameness(meanings: Meanings) -> str:
    if len(meanings.sameness) < 2:
        return "There are too few definitions to say how alike they are."
    void, real = meanings.sameness[meanings.points], meanings.sameness[meanings.words]
    verdict = "The data cannot tell the two apart"
    if void.differs_from(real):
        verdict = f"So the void is {'more' if void.value > real.value else 'less'} monotonous"
        verdict += " than the vocabulary"
    return (
        "On a scale where unrelated sentences score about 0 and equal ones 1, the definitions of "
        f"two random points have a mean likeness of {void}, and those of two real words {real}. "
        f"{verdict}."
    )
