"""The model's state on reading a word, whatever text the word came from."""

from collections.abc import Sequence

import torch
from torch import Tensor

from generator.model.network import Tokens
from generator.model.ways import Way
from generator.space.table import Array

# Here the model is about to name the word's topic in English, whatever its language or its form.
GLOSSARY = "Topics:\n Hund: animals\n sailed: sea\n 时间: time\n fromage: food\n{}:"
ROWS = 192
LONGEST = 12  # tokens that are read of one word


@torch.inference_mode()
def read(way: Way, opening: list[int], entries: Sequence[list[int]]) -> list[Array]:
    """What the output layer is given after each. All are of one length."""
    network = way.network
    rows = network.tensor([opening + entry for entry in entries])
    states: list[Tensor] = []

    def keep(module: object, inputs: tuple[Tensor, ...]) -> None:
        states.append(inputs[0][:, -1].float())

    head = network.model.get_output_embeddings()
    with head.register_forward_pre_hook(keep), network.without_logits():
        way.batch(rows.shape[1]).read(Tokens(rows, slot=len(opening)))
    own = torch.cat(states)[-len(entries) :]  # after the shared opening
    network.require(own.isfinite().all())
    return list(own.cpu().numpy())
