"""Every causal type that transformers has, built tiny, against its own forward pass on token ids.

The truth here shares no code with Noken's: no cache, no batch and no hook. A point between tokens
is written into a padding row of the embedding's weights, and then passed by that row's id.
"""

import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForCausalLM
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from benchmarks import miniatures
from benchmarks.harness import header, open_model, row
from benchmarks.miniatures import ROWS, TOKENS
from generator.errors import NokenError
from generator.model.model import Model
from generator.source import defaults
from generator.space import trees

TOLERANCE = 1e-3  # nats
WORDS = [20, 21, 22]  # tokens that are defined by their own rows
PAIRS = {spare: (spare - 200, spare - 100) for spare in range(TOKENS, ROWS - 2)}  # and nokens


class Truth:
    def __init__(self, folder: Path) -> None:
        self.model = AutoModelForCausalLM.from_pretrained(folder, dtype="float32").eval()
        embedding = self.model.get_input_embeddings()
        weight = embedding.weight.detach().clone()  # a tied head keeps the old rows
        for spare, (first, second) in PAIRS.items():
            weight[spare] = weight[first] - weight[second] / 2
        embedding.weight = torch.nn.Parameter(weight, requires_grad=False)
        self.nokens = {spare: embedding(torch.tensor(spare)).detach().numpy() for spare in PAIRS}

    @torch.inference_mode()
    def scores(self, ids: list[int]) -> Tensor:
        """[positions, real tokens]: the log probability of each token's coming next."""
        logits = self.model(input_ids=torch.tensor([ids]), use_cache=False).logits
        return logits[0].log_softmax(dim=-1)[:, :TOKENS]

    def stepwise(self, ids: list[int], count: int) -> Tensor:
        """The scores at the last `count` positions, each from a pass that ends there."""
        ends = range(len(ids) - count + 1, len(ids) + 1)
        return torch.stack([self.scores(ids[:end])[-1] for end in ends])

    def writes(self, text: list[int], ids: list[int]) -> bool:
        """Whether `ids` are the best tokens at the last places of `text`."""
        # One pass is quicker, and differs only if the model minds the text's whole length.
        at_once = self.scores(text)[-len(ids) :]
        return _are_best(ids, at_once) or _are_best(ids, self.stepwise(text, len(ids)))

    def is_causal(self) -> bool:
        ids = list(range(20, 50))
        return _near(self.scores(ids)[:25], self.scores(ids[:25] + ids[:5])[:25])


def _near(ours: object, theirs: Tensor) -> bool:
    return bool((torch.as_tensor(ours) - theirs).abs().max() < TOLERANCE)


def _are_best(tokens: list[int], scores: Tensor) -> bool:
    return _near(scores[range(len(tokens)), tokens], scores.amax(dim=1))


def _definitions(model: Model, truth: Truth, length: int) -> bool:
    before, after = model.vocabulary.frame(defaults.PROMPT)
    vectors = {word: model.space.table[word] for word in WORDS} | truth.nokens
    found = model.define(defaults.PROMPT, length, vectors.values())
    for token, ids in zip(vectors, found, strict=True):
        text = [*before, token, *after, *ids[:-1]]
        stops = model.vocabulary.stops[ids]
        whole = not stops[:-1].any() and (stops[-1] or len(ids) == length)
        if not (whole and truth.writes(text, ids)):
            return False
    return True


def _trees(model: Model, truth: Truth, length: int) -> bool:
    """Each batch holds paths of several lengths."""
    before, after = model.vocabulary.frame(defaults.PROMPT)
    branches = model.branches(defaults.PROMPT, length, truth.nokens[TOKENS])
    trunk = tuple(range(30, 30 + length))
    for depth in range(length):
        paths: list[trees.Path] = [trunk[:depth]]
        paths += [(*trunk[:fork], 100 + depth) for fork in {0, depth // 2} if fork < depth]
        for path, options in zip(paths, branches.top(paths, 3), strict=True):
            scores = truth.scores([*before, TOKENS, *after, *path])[-1]
            ids, chances = map(list, zip(*options, strict=True))
            if not (_near(np.log(chances), scores[ids]) and _near(scores[ids], scores.topk(3)[0])):
                return False
    return True


def _predictions(model: Model, truth: Truth, length: int) -> bool:
    ids = np.random.RandomState(0).randint(4, TOKENS, length).tolist()
    count = length - 4
    predicted, surprisal = model.predict(ids, count)
    scores = truth.scores([model.vocabulary.start_id, *ids[:-1]])[-count:]
    actual = scores[range(count), ids[-count:]]
    return _are_best(predicted.tolist(), scores) and _near(-surprisal, actual)


def _reference(model: Model, truth: Truth, length: int) -> bool:
    chances = np.random.RandomState(0).random_sample((2, length))
    for chance, ids, predicted in zip(chances, *model.sample(chances), strict=True):
        scores = truth.stepwise([model.vocabulary.start_id, *ids[:-1].tolist()], length)
        shares = scores.softmax(dim=1).numpy()
        upper = shares.cumsum(axis=1)[range(length), ids]
        lower = upper - shares[range(length), ids]
        drawn = ((lower - TOLERANCE < chance) & (chance < upper + TOLERANCE)).all()
        if not (drawn and _are_best(predicted.tolist(), scores)):
            return False
    return True


# Each is tried within the miniatures' shortest window, and beyond their longest.
TESTS: dict[str, tuple[Callable[[Model, Truth, int], bool], list[int]]] = {
    "definitions": (_definitions, [7, 17]),
    "trees": (_trees, [6, 16]),
    "predictions": (_predictions, [15, 300]),
    "reference": (_reference, [14, 26]),
}


@dataclass(frozen=True)
class Outcome:
    verdict: str  # working, refused, wrong, crashed, or not built
    detail: str


def examine(folder: Path) -> Outcome:
    """What becomes of the miniature in `folder`."""
    wrong, refusals = [], []
    try:
        model, truth = open_model(str(folder)), Truth(folder)
        for sort, (test, lengths) in TESTS.items():
            try:
                if not (all(test(model, truth, n) for n in lengths) and truth.is_causal()):
                    wrong.append(sort)
            except NokenError as error:
                refusals.append(error.problem)
    except NokenError as error:
        refusals.append(error.problem)
    except Exception as error:
        return Outcome("crashed", _summary(error))
    if wrong:
        return Outcome("wrong", ", ".join(wrong))
    if refusals:
        return Outcome("refused", refusals[0])
    return Outcome("working", _paths(model))


def _paths(model: Model) -> str:
    """For each use in short texts; and whether there are longer ones that go without a cache."""
    engine, uses = model.engine, defaultdict(list)
    for (use, long), way in engine.ways.items():
        if not long:
            uses[way.name].append(use.name)
    parts = [name if len(uses) == 1 else f"{name} ({', '.join(uses[name])})" for name in uses]
    if "cached" in uses and any(long for _, long in engine.ways):
        parts.append(f"no cache beyond {engine.horizon} tokens")
    if engine.network.head is None:
        parts.append("its own layers")
    return "; ".join(parts)


def _summary(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:100]}"


def _build_and_examine(model_type: str) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            folder = miniatures.make(model_type, Path(scratch, model_type))
        except Exception as error:
            return Outcome("not built", _summary(error))
        return examine(folder)


def run(types: list[str]) -> bool:
    """Print each type's outcome, and the totals. False if any is wrong or crashes."""
    totals = Counter[str]()
    header("Type", "Outcome", "Path or reason")
    for model_type in types or MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(StringIO()):
            outcome = _build_and_examine(model_type)
        totals[outcome.verdict] += 1
        row(model_type, outcome.verdict, outcome.detail)
    verdicts = ("working", "refused", "wrong", "crashed", "not built")
    print(f"\n{totals.total()} types: " + ", ".join(f"{totals[v]} {v}" for v in verdicts))
    return not totals["wrong"] and not totals["crashed"]
