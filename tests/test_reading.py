"""Reading a work in a browser: choosing, stepping, lighting, playing and saving."""

import io
import json
import re

import numpy as np
import pytest
import shapely
from PIL import Image
from playwright.sync_api import expect

from generator.build.project import Project
from generator.draw.canvas import MAT
from tests import visits
from tests.visits import DESKTOP, FORMS, LAPTOP, PHONE, SONNET, is_seen, swipe

UNCOVERED = """(points) => {
  const veil = document.querySelector(".veil.drawn");
  const pen = veil.getContext("2d");
  const opacity = ([x, y]) => pen.getImageData(x * veil.width, y * veil.height, 1, 1).data[3];
  return points.map((point) => opacity(point) < 128);
}"""


def units(site, name):
    data = site.data(name)
    return data["tokens" if data["form"] == "cells" else "words"]


def picture_of(site, name):
    project = Project.open(site.source, frozen=True)
    settings = project.site.exhibit(name).settings
    return settings.picture(settings.compute(project.finished(name)), project.site.settings)


def in_shares(picture, points):
    return ((points + MAT) / picture.view[2:]).tolist()


def control(page, name):
    return page.locator(f"[data-control={name}]")


def chosen(page):
    """The place in the text of the one word that is marked."""
    return page.locator(".lit").evaluate("lit => [...lit.parentNode.children].indexOf(lit)")


@pytest.mark.parametrize("name", ["credited", "three-words"])
def test_the_picture_its_key_and_the_readout_are_on_the_first_screen(enter, name):
    page = enter(f"{name}/index.html", color_scheme="dark", **PHONE)
    key = ".lights li:first-child" if name == "three-words" else ".lights:first-child"
    for screen, least in [(PHONE, 340), (LAPTOP, 580), (DESKTOP, 680)]:
        page.set_viewport_size({"width": screen["width"], "height": screen["height"]})
        for part in (".stage", ".controls", ".readout", key):
            assert is_seen(page.locator(part)), (screen, part)
        assert page.locator(".stage").bounding_box()["width"] > least


@pytest.mark.parametrize("form", FORMS)
def test_a_work_is_read_in_every_form(enter, small, form):
    words, picture = units(small, form), picture_of(small, form)
    page = enter(f"{form}/index.html", **LAPTOP)

    # The headline's word is marked, and is one step away. The others follow by their surprise.
    headline = page.locator(".lede a")
    assert page.locator("[data-greatest]").text_content().strip() == headline.text_content()
    headline.click()
    steps, where = [chosen(page)], control(page, "next").bounding_box()
    for _ in range(3):
        control(page, "next").click()
        steps.append(chosen(page))
        assert is_seen(page.locator(".lit"))
        assert control(page, "next").bounding_box() == pytest.approx(where, abs=1)
    measure = "surprisal" if form == "cells" else "surprise"
    greatest = sorted((word[measure] for word in words), reverse=True)
    assert [words[step][measure] for step in steps] == greatest[:4]

    # A choice stays, is outlined in the picture, and has an address.
    page.locator(".passage span").nth(7).hover()
    page.locator(".stage").hover()
    page.reload()
    assert page.url.endswith(f"?word={steps[-1] + 1}")
    assert chosen(page) == steps[-1]
    corners = np.array(re.findall(r"-?\d+", page.locator(".halo").get_attribute("d")), float)
    outlined = shapely.MultiPoint(corners.reshape(-1, 2) / 10 - MAT)
    shape = picture.cells.shapes[words[steps[-1]]["cell"]]
    assert outlined.bounds == pytest.approx(shape.bounds, abs=0.1)

    # An entry of the key lights its words and their shapes, and nothing else.
    paint = picture.cells.shapes.copy()
    for patch in picture.patches[1:] if form == "path" else []:  # its outlines fill its loops
        paint[patch.mark] = patch.shape
    inner = shapely.get_coordinates(shapely.point_on_surface(paint))
    crowd = shapely.distance(shapely.points(inner)[:, None], picture.cells.shapes) < 25

    def check_uncovered(cells):
        found = np.array(page.evaluate(UNCOVERED, in_shares(picture, inner)))
        assert found[cells].all()
        assert not found[~crowd[:, cells].any(axis=1)].any()

    page.keyboard.press("Escape")
    if form == "cells":
        page.get_by_role("button", name="foreseen").click()
        wanted = [word for word in words if word["id"] == word["predicted_id"]]
    else:
        page.locator("[data-light=theme-1]").press("Enter")
        wanted = [word for word in words if word["theme"] == 0]
    page.reload()
    assert page.locator(".lighted").all_text_contents() == [word["text"] for word in wanted]
    check_uncovered([word["cell"] for word in wanted])

    # The picture is drawn as far as the text has been read.
    control(page, "play").click()
    control(page, "place").fill("40")
    expect(page.locator(".read")).to_have_count(40)
    check_uncovered([word["cell"] for word in words[:40]])


def test_pointing_at_a_path_names_the_word_whose_paint_is_on_top(enter, small):
    picture = picture_of(small, "path")
    points = np.random.RandomState(0).uniform(0, 1000, (1200, 2))
    on_top = np.full(len(points), -1)
    for patch in picture.patches:
        if patch.role in ("figure", "grain"):
            on_top[shapely.contains_xy(patch.shape, points)] = patch.mark
    painted = on_top >= 0
    named = enter("path/index.html", **DESKTOP).evaluate(
        """(points) => points.map(([x, y]) => {
          const stage = document.querySelector(".stage");
          const box = stage.getBoundingClientRect();
          const [clientX, clientY] = [box.x + x * box.width, box.y + y * box.height];
          stage.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
          return Number(document.querySelector(".lit")?.dataset.cell ?? -1);
        })""",
        in_shares(picture, points[painted][:250]),
    )
    assert np.mean(named == on_top[painted][:250]) > 0.99


def test_playing_gives_way_from_the_expected_word_to_the_real_one(enter, small):
    words = units(small, "score")
    page = enter("score/index.html?word=100", clock=True, reduced_motion="no-preference")
    page.clock.pause_at(2e9)
    page.locator(".stage").press("Space")
    missed = next(word for word in words[99:] if not word["foreseen"])
    while not page.locator(".readout del").count():
        page.clock.run_for(100)
    expect(page.locator(".readout del")).to_contain_text(missed["expected"].strip())
    expect(page.locator(".readout ins")).to_have_text(missed["text"])
    assert page.locator(".now").evaluate("now => getComputedStyle(now).animationName") == "arrive"
    control(page, "play").click()
    read = page.locator(".read").count()
    page.clock.run_for(5000)
    assert page.locator(".read").count() == read
    control(page, "play").click()
    page.clock.run_for(60_000)
    expect(page.locator(".veil.drawn, .read")).to_have_count(0)
    assert page.url.endswith("index.html")


def test_under_reduced_motion_the_reading_is_a_series_of_stills(enter, small):
    missed = [word for word in units(small, "islands") if not word["foreseen"]]
    page = enter("islands/index.html", clock=True, **PHONE)
    for word in missed[:3]:
        control(page, "play").tap()
        page.clock.run_for(5000)
        expect(page.locator(".readout ins")).to_have_text(word["text"])
        assert is_seen(page.locator(".readout del"))
        assert page.evaluate("document.getAnimations().length") == 0


def test_on_a_phone_a_swipe_chooses_nothing_and_the_readout_closes(enter, small):
    page = enter("territories/index.html", root=small.address, **PHONE)
    page.locator(".passage span").nth(60).tap()
    for part in (".lit", ".stage", ".readout", "[data-control=play]", "[data-zoom='1.6']"):
        assert is_seen(page.locator(part)), part
    scrolled = page.evaluate("scrollY")
    swipe(page, 120, 700, up=-60)  # on the text
    page.wait_for_function(f"scrollY < {scrolled}")
    swipe(page, 200, 200, up=60)  # on the picture
    assert chosen(page) == 60
    page.locator(".stage").tap()
    assert chosen(page) != 60
    control(page, "close").tap()
    expect(page.locator(".lit")).to_have_count(0)
    expect(page.locator(".viewer")).to_have_css("position", "static")


def test_a_private_text_can_be_explored_but_not_followed(enter, small):
    page = enter("private/index.html?word=3&by=play", **LAPTOP)
    expect(control(page, "play")).to_be_hidden()
    control(page, "next").click()
    assert re.search(r"\?shape=\d+$", page.url)
    page.reload()
    expect(page.locator(".readout")).to_contain_text("not published")
    cells = json.loads(small.page("private/cells.js").split("=", 1)[1].removesuffix(";"))
    assert set(cells) == {"outlines", "rings", "depths", "largest"}
    areas = picture_of(small, "private").cells.areas[cells["largest"]]
    assert list(areas) == sorted(areas, reverse=True)
    published = small.page("private/index.html") + small.page("private/art.js")
    assert not re.search("hawthorn|raffia|bandage", published)


def test_a_long_text_is_followed_from_part_to_part(enter, tmp_path, monkeypatch):
    monkeypatch.setattr("generator.kinds.artwork.reader.UNITS_A_PAGE", 40)
    monkeypatch.setattr("generator.draw.forms.grouping.MOST_MARKS", 50)
    site = visits.with_stored_results(tmp_path)
    site.artwork("long", SONNET, form="score", style="cutout", **visits.BY_SUBJECT)
    site.run("--frozen")
    words, root = units(site, "long"), f"{site.gallery.as_uri()}/"
    page = enter("long/index.html", root=root, **LAPTOP)
    control(page, "next").focus()
    for word in sorted(words, key=lambda word: (-word["surprise"], -word["surprisal"]))[:4]:
        page.keyboard.press("Enter")
        expect(page.locator(".lit")).to_have_text(word["text"])
        expect(control(page, "next")).to_be_focused()

    page.goto(f"{root}long/index.html?shape={words[-1]['cell'] + 1}")
    page.get_by_text("Read it in part 3").click()
    expect(page.locator(".lit")).to_have_attribute("data-cell", str(words[-1]["cell"]))

    page.emulate_media(reduced_motion="no-preference")
    page.goto(f"{root}long/index.html?word=40")
    control(page, "play").click()
    expect(page).to_have_url(re.compile("text-2"))
    expect(control(page, "play")).to_have_text("Pause")
    page.keyboard.press("Escape")


@pytest.mark.parametrize("from_server", [False, True])
def test_the_picture_is_saved_under_the_work_s_name(enter, small, from_server):
    page = enter("score/index.html", root=small.address if from_server else None)
    saved = {}
    for link in page.get_by_role("link", name="The picture").all():
        with page.expect_download() as started:
            link.click()
        saved[started.value.suggested_filename] = started.value.path().read_bytes()
    assert page.url.endswith("score/index.html")
    assert saved["score.svg"] == (small.gallery / "score/art.svg").read_bytes()
    image = Image.open(io.BytesIO(saved["score.png"]))
    assert (image.format, image.size) == ("PNG", (3000, 3000))
    ours, built = (
        np.array(each.convert("RGB").resize((40, 40), Image.Resampling.BOX), float)
        for each in (image, Image.open(small.gallery / "score/art.webp"))
    )
    assert np.abs(ours - built).mean() < 3


def test_a_work_names_its_author_date_and_language(enter):
    page = enter("credited/index.html?word=3")
    expect(page.locator(".credit")).to_have_text("A Model, 1862 · French")
    expect(page.locator(".passage:lang(fr), .readout q:lang(fr)")).to_have_count(2)
    expect(page.locator(".lede:lang(en)")).to_have_count(1)


def test_a_slice_gives_finished_definitions(enter, small):
    lands = small.data("three-words")["territories"]
    finished = [land for land in lands if land["finished"]]
    assert all(land["finished"].startswith(land["text"]) for land in finished)
    assert all(land["finished"] or "." in land["text"] for land in lands)
    page = enter("three-words/index.html", **PHONE)
    first = page.locator("[data-light]").first
    expect(first).to_have_text(lands[0]["finished"])
    page.goto(f"{page.url}?shape={int(first.get_attribute('data-cells')) + 1}")
    expect(page.locator(".readout")).to_contain_text(lands[0]["finished"])


def test_a_slice_that_was_stored_without_them_still_builds(site, monkeypatch):
    site.exhibit("map", "slice", tokens=["king", "moon"], samples=12, length=3)
    with monkeypatch.context() as earlier:
        earlier.setattr("generator.kinds.slice.FINISHED_LENGTH", 0)
        site.run()
    before = site.page("map/art.svg")
    (site.folder / ".gallery.noken").rename(site.folder / "kept")
    assert "`noken --only map`" in site.run("--frozen")
    assert not any(land["finished"] for land in site.data("map")["territories"])
    assert "left out" not in site.run("--only", "map")
    assert all(land["finished"] for land in site.data("map")["territories"])
    assert site.page("map/art.svg") == before
