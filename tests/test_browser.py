"""The showcase in Chromium."""

import re
import threading
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from generator.site.formats import slug

PAGES = [
    *(f"{name}.html" for name in ["index", "essay", "about", "search", "404"]),
    *(f"{name}/index.html" for name in ["low-water", "three-words", "ten-words", "zone", "strata"]),
    *(f"{name}/index.html" for name in ["tokens-normalised", "crossing", "centroid", "the-fool"]),
    "outward-bound/index.html",
    "zone-compared/index.html",
    "four-seasons/contact-sheet.html",
    "ten-words/all.html",
    "tokens/levels.html",
    f"tokens/{slug(' thief')}.html",
]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def roots(showcase):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=showcase.folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield {
        "file": showcase.gallery.as_uri() + "/",
        "sub-path": f"http://127.0.0.1:{server.server_port}/gallery/",
    }
    server.shutdown()


@pytest.fixture
def visit(browser, roots):
    pages = []

    def open_page(path, **options):
        pages.append(browser.new_page(**options))
        pages[-1].goto(roots["file"] + path)
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()


@pytest.mark.parametrize(
    ("root", "width", "scheme"),
    [
        ("file", 1440, "light"),
        ("file", 390, "dark"),
        ("sub-path", 390, "light"),
        ("sub-path", 1440, "dark"),
    ],
)
def test_every_kind_of_page(browser, roots, root, width, scheme):
    page, faults = (
        browser.new_page(viewport={"width": width, "height": 900}, color_scheme=scheme),
        [],
    )
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: r.url.startswith((roots[root], "data:")) or faults.append(r.url))
    for path in PAGES:
        page.goto(roots[root] + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        if root == "file":  # between them, these two runs have both widths and both schemes
            found = (
                Axe()
                .run(page, options={"resultTypes": ["violations"], "preload": False})
                .response["violations"]
            )
            faults += [
                (v["id"], v["nodes"][0]["html"])
                for v in found
                if v["impact"] in ("serious", "critical")
            ]
        assert not faults, path
    page.close()


def test_no_link_is_broken_and_no_page_is_heavy(showcase):
    pages = {path: path.read_text("utf-8") for path in showcase.gallery.rglob("*.html")}
    ids = {path: set(re.findall(r' id="([^"]+)"', text)) for path, text in pages.items()}
    shared = sum(
        p.stat().st_size
        for p in showcase.gallery.glob("assets/**/*")
        if p.suffix in (".woff2", ".css")
    )
    for path, text in pages.items():
        loaded = set()  # each file once, as a browser does
        for tag, address in re.findall(
            r'<(\w+)[^<>]*? (?:href|src)="(?!https:|data:)([^"]+)"', text
        ):
            url, fragment = urldefrag(urljoin(path.as_uri(), unescape(address)))
            target = Path(unquote(urlsplit(url).path))
            assert target.is_file(), (path, address)
            assert not fragment or unquote(fragment) in ids[target], (path, address)
            if tag in ("img", "script"):
                loaded.add(target)
        weight = len(text.encode()) + shared + sum(file.stat().st_size for file in loaded)
        assert weight < 1_000_000, path  # even with every lazy image loaded
        if path.name != "404.html":
            assert (
                path.parent / unquote(re.search('og:image" content="(.*?)"', text)[1])
            ).is_file()


def test_the_keyboard_reaches_everything(visit):
    page = visit("low-water/index.html")
    wanted = page.locator("a[href], button, [tabindex='0']").locator("visible=true").count()
    for _ in range(wanted):
        page.keyboard.press("Tab")
        page.evaluate("document.activeElement.dataset.reached = 1")
    assert page.locator("[data-reached]").count() == wanted

    page.locator(".stage").focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    third = page.locator(".passage span").nth(2)
    expect(third).to_have_class("lit")
    page.keyboard.press("ArrowDown")
    expect(third).not_to_have_class("lit")
    page.keyboard.press("+")
    assert "scale(1.6)" in page.locator(".lens").get_attribute("style")


def test_pointing_at_a_slice_names_the_territory_that_is_drawn_there(visit, showcase):
    picture = (showcase.gallery / "three-words/art.svg").read_text("utf-8")
    lands = showcase.data("three-words")["territories"]
    page = visit("three-words/index.html", viewport={"width": 1440, "height": 1400})
    found = page.evaluate(
        """(picture) => {
          const svg = new DOMParser().parseFromString(picture, "image/svg+xml");
          const lands = [...svg.querySelectorAll("g[fill-rule=evenodd] > path")];
          const paths = lands.map((land) => new Path2D(land.getAttribute("d")));
          const pen = document.createElement("canvas").getContext("2d");
          const stage = document.querySelector(".stage");
          const box = document.querySelector(".lens").getBoundingClientRect();
          return Array.from({ length: 400 }, (_, i) => {
            const [x, y] = [23 + 50 * (i % 20), 27 + 50 * Math.floor(i / 20)];
            const clientX = box.left + box.width * (44 + x) / 1088;
            const clientY = box.top + box.height * (44 + y) / 1088;
            stage.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
            const drawn = paths.findIndex((path) => pen.isPointInPath(path, x, y, "evenodd"));
            const readout = document.querySelector(".readout").textContent;
            return [lands[drawn].getAttribute("fill"), readout];
          });
        }""",
        picture,
    )
    for colour, readout in found:
        texts = [" ".join(land["text"].split()) for land in lands if land["colour"] == colour]
        assert any(text.rstrip(",") in readout for text in texts)
        assert "covers 0%" not in readout


def test_pointing_at_a_cell_marks_its_token_and_the_reverse(visit, showcase):
    tokens = showcase.data("low-water")["tokens"]
    token = max(tokens, key=lambda token: token["area"])
    page = visit("low-water/index.html", viewport={"width": 1440, "height": 1100}, has_touch=True)
    side = page.locator(".stage").bounding_box()["width"]
    place = {axis: side * (44 + 1000 * token[axis]) / 1088 for axis in "xy"}
    page.locator(".stage").tap(position=place)
    expect(page.locator(".lit")).to_have_attribute("data-cell", str(token["cell"]))
    expect(page.locator(".readout")).to_contain_text(
        f"expected {token['predicted_text'].replace(' ', '·')}. Probability"
    )
    outline = page.locator(".halo").get_attribute("d")
    page.locator(".passage span").nth(20).click()
    assert page.locator(".halo").get_attribute("d") not in ("", outline)

    page.get_by_label("Zoom in").click()
    before = page.locator(".lens").bounding_box()["x"]
    page.locator(".stage").drag_to(page.locator(".stage"), target_position={"x": 300, "y": 300})
    assert page.locator(".lens").bounding_box()["x"] < before
    page.get_by_label("Full screen").click()
    expect(page.locator(".viewer:fullscreen")).to_be_visible()


def test_a_bar_leads_to_its_definitions(visit):
    page = visit("zone/index.html")
    chart = page.locator(f"#figure-{slug('zone')}-themes")
    names = [text.split(":")[0] for text in chart.locator(".readings a").all_text_contents()]
    chart.locator(f"svg:visible [aria-label='{names.index('membership')}']").click()
    section = page.locator("section:target")
    expect(section.locator("h2")).to_have_text("membership")
    everything = section.locator("li:visible").count()
    page.fill("#filter", "church")
    assert 0 < section.locator("li:visible").count() < everything


def test_the_filter_counts_a_definition_once_however_many_themes_it_has(visit, showcase):
    page = visit("zone-gpt2/evidence.html?q=not a member")
    found = showcase.data("zone-gpt2")["definitions"]
    count = sum("not a member" in definition["text"].lower() for definition in found)
    expect(page.locator("output")).to_have_text(f"{count} found on this page")


def test_search_finds_pages_texts_and_definitions(visit, showcase):
    page = visit("search.html")
    rare = showcase.data("zone")["definitions"][-1]["text"].strip()
    for query, place in [
        ("tarot", "semantic void"),
        ("foret", "Train de nuit"),
        (rare, "The token zone"),
    ]:
        page.fill("#query", query)
        expect(page.locator("#results")).to_contain_text(place)
    page.locator("#results a[href*='/zone/evidence']").first.click()
    expect(page.locator("section:target li:visible").first).to_contain_text(rare)


def test_pages_work_without_scripts(visit):
    page = visit("centroid/index.html", java_script_enabled=False)
    before = page.locator(".branches li:visible").count()
    page.locator(".branches summary").first.click()
    assert page.locator(".branches li:visible").count() < before
    expect(
        visit("low-water/index.html", java_script_enabled=False).locator(".lens img")
    ).to_be_visible()
