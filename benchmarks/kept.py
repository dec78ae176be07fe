"""How well meaning kept, and keystrings, agree with labels of whether a definition is on subject.

The labels in kept-labels.csv are model-labelled. docs/method.md says how they were drawn.
"""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
import tomlkit
from sklearn.metrics import cohen_kappa_score

import noken
from benchmarks.harness import header, open_model, row
from generator.basics.display import percent
from generator.build import checks, runner
from generator.build.models import Models
from generator.build.project import Project
from generator.site.formats import slug
from generator.site.tables import Record
from generator.space.table import Array

LABELS = Path(__file__).with_name("kept-labels.csv")
WORDS = "priest violin river doctor Paris bread anger algebra tiger king".split()  # noqa: SIM905
SAMPLES = 30
RESAMPLES = 1000


def run(source: Path) -> None:
    with LABELS.open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    records = _compute(source, sorted({label["model"] for label in labels}))
    _report_ends(records)
    _report_agreement(labels, records)


def _compute(source: Path, models: list[str]) -> list[Record]:
    (source / "exhibits").mkdir(parents=True, exist_ok=True)
    for model in models:
        pinned = {"model": model, "revision": open_model(model).identity.revision}
        keys = {"kind": "neighbourhood", "tokens": WORDS, "samples": SAMPLES, **pinned}
        (source / "exhibits" / f"{slug(model)}.md").write_text(f"+++\n{tomlkit.dumps(keys)}+++\n")
    project, loaded = Project.open(source), Models("cpu")
    names = list(project.site.exhibits)
    runner.compute(project, checks.survey(project, names, None, loaded), loaded)
    project.pins.save()
    return [record for name in names for record in noken.open(source).table(name, withhold=False)]


def _report_ends(records: list[Record]) -> None:
    kept = defaultdict(list)
    for record in records:
        kept[record["model"], record["centre"], record["noise"]].append(record["meaning_kept"])
    header("Model", "Word", f"Kept of {SAMPLES} at noise 0.1", "At 4.6")
    for model, word in dict.fromkeys((model, word) for model, word, _ in kept):
        row(model, word, *(kept[model, word, noise].count(True) for noise in (0.1, 4.6)))


def _report_agreement(labels: list[dict[str, str]], records: list[Record]) -> None:
    by_text = {
        (r["model"], str(r["centre"]).strip(), " ".join(str(r["text"]).split())): r for r in records
    }
    judged = [by_text[label["model"], label["word"], label["definition"]] for label in labels]
    truth = np.array([label["on_subject"] == "1" for label in labels])
    words = np.array([label["word"] for label in labels])
    # Definitions of one word err together, so whole words are resampled.
    drawn = np.random.RandomState(0).choice(WORDS, (RESAMPLES, len(WORDS)))
    resamples = [np.concatenate([np.flatnonzero(words == word) for word in x]) for x in drawn]

    header("Measure", "Agrees", "Cohen’s κ (95% interval)", "Missed", "Wrongly kept")
    kappas = []
    for column in ("meaning_kept", "keystring_match"):
        verdicts = np.array([bool(record[column]) for record in judged])
        kappas.append(np.array([cohen_kappa_score(truth[i], verdicts[i]) for i in resamples]))
        row(
            column,
            percent(float((truth == verdicts).mean())),
            f"{cohen_kappa_score(truth, verdicts):.2f} ({_interval(kappas[-1])})",
            f"{(truth & ~verdicts).sum()} of {truth.sum()}",
            f"{(verdicts & ~truth).sum()} of {(~truth).sum()}",
        )
    print(f"\nThe 95% interval of the difference in κ is {_interval(kappas[0] - kappas[1])}.")


def _interval(draws: Array) -> str:
    low, high = np.quantile(draws, [0.025, 0.975])
    return f"{low:.2f} to {high:.2f}"
