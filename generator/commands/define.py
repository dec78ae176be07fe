"""`noken define`: one word's definition, in the terminal. Nothing is stored."""

from collections import Counter
from pathlib import Path
from typing import Any

from generator.basics import display, terminal
from generator.build.models import Models
from generator.errors import raise_together
from generator.kinds.kind import Defining
from generator.questions.writing import Define
from generator.results.pins import Pins
from generator.source.documents import load_settings
from generator.source.fields import Distance, Samples, Word
from generator.source.validation import validate
from generator.space.clouds import Around
from generator.space.points import Token


class Request(Defining[None]):
    word: Word
    noise: Distance
    samples: Samples
    normalise: bool


def define(source: Path, device: str, **options: Any) -> None:
    given = {key: value for key, value in options.items() if value is not None}
    if "model" in given and Path(given["model"]).is_dir():
        given["model"] = str(Path(given["model"]).resolve())
    given = {"kind": "define", "samples": 5 if given["noise"] else 1} | given
    asked = validate(Request, Request.inherit(given, load_settings(source)), Path("define"), source)

    model = Models(device).use(Pins(source).identify(asked))
    word = Token(asked.word)
    cloud = Around(word, asked.noise, "normalised" if asked.normalise else "plain", asked.seed)
    question = Define(model.identity, asked.prompt, asked.length, cloud)
    raise_together(list(question.faults(model)))
    token = model.vocabulary.texts[word.identify(model.vocabulary)]
    terminal.warn(f"{display.token(token)} in {model.identity.name}, with noise {asked.noise:g}:")
    found = question.answer_all(model, [(question, index) for index in range(asked.samples)])
    for text, count in Counter(definition.text for definition in found).most_common():
        terminal.say(f"{count:4} × " * (asked.samples > 1) + display.one_line(text.strip()))
