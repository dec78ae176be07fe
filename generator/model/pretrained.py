"""What a language model and a sentence encoder have in common."""

import os
from pathlib import Path

os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # loading must not write to the Hub

import numpy as np
import torch
import transformers

from generator.model import devices, hub
from generator.model.identity import ModelId, Provenance
from generator.model.memory import Backoff

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
hub.show_downloads()  # which the line above has hidden too


class Pretrained:
    def __init__(self, identity: ModelId, device: str) -> None:
        self.identity = identity
        self.device = devices.choose(device)

    def download(self) -> Path:
        return hub.fetch_weights(self.identity)

    @property
    def provenance(self) -> Provenance:
        return {
            "model": self.identity.name,
            "revision": self.identity.revision,
            "dtype": self.identity.dtype,
            "device": self.device.type,
            "versions": {
                library.__name__: str(library.__version__) for library in (torch, transformers, np)
            },
        }

    def _backoff(self, doing: str, size: int = 1) -> Backoff:
        return Backoff(self.device, f"{doing} {self.identity.name}", size)
