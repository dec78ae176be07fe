"""Two drafts side by side. The sample texts are model-written."""

import io
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from generator.draw.forms import FORMS
from generator.space import drafts
from generator.space.passage import Word, WordColumns, Words
from tests.conftest import Site
from tests.test_forms import SONNET, draw

FIRST = SONNET.split("\n\n")[0]
SECOND = FIRST.replace("foam", "silver smoke").replace("one dog barks", "<b>bells</b> ring")
FRENCH = "Le bac s'en va,\net la ville dort encore."


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    site = Site(tmp_path_factory.mktemp("diptych"), tiny_model("llama"))
    draw(site, "second", SECOND, "score", style="cutout", author="Two")
    draw(site, "french", FRENCH, "score", style="cutout", language="fr")
    for form in [*FORMS, "cells"]:
        style = "glass" if form == "cells" else "cutout"
        draw(site, form, FIRST, form, style=style, author="One")
        site.exhibit(f"{form}-pair", "diptych", exhibits=[form, "second"])
    site.exhibit("apart", "diptych", exhibits=["score", "french"], labels=["English", "Français"])
    site.run()
    return site


def test_the_changed_words_are_found(studio):
    words = studio.data("score-pair")["words"]
    changed = [(word["exhibit"], word["text"]) for word in words if word["changed"]]
    assert [text for name, text in changed if name == "score"] == ["foam", "one", "dog", "barks"]
    assert [text for name, text in changed if name == "second"] == [
        *("silver", "smoke", "b", "bells", "b", "ring")
    ]
    assert "drops 4 of the first’s, and adds 6" in studio.page("score-pair/index.html")
    assert "<b>bells" not in studio.page("score-pair/index.html")


@pytest.mark.parametrize("form", [*FORMS, "cells"])
def test_what_is_shared_holds_its_place_and_recedes(studio, tmp_path, form):
    """At 2200 × 1100 with that margin, a unit is a pixel and the second half is 1100 further on."""
    studio.run(
        "export", f"{form}-pair", "--size=2200x1100", "--margin=50", "-o", tmp_path / "a.png"
    )
    pixels = np.array(Image.open(tmp_path / "a.png"), int)
    left, right = pixels[:, :1100], pixels[:, 1100:]
    differs = np.abs(left - right).sum(axis=2) > 40
    assert 0.002 < differs.mean() < 0.45
    depth = np.maximum(*(np.abs(half - pixels[0, 0]).sum(axis=2) for half in (left, right)))
    assert np.median(depth[differs]) > 2 * np.median(depth[~differs & (depth > 10)])


def test_fills_of_the_two_halves_keep_their_own_names(studio):
    svg = studio.page("cells-pair/art.svg")
    names = [each.get("id") for each in ElementTree.fromstring(svg).iterfind(".//*[@id]")]
    assert len(names) == len(set(names)) > 0
    assert set(re.findall(r"url\(#(.*?)\)", svg)) == set(names)


def test_texts_with_nothing_in_common_are_each_drawn_whole(studio):
    page = studio.page("apart/index.html")
    assert "too few words" in page
    assert 'lang="fr"' in page

    def paths(element):
        return [each.attrib for each in element.iterfind(".//{*}path")]

    _, right = ElementTree.fromstring(studio.page("apart/art.svg")).findall("{*}g")
    assert paths(right) == paths(ElementTree.fromstring(studio.page("french/art.svg")))


def test_one_sheet_has_both_texts(studio, tmp_path):
    studio.run("export", "score-pair", "--poster", "--fill", "--seed=2", "-o", tmp_path / "a.pdf")
    (page,) = PdfReader(io.BytesIO((tmp_path / "a.pdf").read_bytes())).pages
    assert page.mediabox.width > page.mediabox.height
    for text in (FIRST, SECOND, "One and Two"):
        assert "".join(text.split()) in "".join(page.extract_text().split())
    for file, *options in (["a.svg", "--pens=2"], ["a.gif", "--size=320x240", "--seconds=2"]):
        studio.run("export", "score-pair", "-o", tmp_path / file, *options)
        assert (tmp_path / file).stat().st_size > 5000


@pytest.mark.parametrize(("width", "is_stacked"), [(390, True), (1280, False)])
def test_each_text_stands_under_its_picture(studio, browser, width, is_stacked):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((studio.gallery / "score-pair/index.html").as_uri())
    images, texts = (
        [each.bounding_box() for each in page.locator(f".diptych {part}").all()]
        for part in ("img", ".draft")
    )
    assert (images[1]["y"] > texts[0]["y"]) == is_stacked
    assert all(0 <= text["x"] - image["x"] < 30 for image, text in zip(images, texts, strict=True))
    assert page.locator(".draft").all_text_contents() == [FIRST, SECOND]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.close()


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"publish_text": False}, "publish_text = false"),
        ({"text": "word " * 7000}, "past a diptych's limit"),
        ({"subjects": {"sea": {"words": ["sea"], "pigment": "#000000"}}}, "differ in `subjects`"),
    ],
)
def test_artworks_that_cannot_be_paired_are_refused(site, second, message):
    site.artwork("first")
    site.artwork("second", **second)
    site.exhibit("pair", "diptych", exhibits=["first", "second"])
    assert re.search(f"pair.md: exhibits: .*{message}", site.fail())


LINES = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=5), min_size=1, max_size=5)


@given(LINES, LINES)
def test_a_merged_run_holds_both_drafts_in_order(first, second):
    def words_of(lines):
        shown = tuple(Word(text, " ", None, 0, -1) for line in lines for text in line)
        bands = np.repeat(range(len(lines)), list(map(len, lines)))
        columns = WordColumns(**dict.fromkeys(WordColumns.__dataclass_fields__, bands))
        return Words(shown, "", (), False, columns, SimpleNamespace())

    pair = words_of(first), words_of(second)
    merged = drafts.merge(*pair, drafts.shared_passages(*pair))
    for number, (own, places) in enumerate(zip(pair, merged.places, strict=True)):
        assert [merged.words.shown[place] for place in places] == list(own.shown)
        assert places.tolist() == np.flatnonzero(merged.drafts != 1 - number).tolist()
    assert (np.diff(merged.words.columns.bands) >= 0).all()
