"""How often decoding would wait for an accelerator, counted on the CPU."""

from collections import Counter

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.harness import open_model, zone_points
from generator.model import decoding, kernels
from generator.source import defaults

# Each gives the host a number, or has a shape that depends on one.
WAITING = {"_local_scalar_dense", "item", "is_nonzero", "equal", "nonzero", "masked_select"}
WAITING |= {"unique", "_unique2", "unique_consecutive", "bincount"}
INDEXING = {"index", "index_put", "index_put_", "_index_put_impl_"}


class Waits(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = Counter()

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        name = operator.overloadpacket.__name__
        by_mask = name in INDEXING and any(x is not None and x.dtype == torch.bool for x in args[1])
        by_counts = name == "repeat_interleave" and "Tensor" in operator.name()
        if name in WAITING or by_mask or by_counts:
            self.seen[name] += 1
        return operator(*args, **(kwargs or {}))


def test_the_count_sees_masks_and_numbers():
    values = torch.arange(4)
    with torch.inference_mode(), Waits() as waits:
        values[values > 1].sum().item()
        bool(values.any())
        values[torch.tensor([1])]
    assert waits.seen.total() == 3


@pytest.mark.parametrize("architecture", ["gptj", "llama", "gpt2"])
def test_a_batch_with_stops_waits_a_few_times(architecture, tiny_model, monkeypatch):
    monkeypatch.setattr(kernels, "can_pack", lambda: False)  # which only a CPU can
    model = open_model(str(tiny_model(architecture)))
    model.vocabulary.stops[::9] = True
    vectors = zone_points(model, 200)

    def define():
        return list(model.define(defaults.PROMPT, defaults.LENGTH, vectors))

    expected = define()
    lengths = {len(ids) for ids in expected}
    assert min(lengths) < decoding.ACCELERATOR_STRIDE < max(lengths)  # so rows are dropped
    monkeypatch.setattr(decoding, "CPU_STRIDE", decoding.ACCELERATOR_STRIDE)
    with Waits() as waits:
        assert define() == expected
    # Two for each look at what has finished, one for the shared prefix and one for overflow.
    assert waits.seen.total() <= 6, waits.seen
