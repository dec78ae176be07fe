"""The forms that draw whole words. The sample texts are model-written."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from playwright.sync_api import expect
from shapely.affinity import scale

from generator.draw.forms import FORMS
from generator.draw.styles import STYLES
from tests.conftest import POEM, Site, snapshot

ASPECTS = [0.2, 1, 5]
FINISHES = ["wash", "cutout", "ink"]
VERSE = POEM.split("\n\n")[0]
SONNET = """\
The ferry leaves before the town awakes,
and drags a line of foam across the bay.
A baker lifts the first of all his cakes,
and one dog barks to hurry on the day.

My sister has a window on the shore.
She counts the boats, and writes the number down.
She does not ask what all the ships are for,
or why the river comes to sea so brown.

At noon the wind turns over every leaf,
the bell is rung, the market sells its bread.
There is no hour appointed here for grief,
and no stone wall to keep us from the dead.

So let the evening ferry bring the rain.
The tide goes out. The tide comes in again."""


def draw(site, name, text, form, **settings):
    site.artwork(name, text, **{"form": form, "colour": "subject"} | settings)


def outlines(site, name):
    """The shapes that a reader can point at, from the corner of the picture's mat."""
    cells = json.loads(site.page(f"{name}/cells.js").split("=", 1)[1].removesuffix(";"))
    shapes = []
    for cell, outline in enumerate(cells["outlines"]):
        rings = [outline, *cells["rings"].get(str(cell), [])]
        shell, *holes = (np.reshape(ring, (-1, 2)) / 10 for ring in rings)
        shapes.append(shapely.Polygon(shell, holes))
    return np.array(shapes)


def sheet_of(site, name):
    view = ElementTree.fromstring(site.page(f"{name}/art.svg")).get("viewBox")
    x, y, width, height = map(float, view.split())
    return shapely.box(x, y, x + width, y + height).buffer(0.1, join_style="mitre")  # for rounding


def check_inside(svg, sheet):
    """Only a line may leave the sheet, and only at the sides, as the path comes in and goes out."""
    root = ElementTree.fromstring(svg)
    assert not re.search(r"\b(nan|inf)\b", "".join(str(mark.attrib) for mark in root.iter()))
    shapes, lines = [], []
    root.remove(root.find("{*}defs"))
    root.remove(root.find("{*}rect"))  # the ground
    for mark in root.iter():
        if mark.tag.endswith("circle"):
            shapes.append((mark.get("cx"), mark.get("cy")))
        elif mark.get("x"):
            shapes.append((mark.get("x"), mark.get("y")))
        elif data := mark.get("d", "").split("a")[0]:  # of a coil of thread, only its start
            assert set(re.findall("[A-Za-z]", data)) <= set("MLQCZ")
            (shapes if "Z" in data else lines).extend(re.findall(r"(-?[\d.]+) (-?[\d.]+)", data))
    assert len(shapes) + len(lines) > 2
    for points, room in [(shapes, sheet), (lines, scale(sheet, 1.03, 1))]:
        assert [p for p in points if not shapely.intersects_xy(room, *map(float, p))] == []


def check_words(site, name, text):
    """The page sets the whole text, and each word has a shape on the sheet."""
    data, shapes = site.data(name), outlines(site, name)
    assert "".join(token["text"] for token in data["tokens"]) == text
    assert {word["cell"] for word in data["words"]} == set(range(len(shapes)))
    check_inside(site.page(f"{name}/art.svg"), sheet_of(site, name))
    return data["words"]


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    """A verse in each form at each aspect. Only the first picture of it may use the model."""
    site = Site(tmp_path_factory.mktemp("forms"), tiny_model("llama"))
    draw(site, "first", VERSE, "territories")
    site.run()
    site.computed = site.blocks()
    for form in FORMS:
        looks = zip(ASPECTS, FINISHES, ["nocturne", "atelier", "clear"], strict=True)
        for number, (aspect, style, palette) in enumerate(looks):
            name = f"{form}-{number}"
            draw(site, name, VERSE, form, aspect=aspect, style=style, palette=palette)
    site.run("--frozen")
    return site


def test_another_form_style_palette_or_aspect_needs_no_model(studio):
    assert studio.blocks() == studio.computed
    drawings = [studio.page(path) for path in studio.gallery.glob("*/art.svg")]
    marks = {re.sub("<metadata>.*</metadata>|<title>.*</title>", "", svg) for svg in drawings}
    assert len(marks) == 1 + len(FORMS) * len(ASPECTS)


@pytest.mark.parametrize("aspect", ASPECTS)
@pytest.mark.parametrize("form", FORMS)
def test_each_style_that_suits_a_form_stays_on_the_sheet(studio, form, aspect, tmp_path):
    name, file = f"{form}-{ASPECTS.index(aspect)}", tmp_path / "a.svg"
    check_words(studio, name, VERSE)
    sheet = sheet_of(studio, name)
    left, top, right, bottom = sheet.bounds
    assert (right + left) / (bottom + top) == pytest.approx(aspect, rel=0.01)
    for style in STYLES if form == "territories" else FINISHES:
        for palette in ("atelier", "nocturne"):
            studio.run("export", name, "--style", style, "--palette", palette, "-o", file)
            check_inside(file.read_text("utf-8"), sheet)


@pytest.mark.parametrize("form", ["score", "path", "islands"])
def test_a_style_of_tiles_is_refused_by_a_form_that_has_none(site, form):
    draw(site, "poem", VERSE, form, style="glass")
    message = site.fail()
    assert re.search(f"poem.md: style: `glass` .* `{form}`", message)
    assert "Choose from: watercolour, wash, cutout, ink." in message


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"form": "island"}, "form: .*islands"),
        ({"colour": "subjects"}, "colour: .*subject"),
        ({"compare_grammar": True}, 'compare_grammar: belongs to colour = "difference"'),
    ],
)
def test_a_wrong_choice_is_explained(site, settings, message):
    site.artwork("poem", VERSE, **{"form": "path", "colour": "subject"} | settings)
    assert re.search(f"(?s)poem.md: {message}", site.fail())


def test_add_chooses_territories_by_subject_unless_it_is_told_otherwise(site, tmp_path):
    (tmp_path / "poem.txt").write_text(VERSE)
    site.run("add", tmp_path / "poem.txt")
    site.run("add", tmp_path / "poem.txt", "--name", "other", "--form", "score")
    site.run("add", tmp_path / "poem.txt", "--name", "source", "--form", "cells")
    assert "islands" in site.fail("add", tmp_path / "poem.txt", "--name", "c", "--form", "island")
    for name, form, colour in [
        ("poem", "territories", "subject"),
        ("other", "score", "subject"),
        ("source", "cells", "difference"),
    ]:
        written = (site.source / f"exhibits/{name}.md").read_text("utf-8")
        assert f'form = "{form}"\ncolour = "{colour}"' in written


def test_a_sonnet_has_fourteen_bands(site):
    draw(site, "sonnet", SONNET, "score", style="cutout")
    site.run()
    svg = ElementTree.fromstring(site.page("sonnet/art.svg"))
    bands = [
        shapely.LineString(np.array(line.get("d")[1:].split(), float).reshape(-1, 2))
        for line in svg.findall(".//{*}path[@fill='none']")
    ]
    assert len(bands) == 14
    assert np.all(np.diff([band.centroid.y for band in bands]) > 0)

    cells = [word["cell"] for word in check_words(site, "sonnet", SONNET)]
    middles = shapely.transform(shapely.centroid(outlines(site, "sonnet")[cells]), lambda p: p - 44)
    nearest = shapely.distance(middles[:, None], bands).argmin(axis=1)
    lines = [line.split() for line in SONNET.splitlines() if line]
    assert nearest.tolist() == [number for number, line in enumerate(lines) for _ in line]


@pytest.mark.parametrize(
    "text",
    ["sea", "the", "?!", 'A <script>alert("sea")</script> & a ship ]]> &amp; {{ 7 }}'],
)
def test_an_odd_text_is_drawn_in_every_form(site, text):
    for form in FORMS:
        draw(site, form, text, form, style="cutout", aspect=5)
    site.run()
    for form in FORMS:
        assert check_words(site, form, text)
        assert "<script>alert" not in site.page(f"{form}/index.html")


def test_words_are_inscribed_unless_the_author_declines(site):
    draw(site, "with", VERSE, "territories")
    draw(site, "without", VERSE, "territories", inscribe=False)
    site.run()

    def inscribed(name):
        svg = ElementTree.fromstring(site.page(f"{name}/art.svg"))
        return {mark.text for mark in svg.findall(".//{*}text")}

    assert {"sea", "moon"} <= inscribed("with") <= set(re.findall(r"\w+", VERSE))
    assert inscribed("without") == set()


def test_the_forms_can_be_coloured_by_difference(site):
    for form in FORMS:
        draw(site, form, VERSE, form, colour="difference", style="cutout", aspect=5)
    site.run()
    for form in FORMS:
        words = check_words(site, form, VERSE)
        assert len({word["colour"] for word in words}) > len(words) / 2
        assert "subjects" not in site.data(form)


def test_a_private_text_leaves_no_word_in_any_form(site):
    telling = ["harbour", "seaweed", "twilight", "sparrow", "violin", "quillamander"]
    text = "The {} has {} at {}.\nA {} plays {} to the {}.".format(*telling)
    for form in [*FORMS, "cells"]:
        draw(site, form, text, form, style="cutout", publish_text=False)
    site.run()
    for name, content in snapshot(site.gallery).items():
        if not name.startswith("assets/"):
            assert not re.search("|".join(telling).encode(), content.lower()), name
    for form in [*FORMS, "cells"]:
        data = site.data(form)
        assert {tuple(cell) for cell in data["tokens"]} == {("x", "y", "area", "colour")}
        assert (data["words"], data["themes"]) == ([], [])
        assert {tuple(subject["words"]) for subject in data["subjects"]} == {()}
        assert not re.search("<text|sha256", site.page(f"{form}/art.svg"))


def test_the_words_of_a_long_text_share_their_shapes(site):
    text = "\n\n".join([POEM, SONNET] * 4)
    for form in FORMS:
        draw(site, form, text, form, style="cutout")
        draw(site, f"private-{form}", text, form, style="cutout", publish_text=False)
    site.run()
    for form in FORMS:
        words, shapes = check_words(site, form, text), outlines(site, form)
        assert len(shapes) < len(words) / 2
        notice = f"The {len(words):,} words are grouped into {len(shapes):,} shapes"
        assert notice in site.page(f"{form}/index.html")
        for word in words:  # no shape mixes subjects
            assert word["subject"] == next(w for w in words if w["cell"] == word["cell"])["subject"]

        private = f"private-{form}"
        check_inside(site.page(f"{private}/art.svg"), sheet_of(site, private))
        assert len(site.data(private)["tokens"]) < len(words)
        assert not [n for n, data in snapshot(site.gallery / private).items() if b"ferry" in data]


@pytest.mark.parametrize("form", FORMS)
def test_pointing_at_a_shape_shows_its_word(studio, browser, form):
    name = f"{form}-1"
    words, shapes = studio.data(name)["words"], outlines(studio, name)
    page = browser.new_page(viewport={"width": 1440, "height": 1100})
    page.goto((studio.gallery / name / "index.html").as_uri())
    zoom = page.locator(".stage").bounding_box()["width"] / 1088
    alone = [
        shape.difference(shapely.union_all(np.delete(shapes, cell)))
        for cell, shape in enumerate(shapes)
    ]
    for word in sorted(words, key=lambda word: -alone[word["cell"]].area)[:3]:
        spot = alone[word["cell"]].representative_point()
        page.locator(".stage").hover(position={"x": zoom * spot.x, "y": zoom * spot.y})
        expect(page.locator(".lit")).to_have_text(word["text"])
        expect(page.locator(".readout code").first).to_have_text(word["text"])
    expect(page.locator(".passage")).to_have_text(VERSE)
    page.close()
