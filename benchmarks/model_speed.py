"""Each of the model's fast paths beside its baseline, with a check that their results are equal."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from benchmarks.baselines import Plain
from benchmarks.harness import SHOWCASE, header, row, timed, zone_points
from generator.model import kernels
from generator.model.model import Model
from generator.questions.growing import Grow
from generator.questions.predicting import WINDOW, windows
from generator.source import defaults
from generator.space.points import Written
from generator.space.table import Array

BATCHES = (64, 128, 256, 512)


def ours(model: Model, vectors: Array) -> list[list[int]]:
    return list(model.define(defaults.PROMPT, defaults.LENGTH, vectors))


def definitions(model: Model, plain: Plain, count: int) -> None:
    vectors = zone_points(model, count)
    ours(model, vectors[:32])  # once-only work, such as packing the head, is start-up

    def rate(batch: int, total: int) -> float:
        return total / timed(lambda: plain.define(vectors[:total], batch))[1]

    rates = {batch: rate(batch, batch) for batch in BATCHES if batch <= max(count, BATCHES[0])}
    best = max(rates, key=rates.__getitem__)
    row(
        "`generate` by batch size",
        "",
        ", ".join(f"{b}: {r:.1f}/s" for b, r in rates.items()),
        "",
        "",
    )
    for size in (32, count):
        theirs, slow = timed(partial(plain.define, vectors[:size], best))
        found, fast = timed(partial(ours, model, vectors[:size]))
        gaps = [plain.gap(*x) for x in zip(vectors, found, theirs, strict=False) if x[1] != x[2]]
        same = f"{size - len(gaps)} of {size}" + (
            f"; logit gaps to {max(gaps):.1e}" if gaps else ""
        )
        speeds = f"{size / fast:.1f}/s", f"{size / slow:.1f}/s", f"{slow / fast:.2f}x"
        row(f"{size} definitions; `generate`, batch {min(best, size)}", *speeds, same)
    single = rate(1, 12)
    row(
        "The same; `generate` one at a time",
        "",
        f"{single:.2f}/s",
        f"{count / fast / single:.1f}x",
        "",
    )

    # The layers' float32 products and nothing else, at the best speed seen for a product.
    body = sum(
        weight.numel() for weight in plain.network.base_model.parameters() if weight.ndim == 2
    )
    body -= sum(m.weight.numel() for m in plain.network.modules() if type(m) is torch.nn.Embedding)
    written, after = (
        np.mean([len(ids) for ids in found]),
        len(model.vocabulary.frame(defaults.PROMPT)[1]),
    )
    speed = _product_speed()
    ceiling = speed / (2 * body * (written + after))
    share = f"{count / fast / ceiling:.0%}"
    row(f"The same; ceiling at {speed / 1e9:.0f} GFLOP/s", "", f"{ceiling:.1f}/s", share, "")


def _product_speed() -> float:
    inputs, weight = torch.randn(512, 768), torch.randn(2304, 768)
    products: list[Callable[[], object]] = [
        partial(torch.nn.functional.linear, inputs, weight),
        lambda: inputs.numpy() @ weight.numpy().T,
    ]
    if kernels.can_pack():
        products.append(partial(kernels.PackedLinear(weight, None), inputs))
    return 2 * 512 * weight.numel() / min(timed(f)[1] for f in products for _ in range(30))


def tree(model: Model, plain: Plain, nodes: int) -> None:
    point = Written(" thief")
    question = Grow(model.identity, defaults.TREE_PROMPT, defaults.LENGTH, point, 5, 1e-9, nodes)
    grown, fast = timed(lambda: question.answer(model, 0).nodes)
    paths: list[tuple[int, ...]] = [()]
    for node in grown:
        paths.append((*paths[node.parent], node.id))
    # The baseline needs a pass for every node that could have children. A sample is timed.
    inner = [0, *(i for i, node in enumerate(grown, 1) if not node.ended)]
    vector, sample = point.locate(model.space), inner[:: max(1, len(inner) // 60)]
    chances, slow = timed(
        lambda: {i: plain.next_logits(vector, question.prompt, paths[i]).softmax(0) for i in sample}
    )
    slow *= len(inner) / len(sample)
    before = [1.0, *(node.p for node in grown)]
    error = max(
        abs(node.p / before[node.parent] / float(chances[node.parent][node.id]) - 1)
        for node in grown
        if node.parent in chances
    )
    times = f"{fast:.1f} s", f"{slow:.0f} s", f"{slow / fast:.1f}x"
    row(f"Tree of {len(paths):,} nodes; a pass for each", *times, f"within {error:.0e}")


def predictions(model: Model, plain: Plain, tokens: int) -> None:
    text = "\n\n".join(path.read_text("utf-8") for path in sorted(SHOWCASE.glob("texts/*.txt")))
    ids = (model.vocabulary.encode(text) * 10)[:tokens]
    parts = [
        (ids[a:c], c - b) for a, b, c in windows(len(ids), min(WINDOW, model.vocabulary.context))
    ]
    model.predict(ids[:8], 8)
    found, fast = timed(lambda: np.hstack([model.predict(*part) for part in parts]))
    theirs, slow = timed(lambda: np.hstack([plain.predict(*part) for part in parts]))
    same = f"{(found[0] == theirs[0]).sum():,} of {len(ids):,}"
    row(
        f"Predictions, {len(ids):,} tokens; plain pass",
        f"{fast:.1f} s",
        f"{slow:.1f} s",
        f"{slow / fast:.2f}x",
        same,
    )


def run(model: Model, quick: bool) -> None:
    plain = Plain(model)
    header(f"{model.identity.name}: work; baseline", "Noken", "Baseline", "Ratio", "Same results")
    definitions(model, plain, 128 if quick else 1000)
    for nodes in (1000,) if quick else (1000, 10_000):
        tree(model, plain, nodes)
    for tokens in (300, 2000) if quick else (300, 10_000):
        predictions(model, plain, tokens)
