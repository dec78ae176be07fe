"""Finding things in a browser: the search and where its hits land, and the site's small ways."""

import csv
import io

from playwright.sync_api import expect

from generator.draw.palettes import PALETTES
from tests import visits
from tests.visits import DESKTOP, PHONE, is_seen


def search(page, query):
    """The hits, as they read."""
    page.fill("#query", query)
    expect(page.locator("#tally")).to_contain_text("found")
    return page.locator("#results bdi").all_text_contents()


def rarest_leaf(node, text=""):
    text += node["token"]
    return rarest_leaf(node["children"][-1], text) if node["children"] else text.strip()


def test_every_hit_lands_in_view_and_marked(enter, small):
    leaf = rarest_leaf(small.data("centroid")["tree JSON"])
    definition = small.data("three-words")["definitions"][-1]["text"].strip()
    page = enter("search.html", root=small.address, **PHONE)
    for query, place, marked in [
        ("stubborn TREE", "Score · Text", "stubborn tree"),
        (leaf, "Tree", leaf),
        (definition, "Definitions on the plane", definition),
        ("king's old", "Notes", "king’s old"),
        ("surprisal", "About", "surprisal"),
    ]:
        search(page, query)
        page.locator("#results a").filter(has=page.locator("small", has_text=place)).first.click()
        marks = page.locator("mark.found")
        page.wait_for_function("document.querySelector('.found')?.checkVisibility()")
        assert "".join(marks.all_text_contents()).replace("·", " ").lower() == marked.lower()
        page.evaluate("document.fonts.ready")
        assert is_seen(marks.first), query
        page.go_back()
        expect(page.locator("#query")).to_have_value(query)


def test_queries_forgive_quotes_and_rank_whole_words_first(enter):
    page = enter("search.html")
    for query in ["king's old", "KING’S OLD", "kings old", '"samphire"', "«sàmphire»", "cook king"]:
        assert any("samphire" in hit for hit in search(page, query)), query
    hits = search(page, "king")
    partial = hits.index("Walking is slow, and so is talking.")
    assert max(at for at, hit in enumerate(hits) if " king " in hit or "king’" in hit) < partial
    assert search(page, "(.*[") == []

    # Of several in a paragraph and on its page, the one that was found is marked.
    search(page, "king")
    page.locator("#results a", has_text="samphire").click()
    assert page.locator(".found").evaluate("mark => mark.nextSibling.data") == "’s "
    page.wait_for_function("scrollY > 0")
    assert is_seen(page.locator(".found"))

    page.goto(page.url.replace("q=king", "q=quagga"))
    expect(page.locator(".notice .found")).to_have_text("quagga")


def test_evidence_names_its_model_and_keeps_its_filter(enter):
    page = enter("three-words/evidence.html")
    expect(page.locator(".opening")).to_contain_text("SmolLM2-135M")
    page.fill("#filter", "“a Person”")
    page.reload()
    shown = page.locator(".tally li:visible").all_text_contents()
    assert shown
    assert all("a person" in line for line in shown)


def test_a_table_that_is_cut_says_so(enter):
    page = enter("notes.html", **PHONE)
    sign = "getComputedStyle(document.querySelector('table'), '::after').content"
    page.wait_for_function(f"{sign}.includes('Scrolls sideways')")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_four_pictures_share_a_row_and_pages_say_what_they_are(enter, small):
    page = enter("index.html", **DESKTOP)
    pictures = page.locator(".room:has(h2:text-is('Words')) img")
    assert len({picture.bounding_box()["y"] for picture in pictures.all()}) == 1
    assert pictures.count() == 4
    assert 'og:type" content="website"' in small.page("index.html")
    assert 'og:type" content="article"' in small.page("score/index.html")


def test_a_contact_sheet_enlarges(enter, tmp_path, monkeypatch):
    monkeypatch.setattr("generator.kinds.artwork.studies.LIGHT_SWATCH", 20_000)
    monkeypatch.setattr("generator.kinds.artwork.Artwork.suitable_styles", ["cutout", "ink"])
    two = {name: PALETTES[name] for name in ("atelier", "nocturne")}
    monkeypatch.setattr("generator.kinds.artwork.studies.palettes", lambda site: two)
    site = visits.with_stored_results(tmp_path)
    haiku = (site.source / "texts/first-frost.txt").read_text("utf-8")
    site.artwork("haiku", haiku, form="score", style="ink", contact_sheet=True, **visits.BY_SUBJECT)
    site.run("--frozen")
    page = enter("haiku/index.html", root=f"{site.gallery.as_uri()}/", **PHONE)
    page.locator(".contact img").last.tap()
    large = page.locator("dialog img")
    page.wait_for_function("document.querySelector('dialog img')?.naturalWidth >= 900")
    assert large.bounding_box()["width"] > 340
    expect(page.locator("dialog")).to_contain_text('style = "ink"')
    first = large.get_attribute("alt")
    page.keyboard.press("ArrowRight")
    expect(large).not_to_have_attribute("alt", first)
    page.keyboard.press("Escape")
    expect(page.locator(".contact a:focus")).to_be_visible()


def test_one_word_s_definitions_are_a_csv_file(site, enter):
    site.exhibit("near", "neighbourhood", tokens=["king", "moon"], samples=3, noise=[1])
    site.run()
    centre = site.data("near")["centres"][1]
    page = enter(f"near/{centre['page']}", root=f"{site.gallery.as_uri()}/")
    with page.expect_download() as started:
        page.get_by_role("link", name="CSV").click()
    own, everything = (
        list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
        for path in (started.value.path(), site.gallery / "near/definitions.csv")
    )
    assert own == [row for row in everything if row["centre"] == centre["label"]]
    assert len(own) == len(everything) / 2
