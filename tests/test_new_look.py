"""What `add` writes: sorting in context, gesture, watercolour and fitted lettering."""

import io
import re
import tomllib
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from coloraide import Color
from PIL import Image, ImageChops

from generator.draw import raster
from generator.draw.colour import from_hex
from generator.draw.forms import FORMS
from generator.kinds.artwork import new_look
from generator.questions.interpreting import FindThemes
from generator.space.words import Theme
from tests.conftest import Site, snapshot
from tests.test_art import is_grey
from tests.test_controls import marks
from tests.test_forms import SONNET, VERSE, check_words, outlines

NEW = new_look({})
EARLIER = {"sorting": "alone", "style": "wash", "gesture": 0, "lettering": "level"}
SEA = "The sea and the tide, a wave, a boat, the foam of the bay, an island, and one lamp."
GARDEN = "The oak and the pine, a leaf, a fern, the moss of the hill, a garden, and one lamp."
ODD = ("bobbin", "thimble", "quilt", "spindle", "satin", "weaver", "darning", "selvage")


def hue(colour):
    return Color(colour).convert("oklch")["hue"]


def draw(site, name, text, **settings):
    site.artwork(name, text, **NEW | settings)


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    """The texts are model-written. Their subjects are certain, since their words are listed."""
    site = Site(tmp_path_factory.mktemp("new-look"), tiny_model("llama"))
    draw(site, "sea", SEA)
    draw(site, "low", SEA, drawing=1)
    draw(site, "garden", GARDEN, drawing=1)
    draw(site, "both", f"{SEA} {GARDEN}", form="score", style="cutout")
    draw(site, "sonnet", SONNET, form="score", style="cutout")
    draw(
        site, "one", "the", subjects={"only": {"words": ["sea"], "pigment": "#0000ff"}}, form="path"
    )
    draw(site, "earlier", SEA, **EARLIER)
    site.artwork("keyless", SEA, form="territories", colour="subject")
    site.run()
    for form, aspect in zip(FORMS, [0.2, 5, 0.4, 3], strict=True):
        draw(site, form, SEA, form=form, aspect=aspect, palette="nocturne", variation=3)
    site.run("--frozen")
    return site


@pytest.mark.parametrize("name", ["sea", "earlier", "both"])
def test_a_pictures_bitmap_has_its_paint_and_its_words(studio, name):
    svg, shown = studio.page(f"{name}/art.svg"), Image.open(studio.gallery / name / "art.webp")
    scale = shown.width / float(ElementTree.fromstring(svg).get("width"))

    def largest_difference(svg):
        drawn = Image.open(io.BytesIO(raster.png(svg, scale))).convert("L")
        return np.max(ImageChops.difference(drawn.reduce(4), shown.convert("L").reduce(4)))

    assert largest_difference(svg) < 35 < largest_difference(re.sub("<text.*?</text>", "", svg))


def test_add_writes_the_new_look(site, tmp_path):
    (tmp_path / "poem.txt").write_text(VERSE)
    site.run("add", tmp_path / "poem.txt")
    site.run("add", tmp_path / "poem.txt", "--name", "tiles", "--style", "glass")
    poem, tiles = (
        tomllib.loads((site.source / f"exhibits/{name}.md").read_text().strip("+\n"))
        for name in ("poem", "tiles")
    )
    new = {"sorting": "context", "style": "watercolour", "gesture": 1, "lettering": "fitted"}
    new["drawing"] = 3
    assert new.items() <= poem.items()
    assert (new | {"style": "glass"}).items() <= tiles.items()


def test_the_earlier_look_is_that_of_an_exhibit_without_the_keys(studio):
    assert marks(studio, "earlier") == marks(studio, "keyless") != marks(studio, "sea")
    assert not re.search("sorting|gesture|lettering|smoke|drawing", studio.page("keyless/art.svg"))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_stays_on_the_sheet_and_stays_vector(studio, form):
    check_words(studio, form, SEA)
    assert not re.search("<(filter|image|mask)", studio.page(f"{form}/art.svg"))


def test_a_text_with_no_subject_has_a_path(studio):
    assert [word["subject"] for word in check_words(studio, "one", "the")] == [None]


def test_water_lies_low_and_level_and_plants_stand_upright(studio):
    def field(name, subject):
        cells = [word["cell"] for word in studio.data(name)["words"] if word["subject"] == subject]
        return outlines(studio, name)[cells]

    def flatness(shapes):
        left, top, right, bottom = shapely.bounds(shapes).T
        return np.median((right - left) / (bottom - top))

    water, plants = field("low", "water"), field("garden", "plants and earth")
    assert flatness(water) > 1.5 > 1 / 1.5 > flatness(plants)
    assert shapely.MultiPolygon(list(water)).centroid.y > 600


def test_a_plaited_sonnet_keeps_its_fourteen_lines_in_order(studio):
    svg = ElementTree.fromstring(studio.page("sonnet/art.svg"))
    threads = [path.get("d") for path in svg.findall(".//{*}path[@fill='none']")]
    lines = [shapely.LineString(np.array(d[1:].split(), float).reshape(-1, 2)) for d in threads]
    assert len(lines) == 14
    assert shapely.MultiLineString(lines).is_simple


def test_fitted_words_are_legible_and_in_their_own_shapes(studio):
    words, shapes = studio.data("sonnet")["words"], outlines(studio, "sonnet")
    written = ElementTree.fromstring(studio.page("sonnet/art.svg")).findall(".//{*}text")
    assert len(written) > 10
    for mark in written:
        _, x, y = map(float, mark.get("transform")[len("rotate(") : -1].split())
        own = shapes[[word["cell"] for word in words if word["text"] == mark.text]]
        assert shapely.contains_xy(own, x + 44, y + 44).any()
        assert float(mark.get("font-size")) > 11
        assert Color(mark.get("fill")).contrast(mark.get("stroke")) > 3


def test_a_missed_word_of_no_subject_is_tinted_by_its_neighbours(studio):
    data = studio.data("both")
    hues = {subject["name"]: hue(subject["colour"]) for subject in data["subjects"]}
    plain = [word for word in data["words"] if word["text"] == "the" and not word["foreseen"]]
    assert {word["subject"] for word in plain} == {None}
    assert hue(plain[0]["colour"]) == pytest.approx(hues["water"], abs=5)
    assert hue(plain[-1]["colour"]) == pytest.approx(hues["plants and earth"], abs=5)
    assert all(is_grey(word["colour"]) == word["foreseen"] for word in data["words"])
    assert "A grey word was foreseen." in studio.page("both/index.html")
    assert "of no subject" not in studio.page("both/index.html")
    assert "of no subject" in studio.page("earlier/index.html")


def test_a_theme_draws_its_words_together_in_colour(site, monkeypatch):
    def spread():
        words = [word for word in site.data("odd")["words"] if word["text"] in ODD]
        subjects = [word["subject"] for word in words]
        return from_hex(*(word["colour"] for word in words)).var(axis=0).sum(), subjects

    draw(site, "odd", f"{SEA} {' '.join(ODD)}", form="score", style="cutout", drawing=1)
    monkeypatch.setattr(FindThemes, "answer", lambda *_: ())
    site.run()
    apart, subjects = spread()
    monkeypatch.setattr(FindThemes, "answer", lambda *_: (Theme("a craft.", ODD, 1),))
    site.run("--fresh")
    together, subjects_after = spread()
    assert together < 0.6 * apart
    assert subjects_after == subjects


def test_a_private_text_shows_neither_its_words_nor_their_second_subjects(site):
    for form in ("territories", "path"):
        draw(site, form, "A quillamander " + SEA, form=form, style="cutout", publish_text=False)
    site.run()
    assert not [name for name, data in snapshot(site.gallery).items() if b"quillam" in data]
    for form in ("territories", "path"):
        data = site.data(form)
        assert "<text" not in site.page(f"{form}/art.svg")
        assert "An uncoloured word was foreseen, or has none." in site.page(f"{form}/index.html")
        # Four levels of surprise for each subject, and grey.
        assert len({cell["colour"] for cell in data["tokens"]}) <= 4 * len(data["subjects"]) + 1


def test_smoke_dims_the_neutral_panes_of_glass(studio):
    def brightest(name):
        hearts = re.findall(r'offset="0" stop-color="(#\w+)"', studio.page(f"{name}/art.svg"))
        return max(hearts, key=lambda heart: Color(heart).luminance())

    look = {"form": "cells", "colour": "subject", "style": "glass", "palette": "harbour"}
    studio.artwork("smoked", SEA, **new_look(look) | look)
    studio.artwork("clear", SEA, **look)
    studio.run("--frozen")
    assert Color(brightest("clear")).is_achromatic()
    assert not Color(brightest("smoked")).is_achromatic()


def test_verify_checks_subjects_and_themes(site, monkeypatch):
    draw(site, "sea", SEA, form="score", style="cutout")
    site.run()
    assert re.search("1 of 1 sorting.*1 of 1 legend", site.run("verify"), re.DOTALL)
    with monkeypatch.context() as patch:
        patch.setattr("generator.space.context.SOFTNESS", 30)
        patch.setattr(FindThemes, "answer", lambda *_: (Theme("a lie.", ("the", "and", "of"), 1),))
        site.run("--fresh")
    assert re.search("0 of 1 sorting.*0 of 1 legend", site.fail("verify"), re.DOTALL)
