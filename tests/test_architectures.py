"""Any model is right or refused: one type for each way in which a model can be unusual."""

import json
from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM
from transformers.models.llama.modeling_llama import LlamaMLP

from benchmarks import architectures, miniatures
from benchmarks.harness import open_model
from generator.model import cache, engine, kernels
from generator.model.branching import Branches
from generator.model.head import Head
from generator.model.model import Model
from tests.conftest import Site, scatter
from tests.test_model import define_vectors, ids_of

SLOWER = "takes a slower path"
LONG_ROPE = {
    "rope_type": "longrope",
    "rope_theta": 1e4,
    "short_factor": [1.0] * 4,
    "long_factor": [9.0] * 4,
}
WORKING = {
    "a multiplier applied only to ids": ("mvp", {}, "cached (definitions"),
    "positions that the cache does not count": ("bamba", {}, "cached (definitions"),
    "positions that start after the padding id": ("roberta", {}, "no cache"),
    "a state that is not in the cache": ("recurrent_gemma", {}, "no cache"),
    "a window longer than the check": ("moshi", {}, "cached; no cache beyond 20"),
    "layers that cannot be replaced": ("afmoe", {}, "its own layers"),
    "positions rescaled in long texts": (
        "phi3",
        {"rope_parameters": LONG_ROPE, "original_max_position_embeddings": 20},
        "cached; no cache beyond 20",
    ),
}


@pytest.mark.parametrize("cause", WORKING)
def test_an_unusual_model_gives_its_own_answers(cause, tmp_path):
    model_type, settings, path = WORKING[cause]
    outcome = architectures.examine(miniatures.make(model_type, tmp_path, **settings))
    assert outcome.verdict == "working", outcome.detail
    assert path in outcome.detail


@pytest.mark.parametrize(
    ("model_type", "settings", "reason"),
    [
        ("bert", {"is_decoder": False}, "is not causal"),
        ("reformer", {}, "is not causal"),  # by chance, and only in texts longer than a chunk
        ("gemma3n_text", {}, "reads each token's id"),
    ],
)
def test_a_model_that_has_no_right_answer_is_refused_by_name(
    model_type, settings, reason, tmp_path
):
    site = Site(tmp_path / "site", miniatures.make(model_type, tmp_path / "odd", **settings))
    site.exhibit("zone", "token-zone", samples=2, prompt="w20 " * 150 + "{} is")
    message = site.fail()
    assert f"`odd` {reason}" in message
    assert "Choose another model" in message
    assert not site.blocks("definitions")


def test_the_sweep_fails_when_an_answer_is_wrong(monkeypatch, capsys):
    monkeypatch.setattr(engine, "_succeeds", lambda test: True)
    assert not architectures.run(["roberta"])
    assert "1 types: 0 working, 0 refused, 1 wrong, 0 crashed" in capsys.readouterr().out


def test_the_context_leaves_out_positions_that_stand_for_padding(tmp_path):
    model = open_model(str(miniatures.make("roberta", tmp_path)))
    assert model.vocabulary.context == 510
    assert len(model.predict([20] * 510, 5)[0]) == 5


def test_a_slower_path_is_named_once(tmp_path):
    site = Site(tmp_path / "site", miniatures.make("rwkv", tmp_path / "odd"))
    site.exhibit("zone", "token-zone", samples=3)
    site.exhibit("tree", "tree", nodes=5)
    assert site.run().count(f"odd {SLOWER}") == 1


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_an_ordinary_model_stays_on_the_fast_path_and_verifies(site, dtype):
    site.configure(dtype=dtype)
    site.exhibit("zone", "token-zone", samples=30)
    site.exhibit("tree", "tree", nodes=30)
    assert SLOWER not in site.run()
    assert "Verified" in site.run("verify")


def test_a_fault_is_seen_where_all_tokens_are_about_as_likely(tmp_path, monkeypatch):
    folder = miniatures.make("llama", tmp_path)
    flat = AutoModelForCausalLM.from_pretrained(folder)
    flat.lm_head.weight.data *= 1e-4
    flat.save_pretrained(folder)
    assert open_model(str(folder)).engine.way(engine.DEFINITIONS, 20).name == "cached"

    moves = cache.Moves.to
    monkeypatch.setattr(cache.Moves, "to", lambda rows: moves(0 * rows))
    assert open_model(str(folder)).engine.way(engine.DEFINITIONS, 20).name == "no cache"


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_the_rounding_of_half_precision_hides_no_fault(dtype, tmp_path):
    identity = open_model(str(miniatures.make("git", tmp_path))).identity
    half = Model(replace(identity, dtype=dtype), "cpu")
    assert half.engine.way(engine.DEFINITIONS, 20).name == "cached"
    assert half.engine.way(engine.TREES, 20).name == "no cache"
    assert half.network.embedding.weight.dtype == getattr(torch, dtype)


def test_rows_that_affect_each_other_are_run_one_at_a_time(tmp_path, monkeypatch):
    folder, forward = miniatures.make("llama", tmp_path), LlamaMLP.forward

    def limit(capacity):
        def limited(self, hidden):
            output = forward(self, hidden)
            output[capacity:] = 0
            return output

        monkeypatch.setattr(LlamaMLP, "forward", limited)

    limit(1)
    way = open_model(str(folder)).engine.way(engine.DEFINITIONS, 20)
    assert way.name == "no cache, one text at a time"

    limit(8)  # more than the check's rows, so only the config shows it
    config = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(config | {"expert_capacity": 8}))
    assert architectures.TESTS["definitions"][0](
        open_model(str(folder)), architectures.Truth(folder), 3
    )


def test_a_bias_added_after_the_head_counts(tmp_path, monkeypatch):
    folder = miniatures.make("llama", tmp_path)
    llama = type(AutoModelForCausalLM.from_pretrained(folder))
    forward = llama.forward

    def biased(self, input_ids, position_ids=None, **options):
        output = forward(self, input_ids, position_ids=position_ids, **options)
        output.logits[..., 50:60] += 0.5
        return output

    monkeypatch.setattr(llama, "forward", biased)
    assert architectures.examine(folder) == architectures.Outcome("working", "cached")


def missing(*arguments):
    raise AttributeError("no such operator")


def change(operator):
    return lambda *arguments: -operator(*arguments)


@pytest.mark.skipif(not kernels.can_pack(), reason="needs oneDNN")
@pytest.mark.parametrize("fault", [lambda operator: missing, change], ids=["missing", "changed"])
@pytest.mark.parametrize(
    ("library", "name", "packs"),
    [("mkldnn", "_linear_pointwise", False), ("onednn", "qlinear_pointwise", True)],
)
def test_plain_layers_take_over_from_a_private_operator(
    site, monkeypatch, library, name, packs, fault
):
    define_vectors(site, open_model(str(site.model)), 40)
    expected, operators = ids_of(site, "vectors"), getattr(torch.ops, library)
    monkeypatch.setattr(operators, name, fault(getattr(operators, name)))
    site.run("--fresh")
    assert ids_of(site, "vectors") == expected
    network = open_model(str(site.model)).network
    assert any(type(m) is kernels.PackedLinear for m in network.model.modules()) == packs
    assert not network.head.shortlists


def in_large_batches(monkeypatch):
    best = Head.best
    monkeypatch.setattr(Head, "best", lambda s, h: best(s, h.roll(1, 0) if len(h) > 3 else h))


def in_long_texts(layer):
    def plant(monkeypatch):
        update = layer.update

        def forgetful(self, *arguments, **options):
            keys, values = update(self, *arguments, **options)
            return keys, values * (0.9 if keys.shape[2] > 12 else 1)

        monkeypatch.setattr(layer, "update", forgetful)

    return plant


@pytest.mark.parametrize(
    ("plant", "folders"),
    [
        (in_large_batches, {"definitions"}),
        (in_long_texts(cache.PathLayer), {"trees"}),
        (in_long_texts(cache.RoomyLayer), {"definitions", "predictions", "references"}),
    ],
)
def test_verify_catches_a_fault_that_the_first_check_misses(site, monkeypatch, plant, folders):
    plant(monkeypatch)  # and it is still there when verify runs
    monkeypatch.setattr("generator.questions.placing.lay_out", scatter)
    site.exhibit("zone", "token-zone", samples=30)
    site.exhibit("tree", "tree", nodes=40)
    site.artwork("poem", "The clockmaker kept his bees by the river, and the king came to see.")
    assert SLOWER not in site.run()
    message = site.fail("verify", "--seed", "1")
    differing = [line for line in message.splitlines() if line.startswith("differs")]
    assert {line.split("/")[-2] for line in differing} == folders


def test_verify_misses_no_branch_of_a_tree(site, monkeypatch):
    top = Branches._top

    def without_the_best(self, paths, count):
        return [options[1:] for options in top(self, paths, count + 1)]

    monkeypatch.setattr(Branches, "_top", without_the_best)
    site.exhibit("tree", "tree", nodes=20)
    site.run()
    assert "0 of 1 tree" in site.fail("verify")
