"""Files as people save them, and clear errors for the rest."""

import json
import shutil
import textwrap
import unicodedata

import numpy as np
import pytest

from generator.model.network import Network
from generator.source import cleaning
from tests.conftest import POEM, SHOWCASE, Site, snapshot

FRENCH = "Le cœur a ses raisons — « déjà » l’été.\nOù est la forêt ?\n\nÇa, c’est fini."
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n\t\n".encode(),
}
STORY = (SHOWCASE / "texts/the-clockmakers-bees.txt").read_text("utf-8").strip()


def test_every_way_of_saving_gives_the_same_gallery(site):
    files = {
        "site.toml": f'title = "Café d’été"\nmodel = {json.dumps(str(site.model))}\n',
        "index.md": "Un été à Noël, déjà.\n\n[Voilà](exhibits/Été%20%E6%9C%88.md)\n",
        "exhibits/Été 月.md": '+++\nkind = "artwork"\ntext = "Mon Poème.txt"\n+++\nTrès célèbre.\n',
        "Mon Poème.txt": FRENCH,
        "exhibits/probe.md": '+++\nkind = "probe"\nwords = "words.txt"\nnodes = 5\n+++\n',
        "words.txt": "thief, radio\nking\nriver; bread\nmoon\nbees\nclock\ntown\nthe\nand\ncafé\n",
    }
    for name, text in files.items():
        site.write(name, text)
    site.run()
    clean = snapshot(site.gallery)
    assert "".join(token["text"] for token in site.data("Été 月")["tokens"]) == FRENCH
    for way, save in SAVED.items():
        for name, text in files.items():
            site.write(name, save(text))
        site.run("--frozen")
        assert snapshot(site.gallery) == clean, way


def front(settings):
    return f"+++\n{settings}\n+++\n"


BAD = [
    (front('kind = "token-zone"\nsampels = 3'), "sampels: unknown key.\n  Did you mean `samples`?"),
    (front('kind = "artwork"\ntxet = "a.txt"'), "Did you mean `text`?"),
    (front('kind = "neighborhood"'), "Did you mean `neighbourhood`?"),
    ("No front matter.", "kind: is missing"),
    ("---\nkind: artwork\n---\n", "YAML front matter"),
    (front("kind: artwork"), "TOML has `key = value`"),
    (front("kind = “artwork”"), "bad.md:2: not TOML"),
    (front("kind = “artwork”"), "curly quotes"),
    (front('title\xa0= "L’été"'), "non-breaking space"),
    ('+++\nkind = "artwork"\n', "not closed"),
    (front('kind = "artwork"\ntext = "none.txt"'), "text: there is no file none.txt"),
    (front('kind = "artwork"\ntext = "../../x.txt"'), "outside the source folder"),
    (front('kind = "artwork"\ntext = "link.txt"'), "outside the source folder"),
    (front('kind = "artwork"\ntext = "empty.txt"'), "empty.txt is empty"),
    (front('kind = "artwork"\ntext = "a.pdf"'), "a.pdf is a PDF"),
    (front('kind = "artwork"\ntext = "a.docx"'), "a.docx is a .docx"),
    (front('kind = "artwork"\ntext = "cut.txt"'), "Save it again as UTF-8"),
    (front('kind = "artwork"\ntext = "a.txt"\nstyle = "glas"'), "Did you mean `glass`?"),
    (front('kind = "artwork"\ntext = "a.txt"\npalette = "x"'), "palette: `x` is unknown"),
    (front('kind = "artwork"\ntext = "a.txt"\ngrammar = "remov"'), "Did you mean `remove`?"),
    (front('kind = "definitions"'), "exactly one of: tokens, vectors"),
    (front('kind = "definitions"\ntokens = ["king +"]'), "is not a token, and cannot be read"),
    (front('kind = "definitions"\nvectors = "narrow.npy"'), "5 wide, but this model's are 32"),
    (front('kind = "definitions"\nvectors = "nan.npy"'), "holds NaN"),
    (front('kind = "definitions"\nvectors = "pickle.npy"'), "not a .npy file of numbers"),
    (front('kind = "definitions"\nvectors = "a.txt"'), "not a .npy file of numbers"),
    (front('kind = "neighbourhood"\ntokens = ["thief"]\nnoise = [-1]'), "noise: -1 is not allowed"),
    (front('kind = "neighbourhood"\ntokens = ["thief"]\nnoise = [nan]'), "noise: nan"),
    (front('kind = "tree"\ncutoff = 0'), "cutoff: 0 is not allowed"),
    (front('kind = "token-zone"\nprompt = "No slot"'), "prompt: has 0 slots"),
    (front('kind = "token-zone"\nprompt = "{} {}"'), "prompt: has 2 slots"),
    (front('kind = "token-zone"\nsamples = true'), "samples: True is not allowed"),
    (front('kind = "probe"\nwords = ["thief", "king"]'), "A probe needs 10"),
    (front(f'kind = "probe"\nwords = {[f"zq{n}zq" for n in range(12)]}'), "only 0 of the 12"),
    (front('kind = "slice"\ntokens = ["king", " king"]'), "named twice"),
    (front('kind = "comparison"\nexhibits = ["good", "god"]'), "Did you mean `good`?"),
    (front('kind = "token-zone"\nmodel = "./nowhere"'), "neither a folder nor a model"),
    (front('kind = "token-zone"') + "\n[x](nothing.md)", "bad.md:5: there is no file nothing.md"),
    (
        front('kind = "token-zone"') + "\n\n[[god.themes]]",
        "bad.md:6: there is no published exhibit",
    ),
    (front('kind = "token-zone"') + "![x](../../../x.png)", "outside the source folder"),
    (front('kind = "token-zone"') + "[x](javascript:alert)", "cannot link"),
    (front('kind = "token-zone"') + "[x](../a.txt)", "is not published"),
]


@pytest.fixture(scope="module")
def good(tmp_path_factory, tiny_model):
    site = Site(tmp_path_factory.mktemp("good"), tiny_model("llama"))
    site.exhibit("good", "token-zone", samples=3)
    site.run()
    site.exhibit("also-new", "token-zone", samples=9)
    site.write("a.txt", POEM)
    site.write("empty.txt", "\n \n")
    site.write("a.pdf", b"%PDF-1.7 words")
    site.write("a.docx", b"PK\x03\x04 words")
    site.write("cut.txt", "Мороз и солнце".encode()[:-1])
    (site.folder / "secret.txt").write_text("Not in the source folder.")
    (site.source / "link.txt").symlink_to(site.folder / "secret.txt")
    np.save(site.source / "narrow.npy", np.ones((2, 5)))
    np.save(site.source / "nan.npy", np.full((2, 32), np.nan))
    np.save(site.source / "pickle.npy", np.array([{}]))
    return site


@pytest.mark.parametrize(("content", "message"), BAD)
def test_bad_input_is_explained_before_any_weights_load(good, monkeypatch, content, message):
    monkeypatch.setattr(Network, "load", lambda *_: pytest.fail("the model was loaded"))
    before = snapshot(good.gallery), snapshot(good.results)
    good.write("exhibits/bad.md", content)
    error = good.fail()
    assert "bad.md" in error
    assert message in error
    assert (snapshot(good.gallery), snapshot(good.results)) == before


def test_a_word_without_its_space_is_the_word_in_running_text(site):
    site.exhibit("a", "definitions", tokens=["radio", " radio"])
    site.exhibit("b", "neighbourhood", tokens=["DNA", "dna"], noise=[1], samples=2)
    site.run()
    bare, spaced = site.data("a")["definitions"]
    assert bare == spaced
    assert "·radio" in site.page("a/index.html")
    assert len({centre["file"].lower() for centre in site.data("b")["centres"]}) == 2


def test_names_that_differ_only_in_case_are_refused(site):
    site.exhibit("Zone", "token-zone")
    site.exhibit("zone", "token-zone")
    if len(list(site.source.glob("exhibits/*"))) == 1:
        pytest.skip("this disk is case-blind")
    assert "differs only in case" in site.fail()


def test_a_models_own_code_is_never_run(site, tmp_path):
    folder = shutil.copytree(site.model, tmp_path / "custom")
    config = json.loads((folder / "config.json").read_text())
    config |= {"model_type": "custom", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    site.exhibit("zone", "token-zone", model=str(folder))
    assert "never runs a model's own code" in site.fail()
    assert not (tmp_path / "ran").exists()


def wrap(text, width):
    return "\n\n".join(
        textwrap.fill(part, width, break_on_hyphens=False) for part in text.split("\n\n")
    )


@pytest.mark.parametrize("width", [60, 72, 80, 100])
def test_hard_wrapped_prose_is_joined_and_its_verse_is_not(width):
    assert cleaning.unwrap(wrap(STORY, width)) == STORY
    assert cleaning.unwrap(f"{wrap(STORY, width)}\n\n{POEM}") == f"{STORY}\n\n{POEM}"


@pytest.mark.parametrize("path", sorted(SHOWCASE.glob("texts/*.txt")), ids=lambda path: path.stem)
def test_verse_code_and_lists_keep_their_lines(path):
    assert cleaning.unwrap(path.read_text("utf-8")) == path.read_text("utf-8")


def test_a_gutenberg_file_is_read_as_its_text(site):
    raw = (
        "The Project Gutenberg EBook of Bees\n\nThis eBook is for anyone.\n\n"
        "*** START OF THIS PROJECT GUTENBERG EBOOK BEES ***\n\n\nProduced by volunteers.\n\n\n"
        f"{wrap(STORY, 72)}\n\n\nEnd of Project Gutenberg's Bees\n\n"
        "*** END OF THIS PROJECT GUTENBERG EBOOK BEES ***\n\nThe licence.\n"
    )
    site.artwork("bees", SAVED["crlf"](raw))
    site.run()
    assert "".join(token["text"] for token in site.data("bees")["tokens"]) == STORY
