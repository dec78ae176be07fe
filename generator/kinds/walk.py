"""`walk`: where one definition gives way to the next, along a token's ray or between two tokens."""

from itertools import groupby
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from generator import display
from generator.draw.panels import Mark, Panel
from generator.jobs.measure import Identify
from generator.kinds.base import Defining
from generator.lab import Lab
from generator.site.evidence import WITHHELD, Group, mark
from generator.site.sheet import Sheet
from generator.source.fields import Words
from generator.space.clouds import Line, Listed, Ray
from generator.space.definitions import Definition, shared_tokens
from generator.space.points import Token
from generator.space.statistics import exactly

Results = tuple[list[Definition], list[Definition], list[str]]  # steps, tokens' own, tokens


class Walk(Defining):
    tokens: Annotated[Words, Field(min_length=1, max_length=2)]
    steps: Annotated[int, Field(ge=2, le=1001)] = 61
    reach: Annotated[float, Field(gt=0, le=1e6)] = 6.0

    follow_ups = ()

    def compute(self, lab: Lab) -> Results:
        words = tuple(map(Token, self.tokens))
        stops = tuple(np.linspace(0, 1 if words[1:] else self.reach, self.steps).round(9).tolist())
        path = Line(words[0], words[1], stops) if words[1:] else Ray(words[0], stops)
        found, references, (tokens,) = lab.ask(
            [
                self.define(lab, path, self.steps),
                self.define(lab, Listed(words), len(words)),
                Identify(lab.model, words),
            ]
        )
        return found, references, [token["text"] for token in tokens]

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        found, references, tokens = results
        names = [f"“{token.strip()}”" for token in tokens]
        origin = names[0] if tokens[1:] else "the centroid"
        route = f"from {origin} {'to' if tokens[1:] else 'through'} {names[-1]}"
        runs = [list(run) for _, run in groupby(range(len(found)), lambda i: found[i]["token_ids"])]
        stretches: list[dict[str, Any]] = []
        for number, run in enumerate(runs):
            first = found[run[0]]
            before = found[run[0] - 1] if run[0] else None
            shown = mark(first, Group("", "", [], reference=before))
            stretches.append(
                {
                    "anchor": f"stretch-{number}",
                    "start": first["distance"],
                    "stop": found[run[-1]]["distance"],
                    "left": run[0] / len(found),
                    "width": len(run) / len(found),
                    "text": WITHHELD if sheet.withhold(first["text"]) else shown,
                }
            )
        steps = [
            {"distance": d["distance"]} | r
            for d, r in zip(found, sheet.records(found), strict=True)
        ]
        changes = [stretch["start"] for stretch in stretches[1:]]
        data = {"tokens": tokens, "definitions": steps, "changes": changes}
        sheet.json("data.json", data, "Definitions")
        rows = ((d["distance"], d) for d in found)
        sheet.definitions_csv("definitions.csv", ["distance"], rows, "Definitions")
        sheet.searchable(sheet.link(), "", (d["text"] for d, _ in sheet.withhold.commonest(found)))

        longest = max(stretches, key=lambda stretch: stretch["width"])
        sheet.values(
            finding=f"In {len(found)} steps {route}, the definition changes "
            f"{display.plural(len(changes), 'time')}; the longest stretch without a change "
            "runs from "
            f"{longest['start']:.2f} to {longest['stop']:.2f} token radii.",
            changes=len(changes),
        )
        sheet.figure(
            "route",
            sheet.part("route", stretches=stretches),
            f"{len(found)} even steps {route}, in token radii from {origin}. "
            "Words that a definition keeps from the one before it are set in grey.",
        )
        marks = [
            Mark(
                found[step]["distance"],
                exactly(shared_tokens(found[step], reference)),
                sheet.link(fragment=f"stretch-{number}"),
                f"The definition of {display.token(token)}",
            )
            for token, reference in zip(tokens, references, strict=True)
            for number, run in enumerate(runs)
            for step in run
        ]
        axis = f"Distance from {origin} (token radii)"
        sheet.chart(
            "likeness",
            [Panel("", "linear", axis, "Tokens before diverging", marks)],
            f"How far each of the {len(found)} definitions follows that of "
            f"{' or of '.join(names)}.",
        )
        return {}
