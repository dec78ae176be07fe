"""A sentence encoder, which turns a definition into a direction that stands for its meaning."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase

from generator.model import hub
from generator.model.identity import ModelId, about_the_encoder
from generator.model.pretrained import Pretrained
from generator.model.vocabulary import loading
from generator.space.table import Array, unit

ROWS = 128
LONGEST = 256  # tokens of a text that are read


class Encoder(Pretrained):
    def __init__(self, identity: ModelId, device: str = "auto") -> None:
        super().__init__(identity, device)
        self._known: dict[str, Array] = {}  # by text, in float16

    def encode(self, texts: Sequence[str]) -> Array:
        """[texts, width]: the mean of each text's last states, at unit length."""
        plain = [" ".join(text.split()) for text in texts]
        if unknown := [text for text in dict.fromkeys(plain) if text not in self._known]:
            self._learn(unknown)
        return unit(np.array([self._known[text] for text in plain], np.float32))

    def _learn(self, texts: list[str]) -> None:
        """Texts of one length go together, so that no work is spent on padding."""
        tokenizer, _ = self._parts
        longest = min(LONGEST, tokenizer.model_max_length)
        found = tokenizer(texts, truncation=True, max_length=longest, split_special_tokens=True)
        by_length: dict[int, dict[str, list[int]]] = defaultdict(dict)
        for text, ids in zip(texts, found["input_ids"], strict=True):
            by_length[len(ids)][text] = ids or [0]  # some tokenizers add nothing to an empty text
        backoff = self._backoff("reading definitions with", ROWS)
        for alike in by_length.values():
            self._known.update(zip(alike, backoff.map(self._read, alike.values()), strict=True))

    @torch.inference_mode()
    def _read(self, rows: list[list[int]]) -> list[Array]:
        _, network = self._parts
        states = network(input_ids=torch.tensor(rows, device=self.device)).last_hidden_state
        return list(unit(states.mean(dim=1).cpu().numpy()).astype(np.float16))

    @cached_property
    def _parts(self) -> tuple[PreTrainedTokenizerBase, PreTrainedModel]:
        with about_the_encoder():
            hub.fetch_description(self.identity)
            folder = self.download()
            with loading(f"`{self.identity.name}` as an encoder", ""):
                tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
                network = AutoModel.from_pretrained(
                    folder, trust_remote_code=False, dtype=torch.float32
                )
                if network.config.is_encoder_decoder:
                    raise TypeError("it has a decoder too")
        return tokenizer, self._backoff("loading").attempt(lambda: network.to(self.device)).eval()
