"""Other engines that take input vectors in float32. Needs `pip install -e ".[engines]"`.

ONNX Runtime and OpenVINO run one exported step of the model, in a loop that shares the prompt's
prefix and drops finished rows as Noken's does, so that the engines are compared and not the loops.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

from benchmarks.baselines import Plain
from benchmarks.harness import header, row, timed, zone_points
from benchmarks.model_speed import ours
from generator.model.model import Model
from generator.source import defaults
from generator.space.table import Array

COUNT = 512
Engine = Callable[[list[Array]], list[Array]]


class Step(torch.nn.Module):
    """(embeddings, positions, mask, keys and values…) → (next token, keys and values…)"""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: Any, positions: Any, mask: Any, *past: Any) -> Any:
        cache = DynamicCache()
        for layer in range(len(past) // 2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        hidden = self.network.base_model(
            inputs_embeds=inputs, position_ids=positions, attention_mask=mask, cache=cache
        ).last_hidden_state
        best = self.network.lm_head(hidden[:, -1]).argmax(dim=1)
        return best, *(states for layer in cache.layers for states in (layer.keys, layer.values))


def _feed(inputs: Array, past: list[Array]) -> list[Array]:
    seen, new = past[0].shape[2], inputs.shape[1]
    mask = np.triu(np.full((new, seen + new), -1e30, np.float32), seen + 1)[None, None]
    return [inputs, np.arange(seen, seen + new)[None], mask, *past]


def _export(plain: Plain, inputs: Array, past: list[Array], path: Path) -> list[str]:
    names = ["inputs", "positions", "mask", *(f"past{i}" for i in range(len(past)))]
    axes = [
        {0: "rows", 1: "new"},
        {1: "new"},
        {2: "new", 3: "all"},
        *[{0: "rows", 2: "seen"}] * len(past),
    ]
    example = tuple(map(torch.tensor, _feed(inputs, past)))
    shapes = dict(zip(names, axes, strict=True))
    torch.onnx.export(
        Step(plain.network).eval(),
        example,
        path,
        input_names=names,
        dynamic_axes=shapes,
        dynamo=False,
    )
    return names


def _decode(engine: Engine, model: Model, inputs: Array, prefix: list[Array]) -> list[list[int]]:
    written: list[list[int]] = [[] for _ in inputs]
    rows, past = np.arange(len(inputs)), [states.repeat(len(inputs), axis=0) for states in prefix]
    for _ in range(defaults.LENGTH):
        best, *past = engine(_feed(inputs, past))
        for index, token in zip(rows, best.tolist(), strict=True):
            written[index].append(token)
        going = ~model.vocabulary.stops[best]
        if not going.any():
            break
        if not going.all():
            rows, best, past = rows[going], best[going], [states[going] for states in past]
        inputs = model.space.table[best][:, None]
    return written


def run(model: Model) -> None:
    import onnxruntime
    import openvino

    plain, vectors = Plain(model), zone_points(model, COUNT)
    # The better of two runs, as each engine has.
    found, fast = min((timed(partial(ours, model, vectors)) for _ in range(2)), key=lambda x: x[1])
    header(f"{model.identity.name}: engine", "Noken", "Engine", "Ratio", "Same results")

    def report(name: str, define: Callable[[int], list[list[int]]], batches: list[int]) -> None:
        (theirs, slow), batch = min(
            ((timed(partial(define, b)), b) for b in batches), key=lambda x: x[0][1]
        )
        same = f"{sum(a == b for a, b in zip(found, theirs, strict=True))} of {COUNT}"
        row(
            f"{name}, batch {batch}",
            f"{COUNT / fast:.1f}/s",
            f"{COUNT / slow:.1f}/s",
            f"{slow / fast:.2f}x",
            same,
        )

    split = len(model.vocabulary.frame(defaults.PROMPT)[0])
    inputs = plain.embed(vectors, defaults.PROMPT)
    with torch.inference_mode():
        layers = plain.network(inputs_embeds=inputs[:1, :split]).cache.layers
    prefix = [states.numpy() for layer in layers for states in (layer.keys, layer.values)]
    rest = inputs[:, split:].numpy().copy()

    def looped(engine: Engine, batch: int) -> list[list[int]]:
        parts = np.split(rest, COUNT // batch)
        return [ids for part in parts for ids in _decode(engine, model, part, prefix)]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "step.onnx")
        names = _export(plain, rest[:2], [states.repeat(2, axis=0) for states in prefix], path)
        session = onnxruntime.InferenceSession(path)
        onnx = partial(looped, lambda feed: session.run(None, dict(zip(names, feed, strict=True))))
        report("ONNX Runtime", onnx, [128, 256])
        compiled = openvino.Core().compile_model(path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
        report(
            "OpenVINO",
            partial(looped, lambda feed: list(compiled(feed).to_tuple())),
            [128, 256],
        )

    def static(batch: int) -> list[list[int]]:
        return plain.define(vectors, batch, cache_implementation="static")

    plain.network.forward = torch.compile(plain.network.forward, dynamic=False)
    list(
        plain.define(vectors[:128], 128, cache_implementation="static")
    )  # compiling is not counted
    report("`torch.compile`, static cache", static, [128])
