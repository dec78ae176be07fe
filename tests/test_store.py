"""What is stored is kept, reused and checked."""

import gzip
import json
import os
import re
import shutil
import socket
from pathlib import Path

import pytest

from generator.results.store import Address, Block, Store
from tests import tiny
from tests.conftest import POEM, ROOT, Site, git, snapshot

FIXTURE = Path(__file__).parent / "format-1"


def rewrite(path, change):
    record = json.loads(gzip.decompress(path.read_bytes()))
    change(record)
    path.write_bytes(gzip.compress(json.dumps(record).encode()))


@pytest.fixture
def zone(site):
    site.exhibit("zone", "token-zone", samples=150)
    site.run()
    return site


def test_a_second_build_loads_no_model_and_gives_the_same_bytes(zone):
    zone.artwork("poem")
    zone.run()
    first = snapshot(zone.gallery)
    shutil.rmtree(zone.gallery)
    shutil.rmtree(zone.folder / ".gallery.noken")
    outcome = zone.process(python=["-X", "importtime"])
    assert not re.search(r"\| +(torch|umap|transformers)$", outcome.text, re.M)
    assert snapshot(zone.gallery) == first
    assert "render" not in zone.run()
    assert snapshot(zone.gallery) == first


def test_changing_one_word_recomputes_that_exhibit_alone(zone):
    zone.artwork("a")
    zone.artwork("b", POEM[:200])
    zone.run()
    before = zone.blocks()
    zone.write("texts/a.txt", POEM.replace("harbour", "river"))
    assert re.findall(r"(compute|render) +(\w+)", zone.run()) == [("compute", "a"), ("render", "a")]
    assert before.items() < zone.blocks().items()


def test_presentation_never_needs_the_model(zone):
    zone.artwork("poem")
    zone.exhibit("near", "neighbourhood", tokens=["thief"], noise=[1], samples=3)
    zone.run()
    zone.artwork("poem", style="glass", palette="clear", grammar="keep", aspect=1.5, body="Words.")
    zone.exhibit("near", "neighbourhood", tokens=["thief"], noise=[1], samples=3, keystrings=["a"])
    zone.configure(themes={"vowels": ["a", "e"]}, withhold=["zz"])
    zone.run("--frozen")
    assert [theme["name"] for theme in zone.data("zone")["themes"]] == ["vowels"]


def test_more_samples_and_more_noise_compute_only_what_is_new(zone, tmp_path):
    zone.exhibit("near", "neighbourhood", tokens=["thief"], noise=[1], samples=7)
    zone.run()
    zone.exhibit("zone", "token-zone", samples=230)
    zone.exhibit("near", "neighbourhood", tokens=["thief"], noise=[0.5, 1], samples=7)
    log = zone.run()
    assert "zone: 80 definitions" in log
    assert "near: 7 definitions" in log
    at_once = Site(tmp_path / "other", zone.model)
    at_once.exhibit("zone", "token-zone", samples=230)
    at_once.run()
    assert at_once.data("zone") == zone.data("zone")
    zone.exhibit("zone", "token-zone", samples=20)
    zone.run("--frozen")
    assert zone.data("zone")["definitions"] == at_once.data("zone")["definitions"][:20]


def test_keys_follow_a_model_folders_content_and_not_its_place(zone, tmp_path):
    moved = shutil.copytree(zone.model, tmp_path / "moved")
    zone.configure(model=str(moved))
    assert "compute" not in zone.run()
    assert str(tmp_path).encode() not in b"".join(snapshot(zone.gallery).values())
    tiny.make("llama", moved, seed=1)
    assert "compute" in zone.run()
    shutil.rmtree(moved)
    assert "compute" not in zone.run("--frozen")


def test_frozen_dry_run_fresh_and_only(zone):
    before = snapshot(zone.gallery)
    zone.exhibit("more", "strata", radii=[1, 2], samples=9)
    assert re.search(
        r"more\.md: results of `more` are missing: 18 definitions", zone.fail("--frozen")
    )
    assert re.search(r"more: 18 definitions\nAbout \d+ s", zone.run("--dry-run"))
    assert snapshot(zone.gallery) == before

    old = zone.blocks()
    zone.exhibit("zone", "token-zone", samples=400)
    zone.run("--only", "more")
    assert len(zone.data("zone")["definitions"]) == 150
    assert zone.data("more")["levels"]
    zone.run("--fresh", "--only", "zone")
    assert not old.items() & zone.blocks().items()
    assert "Did you mean `zone`" in zone.fail("--only", "zoen")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:-20]),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"<<<<<<< HEAD\n" + path.read_bytes() + b"=======\n"),
        lambda path: rewrite(path, lambda record: record["items"][0].update(text="altered")),
        lambda path: shutil.copy(max(path.parent.iterdir()), path),
    ],
)
def test_a_damaged_result_is_named_or_recomputed(zone, damage):
    sound = snapshot(zone.results), snapshot(zone.gallery)
    block = min(zone.blocks("definitions"))
    damage(block)
    assert block.name in zone.fail("--frozen")
    zone.run()
    assert (snapshot(zone.results), snapshot(zone.gallery)) == sound


def test_an_answer_that_json_changes_is_stored_once(tmp_path):
    store, address = Store(tmp_path), Address("things", "0" * 24, 0, 1)
    store.write(address, Block([{9: (1, 2), 10: None}], {}))
    assert store.read(address).items == [{"9": [1, 2], "10": None}]


def test_a_newer_format_is_refused_and_left_as_it_is(zone):
    rewrite(min(zone.blocks("definitions")), lambda record: record.update(format_version=2))
    before = snapshot(zone.results)
    for command in ([], ["--fresh"], ["prune", "--yes"]):
        assert "Upgrade Noken" in zone.fail(*command)
    assert snapshot(zone.results) == before
    zone.write("results/models.json", '{"format_version": 2}')
    assert "models.json: is in format 2" in zone.fail()
    zone.write("results/models.json", "<<<<<<< HEAD")
    assert "merge conflict" in zone.fail()


def test_format_1_still_opens_in_a_clone_with_converted_line_ends(tmp_path):
    """The fixture has every kind and every sort of result. It must never be regenerated."""
    origin = shutil.copytree(FIXTURE, tmp_path / "origin" / "site_src").parent
    git(origin, "init")
    git(origin, "add", ".")
    git(origin, "commit", "-m", "A site")
    git(tmp_path, "-c", "core.autocrlf=true", "clone", origin, "clone")
    clone = Site(tmp_path / "clone")
    assert b"\r\n" in (clone.source / "poem.txt").read_bytes()
    clone.run("--frozen")
    assert "Every stored result is in use" in clone.run("prune")
    expected = json.loads((FIXTURE / "expected.json").read_bytes())
    assert clone.data("zone")["definitions"] == expected["zone"]
    assert [token["predicted_id"] for token in clone.data("poem")["tokens"]] == expected["poem"]


def test_only_a_dead_builds_half_written_files_are_swept_away(site):
    names = [".models.json.99999999.partial", f".models.json.{os.getppid()}.partial", ".a.partial"]
    files = [site.write(f"results/{name}", "half") for name in names]
    site.exhibit("word", "definitions", tokens=["thief"], length=1)
    site.run()
    assert [file.exists() for file in files] == [False, True, True]


def test_prune_lists_and_removes_only_when_told(zone):
    zone.exhibit("draft", "strata", radii=[1], samples=2)
    zone.exhibit("gone", "strata", radii=[2], samples=2)
    zone.run()
    zone.exhibit("draft", "strata", radii=[1], samples=2, draft=True)
    (zone.source / "exhibits/gone.md").unlink()
    before = zone.blocks()
    assert "1 unused file" in zone.run("prune")
    assert zone.blocks() == before
    zone.run("prune", "--yes")
    assert len(zone.blocks()) == len(before) - 1
    zone.exhibit("draft", "strata", radii=[1], samples=2)
    zone.run("--frozen")


@pytest.mark.parametrize("draft", [False, True])
@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        (
            "neighbourhood",
            {"harvest": [{"radius": 1, "count": 2}], "noise": [1], "samples": 2},
            {"harvest": [{"radius": 1, "count": 2}, {"radius": 2, "count": 1}]},
        ),
        ("token-zone", {"samples": 2, "dtype": "float16"}, {"samples": 3}),
    ],
)
def test_prune_keeps_what_an_unfinished_exhibit_will_want(site, kind, before, after, draft):
    site.exhibit("work", kind, **before)
    site.run()
    wanted = site.blocks()
    site.exhibit("gone", "tree", nodes=3)
    site.run()
    (site.source / "exhibits/gone.md").unlink()
    site.exhibit("work", kind, draft=draft, **before | after)
    site.run("prune", "--yes")
    assert wanted.items() <= site.blocks().items()
    assert not site.blocks("trees")


def test_prune_keeps_the_rest_of_a_text_whose_first_answer_is_lost(zone):
    zone.artwork("poem", "A heron waits.")
    zone.run()
    (zone.source / "exhibits/zone.md").unlink()
    min(zone.blocks("texts")).unlink()
    assert "Keeping 3 files that" in zone.run("prune", "--yes")
    assert (len(zone.blocks()), zone.blocks("definitions")) == (4, {})


def test_verify_notices_results_that_the_model_does_not_give(zone, monkeypatch):
    assert "150 of 150 definitions agree" in zone.run("verify")
    with monkeypatch.context() as patch:
        patch.setattr("generator.space.clouds.unit", lambda vector: vector)
        zone.run("--fresh")
    assert "do not all follow from the model" in zone.fail("verify")


def test_two_ranks_give_the_results_of_one(site, tmp_path):
    single = Site(tmp_path / "single", site.model)
    for each in (site, single):
        each.exhibit("zone", "token-zone", samples=450)
        each.exhibit("map", "slice", tokens=["king", "river"], samples=400, length=2)
    single.run()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launch = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    loopback = socket.if_nameindex()[0][1]
    outcome = site.process(python=launch.split(), env={"GLOO_SOCKET_IFNAME": loopback})
    assert outcome.code == 0, outcome.text
    assert outcome.text.count("built ") == 1
    assert snapshot(site.results) == snapshot(single.results)
    assert snapshot(site.gallery) == snapshot(single.gallery)


def test_the_showcase_verifies_and_stays_small(showcase):
    assert "Verified" in showcase.run("verify", "--samples", "60", "--seed", "1")
    assert "Every stored result is in use" in showcase.run("prune")
    assert sum(map(len, snapshot(ROOT / "site_src/results").values())) < 15e6
