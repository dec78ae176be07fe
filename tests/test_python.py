"""`import noken`, as a researcher's notebook uses it."""

import csv
import inspect
import json
import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from IPython.core.formatters import DisplayFormatter
from PIL import Image

import noken
from generator.basics import terminal
from tests.conftest import POEM, ROOT, SHOWCASE

COLUMNS = {"model", "prompt", "seed", "centre", "noise", "theme", "matches", "text", "withheld"}


@pytest.fixture(scope="module")
def model(tiny_model):
    return noken.load(tiny_model("llama"))


def shown(value):
    return DisplayFormatter().format(value)[0]


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site_src").symlink_to(SHOWCASE)
    names = {}
    for example in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text()):
        exec(example, names)
    assert "steals" in capsys.readouterr().out
    assert re.search("queen|woman|female", names["queen"].text)
    assert len(names["rows"]) == 1000
    assert Image.open("walk.png").width > 500
    assert (tmp_path / "heron.pdf").read_bytes().startswith(b"%PDF")


def test_importing_loads_nothing_heavy_and_reading_results_loads_no_model():
    code = (
        "import sys, noken; assert not {'numpy', 'pydantic', 'torch'} & set(sys.modules);"
        "noken.open('site_src').table('zone'); noken.Model; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_all_that_is_public_has_a_docstring():
    public = [getattr(noken, name) for name in noken.__all__ if name != "__version__"]
    for owner in (noken.Model, noken.Exhibit, noken.Picture, noken.Site, noken.Figure):
        public += [member for name, member in vars(owner).items() if not name.startswith("_")]
    assert [each for each in public if not inspect.getdoc(each)] == []


def test_definitions_are_those_of_an_exhibit(model, site):
    vectors = np.random.RandomState(0).randn(3, 32).astype(np.float32)
    np.save(site.source / "v.npy", vectors)
    points = ["thief", 300, "king - river + moon", "the moonlit river"]
    site.exhibit("points", "definitions", tokens=points)
    site.exhibit("rows", "definitions", vectors="v.npy")
    site.exhibit("near", "neighbourhood", tokens=["thief"], noise=[2], samples=4, seed=3)
    site.run()

    def stored(found):
        return [(each["text"], each["token_ids"]) for each in found["definitions"]]

    def ours(*arguments, **keys):
        return [(each.text, each.token_ids) for each in model.define(*arguments, **keys)]

    assert ours(points) == stored(site.data("points"))
    for form in (vectors, list(vectors), torch.tensor(vectors)):
        assert ours(form) == stored(site.data("rows"))
    assert ours(vectors[0]) == ours(site.source / "v.npy:0") == stored(site.data("rows"))[:1]
    assert ours(np.array([300, 300])) == ours(np.int64(300), samples=2)
    (level,) = site.data("near", site.data("near")["centres"][0]["file"])["levels"]
    assert ours("thief", noise=2, samples=4, seed=3) == stored(level)
    assert ours([]) == []


def test_the_space_is_at_hand(model, tiny_model):
    from safetensors.numpy import load_file

    table = load_file(tiny_model("llama") / "model.safetensors")["model.embed_tokens.weight"]
    offsets = table - table.mean(axis=0)
    lengths = np.linalg.norm(offsets, axis=1)
    assert model.centroid == pytest.approx(table.mean(axis=0), abs=1e-6)
    assert model.radius == pytest.approx(np.median(lengths))
    cosines = offsets @ offsets[300] / lengths / lengths[300]
    assert [token.id for token in model.nearest(300, 5)] == np.argsort(-cosines)[:5].tolist()


def test_a_picture_is_the_one_that_a_site_draws(model, site, tmp_path):
    (tmp_path / "poem.txt").write_text(POEM[:150])
    site.run("add", tmp_path / "poem.txt", "--palette", "clear")
    site.run()
    typed = "\n" + POEM[:150].replace("\n", " \r\n")
    for text, of in [(typed, model), (tmp_path / "poem.txt", site.model)]:
        picture = noken.picture(text, model=of, title="Poem", palette="clear")
        assert picture.save(tmp_path / "a.svg").read_text("utf-8") == site.page("poem/art.svg")
    assert noken.open(site.folder).exhibit("poem").svg == picture.svg
    assert "".join(row["text"] for row in picture.table()) == POEM[:150].strip()


def test_everything_shows_itself_in_a_notebook(model):
    found = model.define("<b>", prompt="<script>{}")
    for value in (found, found[0]):
        assert "<td" in shown(value)["text/html"]
        assert "<b>" not in shown(value)["text/html"]
    walk = model.walk("king", steps=3)
    for value in (model.tree("king", nodes=9), walk, walk.figures["likeness"]):
        assert 'src="data:image/svg+xml' in shown(value)["text/html"]
    assert shown(model.picture("A heron waits."))["image/svg+xml"].startswith("<svg")
    assert "<td" in shown(model.exhibit("definitions", tokens="king"))["text/html"]


def test_a_notebook_is_shown_progress(model, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", terminal)
    model.define("king", noise=1, samples=3)
    model.exhibit("token-zone", samples=3)
    assert re.search(r"(?s)definitions .* 0%.*token-zone: definition", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: noken.load("./nowhere"), "neither a folder nor a model"),
        (lambda model: noken.load(dtyp="float16"), "Did you mean `dtype`?"),
        (lambda model: noken.open("nowhere"), "there is no site here"),
        (lambda model: noken.open(SHOWCASE).table("zoen"), "Did you mean `zone`?"),
        (lambda model: model.picture("A heron", style="glas"), "Did you mean `glass`?"),
        (lambda model: model.picture("A heron", palete="clear"), "Did you mean `palette`?"),
        (lambda model: model.picture(" \n"), "text: is empty"),
        (lambda model: model.picture("A heron").save("a.doc"), "Use one of .pdf, .png, .svg, .mp4"),
        (lambda model: model.define(np.ones(5)), "5 wide, but this model's are 32"),
        (lambda model: model.define(np.full(32, np.nan)), "holds NaN"),
        (lambda model: model.define([None]), "None is not a point"),
        (lambda model: model.define("king", noise=-1), "noise: -1 is not allowed"),
        (lambda model: model.define("king", prompt="No slot"), "has 0 slots"),
        (lambda model: model.tree("king", dtype="float16"), "Give it to `noken.load`"),
        (lambda model: model.exhibit("tre"), "Did you mean `tree`?"),
    ],
)
def test_errors_are_the_command_lines(model, call, message):
    with pytest.raises(noken.NokenError, match=re.escape(message)):
        call(model)


def test_tables_are_tidy_and_equal_the_csv_files(showcase):
    site = noken.open(showcase.source)
    for name in ("zone", "strata", "tokens-normalised", "crossing", "ten-words", "centroid"):
        rows = site.table(name)
        assert set(rows[0]) >= COLUMNS
        assert len({tuple(row) for row in rows}) == 1
        with (showcase.gallery / name / "definitions.csv").open(encoding="utf-8-sig") as file:
            assert [row["token_ids"] for row in csv.DictReader(file)] == [
                row["token_ids"] for row in rows
            ]
    json.dumps(site.table("three-words") + site.table("the-fool") + site.table("low-water"))

    zone, rows = showcase.data("zone"), site.table("zone")
    assert [row["text"] for row in rows] == [each["text"] for each in zone["definitions"]]
    for theme in zone["themes"]:
        held = [row for row in rows if theme["name"] in (row["theme"] or "").split("; ")]
        assert len(held) == theme["count"]
        keywords = {keyword.lstrip("^") for keyword in theme["keywords"]}
        assert all(set(row["matches"].split("; ")) & keywords for row in held)
    assert {row["model"] for row in site.table("zone-compared")} == {
        series["model"] for series in showcase.data("zone-compared")["provenance"]["series"]
    }

    centre = showcase.data("tokens", showcase.data("tokens")["centres"][1]["file"])
    for level in centre["levels"]:
        at = (centre["label"], level["noise"])
        rows = [row for row in site.table("tokens") if (row["centre"], row["noise"]) == at]
        assert sum(row["exact_match"] for row in rows) == level["exact_matches"]
        assert sum(row["keystring_match"] for row in rows) == level["keystring_matches"]


def test_a_table_withholds_unless_it_is_told_not_to(site):
    site.configure(withhold=["e"])
    site.exhibit("zone", "token-zone", samples=5)
    with pytest.raises(noken.NokenError, match="Build without --frozen"):
        noken.open(site.source).table("zone")
    site.run()
    opened = noken.open(site.source)
    assert not any("e" in row["text"] for row in opened.table("zone"))
    assert any("e" in row["text"] for row in opened.table("zone", withhold=False))
