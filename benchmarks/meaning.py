"""Does colour show meaning rather than grammar? Three measures, on any English texts.

Word-class share: among mispredicted tokens, the adjusted R² of the three axes on the word classes
of the actual and the predicted token. The classes come from TextBlob's lexicon.

Planted theme: 25 nouns are replaced by words of one theme. The AUC says how well distance from the
planted words' mean colour, leaving each out in turn, tells them from the other nouns.

Control: the same with 25 unrelated nouns. They are as surprising but share no theme, so a colouring
that shows meaning, and not mere surprise, scores near 0.5.
"""

import random
import re
from pathlib import Path

import numpy as np
from textblob.en import parser

from benchmarks.harness import header, row
from generator.basics.sealed import Sealed
from generator.model.model import Model
from generator.questions.placing import Colour
from generator.questions.predicting import SampleReference
from generator.source import cleaning
from generator.source.fields import read_text
from generator.space.axes import Reading
from generator.space.table import Array

TOKENS, PLANTED, THEMES_A_TEXT = 800, 25, 3
# Model-written lists. None of these themes was used in tuning.
THEMES = {
    "body": "elbow knee ankle shoulder wrist thumb chest throat liver lung kidney skull spine jaw "
    "tongue neck stomach muscle bone finger toe hip cheek heel chin",
    "weather": "rain snow storm thunder lightning fog wind frost hail cloud breeze drought flood "
    "hurricane tornado mist sunshine humidity rainfall monsoon dew rainbow forecast climate ice",
    "money": "bank loan debt tax profit wage salary coin dollar budget credit mortgage pension "
    "invoice cash rent fee investor stock bond currency income revenue price wallet",
    "sport": "soccer tennis golf hockey baseball basketball football rugby cricket coach referee "
    "stadium athlete tournament league medal champion boxing marathon trophy team score player "
    "swimming wrestling",
    "church": "priest bishop altar prayer chapel monk saint angel sermon bible temple pope gospel "
    "prophet cathedral parish baptism worship abbey faith clergy hymn shrine pastor monastery",
    "computers": "keyboard laptop server software database browser router processor monitor file "
    "password network modem pixel algorithm compiler mouse printer website email disk internet "
    "download firewall cursor",
}
UNRELATED = (
    "tiger bread violin rifle ladder doctor island pencil mortgage elbow cloud tractor church "
    "algebra pillow senator copper tennis virus bridge novel jacket planet wedding printer"
)


def word_classes(text: str, ends: list[int]) -> list[str]:
    """The class of the word in which each position ends."""
    found = list(re.finditer(r"\w+|[^\w\s]", text))
    classes = ["space"] * len(text)
    for word, (_, tag) in zip(found, parser.find_tags([word[0] for word in found]), strict=True):
        classes[word.start() : word.end()] = [tag[:2] if tag[0].isalpha() else "mark"] * len(
            word[0]
        )
    return [classes[end - 1] for end in ends]


def class_share(axes: Array, *classes: Array) -> float:
    design = np.hstack([column[:, None] == np.unique(column) for column in classes]).astype(float)
    weights, _, rank, _ = np.linalg.lstsq(design, axes, rcond=None)
    unexplained = ((axes - design @ weights) ** 2).sum() / (len(axes) - rank)
    return float(1 - unexplained / axes.var(axis=0, ddof=1).sum())


def planted_auc(planted: Array, others: Array) -> float:
    rest = (planted.sum(axis=0) - planted) / (len(planted) - 1)
    near = np.linalg.norm(planted - rest, axis=1)
    far = np.linalg.norm(others - planted.mean(axis=0), axis=1)
    return float((near[:, None] < far).mean())


class Measurer:
    def __init__(self, model: Model) -> None:
        self.model, self.reference = model, SampleReference(model.identity).answer(model, 0)

    def colour(self, ids: Array) -> tuple[Reading, dict[str, Array]]:
        reading = Reading(ids, *self.model.predict(ids.tolist(), len(ids)))
        question = Colour(self.model.identity, Sealed(reading), Sealed(reading), self.reference)
        axes = vars(question.answer(self.model, 0))
        return reading, {grammar: np.array(values) for grammar, values in axes.items()}

    def measure(self, text: str, turn: int) -> dict[str, list[float]] | None:
        """By `grammar`: the share, the AUC and the control. None if the text has too few nouns."""
        vocabulary, chance = self.model.vocabulary, random.Random(turn)
        tokens, spans = (part[:TOKENS] for part in vocabulary.split(text[: 10 * TOKENS]))
        ids, ends = np.array(tokens), [end for _, end in spans]  # type: ignore[misc]
        classes = np.array(word_classes(text[: 10 * TOKENS], ends))
        nouns = [
            i
            for i in np.flatnonzero(classes == "NN")
            if re.fullmatch(r" [a-z]{3,}", vocabulary.texts[ids[i]])
            and not text[ends[i] :][:1].isalpha()
        ]
        if len(nouns) < PLANTED + 15:
            return None

        def plant(words: str) -> list[float]:
            single = [
                x[0] for word in words.split() if len(x := vocabulary.encode(f" {word}")) == 1
            ]
            where, changed = chance.sample(nouns, min(PLANTED, len(single))), ids.copy()
            changed[where] = single[: len(where)]
            others = sorted(set(nouns) - set(where))
            return [planted_auc(a[where], a[others]) for a in self.colour(changed)[1].values()]

        reading, axes = self.colour(ids)
        missed = reading.actual != reading.predicted
        guesses = [vocabulary.texts[i] for i in reading.predicted[missed]]
        guessed = np.array([word_classes(guess, [len(guess)])[0] for guess in guesses])
        themes = [
            list(THEMES.values())[(turn * THEMES_A_TEXT + i) % len(THEMES)]
            for i in range(THEMES_A_TEXT)
        ]
        aucs, controls = np.mean([plant(theme) for theme in themes], axis=0), plant(UNRELATED)
        return {
            grammar: [class_share(values[missed], classes[missed], guessed), aucs[i], controls[i]]
            for i, (grammar, values) in enumerate(axes.items())
        }


def run(model: Model, files: list[Path]) -> dict[str, Array]:
    measurer, results = Measurer(model), []
    header("Text (keep → remove)", "Word-class share", "Planted theme", "Control")

    def report(name: str, result: dict[str, Array] | dict[str, list[float]]) -> None:
        row(
            name,
            *(f"{a:.3f} → {b:.3f}" for a, b in zip(result["keep"], result["remove"], strict=True)),
        )

    for turn, file in enumerate(files):
        text = cleaning.unwrap(cleaning.strip_gutenberg(read_text(file)))
        if result := measurer.measure(text, turn):
            results.append(result)
            report(file.name, result)
        else:
            row(file.name, "too few nouns", "", "")
    if not results:
        return {}
    means = {key: np.mean([result[key] for result in results], axis=0) for key in results[0]}
    report("Mean", means)
    return means
