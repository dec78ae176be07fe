"""The plain ways of doing Noken's work, on an untouched transformers model."""

from typing import Any

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from generator.model import hub
from generator.model.model import Model
from generator.source import defaults
from generator.space.table import Array


class Plain:
    def __init__(self, model: Model, network: Any = None) -> None:
        self.vocabulary = model.vocabulary
        self.network = network or AutoModelForCausalLM.from_pretrained(
            hub.fetch_weights(model.identity), dtype=model.identity.dtype
        ).to(model.device)
        self.padding = sorted(set(range(self.vocabulary.rows)) - set(self.vocabulary.texts))

    @torch.inference_mode()
    def embed(self, vectors: Array, prompt: str, path: tuple[int, ...] = ()) -> torch.Tensor:
        before, after = self.vocabulary.frame(prompt)
        ids = torch.tensor([*before, 0, *after, *path], device=self.network.device)
        inputs = self.network.get_input_embeddings()(ids).repeat(len(vectors), 1, 1)
        inputs[:, len(before)] = torch.tensor(vectors, dtype=torch.float32).to(inputs)
        return inputs

    def generate(self, length: int = defaults.LENGTH, **inputs: Any) -> list[list[int]]:
        """From `inputs_embeds` or `input_ids`, and any further arguments of `generate`."""
        given = inputs["input_ids" if "input_ids" in inputs else "inputs_embeds"]
        rows = self.network.generate(
            **inputs,
            attention_mask=torch.ones(given.shape[:2], dtype=torch.long, device=given.device),
            max_new_tokens=length,
            do_sample=False,
            eos_token_id=np.flatnonzero(self.vocabulary.stops).tolist(),
            pad_token_id=0,
            suppress_tokens=self.padding or None,
        )
        start = given.shape[1] if "input_ids" in inputs else 0
        return [self.cut(row[start:]) for row in rows.tolist()]

    def cut(self, ids: list[int]) -> list[int]:
        return ids[: next((i + 1 for i, x in enumerate(ids) if self.vocabulary.stops[x]), None)]

    def define(self, vectors: Array, batch: int, **options: Any) -> list[list[int]]:
        found = []
        for start in range(0, len(vectors), batch):
            inputs = self.embed(vectors[start : start + batch], defaults.PROMPT)
            found += self.generate(inputs_embeds=inputs, **options)
        return found

    @torch.inference_mode()
    def next_logits(self, vector: Array, prompt: str, path: tuple[int, ...]) -> torch.Tensor:
        inputs = self.embed(vector[None], prompt, path)
        return self.network(inputs_embeds=inputs, logits_to_keep=1).logits[0, -1]

    def gap(self, vector: Array, ours: list[int], theirs: list[int]) -> float:
        """The difference of two definitions' logits where they part: tiny at a near-tie."""
        fork = next(i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
        logits = self.next_logits(vector, defaults.PROMPT, tuple(ours[:fork]))
        return abs(float(logits[ours[fork]] - logits[theirs[fork]]))

    @torch.inference_mode()
    def predict(self, ids: list[int], count: int) -> tuple[Array, Array]:
        window = torch.tensor([self.vocabulary.start_id, *ids], device=self.network.device)
        scores = self.network(window[None, :-1]).logits[0, -count:].log_softmax(dim=-1)
        surprisal = -scores.gather(1, window[-count:, None])[:, 0]
        scores[:, self.padding] = -torch.inf
        return scores.argmax(dim=1).cpu().numpy(), surprisal.cpu().numpy()
