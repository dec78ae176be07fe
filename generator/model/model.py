"""One language model, as the rest of Noken sees it. Its weights load at first need."""

import itertools
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # loading must not write to the Hub

import numpy as np
import torch
import transformers

from generator.errors import NokenError
from generator.model import decoding, devices, hub, reading
from generator.model.branching import Branches
from generator.model.identity import ModelId
from generator.model.network import Network
from generator.model.vocabulary import Vocabulary
from generator.space.table import Array, Space

CPU_ROWS, ACCELERATOR_ROWS = 384, 4096  # larger batches cost memory, and are hardly faster
CPU_BATCH_BYTES = 800e6

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
hub.show_downloads()  # which the line above has hidden too


class Model:
    def __init__(self, identity: ModelId, device: str = "auto") -> None:
        self.identity = identity
        self.device = devices.choose(device)
        self.vocabulary = Vocabulary(hub.fetch_description(identity), identity.name)

    def check_fit(self) -> str | torch.device:
        return devices.placement(self.identity, self.vocabulary.parameters, self.device)

    def download(self) -> Path:
        return hub.fetch_weights(self.identity)

    @cached_property
    def network(self) -> Network:
        place = self.check_fit()
        return Network.load(self.download(), self.identity.dtype, place, self.vocabulary.real)

    @cached_property
    def space(self) -> Space:
        table = np.empty((self.vocabulary.rows, self.vocabulary.width), np.float32)
        for ids in np.array_split(np.arange(len(table)), 16):
            table[ids] = self.network.embed(ids).float().cpu().numpy()
        return Space(table, self.vocabulary)

    def unload(self) -> None:
        for part in ("network", "space"):
            vars(self).pop(part, None)
        devices.release()

    @property
    def provenance(self) -> dict[str, object]:
        return {
            "model": self.identity.name,
            "revision": self.identity.revision,
            "dtype": self.identity.dtype,
            "device": self.device.type,
            "versions": {
                library.__name__: str(library.__version__) for library in (torch, transformers, np)
            },
        }

    def define(self, prompt: str, length: int, vectors: Iterable[Array]) -> Iterator[list[int]]:
        """Definitions in order, a batch at a time. The batch halves whenever memory runs out."""
        frame, network = self.vocabulary.frame(prompt), self.network
        size = self._batch_size(len(frame[0]) + len(frame[1]) + length)
        waiting = iter(vectors)
        while batch := list(itertools.islice(waiting, size)):
            try:
                found = decoding.decode(
                    network, frame, np.array(batch), length, self.vocabulary.stops
                )
            except (RuntimeError, MemoryError) as error:
                if not devices.is_out_of_memory(error):
                    raise
                found = []
            if not found:  # outside the handler, whose traceback holds the failed batch's memory
                if len(batch) == 1:
                    raise NokenError(
                        f"{self.device.type} ran out of memory on a single definition.",
                        'Close other programs, or set dtype = "bfloat16".',
                    )
                size, waiting = len(batch) // 2, itertools.chain(batch, waiting)
                devices.release()
            yield from found

    def _batch_size(self, positions: int) -> int:
        shape, width = self.vocabulary.shape, self.vocabulary.width
        heads = getattr(shape, "num_attention_heads", 1)
        shared = (getattr(shape, "num_key_value_heads", None) or heads) / heads
        cached = 2 * getattr(shape, "num_hidden_layers", 32) * positions * width * shared
        row_bytes = (cached + 100 * width) * self.network.dtype.itemsize
        budget, most = 0.7 * devices.free_bytes(self.device), ACCELERATOR_ROWS
        if self.device.type == "cpu":
            budget, most = min(budget, max(CPU_BATCH_BYTES, self.vocabulary.parameters)), CPU_ROWS
        return int(np.clip(budget / row_bytes, 1, most))

    def branches(self, prompt: str, vector: Array) -> Branches:
        return Branches(self.network, self.vocabulary.frame(prompt), vector)

    def predict(self, ids: list[int], count: int) -> tuple[Array, Array]:
        return reading.predict(self.network, [self.vocabulary.start_id, *ids], count)

    def improvise(self, chances: Array) -> tuple[Array, Array]:
        return reading.improvise(self.network, [self.vocabulary.start_id], chances)
