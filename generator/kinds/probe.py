"""`probe`: from a list of words to a direction, and what the model takes that direction to mean."""

from typing import Any

from generator import display
from generator.draw.panels import Mark, Panel
from generator.errors import NokenError
from generator.jobs.measure import Locate, Validate
from generator.kinds.base import Defining
from generator.kinds.growing import Growing
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source import defaults
from generator.source.fields import Prompt, WordList
from generator.source.settings import SiteSettings
from generator.space.clouds import Listed
from generator.space.probes import FEWEST_WORDS, FOLDS, Probe
from generator.space.statistics import share

LABELS = {"held_out": "True labels", "shuffled": "Shuffled labels (control)"}


class ProbeExhibit(Growing, Defining):
    words: WordList
    tree_prompt: Prompt = defaults.TREE_PROMPT

    follow_ups = ()

    @property
    def growing_prompt(self) -> str:
        return self.tree_prompt

    @property
    def point(self) -> Probe:
        return Probe(tuple(sorted({word.strip() for word in self.words})), self.seed)

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        if len(self.point.words) < FEWEST_WORDS:
            raise NokenError(
                f"words: there are only {len(self.point.words)} different ones.",
                f"A probe needs {FEWEST_WORDS} that are single tokens.",
            )

    def method(self, lab: Lab) -> dict[str, Any]:
        return super().method(lab) | {"tree_prompt": self.tree_prompt}

    def compute(self, lab: Lab) -> list[Any]:
        jobs = [
            Validate(lab.model, self.point),
            Locate(lab.model, self.point),
            self.define(lab, Listed((self.point,))),
            self.grow(lab, self.point),
        ]
        return [answers[0] for answers in lab.ask(jobs)]

    def render(self, results: list[Any], sheet: Sheet) -> dict[str, Any]:
        tests, located, definition, tree = results
        scores = {
            run: {
                "precision": share(tests[run]["right"], tests[run]["guessed"]),
                "recall": share(tests[run]["right"], tests[run]["themed"]),
            }
            for run in LABELS
        }
        nearest = [token for token in tests["nearest"] if not sheet.withhold(token["text"])]
        data = {
            "definition": sheet.records([definition])[0],
            "embedding": located["embedding"],
            "nearest": nearest,
            "words": tests["used"],
            "skipped": tests["skipped"],
            "others": tests["held_out"]["total"] - tests["held_out"]["themed"],
            **{
                run: {k: part.as_json() for k, part in parts.items()}
                for run, parts in scores.items()
            },
        }
        data |= self.publish_tree(tree, "the probe’s direction", sheet)
        sheet.json("data.json", data, "Direction, scores and tree")
        marks = [
            Mark(
                measure,
                scores[run][measure],
                sheet.link(fragment="words"),
                series,
                f"{scores[run][measure].count} of {scores[run][measure].total}",
            )
            for measure in ("precision", "recall")
            for run, series in LABELS.items()
        ]
        themed, total = tests["held_out"]["themed"], tests["held_out"]["total"]
        sheet.chart(
            "scores",
            [Panel("", "rows", "", "Share", marks, top=1)],
            f"Telling {themed} listed words from {total - themed:,} others, each judged by a "
            f"classifier that had not seen it ({FOLDS} folds), with 95% intervals.",
        )
        text = sheet.withhold.text(definition)
        sheet.searchable(sheet.link(), "Definition", [text])
        real, control = scores["held_out"], scores["shuffled"]
        sheet.values(
            finding=f"The direction of these {themed} words is defined as “{text}” and picks out "
            f"{display.percent(real['recall'].value)} of them when held out, against "
            f"{display.percent(control['recall'].value)} with shuffled labels.",
            definition=text,
            **real,
        )
        return {"nearest": nearest, "used": tests["used"], "skipped": tests["skipped"]}
