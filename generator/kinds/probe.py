"""`probe`: from a list of words to a direction, and what the model takes that direction to mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from generator.basics import display
from generator.draw.panels import Axis, Mark, Panel
from generator.errors import NokenError
from generator.kinds.branched import Branched, Growth
from generator.kinds.kind import Defining
from generator.questions.measuring import Locate, Location, ProbeScores, ScoreProbe
from generator.results.lookup import Lookup
from generator.site.sheet import Sheet
from generator.site.tables import Row
from generator.site.templating import Context
from generator.source import defaults
from generator.source.fields import Prompt, WordList
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.space.clouds import Listed
from generator.space.definition import Definition
from generator.space.points import Point
from generator.space.probes import FEWEST_WORDS, FOLDS, Probe


@dataclass(frozen=True)
class Probed:
    scores: ProbeScores
    location: Location
    definition: Definition
    growth: Growth


class ProbeExhibit(Branched[Probed], Defining[Probed]):
    words: WordList
    tree_prompt: Prompt = defaults.TREE_PROMPT

    @property
    def growing_prompt(self) -> str:
        return self.tree_prompt

    @property
    def _probe(self) -> Probe:
        return Probe.of(self.words, self.seed)

    def point(self, lookup: Lookup) -> Point:
        return self._probe

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        if len(self._probe.words) < FEWEST_WORDS:
            raise NokenError(
                f"words: there are only {len(self._probe.words)} different ones.",
                f"A probe needs {FEWEST_WORDS} that are single tokens.",
            )

    def method(self, lookup: Lookup) -> dict[str, object]:
        return {**super().method(lookup), "tree_prompt": self.tree_prompt}

    def compute(self, lookup: Lookup) -> Probed:
        scores = lookup.ask(ScoreProbe(lookup.model, self._probe))
        location = lookup.ask(Locate(lookup.model, self._probe))
        definition = self.define(lookup, Listed((self._probe,)))
        growth = self.grow(lookup)
        return Probed(scores.one(), location.one(), definition.one(), growth)

    def rows(self, results: Probed) -> Iterator[Row]:
        yield Row(results.definition, "probe", 0.0)

    def render(self, results: Probed, sheet: Sheet) -> Context:
        scores, text = results.scores, results.definition.text.strip()
        real, control = scores.held_out, scores.shuffled
        data = {
            "definition": results.definition,
            "embedding": results.location.embedding,
            "nearest": [vars(token) for token in scores.nearest],
            "words": scores.used,
            "skipped": scores.skipped,
            "others": real.others,
            "held_out": real.estimates,
            "shuffled": control.estimates,
            **self.publish_tree(results.growth, "the probe’s direction", sheet),
        }
        sheet.json("data.json", data, "Direction, scores and tree")
        sheet.chart(
            "scores",
            [_panel(scores, sheet)],
            f"Telling {real.themed} listed words from {real.others:,} others, each judged by a "
            f"classifier that had not seen it ({FOLDS} folds), with 95% intervals.",
        )
        likeliest = results.growth.likeliest
        subject = f"direction of these {real.themed} words"
        opening = f"The {subject}"
        if likeliest:
            opening = (
                f"The likeliest finished definition found for the {subject} is “{likeliest}”. It"
            )
        sheet.searchable(sheet.link(fragment="words"), "Definition", [text])
        sheet.values(
            finding=f"{opening} picks "
            f"out {display.percent(real.estimates['recall'].value)} of them when held out, against "
            f"{display.percent(control.estimates['recall'].value)} with shuffled labels.",
            definition=text,
            **real.estimates,
        )
        return {"nearest": scores.nearest, "used": scores.used, "skipped": scores.skipped}


def _panel(scores: ProbeScores, sheet: Sheet) -> Panel:
    runs = {"True labels": scores.held_out, "Shuffled labels (control)": scores.shuffled}
    marks = []
    for measure in ("precision", "recall"):
        for series, guesses in runs.items():
            part, words = guesses.estimates[measure], sheet.link(fragment="words")
            marks.append(Mark(measure, part, words, series, f"{part.count} of {part.total}"))
    return Panel("", "rows", Axis(), "Share", marks, top=1)
