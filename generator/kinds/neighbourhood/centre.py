"""One centre's files: its JSON, its chart and its page of definitions."""

import math
from dataclasses import asdict
from typing import Any

from generator import display
from generator.draw.panels import Mark, Panel
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.space.definitions import Definition, matcher
from generator.space.neighbourhoods import METRICS, Centre, distances

NOISE = "Noise (token radii)"


def name(centre: Centre) -> str:
    return display.token(centre.word) if centre.word else centre.label.capitalize()


def anchor(noise: float, matched: bool = False) -> str:
    return f"{'plain' if matched else 'noise'}-{noise!r}"


def unit(metric: str) -> str:
    return "Mean tokens" if metric == "shared" else "Share of definitions"


def publish(centre: Centre, normalised: bool, sheet: Sheet) -> dict[str, Any]:
    """Returns the centre's entry in data.json."""
    stem = slug(centre.label)
    hidden = sheet.withhold(centre.reference["text"])
    keystrings = [] if hidden else centre.keystrings
    analysis = {
        "half_lives": {metric: asdict(life) for metric, life in centre.half_lives.items()},
        "fits": {metric: asdict(fit) for metric, fit in centre.fits.items()},
    }

    def level(noise: float, found: list[Definition]) -> dict[str, Any]:
        estimates = {metric: centre.estimate(metric, found) for metric in centre.metrics}
        counts = {metric: estimate.count for metric, estimate in estimates.items()}
        return {
            "noise": noise,
            "mean_distance": round(float(distances(found).mean()), 5),
            "exact_matches": counts["exact"],
            "mean_shared_tokens": estimates["shared"].value,
            "keystring_matches": counts.get("keystring"),
            "circular": counts.get("circular"),
            "intervals": {metric: estimate.as_json() for metric, estimate in estimates.items()},
            "definitions": sheet.records(found),
        }

    record = {
        "label": centre.label,
        "embedding": centre.located["embedding"],
        "radius": centre.located["radius"],
        "reference": sheet.records([centre.reference])[0],
        "keystrings": keystrings,
        "control": level(0.0, centre.control),
        "levels": [level(*pair) for pair in centre.levels.items()],
        "plain_at_equal_distance": [level(*pair) for pair in centre.matched.items()],
    }
    sheet.json(f"{stem}.json", record | analysis)

    samples = len(next(iter(centre.levels.values())))
    under = " The second number under a bar is the mean distance at which its points landed."
    figure = sheet.chart(
        stem,
        _panels(centre, normalised, sheet),
        f"{name(centre)}: {samples:,} directions at each noise and {len(centre.control)} without, "
        f"with 95% intervals.{under * normalised}",
    )
    if centre.word.strip():
        sheet.offer("tokens", centre.word.strip(), figure)
    intro = sheet.part("centre", centre=centre, stem=stem, keystrings=keystrings, chart=figure)
    sheet.evidence(stem, name(centre), _groups(centre, keystrings, hidden), intro)
    return {"label": centre.label, "file": f"{stem}.json", "page": f"{stem}.html"} | analysis


def _panels(centre: Centre, normalised: bool, sheet: Sheet) -> list[Panel]:
    page, levels = f"{slug(centre.label)}.html", {0.0: centre.control} | centre.levels
    return [
        Panel(
            METRICS[metric],
            "columns",
            NOISE,
            unit(metric),
            [
                Mark(
                    noise,
                    centre.estimate(metric, found),
                    sheet.link(page, anchor(noise)),
                    label=f"{distances(found).mean():.2f}" if normalised else "",
                )
                for noise, found in levels.items()
            ],
            top=5 * math.ceil(len(centre.reference["token_ids"]) / 5) if metric == "shared" else 1,
        )
        for metric in centre.metrics
    ]


def _groups(centre: Centre, keystrings: list[str], hidden: bool) -> list[Group]:
    def group(where: str, title: str, found: list[Definition]) -> Group:
        notes = [
            f"{METRICS[metric]}: {centre.estimate(metric, found)}." for metric in centre.metrics
        ]
        reference = None if hidden else centre.reference
        return Group(where, title, found, " ".join(notes), matcher(keystrings), reference)

    levels = {0.0: centre.control} | centre.levels
    return [
        *(
            group(anchor(n), f"Noise {n:g}" if n else "No noise", found)
            for n, found in levels.items()
        ),
        *(
            group(anchor(n, matched=True), f"Plain, as far as normalised {n:g}", found)
            for n, found in centre.matched.items()
        ),
    ]
