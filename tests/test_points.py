"""Any point, wherever a token can go."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import noken
from generator.space.notation import Sum, Term, parse
from tests.conftest import SHOWCASE, run_here

ROWS = np.random.RandomState(0).normal(0, 0.3, (4, 32)).astype(np.float32)


@pytest.fixture(scope="module")
def model(tiny_model):
    return noken.load(tiny_model("llama"))


@pytest.fixture
def files(site, monkeypatch):
    np.save(site.source / "v.npy", ROWS)
    rows = torch.tensor(ROWS)
    tensors = {"W_dec": rows, "blocks.0:bias": rows[1].clone(), "half": rows.bfloat16()}
    save_file(tensors, site.source / "sae.safetensors")
    save_file({"only": rows}, site.source / "one file.safetensors")
    torch.save(rows, site.source / "v.pt")
    monkeypatch.chdir(site.source)
    return site


@pytest.mark.parametrize(
    ("text", "terms", "radius"),
    [
        ("ice cream", [(1, "ice cream")], None),
        ("well-known", [(1, "well-known")], None),
        ("C++ − Java", [(1, "C++"), (-1, "Java")], None),
        ("king – man + woman", [(1, "king"), (-1, "man"), (1, "woman")], None),
        ("- sea + 0.5*ice cream @ 1.5", [(-1, "sea"), (0.5, "ice cream")], 1.5),
        ('#12 + "a + b"', [(1, 12), (1, "a + b")], None),
        ("me@example.org", [(1, "me@example.org")], None),
    ],
)
def test_the_notation(text, terms, radius):
    assert parse(text) == Sum(tuple(Term(*term) for term in terms), radius)


def test_words_and_sums_are_where_they_should_be(model):
    centroid = model.centroid
    king, river, moon = (model.vector(word) for word in ("king", "river", "moon"))
    assert model.vector("king - river + moon") == pytest.approx(king - river + moon)
    assert model.vector("0.5 * king + 0.5 * moon") == pytest.approx((king + moon) / 2)
    assert model.vector("#300") == pytest.approx(model.vector(300))
    direction = (king - river) / np.linalg.norm(king - river)
    assert model.vector("king - river @ 2") == pytest.approx(
        centroid + 2 * model.radius * direction
    )
    offsets = np.array([king, river]) - centroid
    mean = offsets.mean(axis=0)
    expected = centroid + mean / np.linalg.norm(mean) * np.linalg.norm(offsets, axis=1).mean()
    assert model.vector("king river") == pytest.approx(expected)
    assert model.vector("u\u0308ber") == pytest.approx(model.vector("über"))
    assert [point.is_token for point in model.describe(["+", "-", "@", "#", "."])] == [True] * 5


def test_rows_of_files(model, files):
    for written in ["v.npy:1", "mine = sae.safetensors:W_dec:1", "one file.safetensors:1"]:
        assert model.vector(written) == pytest.approx(ROWS[1])
    assert model.vector("sae.safetensors:blocks.0:bias") == pytest.approx(ROWS[1])
    assert model.vector("sae.safetensors:half:1") == pytest.approx(ROWS[1], rel=0.01)
    offset = model.vector("v.npy:2 @ 1.5") - model.centroid
    assert offset == pytest.approx(1.5 * model.radius * ROWS[2] / np.linalg.norm(ROWS[2]), rel=1e-5)


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ("king -", "cannot be read as a phrase or a sum"),
        ("king-river+moon", "with spaces"),
        ("king - #99999", "no token with id 99999"),
        ("king - king @ 1", "no direction"),
        ("v.pt:0", "v.pt is a pickle"),
        ("v.npy", "is 4 rows"),
        ("v.npy:4", "Its rows are 0 to 3"),
        ("v.npy[2]", "names a file, but not one row"),
        ("king - v.npy:2", "there is no file"),
        ("sae.safetensors:0", "holds 3 arrays"),
        ("sae.safetensors:W_enc:0", "has no array `W_enc`"),
        ("../v.npy:0", "outside the source folder"),
    ],
)
def test_a_point_that_cannot_be_made_is_explained(files, point, message):
    files.exhibit("bad", "definitions", tokens=["king", point])
    error = files.fail()
    assert ("bad.md" in error, message in error) == (True, True), error


def test_every_kind_takes_any_point_and_says_how_it_was_made(files):
    points = ["ice cream", "king - river + moon", "bridges = sae.safetensors:W_dec:2 @ 1"]
    files.exhibit("defined", "definitions", tokens=[*points, 300])
    near = {"noise": [1], "samples": 2, "keystrings": {"bridges": ["span"]}}
    files.exhibit("near", "neighbourhood", tokens=points, **near)
    files.exhibit("walk", "walk", tokens=points[1:], steps=3)
    files.exhibit("map", "slice", tokens=points, samples=10, length=2)
    files.exhibit("tree", "tree", token=points[2], nodes=5)
    files.write("index.md", "[[near.bridges]]")
    assert "off the tokens" not in files.run()
    for name in ("defined", "near", "walk", "map", "tree"):
        page = files.page(f"{name}/index.html")
        assert "The direction of row 2 of W_dec of sae.safetensors. It lies 1 token radii" in page
        assert name == "tree" or "·king − ·river + ·moon, each measured from" in page
    assert "The mean of " in files.data("defined")["provenance"]["points"][0]["made"]
    defined = [each["token_ids"] for each in files.data("defined")["definitions"]]
    centres = [files.data("near", entry["file"]) for entry in files.data("near")["centres"]]
    assert [centre["reference"]["token_ids"] for centre in centres] == defined[:3]
    assert [centre["levels"][0]["circular"] is None for centre in centres] == [False, True, True]
    assert centres[2]["keystrings"] == ["span"]
    assert files.data("walk")["definitions"][-1]["token_ids"] == defined[2]
    assert "Verified" in files.run("verify")

    files.exhibit("tree", "tree", token=points[2].replace("bridges", "arches"), nodes=5)
    files.run("--frozen")
    assert "“arches” would be" in files.page("tree/index.html")


@pytest.mark.parametrize("scale", [0.01, 100])
def test_a_vector_far_off_the_tokens_scale_gets_a_note(files, scale):
    np.save("far.npy", ROWS * scale)
    files.exhibit("point", "tree", token="far.npy:0", nodes=2)
    files.exhibit("whole", "definitions", vectors="far.npy")
    files.exhibit("placed", "definitions", tokens="far.npy:0 @ 1")
    files.exhibit("usual", "definitions", vectors="one file.safetensors")
    files.run()
    names = ["point", "whole", "placed", "usual"]
    noted = ["off the tokens’ scale" in files.page(f"{name}/index.html") for name in names]
    assert noted == [True, True, False, False]
    assert "off the tokens’ scale" in files.run("define", "far.npy:0")


def test_define_takes_any_point(files, model):
    for written, point in [("300", 300), ("#7", 7), ("7", "7"), ("king - moon", "king - moon")]:
        assert model.describe(point)[0].recipe in files.run("define", written)
    assert "Row 1 of v.npy" in files.run("define", "v.npy:1", "--noise", "1")


def test_the_study_starts_on_a_model_that_splits_its_words(tmp_path, tiny_model):
    """The tiny tokenizer splits eight of the ten, and most of the probes' words."""
    run_here("init", tmp_path, "--study", "--model", tiny_model("llama"))
    for probe in SHOWCASE.glob("words/*"):
        (tmp_path / "site_src/words" / probe.name).write_text(", ".join("abcdefghijkl"))
    outcome = run_here("--source", tmp_path / "site_src", "--dry-run")
    assert (outcome.code, "tokens: " in outcome.text) == (0, True), outcome.text
