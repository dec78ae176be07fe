"""What the benchmarks share: models, clocks, and rows of a Markdown table."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from generator.model.model import Model
from generator.results.pins import Pins
from generator.source.settings import ModelSettings
from generator.space.clouds import Zone
from generator.space.table import Array

ROOT = Path(__file__).parent.parent
SHOWCASE = ROOT / "site_src"
T = TypeVar("T")


def open_model(name: str, device: str = "cpu") -> Model:
    """At the revision that the showcase pins, if it pins one."""
    name = str(Path(name).resolve()) if Path(name).is_dir() else name
    return Model(Pins(SHOWCASE).identify(ModelSettings(model=name)), device)


def zone_points(model: Model, count: int) -> Array:
    return np.array([Zone(seed=2027).sample(model.space, index) for index in range(count)])


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))
