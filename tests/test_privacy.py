"""Trying to recover a text from all that is published of it under `publish_text = false`."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree
from scipy.stats import spearmanr

from generator.draw.styles import STYLES
from tests.conftest import POEM, Site, scatter, snapshot

CHANCE = 0.2  # a rank correlation of 450 unrelated values is under this, all but always


@pytest.fixture(scope="module")
def twins(tmp_path_factory, tiny_model):
    """One text, published and private. The first gives the answers that the second must not."""
    site = Site(tmp_path_factory.mktemp("twins"), tiny_model("llama"))
    site.artwork("open")
    site.artwork("shut", publish_text=False, compare_grammar=True)
    with pytest.MonkeyPatch.context() as patch:  # umap's places differ from machine to machine
        patch.setattr("generator.questions.placing.lay_out", scatter)
        site.run()
    return site


def outlines(site, name):
    cells = json.loads(site.page(f"{name}/cells.js").split("=", 1)[1].removesuffix(";"))
    rings = [np.reshape(ring, (-1, 2)) / 10 - 44 for ring in cells["outlines"]]
    return np.array([shapely.Polygon(ring) for ring in rings])


def first_points(svg):
    """Where each mark of a file begins, in the file's order."""
    points = []
    for mark in ElementTree.fromstring(svg).iter():
        if mark.get("cx") and mark.tag.endswith("circle"):
            points.append([mark.get("cx"), mark.get("cy")])
        elif mark.get("d"):
            points.append(re.findall(r"-?[\d.]+", mark.get("d"))[:2])
    return np.array(points, float)


def order_recovered(site, points):
    """The best that any run of the file's marks does at following the text."""
    places = np.array([(token["x"], token["y"]) for token in site.data("open")["tokens"]]) * 1000
    guesses = KDTree(places).query(points)[1]
    runs = [guesses, guesses[: len(places)], guesses[-len(places) :]]
    return max(abs(spearmanr(run, range(len(run))).statistic) for run in runs)


def test_the_order_cannot_be_read_from_any_file(twins):
    def recovered(name):
        centres = shapely.get_coordinates(shapely.centroid(outlines(twins, name)))
        listed = [(1000 * cell["x"], 1000 * cell["y"]) for cell in twins.data(name)["tokens"]]
        drawn = first_points(twins.page(f"{name}/art.svg"))
        return [order_recovered(twins, points) for points in (centres, listed, drawn)]

    assert min(recovered("open")) > 0.4
    assert max(recovered("shut")) < CHANCE


@pytest.mark.parametrize("style", [name for name, style in STYLES.items() if not style.in_order])
def test_the_order_cannot_be_read_from_a_print(twins, style, tmp_path):
    twins.run("export", "shut", "--style", style, "-o", tmp_path / "a.svg")
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert order_recovered(twins, first_points(svg)) < CHANCE
    assert "sha256" not in svg


def test_the_scatter_plot_keeps_the_order_of_neither_tokens_nor_repeats(twins):
    def dots(name):
        circles = ElementTree.fromstring(twins.page(f"{name}/scatter.svg")).findall(".//{*}circle")
        return [((dot.get("cx"), dot.get("cy")), dot.get("fill")) for dot in circles]

    public, private = dots("open"), dots("shut")
    position = {place: index for index, (place, _) in enumerate(public)}
    guesses = [position[place] for place, _ in private]
    assert abs(spearmanr(guesses, range(len(guesses))).statistic) < CHANCE

    tokens = twins.data("open")["tokens"]
    commonest = np.bincount([token["id"] for token in tokens]).argmax()
    rosette = [dot for dot, token in zip(public, tokens, strict=True) if token["id"] == commonest]
    colours = [dict(private)[place] for place, _ in rosette]
    assert sorted(colours) == sorted(colour for _, colour in rosette)
    assert colours != [colour for _, colour in rosette]


def test_surprisals_cannot_be_read_more_finely_than_the_eye_would(twins):
    weights = np.sort([token["surprisal"] + 0.3 for token in twins.data("open")["tokens"]])

    def error(areas):
        return np.median(np.abs(np.sort(areas) / np.sum(areas) * weights.sum() - weights))

    for name, is_exact in [("open", True), ("shut", False)]:
        listed = [cell["area"] for cell in twins.data(name)["tokens"]]
        for areas in (listed, shapely.area(outlines(twins, name))):
            assert (error(areas) < 0.02, error(areas) > 0.2) == (is_exact, not is_exact)


def test_no_word_or_token_is_published(twins):
    files = snapshot(twins.gallery / "shut")
    assert not [name for name, data in files.items() if re.search(rb"harbour wall|surprisal", data)]
    assert {tuple(cell) for cell in twins.data("shut")["tokens"]} == {("x", "y", "area", "colour")}


def test_a_grouped_text_gives_its_cells_and_not_its_occurrences(site):
    site.artwork("long", "\n\n".join([POEM] * 11), publish_text=False)
    site.run()
    assert len(site.data("long")["tokens"]) == len(outlines(site, "long")) < 500


@pytest.mark.parametrize(
    ("first", "second", "key"),
    [
        ({}, {"publish_text": False, "layout": "atlas"}, "layout"),
        ({}, {"publish_text": False, "style": "thread"}, "style"),
        ({}, {"publish_text": False, "axes_from": "first"}, "axes_from"),
        ({"publish_text": False}, {"axes_from": "first"}, "axes_from"),
    ],
)
def test_a_setting_that_would_spell_the_text_is_refused(site, first, second, key):
    site.artwork("first", **first)
    site.artwork("second", **second)
    assert re.search(f"second.md: {key}: .*publish_text = false", site.fail())


def test_a_private_text_that_is_also_a_page_is_refused(site):
    site.write("poem.md", "A heron waits.")
    site.exhibit("heron", "artwork", text="poem.md", publish_text=False)
    assert "also a page of the site" in site.fail()


def test_no_print_or_contact_sheet_draws_the_order(site, tmp_path):
    site.artwork("poem", "A heron waits.", publish_text=False, contact_sheet=True)
    site.run()
    assert "glass" in site.page("poem/contact-sheet.html")
    assert not list(site.gallery.glob("poem/sheet/thread*"))
    assert "order" in site.fail("export", "poem", "--style", "thread", "-o", tmp_path / "a.svg")
