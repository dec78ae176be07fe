"""The check of a model and of the ways of running it, against its own forward pass on token ids."""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor

from generator.model import rounding
from generator.model.network import Network, Tokens
from generator.model.ways import Way
from generator.model.widening import Widened

# Three texts of random tokens: words, a slot, words, and a continuation. The first two share their
# prompt, as the paths of a tree do; the third has another token in the slot.
SLOT, PROMPT, LENGTH = 3, 6, 9
SHORTEST = 5  # every test reads at least this many tokens of a text


class Trial:
    """Make it while the model is untouched. It keeps a few answers, and no weights."""

    def __init__(self, network: Network, widened: bool = False) -> None:
        """A `widened` trial computes in float32, where the rounding of 16 bits hides no fault."""
        self.network = network
        self.arithmetic = Widened if widened else nullcontext
        self.dtype = torch.float32 if widened else network.dtype
        self.ids = self._random_ids(3, LENGTH)
        self.ids[1:, :SLOT] = self.ids[0, :SLOT]
        self.ids[1, SLOT] = self.ids[0, SLOT]
        self.ids[1:, SLOT + 1 : PROMPT] = self.ids[0, SLOT + 1 : PROMPT]
        with torch.inference_mode(), self.arithmetic():
            self.logits = torch.cat([self._plainly(text, LENGTH) for text in self.ids])

    def passes(self, test: Callable[["Trial"], bool]) -> bool:
        with torch.inference_mode(), self.arithmetic():
            return test(self)

    def is_causal(self) -> bool:
        """Whether an answer follows from the earlier tokens alone, and not from later or chance."""
        return self._near(self.logits[1, :PROMPT], self.logits[0, :PROMPT])

    def is_causal_at(self, length: int) -> bool:
        """Some models change their attention in long texts."""
        text, other = self._random_ids(2, length)
        other[:-2] = text[:-2]
        first, second = (self._plainly(ids, SHORTEST)[0, :-2] for ids in (text, other))
        return self._near(first, second)

    def takes_vectors(self) -> bool:
        """Whether a token's embedding, passed with another id, stands for that token."""
        prompts = self._prompts().then(self.ids[:, PROMPT:])
        first = prompts.select(self.network.tensor([0]))
        return self._near(self.network.logits(first, LENGTH), self.logits[:1])

    def layers(self) -> bool:
        """After tuning. Finds also whether the head's best token is the model's."""
        head, scores = self.network.head, list[Tensor]()
        assert head is not None
        with head.register_forward_hook(lambda _, __, output: scores.append(output.clone())):
            logits = self._plainly(self.ids[0], LENGTH)
        if [score.shape for score in scores] == [logits.shape]:
            ranked = logits.gather(-1, scores[0].argsort(dim=-1).to(logits.device))
            overtaken = (ranked.cummax(dim=-1).values - ranked).amax(dim=-1)
            allowed = rounding.allowance(logits, torch.float32)
            head.has_last_word = bool((overtaken <= allowed).all())
        return self._near(logits, self.logits[:1])

    def definitions(self, way: Way) -> bool:
        """A shared prefix, a vector in each row, and rows that drop out and change places."""
        batch, kept = way.batch(LENGTH), self.network.tensor([2, 1])
        first = batch.read(self._prompts())
        batch.select(kept)
        texts, expected = self.ids[kept], self.logits[kept]
        choice = batch.choose(Tokens(texts[:, PROMPT, None]))
        last = batch.read(Tokens(texts[:, PROMPT + 1, None]))
        return (
            self._near(first[:, 0], self.logits[:, PROMPT - 1])
            and self._are_best(choice.tokens, expected[:, PROMPT])
            and self._near(last[:, 0], expected[:, PROMPT + 1])
        )

    def trees(self, way: Way) -> bool:
        """Paths of unequal length in one batch."""
        tree = way.tree(self._prompts().select(self.network.tensor([0])))

        def agrees(*ends: tuple[int, int]) -> bool:
            """At each (text, depth)."""
            paths = [tuple(self.ids[text, PROMPT:][:depth].tolist()) for text, depth in ends]
            expected = [self.logits[text, PROMPT + depth - 1] for text, depth in ends]
            return self._near(tree.read(paths), torch.stack(expected))

        return agrees((0, 0)) and agrees((0, 1)) and agrees((1, 1), (0, 2))

    def predictions(self, way: Way) -> bool:
        """A text in pieces, of which the first has a context that is not predicted."""
        batch, text, expected = way.batch(LENGTH), self.ids[:1], self.logits[:1]
        first = batch.read(Tokens(text[:, :PROMPT]), keep=PROMPT - 1)
        second = batch.read(Tokens(text[:, PROMPT:]), keep=LENGTH - PROMPT)
        return self._near(first, expected[:, 1:PROMPT]) and self._near(second, expected[:, PROMPT:])

    def samples(self, way: Way) -> bool:
        """Texts that grow from a single token, after others that must leave no trace."""
        way.batch(LENGTH).read(Tokens(self.ids[:, -1:]))
        batch = way.batch(LENGTH)
        steps = [batch.read(Tokens(self.ids[:, step, None])) for step in range(SHORTEST)]
        return all(self._near(logits[:, 0], self.logits[:, i]) for i, logits in enumerate(steps))

    def _random_ids(self, texts: int, length: int) -> Tensor:
        real = self.network.vocabulary.real
        ordinary = real[len(real) // 10 : len(real) // 2]  # special tokens come first or last
        return self.network.tensor(np.random.RandomState(0).choice(ordinary, (texts, length)))

    def _plainly(self, text: Tensor, keep: int) -> Tensor:
        return self.network.logits(Tokens(text[None]), keep).to(self.network.device)

    def _prompts(self) -> Tokens:
        ids = self.ids[:, :PROMPT].clone()
        ids[:, SLOT] = self.network.stand_in
        return Tokens(ids, self.network.embed(self.ids[:, SLOT]), SLOT)

    def _near(self, logits: Tensor, expected: Tensor) -> bool:
        """By the error in log probability: of the typical token, and of the likely ones."""
        if logits.shape != expected.shape:
            return False
        ours, theirs = map(self.network.log_probabilities, (logits, expected))
        errors = (ours - theirs).abs().nan_to_num(nan=0)  # where both have struck a token out
        typical, likely = errors.median(dim=-1).values, (errors * theirs.exp()).sum(dim=-1)
        shares = torch.maximum(typical, likely) / rounding.allowance(expected, self.dtype)
        return bool(shares.mean() <= 1)

    def _are_best(self, tokens: Tensor, expected: Tensor) -> bool:
        scores = self.network.log_probabilities(expected)
        gaps = scores.amax(dim=1) - scores.gather(1, tokens[:, None])[:, 0]
        return bool((gaps <= rounding.slack(expected, self.dtype)).all())
