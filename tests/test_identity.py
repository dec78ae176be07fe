"""Which changes to a model's folder make it another model, and which stored answers still hold."""

import json
import re
import shutil

import pytest

from tests.conftest import ROOT, Site, snapshot
from tests.model_files import edit_json, pointer

FIRST_RELEASE = ROOT / "tests" / "first-release"  # made by that release; never regenerate it


@pytest.fixture
def old(tmp_path):
    shutil.copytree(FIRST_RELEASE, tmp_path / "site_src")
    with (tmp_path / "site_src/site.toml").open("a") as settings:
        settings.write("encoder = false\n")  # so that only the model's own answers are at stake
    return Site(tmp_path)


@pytest.fixture
def sound(old):
    """The old site with only an exhibit that no fault touched."""
    for path in old.source.glob("exhibits/*.md"):
        if path.stem != "plain":
            path.unlink()
    old.model = old.source / "chat"
    return old


@pytest.fixture(params=["as the first release pinned it", "upgraded"])
def pinned(request, sound):
    if request.param == "upgraded":
        assert "compute" not in sound.run()
    return sound


def pins(site):
    record = json.loads((site.results / "models.json").read_bytes())
    assert record["format_version"] == 1
    return {label: pin["revision"] for label, pin in record["models"].items()}


def keeps_results(site):
    return "Nothing to compute" in site.run("--dry-run", "--frozen")


def retrain(folder):
    weights = folder / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))


def test_wrong_answers_are_computed_again_and_all_others_kept(old):
    before, revisions = old.blocks(), pins(old)
    assert "results of `pieces` are missing" in old.fail("--frozen")
    assert dict(re.findall(r"compute  (\S+): (.+)", old.run())) == {
        "chat": "3 definitions",
        "chat-tree": "1 tree and 1 ranking",
        "misrun": "3 definitions",
        "pieces": "3 definitions",
    }
    assert before.items() < old.blocks().items()
    assert pins(old) == revisions
    assert "Verified" in old.run("verify")

    for name in revisions:
        shutil.rmtree(old.source / name)
    assert "4 unused files" in old.run("prune", "--yes")
    assert keeps_results(old)


def test_a_warm_page_is_renewed_when_its_model_arrives_and_shows_it_wrong(old):
    for path in old.source.glob("exhibits/*.md"):
        if path.stem != "pieces":
            path.unlink()
    away = (old.source / "pieces").rename(old.folder / "away")
    assert "compute" not in old.run()
    away.rename(old.source / "pieces")
    assert "pieces: 3 definitions" in old.run()


def test_a_site_that_no_fault_touched_is_upgraded_without_the_models_libraries(sound):
    outcome = sound.process(python=["-X", "importtime"])
    assert outcome.code == 0, outcome.text
    assert not re.search(r"(?m)\| +(torch|transformers)$", outcome.text)


def test_other_files_are_no_part_of_a_model(pinned):
    for name in ["more.txt", "optimizer.bin", "training_args.bin", "model.fp16.safetensors"]:
        (pinned.model / name).write_text(name)
    assert keeps_results(pinned)
    pinned.run()
    (pinned.model / "notes.txt").unlink()
    edit_json(pinned.model / "trainer_state.json", epoch=2)
    assert keeps_results(pinned)


def test_a_note_may_go_after_a_frozen_build_too(sound):
    sound.run("--frozen")
    (sound.model / "notes.txt").unlink()
    assert "compute" not in sound.run()


def test_nothing_is_pruned_for_a_change_that_the_first_pin_cannot_place(sound):
    before = snapshot(sound.results)
    (sound.model / "notes.txt").unlink()
    assert "Put back any file" in sound.fail("prune", "--yes")
    assert snapshot(sound.results) == before


def test_a_moved_folder_keeps_its_results(pinned):
    pinned.model = pinned.model.rename(pinned.folder / "elsewhere")
    pinned.configure(length=4)
    assert keeps_results(pinned)


@pytest.mark.parametrize("remedy", ["Restore", "git lfs pull"])
def test_a_folder_without_its_weights_stands_on_its_pin(pinned, remedy):
    weights, revisions = pinned.model / "model.safetensors", pins(pinned)
    if remedy == "Restore":
        weights.unlink()
    else:
        weights.write_bytes(pointer(weights.read_bytes()))
    assert keeps_results(pinned)
    assert "compute" not in pinned.run()
    pinned.exhibit("more", "token-zone", samples=9)
    assert remedy in pinned.fail()
    assert pins(pinned) == revisions


@pytest.mark.parametrize(
    "change",
    [
        retrain,
        lambda folder: edit_json(folder / "config.json", rms_norm_eps=0.1),
        lambda folder: edit_json(folder / "tokenizer_config.json", bos_token="<|end|>"),
    ],
)
def test_a_changed_model_is_another_model(pinned, change):
    change(pinned.model)
    assert "plain: 3 definitions" in pinned.run("--dry-run")


def test_a_model_that_is_changed_back_finds_its_results(pinned):
    first = (pinned.model / "model.safetensors").read_bytes()
    retrain(pinned.model)
    assert "counts as another model" in pinned.run()
    (pinned.model / "model.safetensors").write_bytes(first)
    assert keeps_results(pinned)


def test_an_incomplete_model_never_replaces_its_pin(sound):
    sound.run()
    before = snapshot(sound.results)
    (sound.model / "tokenizer_config.json").unlink()
    assert keeps_results(sound)
    assert "lacks tokenizer_config.json" in sound.fail("--fresh")

    (sound.model / "model.safetensors").unlink()
    edit_json(sound.model / "config.json", rms_norm_eps=0.1)
    for command in [[], ["--frozen"], ["prune", "--yes"]]:
        assert "has no PyTorch weights" in sound.fail(*command)
    assert snapshot(sound.results) == before
