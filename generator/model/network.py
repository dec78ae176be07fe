"""A loaded transformers model, and the few ways in which Noken calls it."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor
from transformers import AutoModelForCausalLM, Cache
from transformers.cache_utils import DynamicSlidingWindowLayer

from generator.errors import NokenError
from generator.model.cache import RoomyLayer, roomy_cache
from generator.model.head import Head
from generator.model.kernels import has_onednn, tune
from generator.space.table import Array


class Network:
    def __init__(self, model: Any, real: Array) -> None:
        # TF32 keeps ten bits of each factor, and rounding looks like decay.
        torch.set_float32_matmul_precision("highest")
        self.model = model.eval().requires_grad_(False)
        self.embedding = model.get_input_embeddings()
        self.device = self.embedding(torch.zeros(1, dtype=torch.long, device=_home(model))).device
        places = {weight.device.type for weight in model.parameters()}
        self.dtype = model.dtype
        onednn = has_onednn() and places == {"cpu"} and self.dtype == torch.float32
        tune(model, onednn)
        self.head = Head(model.get_output_embeddings(), self.tensor(real), onednn)
        model.set_output_embeddings(self.head)
        # Recurrent layers can go on from their cache only one token at a time.
        layers = {type(layer) for layer in self.new_cache(1).layers}
        self.resumable = layers <= {RoomyLayer, DynamicSlidingWindowLayer}

    @classmethod
    def load(cls, folder: Path, dtype: str, place: str | torch.device, real: Array) -> "Network":
        spill = tempfile.TemporaryDirectory(prefix="noken-")
        try:
            model, report = AutoModelForCausalLM.from_pretrained(
                folder,
                dtype=dtype,
                device_map=None if place == torch.device("cpu") else place,
                offload_folder=spill.name,
                trust_remote_code=False,
                output_loading_info=True,
            )
        except (OSError, SafetensorError, RuntimeError) as error:
            raise NokenError(
                f"model: the weights in {folder} do not load: {str(error).splitlines()[0]}",
                "Download or save them again.",
            ) from error
        if missing := sorted(report["missing_keys"]):
            raise NokenError(
                f"model: the checkpoint in {folder} lacks weights, such as {missing[0]}.",
                "Choose a model that was saved as a causal language model.",
            )
        model.spill = spill  # lives as long as the weights that it may hold
        return cls(model, real)

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def embed(self, ids: Any) -> Tensor:
        """Call the module rather than index its weights: Gemma scales inside it."""
        return self.embedding(self.tensor(ids).long())

    def new_cache(self, capacity: int) -> Cache:
        return roomy_cache(self.model.config, capacity)

    def logits(self, inputs: Tensor, cache: Cache | None, keep: int = 1, **extra: Tensor) -> Tensor:
        """[rows, keep, vocabulary], for the last `keep` of the embeddings [rows, steps, width]."""
        output = self.model(
            inputs_embeds=inputs,
            cache=cache,
            use_cache=cache is not None,
            logits_to_keep=keep,
            **extra,
        )
        return output.logits[:, -keep:]

    def choose(self, inputs: Tensor, cache: Cache) -> Tensor:
        """[rows]: the real token most likely to come next."""
        self.head.choosing = True
        try:
            self.logits(inputs, cache)
        finally:
            self.head.choosing = False
        return self.head.choice.to(self.device)

    def log_probabilities(self, logits: Tensor) -> Tensor:
        """As the model gives them, but with padding rows struck out afterwards."""
        scores = logits.to(self.device).log_softmax(dim=-1)
        self.require(~scores[..., 0].isnan().any())
        return scores.add_(self.head.padding)

    def require(self, finite: Tensor) -> None:
        """An overflow would otherwise be stored as the model's answer."""
        if not finite:
            raise NokenError(
                f"the model's numbers overflowed in {str(self.dtype).removeprefix('torch.')}.",
                'Use smaller vectors, or a dtype with more range: "bfloat16" or "float32".',
            )


def _home(model: Any) -> torch.device:
    """Offloaded weights are on the meta device, and accelerate fetches their inputs itself."""
    device: torch.device = model.get_input_embeddings().weight.device
    return torch.device("cpu") if device.type == "meta" else device
