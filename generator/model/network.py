"""A loaded transformers model, called on token ids, with a vector in the place of one of them."""

import inspect
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import align_module_device
from safetensors import SafetensorError
from torch import Tensor
from transformers import AutoModelForCausalLM, Cache

from generator.errors import NokenError
from generator.model import kernels, memory
from generator.model.devices import Placement
from generator.model.head import Head, widen
from generator.model.vocabulary import Vocabulary
from generator.space.table import Array

Frame = tuple[list[int], list[int]]  # the prompt's tokens before and after its slot
ANOTHER_MODEL = "Choose another model. docs/models.md says which ones work."


@dataclass(frozen=True)
class Tokens:
    """What a model reads. In a prompt, the embedding at `slot` is replaced by `vectors`."""

    ids: Tensor  # [rows, steps]
    vectors: Tensor | None = None  # [rows, width]
    slot: int = 0

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def steps(self) -> int:
        return self.ids.shape[1]

    def select(self, rows: Tensor) -> "Tokens":
        vectors = None if self.vectors is None else self.vectors[rows]
        return Tokens(self.ids[rows], vectors, self.slot)

    def then(self, later: Tensor) -> "Tokens":
        return Tokens(torch.cat([self.ids, later], dim=1), self.vectors, self.slot)


class Network:
    """Until `tune` is called the model is untouched, except that its head computes in float32."""

    def __init__(self, model: Any, vocabulary: Vocabulary) -> None:
        # TF32 keeps ten bits of each factor, and rounding looks like decay.
        torch.set_float32_matmul_precision("highest")
        self.model = model.eval().requires_grad_(False)
        self.vocabulary, self.name = vocabulary, vocabulary.name
        self.embedding = model.get_input_embeddings()
        self.device = self.embedding(torch.zeros(1, dtype=torch.long, device=_home(model))).device
        self.dtype = model.dtype
        self.places = {weight.device.type for weight in model.parameters()}  # "meta": offloaded
        if self.dtype != torch.float32 and model.get_output_embeddings() is not None:
            widen(model.get_output_embeddings())
        self.arguments = set(inspect.signature(model.forward).parameters)
        self.padding = torch.full((vocabulary.rows,), -torch.inf, device=self.device)
        self.padding[self.tensor(vocabulary.real)] = 0
        # The id that goes with a vector. Models treat special ids, which come first or last, apart.
        self.stand_in = int(vocabulary.real[len(vocabulary.real) // 2])
        self.head: Head | None = None

    @classmethod
    def load(cls, folder: Path, dtype: str, place: Placement, vocabulary: Vocabulary) -> "Network":
        memory.keep_what_is_freed()
        spill = tempfile.TemporaryDirectory(prefix="noken-")
        try:
            model, report = AutoModelForCausalLM.from_pretrained(
                folder,
                dtype=dtype,
                device_map=place.device_map,
                max_memory=place.budgets,
                offload_folder=spill.name,
                trust_remote_code=False,
                output_loading_info=True,
            )
        except Exception as error:
            if memory.is_exhausted(error):
                raise
            damaged = isinstance(error, OSError | SafetensorError | RuntimeError)
            raise NokenError(
                f"model: the weights in {folder} do not load: {_cause(error)}",
                "Download or save them again." if damaged else ANOTHER_MODEL,
            ) from error
        if missing := sorted(report["missing_keys"]):
            raise NokenError(
                f"model: the checkpoint in {folder} lacks weights, such as {missing[0]}.",
                "Choose a model that was saved as a causal language model.",
            )
        model.spill = spill  # lives as long as the weights that it may hold
        return cls(model, vocabulary)

    def tune(self) -> None:
        """Put faster layers and a faster head in the place of the model's own."""
        pack = self.places == {"cpu"} and self.dtype == torch.float32 and kernels.can_pack()
        kernels.tune(self.model, pack)
        self.head = Head(self.model.get_output_embeddings(), self.padding, pack)
        self.model.set_output_embeddings(self.head)

    def without_logits(self) -> AbstractContextManager[None]:
        """For a pass whose logits will not be read. They may then be left out."""
        return self.head.idle() if self.head else nullcontext()

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.device)

    def embed(self, ids: Any) -> Tensor:
        """Call the module rather than index its weights: Gemma scales inside it."""
        return self.embedding(self.tensor(ids).long())

    def output_table(self) -> Array:
        """[rows, width]: the vectors by which the last layer scores each token."""
        layer = self.head.linear if self.head else self.model.get_output_embeddings()
        with align_module_device(layer):  # it may be offloaded
            return layer.weight.detach().float().cpu().numpy()

    def prompt(self, frame: Frame, vectors: Array) -> Tokens:
        before, after = frame
        ids = self.tensor([*before, self.stand_in, *after]).repeat(len(vectors), 1)
        return Tokens(ids, self.tensor(vectors.astype("float32")).to(self.dtype), len(before))

    def logits(
        self, tokens: Tokens, keep: int = 1, cache: Cache | None = None, **extra: Tensor
    ) -> Tensor:
        """[rows, keep, vocabulary], for the last `keep` steps."""
        options: dict[str, Any] = {"use_cache": cache is not None, "logits_to_keep": keep, **extra}
        if cache is not None:
            options["cache"] = cache
        try:
            with self._injecting(tokens):
                return self.model(input_ids=tokens.ids, **options).logits[:, -keep:]
        except Exception as error:
            if memory.is_exhausted(error):
                raise
            wider = 'Set dtype = "float32", or choose another model.'
            raise NokenError(
                f"model: `{self.name}` fails on {tokens.steps} tokens: {_cause(error)}",
                ANOTHER_MODEL if self.dtype == torch.float32 else wider,
            ) from error

    @contextmanager
    def _injecting(self, tokens: Tokens) -> Iterator[None]:
        """Ids are passed, not `inputs_embeds`, for which some models skip a multiplier."""

        def replace(module: object, ids: object, embeddings: Tensor) -> None:
            if tokens.vectors is not None:
                embeddings[:, tokens.slot] = tokens.vectors.to(embeddings.device)

        with self.embedding.register_forward_hook(replace):
            yield

    def log_probabilities(self, logits: Tensor) -> Tensor:
        """As the model gives them, but with padding rows struck out afterwards."""
        scores = logits.to(self.device).log_softmax(dim=-1, dtype=torch.float32)
        self.require(~scores[..., 0].isnan().any())
        return self.strike_padding(scores)

    def strike_padding(self, scores: Tensor) -> Tensor:
        """In place. A few models have more or fewer logits than embeddings."""
        width = min(scores.shape[-1], len(self.padding))
        return scores[..., :width].add_(self.padding[:width])

    def require(self, finite: Tensor) -> None:
        """An overflow would otherwise be stored as the model's answer."""
        if not finite:
            raise NokenError(
                f"the model's numbers overflowed in {str(self.dtype).removeprefix('torch.')}.",
                'Use smaller vectors, or a dtype with more range: "bfloat16" or "float32".',
            )


def _cause(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def _home(model: Any) -> torch.device:
    """Offloaded weights are on the meta device, and accelerate fetches their inputs itself."""
    device: torch.device = model.get_input_embeddings().weight.device
    return torch.device("cpu") if device.type == "meta" else device
