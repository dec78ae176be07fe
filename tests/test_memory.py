"""Too little memory means smaller batches or a clear error."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

from benchmarks.harness import open_model, zone_points
from generator.errors import NokenError
from generator.model import devices, memory
from generator.model.encoder import Encoder
from generator.model.head import Head
from generator.model.model import Model
from generator.results.pins import Pins
from generator.source import defaults
from tests.conftest import POEM

NO_ROOM = "DefaultCPUAllocator: can't allocate memory: you tried to allocate 9000000000 bytes."
GROUPS = {
    "v2": (
        "0::/pod/box",
        {
            "pod/memory.max": "9000",
            "pod/memory.current": "8000",
            "pod/memory.stat": "anon 5000\nactive_file 1000\ninactive_file 2000",
            "pod/box/memory.max": "max",
            "pod/box/memory.current": "7000",
            "pod/box/memory.stat": "anon 5000",
        },
    ),
    "v1, with its own group mounted as the root": (
        "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f",
        {
            "memory/memory.limit_in_bytes": "9000",
            "memory/memory.usage_in_bytes": "8000",
            "memory/memory.stat": "total_active_file 1000\ntotal_inactive_file 2000",
        },
    ),
}


@pytest.mark.parametrize("version", GROUPS)
def test_a_containers_limit_counts(version, site, tmp_path, monkeypatch):
    own, files = GROUPS[version]
    for name, content in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(memory, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    assert memory.available() == 4000
    site.exhibit("zone", "token-zone", samples=3)
    assert "is free on cpu" in site.fail("--device", "cpu")


def cramp(monkeypatch, most, words=NO_ROOM):
    """Fail in the last layer, when the cache has been written to. Returns the sizes refused."""
    forward, refused = Head.forward, []

    def cramped(self, hidden):
        if (size := hidden.shape[0] * hidden.shape[1]) > most:
            refused.append(size)
            raise RuntimeError(words)
        return forward(self, hidden)

    monkeypatch.setattr(Head, "forward", cramped)
    return refused


def grow(model):
    branches = model.branches(defaults.PROMPT, 3, model.space.table[40])
    branches.top([()], 1)
    branches.top([(token,) for token in range(40)], 1)
    return branches.top([(token, 7) for token in range(40)], 3)


WORK = {
    "growing a tree": grow,
    "reading a text": lambda model: model.predict(model.vocabulary.encode(POEM)[:90], 80),
    "sampling a text": lambda model: model.sample(np.random.RandomState(0).rand(30, 6)),
    "reading words": lambda model: model._read_words([*"abcdefghijklmnopqrstuvwxyz"]),
    "writing a definition": lambda m: list(m.define(defaults.PROMPT, 1, zone_points(m, 30))),
}


@pytest.mark.parametrize("doing", WORK)
def test_work_backs_off_and_at_last_explains(doing, tiny_model, monkeypatch):
    model = open_model(str(tiny_model("llama")))
    expected = np.array(WORK[doing](model))
    refused = cramp(monkeypatch, 12)
    assert np.array(WORK[doing](model)) == pytest.approx(expected, abs=1e-4)
    assert refused
    cramp(monkeypatch, 0)
    with pytest.raises(NokenError, match=f"cpu ran out of memory while {doing}"):
        WORK[doing](model)


@pytest.mark.parametrize(
    "words",
    [
        "MPS backend out of memory (MPS allocated: 17.4 GB, other allocations: 1 MB)",
        "Invalid buffer size: 21.6 GB",
        "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
    ],
)
def test_an_accelerators_words_for_it_are_known(words, tiny_model, monkeypatch):
    model, write = open_model(str(tiny_model("llama"))), WORK["writing a definition"]
    expected = write(model)
    refused = cramp(monkeypatch, 12, words)
    assert (write(model), bool(refused)) == (expected, True)


def test_the_encoder_backs_off(tiny_encoder, tmp_path, monkeypatch):
    identity = Pins(tmp_path).encoder(tiny_encoder, None)
    texts, read = [f"a {letter}" for letter in "abcdefghijklmnop"], Encoder._read
    expected = Encoder(identity).encode(texts)

    def cramped(self, rows):
        if len(rows) > 3:
            raise RuntimeError(NO_ROOM)
        return read(self, rows)

    monkeypatch.setattr(Encoder, "_read", cramped)
    assert Encoder(identity).encode(texts) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(
    "error", [RuntimeError(NO_ROOM), MemoryError(), OSError(12, "Cannot allocate memory")]
)
def test_running_out_while_loading_says_so(site, monkeypatch, error):
    def load(*arguments, **options):
        raise error

    monkeypatch.setattr(AutoModelForCausalLM, "from_pretrained", load)
    site.exhibit("zone", "token-zone", samples=3)
    message = site.fail("--device", "cpu")
    assert "cpu ran out of memory while loading" in message
    assert "again" not in message


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_an_offloaded_model_does_not_leave_the_cpu(dtype, tiny_model, monkeypatch):
    model = Model(replace(open_model(str(tiny_model("gptj"))).identity, dtype=dtype), "cpu")
    vectors = zone_points(model, 3)
    expected = list(model.define(defaults.PROMPT, 5, vectors))
    monkeypatch.setattr(devices, "free_bytes", lambda device: 2 * model.vocabulary.parameters)
    control = Model(replace(model.identity, may_offload=True), "cpu")
    with monkeypatch.context() as gpu:
        gpu.setattr(torch.cuda, "is_available", lambda: True)
        gpu.setattr(torch.cuda, "device_count", lambda: 1)
        assert set(control.check_fit().budgets) == {"cpu"}
    assert list(control.define(defaults.PROMPT, 5, vectors)) == expected
    assert "disk" in control.network.model.hf_device_map.values()
    assert not control.engine.announced
