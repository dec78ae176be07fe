"""`noken define`: one point's definition, in the terminal. Nothing is stored."""

from collections import Counter
from pathlib import Path

from generator.api.language_model import Model, with_full_path
from generator.basics import display, terminal
from generator.results.pins import Pins
from generator.source.documents import load_settings

NOISY_SAMPLES = 5


def define(
    point: str,
    noise: float,
    samples: int | None,
    normalise: bool,
    model: str | None,
    seed: int | None,
    source: Path,
    device: str,
) -> None:
    site = load_settings(source)
    if model and model != site.model:
        site = site.model_copy(update=with_full_path({"model": model, "revision": None}))
    loaded = Model(site, device, Pins(source))
    if point.isdecimal() and not loaded.is_token(point):  # a shell cannot tell 1234 from "1234"
        point = f"#{point}"
    if samples is None:
        samples = NOISY_SAMPLES if noise else 1
    seed = site.seed if seed is None else seed
    found = loaded.define(point, noise, samples, normalise, seed=seed)

    (named,) = loaded.describe(point)
    terminal.warn(f"{named.label} in {loaded.name}, with noise {noise:g}. {named.recipe}")
    for text, count in Counter(definition.text for definition in found).most_common():
        line = display.one_line(text.strip())
        terminal.say(f"{count:4} × {line}" if samples > 1 else line)
