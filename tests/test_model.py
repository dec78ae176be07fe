"""The fast paths give what plain transformers gives."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM

from benchmarks import gpu
from benchmarks.baselines import Plain
from benchmarks.harness import open_model, zone_points
from generator.model import decoding, devices, engine, hub, kernels
from generator.model.engine import Engine
from generator.model.model import Model
from generator.model.network import Network
from generator.model.shortlist import Shortlist, can_shortlist
from generator.source import defaults
from tests import tiny
from tests.conftest import POEM, Site


def ids_of(site, name):
    return [definition["token_ids"] for definition in site.data(name)["definitions"]]


def define_vectors(site, model, count, *options):
    vectors = zone_points(model, count).astype(np.float32)
    np.save(site.source / "v.npy", vectors)
    site.exhibit("vectors", "definitions", vectors="v.npy")
    site.run(*options)
    return vectors


def by_ids(plain, word):
    before, after = plain.vocabulary.frame(defaults.PROMPT)
    prompt = torch.tensor([[*before, plain.vocabulary.token(word), *after]])
    return plain.generate(input_ids=prompt)[0]


@pytest.mark.parametrize("architecture", tiny.SHAPES)
def test_definitions_trees_and_predictions(architecture, tiny_model, tmp_path):
    site = Site(tmp_path, tiny_model(architecture))
    site.configure(withhold=[])
    model = open_model(str(site.model))
    plain = Plain(model)
    site.exhibit("words", "definitions", tokens=tiny.WORDS[:3])
    site.exhibit("tree", "tree", token=" thief", nodes=150, length=8, cutoff=1e-9)
    vectors = define_vectors(site, model, 60, "--device", "cpu")

    assert ids_of(site, "vectors") == plain.define(vectors, 60)
    assert ids_of(site, "words") == [by_ids(plain, word) for word in tiny.WORDS[:3]]

    def check(node, path):
        chances = plain.next_logits(thief, defaults.TREE_PROMPT, path).softmax(0)
        for child in node["children"]:
            expected = node["cumulative_prob"] * float(chances[child["id"]])
            assert child["cumulative_prob"] == pytest.approx(expected, rel=2e-3)
            assert child["id"] not in plain.padding
        return 1 + sum(check(child, (*path, child["id"])) for child in node["children"])

    thief = model.space.table[model.vocabulary.token("thief")]
    assert check(site.data("tree")["tree JSON"], ()) == 150

    ids = model.vocabulary.encode(POEM)[: min(400, model.vocabulary.context - 1)]
    ours, theirs = model.predict(ids, len(ids) - 30), plain.predict(ids, len(ids) - 30)
    assert ours[0].tolist() == theirs[0].tolist()
    assert ours[1] == pytest.approx(theirs[1], abs=2e-3)


@pytest.mark.parametrize("name", [defaults.MODEL, "openai-community/gpt2"])
def test_real_models(name, tmp_path):
    site, model = Site(tmp_path, name), open_model(name)
    site.configure(withhold=[], revision=model.identity.revision)
    plain = Plain(model)
    site.exhibit("thief", "definitions", tokens=["thief"])
    vectors = define_vectors(site, model, 48)
    for vector, ours, theirs in zip(
        vectors, ids_of(site, "vectors"), plain.define(vectors, 48), strict=True
    ):
        assert ours == theirs or plain.gap(vector, ours, theirs) < 1e-3
    assert ids_of(site, "thief") == [by_ids(plain, " thief")]
    assert site.data("thief")["provenance"]["dtype"] == "float32"
    assert model.network.dtype == torch.float32  # SmolLM2's checkpoint is bfloat16
    for use in (engine.DEFINITIONS, engine.TREES, engine.PREDICTIONS, engine.SAMPLES):
        assert model.engine.way(use, 1023).name == "cached"
    assert model.network.head.has_last_word

    predicted, _ = model.predict(model.vocabulary.encode("an example of some text"), 2)
    assert [model.vocabulary.texts[i] for i in predicted] == [" a", " of"]


def test_padding_is_in_no_centroid_and_the_start_token_is_the_tokenizers(tiny_model):
    for architecture, starts in [("gptj", False), ("gpt_neox", False), ("llama", True)]:
        model = open_model(str(tiny_model(architecture)))
        assert len(model.vocabulary.real) == model.vocabulary.rows - 40 * (not starts)
        assert np.abs(model.space.centroid).max() < 0.1
        assert (model.vocabulary.frame("a {} b")[0][0] == 0) == starts


def test_without_onednn_the_results_are_the_same(site, monkeypatch):
    define_vectors(site, open_model(str(site.model)), 80)
    fast = ids_of(site, "vectors")
    monkeypatch.setattr(kernels, "can_pack", lambda: False)
    site.run("--fresh")
    assert ids_of(site, "vectors") == fast


@pytest.mark.skipif(not can_shortlist(), reason="the shortlist needs oneDNN")
@settings(max_examples=30)
@given(st.integers(0, 2**31), st.sampled_from([0, 1e-3, 1, 100]), st.sampled_from([0, 300]))
def test_the_shortlist_keeps_the_best_token(seed, spread, outlier):
    torch.manual_seed(seed)
    weight = torch.randn(5000, 64) * torch.rand(5000, 1) + torch.randn(64)
    weight[1::2] = weight[::2] + 1e-3 * torch.randn(2500, 64)  # near-ties everywhere
    hidden = torch.randn(64) + spread * torch.randn(40, 64)
    hidden[:, 7] += outlier * torch.randn(40)
    offset = torch.randn(5000).index_fill(0, torch.arange(2500), -torch.inf)
    exact = hidden.double() @ weight.double().T + offset
    chosen = exact.gather(1, Shortlist(weight, offset).best(hidden)[:, None])[:, 0]
    assert chosen.tolist() == pytest.approx(exact.amax(dim=1).tolist(), rel=2e-6, abs=1e-5)


def test_the_batch_backs_off_when_memory_runs_out(site, monkeypatch):
    define_vectors(site, open_model(str(site.model)), 70)
    expected, decode, sizes = ids_of(site, "vectors"), decoding.decode, []

    def cramped(way, frame, vectors, *rest):
        sizes.append(len(vectors))
        if len(vectors) > 20:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return decode(way, frame, vectors, *rest)

    monkeypatch.setattr(decoding, "decode", cramped)
    site.run("--fresh")
    assert sizes[:3] == [70, 35, 17]
    assert ids_of(site, "vectors") == expected


def test_small_groups_are_pooled_into_one_batch(site, monkeypatch):
    decode, sizes = decoding.decode, []
    monkeypatch.setattr(decoding, "decode", lambda *a: sizes.append(len(a[2])) or decode(*a))
    site.exhibit("a", "strata", radii=[1, 2, 3], samples=5)
    site.exhibit("b", "token-zone", samples=7)
    site.run()
    assert sizes == [22]


def test_a_model_that_cannot_fit_is_refused_before_its_weights_are_fetched(site, monkeypatch):
    site.exhibit("zone", "token-zone", samples=3)
    parameters = open_model(str(site.model)).vocabulary.parameters
    monkeypatch.setattr(devices, "free_bytes", lambda device: 3 * parameters)
    monkeypatch.setattr(hub, "fetch_weights", lambda model: pytest.fail("weights were fetched"))
    message = site.fail()
    assert "zone.md" in message
    assert 'dtype = "float16"' in message


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_is_keyed_apart_and_reports_its_rounding(site, dtype):
    site.exhibit("zone", "token-zone", samples=100)
    site.run()
    exact = ids_of(site, "zone")
    site.configure(dtype=dtype)
    site.run()
    changed = sum(a != b for a, b in zip(exact, ids_of(site, "zone"), strict=True))
    provenance = site.data("zone")["provenance"]
    assert provenance["dtype"] == dtype
    assert provenance["changed_by_rounding"]["count"] == changed > 0
    assert f"Rounding to {dtype} alone changes" in site.page("zone/index.html")


def test_the_head_stays_float32_and_offloaded_weights_change_nothing(tiny_model, tmp_path):
    model = open_model(str(tiny_model("gpt2")))
    half = Model(replace(model.identity, dtype="bfloat16"), "cpu").network
    assert (half.head.weight.dtype, half.embedding.weight.dtype) == (torch.float32, torch.bfloat16)

    model = open_model(str(tiny_model("gptj")))
    vectors = zone_points(model, 30)
    expected = list(model.define(defaults.PROMPT, 17, vectors))
    for places in (
        {"transformer": "disk", "lm_head": "cpu"},
        {"transformer": "cpu", "lm_head": "disk"},
    ):
        spread = AutoModelForCausalLM.from_pretrained(
            tiny_model("gptj"), device_map=places, offload_folder=tmp_path
        )
        model.engine = Engine(partial(Network, spread, model.vocabulary))
        assert list(model.define(defaults.PROMPT, 17, vectors)) == expected
        assert not model.engine.announced


def test_an_overflow_is_an_error_and_not_a_result(site):
    site.exhibit("far", "strata", radii=[1e6], samples=2, dtype="float16")
    assert "overflowed in float16" in site.fail()
    assert not site.blocks("definitions")


def test_an_accelerators_loop_seldom_waits_for_the_host(site, monkeypatch):
    model = open_model(str(site.model))
    vectors = zone_points(model, 20)
    expected, waits = list(model.define(defaults.PROMPT, 17, vectors)), []
    monkeypatch.setattr(decoding, "CPU_STRIDE", decoding.ACCELERATOR_STRIDE)
    for name in ("__bool__", "item", "tolist"):
        plain = getattr(torch.Tensor, name)
        monkeypatch.setattr(torch.Tensor, name, lambda t, f=plain: waits.append(1) or f(t))
    assert list(model.define(defaults.PROMPT, 17, vectors)) == expected
    assert len(waits) <= 4


def test_the_gpu_benchmark_runs_in_miniature(capsys):
    gpu.run(
        "cpu", {"vocab_size": 600, "n_embd": 32, "n_layer": 1, "n_head": 4, "rotary_dim": 4}, 32
    )
    assert " of 32 |" in capsys.readouterr().out
