"""Getting a model: from the Hub, from a cache, from a folder; or a refusal with the true cause."""

import json
import shutil
import threading
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants, hf_api

from generator.model import errata
from generator.source import defaults
from tests.conftest import Site, run_here, snapshot
from tests.hub import Hub
from tests.model_files import pointer, repack, sentencepiece_model

NAME = "someone/tiny"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The only Hub that this process knows, and an empty cache."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        template = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", server.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(hf_api.api, "endpoint", server.address)
        yield server
        server.shutdown()


@pytest.fixture
def go_offline(monkeypatch):
    return lambda: monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


@pytest.fixture
def files(tiny_model):
    return snapshot(tiny_model("llama"))


@pytest.fixture
def remote(tmp_path):
    site = Site(tmp_path / "remote", NAME)
    site.exhibit("zone", "token-zone", samples=2, length=3)
    return site


def weights(names):
    return sorted(name for name in names if name.endswith((".bin", ".safetensors")))


def defined(site):
    return site.run("define", "thief").splitlines()[-1]


def test_the_gptj_study_goes_from_an_empty_cache_to_a_page(hub, tiny_model, tiny_encoder, tmp_path):
    files = repack(snapshot(tiny_model("gptj")), "pytorch_model.bin")
    del files["generation_config.json"]
    bpe = json.loads(files["tokenizer.json"])["model"]
    files["vocab.json"] = json.dumps(bpe["vocab"]).encode()
    files["merges.txt"] = "\n".join(map(" ".join, bpe["merges"])).encode()
    files["added_tokens.json"] = b"{}"
    files["special_tokens_map.json"] = b'{"eos_token": "<|endoftext|>"}'
    unwanted = [".gitattributes", "README.md", "flax_model.msgpack", "tf_model.h5"]
    hub.offer("EleutherAI/gpt-j-6b", files | dict.fromkeys(unwanted, b"x" * 1000))

    encoder = snapshot(Path(tiny_encoder))
    hub.offer(defaults.ENCODER, encoder | {"onnx/model.onnx": b"x" * 1000})

    assert run_here("init", tmp_path, "--study", "--model", "EleutherAI/gpt-j-6b").code == 0
    study = Site(tmp_path)
    study.exhibit("zone", "token-zone", samples=7)  # too few for umap, which is slow to start
    cache = {"HF_HOME": str(tmp_path / "home"), "HF_HUB_CACHE": str(tmp_path / "home" / "hub")}
    online = {"HF_ENDPOINT": hub.address, "HF_HUB_OFFLINE": "0"}
    outcome = study.process("--only", "zone", env=cache | online)
    assert outcome.code == 0, outcome.text
    assert len(study.data("zone")["definitions"]) == 7
    assert "EleutherAI/gpt-j-6b" in study.page("zone/index.html")
    assert sorted(hub.fetched) == sorted([*files, *encoder])


def test_a_page_is_not_kept_once_another_exhibit_shows_its_answers_to_be_wrong(
    hub, files, tmp_path, monkeypatch
):
    hub.offer(NAME, files)
    site = Site(tmp_path / "old", NAME)
    site.exhibit("early", "definitions", tokens=["thief"], length=2)
    site.run()
    # As a fresh clone of a site of the first release: nothing here says that it misran this model.
    monkeypatch.setitem(errata.MISRUN, "llama", ("definitions",))
    pins = json.loads((site.results / "models.json").read_bytes())
    del pins["models"][NAME]["architecture"]
    site.write("results/models.json", json.dumps(pins))
    shutil.rmtree(constants.HF_HUB_CACHE)

    site.exhibit("later", "definitions", tokens=["king"], length=2)
    assert "compute  early: 1 definition" in site.run()
    assert "Nothing to compute" in site.run("--dry-run")


def test_the_study_goes_on_without_an_encoder_that_cannot_be_reached(hub, site, go_offline):
    site.configure(encoder=defaults.ENCODER)
    site.exhibit("zone", "token-zone", samples=2)
    go_offline()
    assert site.run().count("Whatever needs it is left out") == 1
    assert len(site.data("zone")["definitions"]) == 2


@pytest.mark.parametrize(
    ("checkpoint", "cached"),
    [
        ("pytorch_model.bin", []),
        ("pytorch_model.bin", ["*.json", "*-00001-*"]),
        ("model.safetensors", ["config.json"]),
        ("model.safetensors", ["*.json", "*-00002-*"]),
        ("model.safetensors", ["config.json", "model*"]),
    ],
)
def test_any_half_filled_cache_is_completed(hub, site, remote, files, checkpoint, cached):
    files = repack(files, checkpoint, shards=2)
    commit = hub.offer(NAME, files | {"optimizer.bin": b"x" * 1000, "onnx/config.json": b"{}"})
    for name in huggingface_hub.utils.filter_repo_objects(files, allow_patterns=cached):
        huggingface_hub.hf_hub_download(NAME, name, revision=commit)
    assert defined(remote) == defined(site)
    assert sorted(hub.fetched) == sorted(files)


def test_one_form_of_the_weights_is_enough(hub, remote, files):
    hub.offer(NAME, files | repack(files, "pytorch_model.bin", shards=2))
    remote.run()
    assert weights(hub.fetched) == ["model.safetensors"]


@pytest.mark.parametrize("revision", [None, "step1000"])
@pytest.mark.parametrize("pinned", [False, True])
def test_a_downloaded_model_works_offline(
    hub, remote, files, go_offline, tmp_path, revision, pinned
):
    hub.offer(NAME, files)
    commit = hub.offer(NAME, files, revision or "main")
    settings = {"revision": revision} if revision else {}
    remote.configure(**settings)
    if pinned:  # as in a clone, which never asks what the name stands for
        pins = {f"{NAME}@{revision}" if revision else NAME: {"revision": commit, "parameters": 1}}
        remote.write("results/models.json", json.dumps({"format_version": 1, "models": pins}))
    remote.run()
    expected = defined(remote)

    go_offline()
    other = Site(tmp_path / "other", NAME)
    other.configure(**settings)
    other.exhibit("zone", "token-zone", samples=2, length=3)
    assert defined(other) == expected
    other.run()
    assert other.data("zone")["provenance"]["revision"] == commit
    other.configure(revision="main" if revision else "step1000")
    assert "is not on this machine" in other.fail()


def test_a_cache_without_refs_works_offline(hub, site, remote, files, go_offline):
    """The first release downloaded by commit alone."""
    commit = hub.offer(NAME, files)
    huggingface_hub.snapshot_download(NAME, revision=commit)
    go_offline()
    assert commit[:7] in remote.run()
    assert defined(remote) == defined(site)


def test_a_dry_run_fetches_no_weights_and_works_offline(hub, remote, files, go_offline, tmp_path):
    commit = hub.offer(NAME, files)
    remote.exhibit("words", "definitions", tokens=[99_999])
    assert "no token with id 99999" in remote.fail("--dry-run")
    assert weights(hub.fetched) == []

    shutil.rmtree(tmp_path / "cache")
    pins = {NAME: {"revision": commit, "parameters": 1}}
    remote.write("results/models.json", json.dumps({"format_version": 1, "models": pins}))
    go_offline()
    assert "cannot be reached" in remote.run("--dry-run")
    assert "is not on this machine" in remote.fail()


def test_half_a_model_is_refused_offline(hub, remote, files, go_offline):
    hub.offer(NAME, repack(files, "model.safetensors", shards=2))
    remote.run("--dry-run")
    huggingface_hub.hf_hub_download(NAME, SHARD)
    go_offline()
    assert "is not on this machine" in remote.fail()


def configured(**changes):
    def change(files):
        config = json.loads(files["config.json"]) | changes
        return files | {"config.json": json.dumps(config).encode()}

    return change


def quantised(method):
    return configured(quantization_config={"quant_method": method, "bits": 4})


def pointing(name):
    return lambda files: files | {name: pointer(files[name])}


def without(*names):
    return lambda files: {name: files[name] for name in files if name not in names}


def sharded(change):
    return lambda files: change(repack(files, "model.safetensors", shards=2))


SHARD = "model-00002-of-00002.safetensors"
FAULTS = {
    "gptq": (quantised("gptq"), "is quantised"),
    "awq": (quantised("awq"), "is quantised"),
    "bitsandbytes": (configured(quantization_config={"load_in_8bit": True}), "is quantised"),
    "inner": (configured(text_config={"quantization_config": {"bits": 4}}), "is quantised"),
    "old gptq": (lambda files: files | {"quantize_config.json": b"{}"}, "is quantised"),
    "pointer": (pointing("model.safetensors"), "git-LFS pointer"),
    "shard pointer": (sharded(pointing(SHARD)), "git-LFS pointer"),
    "tokenizer pointer": (pointing("tokenizer.json"), "git-LFS pointer"),
    "no shard": (sharded(without(SHARD)), f"lacks {SHARD}"),
    "no weights": (without("model.safetensors"), "has no PyTorch weights"),
    "no tokenizer": (without("tokenizer.json"), "has no tokenizer"),
    "no config": (without("config.json"), "holds no config.json"),
    "cut config": (lambda files: files | {"config.json": b'{"a'}, "config.json is damaged"),
    "no heads": (configured(num_attention_heads=0), "ZeroDivisionError"),
    "odd width": (configured(hidden_size="wide"), "hidden_size"),
    "odd activation": (configured(hidden_act="unheard"), "unheard"),
    "odd tokenizer": (lambda files: files | {"tokenizer.json": b"{}"}, "the tokenizer of"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_model_is_refused_before_any_weights_are_fetched(hub, remote, files, fault):
    spoil, cause = FAULTS[fault]
    hub.offer(NAME, spoil(files))
    for name, content in spoil(files).items():
        remote.write(f"tiny/{name}", content)
    for model in [NAME, "tiny"]:
        remote.configure(model=model)
        for message in [remote.fail(), remote.fail("--dry-run")]:
            assert "zone.md: model: " in message
            assert "tiny" in message
            assert cause in message
    assert weights(hub.fetched) == []
    assert not remote.results.exists()


def test_tokenizer_model_alone_is_a_tokenizer(hub, remote, files):
    files = without("tokenizer.json", "tokenizer_config.json")(files)
    files["tokenizer.model"] = sentencepiece_model()
    hub.offer(NAME, files)
    remote.run()
    assert "Nothing to compute" in remote.run("--dry-run")  # its keys hang on the tokenizer
    from_hub = defined(remote)
    for name, content in files.items():
        remote.write(f"tiny/{name}", content)
    remote.configure(model="tiny")
    assert defined(remote) == from_hub
