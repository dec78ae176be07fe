"""Definitions on a GPU, with random weights in GPT-J's shape, so that nothing is downloaded."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM, GPTJConfig

from benchmarks.baselines import Plain
from benchmarks.harness import header, open_model, row, timed
from benchmarks.miniatures import word_tokenizer
from benchmarks.model_speed import ours
from generator.model import memory
from generator.model.engine import Engine
from generator.model.network import Network

GPT_J = {"vocab_size": 50400, "n_embd": 4096, "n_layer": 28, "n_head": 16, "rotary_dim": 64}


def run(device: str, shape: dict[str, int] = GPT_J, count: int = 2048) -> None:
    config = GPTJConfig(**shape, bos_token_id=0, eos_token_id=0)
    with tempfile.TemporaryDirectory() as folder:
        config.save_pretrained(folder)
        word_tokenizer(config.vocab_size - 143).save_pretrained(folder)
        model = open_model(str(Path(folder)), device)
    with model.device:
        weights = AutoModelForCausalLM.from_config(config, dtype=torch.float16).eval()
    vectors = np.random.RandomState(0).normal(0, 0.02, (count, config.n_embd))

    plain, runs = Plain(model, weights), []
    plain.define(vectors[:8], 8)
    for batch in (count // 16, count // 4, count):
        try:
            runs.append(timed(partial(plain.define, vectors, batch)))
        except torch.OutOfMemoryError:
            break
    theirs, slow = min(runs, key=lambda result: result[1])
    memory.release()
    model.engine = Engine(lambda: Network(weights, model.vocabulary))  # it changes them, so second
    ours(model, vectors[:8])
    found, fast = timed(partial(ours, model, vectors))
    name = torch.cuda.get_device_name() if model.device.type == "cuda" else model.device.type
    same = sum(a == b for a, b in zip(found, theirs, strict=True))
    header(f"{name}, float16", "Noken", "`generate`", "Ratio", "Same results")
    row(
        f"{count} definitions",
        f"{count / fast:.0f}/s",
        f"{count / slow:.0f}/s",
        f"{slow / fast:.2f}x",
        f"{same} of {count}",
    )
