"""Choosing, for each use of a model, the fastest way that gives the model's own answers."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from generator.basics import terminal
from generator.errors import NokenError
from generator.model import lengths, memory
from generator.model.afresh import Afresh
from generator.model.cached import Cached
from generator.model.network import ANOTHER_MODEL, Network
from generator.model.trial import SHORTEST, Trial
from generator.model.ways import Way


@dataclass(frozen=True)
class Use:
    name: str
    test: Callable[[Trial, Way], bool]
    has_slot: bool = False

    def agrees(self, way: Way, trial: Trial) -> bool:
        return self.test(trial, way)


DEFINITIONS = Use("definitions", Trial.definitions, has_slot=True)
TREES = Use("trees", Trial.trees, has_slot=True)
PREDICTIONS = Use("predictions", Trial.predictions)
SAMPLES = Use("samples", Trial.samples)


class Engine:
    """A loaded model that has been checked. Each use is checked when it is first asked for."""

    def __init__(self, load: Callable[[], Network], plain: bool = False) -> None:
        """With `plain`, the model stays untouched and is run in the plainest way."""
        self.plain, self.announced = plain, False
        self.ways: dict[tuple[Use, bool], Way] = {}  # by use, and whether the texts are long
        self._admit(load())
        if not plain and not _succeeds(self._tune):
            del self.network, self.trials  # two copies of the weights may not fit
            memory.release()
            self._admit(load())
            self._announce("its own layers")
        # What a model does beyond one of its thresholds, the trial's short texts cannot show.
        unseen = [n for n in lengths.thresholds(self.network.vocabulary.shape) if n >= SHORTEST]
        self.horizon = min(unseen, default=self.network.vocabulary.context)
        self.causal_length = self.horizon

    def way(self, use: Use, positions: int) -> Way:
        """For texts in which the model reads up to `positions` tokens."""
        if positions > self.causal_length:
            self._require_causal(partial(Trial.is_causal_at, length=positions))
            self.causal_length = positions
        long = positions > self.horizon
        if (use, long) not in self.ways:
            way = self.ways[use, long] = self._choose(use, long)
            if not way.remembers:
                reach = f" of over {self.horizon} tokens" if long else ""
                self._announce(f"{way.name} for {use.name}{reach}")
        return self.ways[use, long]

    def _choose(self, use: Use, long: bool) -> Way:
        for way in self._faster_ways(long):
            if self._agrees(partial(use.agrees, way)):
                return way
        if use.has_slot and not self._agrees(Trial.takes_vectors):
            raise NokenError(
                f"model: `{self.network.name}` reads each token's id as well as its embedding, "
                "so a vector cannot take a token's place.",
                "Choose another model for definitions and trees. It can draw artworks with "
                'form = "cells" and colour = "difference".',
            )
        return Afresh(self.network, batched=False)  # the model's own pass, as the trial ran it

    def _faster_ways(self, long: bool) -> list[Way]:
        if self.plain or _limits_its_experts(self.network.vocabulary.shape):
            return []
        batched = Afresh(self.network, batched=True)
        return [batched] if long else [Cached(self.network), batched]

    def _admit(self, network: Network) -> None:
        self.network, self.trials = network, [Trial(network)]
        # Offloaded weights are read in the course of a pass, and would be read as float32.
        if network.dtype != torch.float32 and "meta" not in network.places:
            # A kernel may insist on 16 bits, or a copy of the largest weight may not fit.
            with suppress(NokenError, RuntimeError):
                self.trials.append(Trial(network, widened=True))
        self._require_causal(Trial.is_causal)

    def _tune(self) -> bool:
        self.network.tune()
        return self._agrees(Trial.layers)

    def _agrees(self, test: Callable[[Trial], bool]) -> bool:
        return all(_succeeds(partial(trial.passes, test)) for trial in self.trials)

    def _require_causal(self, test: Callable[[Trial], bool]) -> None:
        if not all(trial.passes(test) for trial in self.trials):
            raise NokenError(
                f"model: `{self.network.name}` is not causal: "
                "what it predicts depends on later tokens, or on chance.",
                ANOTHER_MODEL,
            )

    def _announce(self, path: str) -> None:
        if not self.plain and not self.announced:
            self.announced = True
            terminal.warn(f"note     {self.network.name} takes a slower path, to be exact: {path}")


def _limits_its_experts(config: Any) -> bool:
    """An expert that is full drops tokens, so that the rows of a large batch affect each other."""
    return any("capacity" in name and value for name, value in config.to_dict().items())


def _succeeds(test: Callable[[], bool]) -> bool:
    """A model that is run in a way that it was not written for may raise anything."""
    try:
        return test()
    except Exception as error:
        if memory.is_exhausted(error):
            raise
        return False
