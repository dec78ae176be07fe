"""Charts on a phone, by pointer and by keyboard, and in a paper."""

import math
import os
import subprocess
import sys
from typing import get_args, get_type_hints
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

import noken
from generator.api.exhibits import Figure
from generator.draw import charts
from generator.draw.fonts import NO_FONTS
from generator.draw.panels import SERIES, Axis, Chart, Mark, Panel
from generator.site.formats import slug
from generator.space.statistics import Estimate, share
from tests.conftest import ROOT, Site

PHONE, LAPTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
LONG_THEME = "a theme with a name that is much too long for any margin"
MARKS = ".role-mark [aria-label]:visible"


def figure(exhibit, key):
    return f"#figure-{slug(exhibit)}-{key}"


@pytest.fixture(scope="module")
def reports(tmp_path_factory, tiny_model):
    site = Site(tmp_path_factory.mktemp("charts"), tiny_model("llama"))
    small = {"samples": 4, "length": 3}
    site.exhibit("zone", "token-zone", themes={LONG_THEME: ["the"], "<b>": ["a"]}, **small)
    for name in ["near", "far"]:  # alike, so that each dot of one falls on a dot of the other
        site.exhibit(name, "strata", radii=[0.5, 1, 2], themes={"the": ["the"]}, **small)
    site.exhibit("both", "comparison", exhibits=["near", "far"], labels=["Near", "Far"])
    site.exhibit("walk", "walk", tokens=["king", "moon"], steps=5, length=3)
    site.exhibit("tree", "tree", nodes=40, length=14, top=2, cutoff=1e-30)
    figures = ["zone.themes", "zone.distances", "both.chart", "walk.likeness", "tree.tree"]
    placed = "".join(f"\n\n[[{key}]]" for key in [*figures, "tree.branches"])
    site.write("all.md", f'+++\ntitle = "All"\n+++{placed}\n')
    site.run()
    return site


@pytest.fixture
def visit(browser, reports):
    pages = []

    def open_page(**options):
        pages.append(browser.new_page(**options))
        pages[-1].set_default_timeout(15_000)
        pages[-1].goto((reports.gallery / "all.html").as_uri())
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()


def test_figures_are_legible_on_a_phone_and_say_when_they_scroll(visit):
    page = visit(viewport=PHONE)
    sizes = page.locator("figure svg:visible text:not(:empty)").evaluate_all(
        """texts => texts.map((text) => {
          const svg = text.closest("svg");
          const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
          return scale * parseFloat(text.closest("[font-size]").getAttribute("font-size"));
        })"""
    )
    assert len(sizes) > 50 and min(sizes) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    notice = "caption => getComputedStyle(caption, '::before').content"
    assert "Scrolls" in page.locator(f"{figure('tree', 'tree')} figcaption").evaluate(notice)
    assert page.locator(f"{figure('zone', 'themes')} figcaption").evaluate(notice) == "none"
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response
    assert not [v["id"] for v in found["violations"] if v["impact"] in ("serious", "critical")]


def test_each_figure_is_one_tab_stop_with_arrow_keys_inside(visit):
    page = visit(viewport=LAPTOP)
    reached = []
    for _ in range(page.locator("a[href]:not(figure *), figure").count()):
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.closest('figure')?.id"))
    assert list(filter(None, reached)) == page.locator("figure").evaluate_all(
        "all => all.map(figure => figure.id)"
    )

    page.locator(f"{figure('zone', 'themes')} .chart").focus()
    page.keyboard.press("End")
    expect(page.locator(":focus")).to_have_text("Link")
    for key in ["Home", "ArrowRight", "ArrowDown"]:
        page.keyboard.press(key)
    expect(page.locator("a.pointed")).to_contain_text("<b>: ")
    expect(page.locator("svg .pointed")).to_have_attribute("aria-label", "1")
    page.keyboard.press("Enter")
    expect(page.locator("section:target h2")).to_have_text("<b>")


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP])
def test_every_dot_leads_to_its_own_series_even_where_two_agree(visit, viewport):
    page = visit(viewport=viewport, has_touch=True)
    plot = page.locator(f"{figure('both', 'chart')} .plot", has_text="Different definitions")
    plot.scroll_into_view_if_needed()
    dots = plot.locator(MARKS).all()
    assert len(dots) == 6

    def middle(dot):
        box = dot.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    owners = dict(zip(SERIES, ["near", "far"], strict=False))
    reached = set()
    for dot in dots:
        page.mouse.move(*middle(dot))
        address = page.locator("a.pointed").get_attribute("href")
        assert address.startswith(owners[dot.get_attribute("fill")] + "/")
        reached.add(address)
    assert len(reached) == len(dots)
    page.touchscreen.tap(*middle(dots[-1]))
    expect(page.locator("section:target h2")).to_have_text("Radius 2")
    expect(page.locator(".eyebrow")).to_contain_text("llama")


def test_without_scripts_a_chart_lists_its_links(visit):
    page = visit(java_script_enabled=False)
    page.locator(f"{figure('zone', 'themes')} summary").click()
    page.locator(f"{figure('zone', 'themes')} a", has_text=LONG_THEME).click()
    expect(page.locator("section:target h2")).to_have_text(LONG_THEME)


def test_a_charts_file_has_its_legend_and_names_its_model(reports):
    svg = reports.page("both/charts/chart.svg")
    assert all(f">{series}</text>" in svg for series in ["Near", "Far"])
    assert "llama" in svg and svg.count("<svg") == 1


def test_a_charts_file_lines_its_panels_up_and_describes_every_mark(browser):
    def panel(title, form, top):
        marks = [Mark(x, Estimate(top / x, 0, top, 9), series=f'"{title}"') for x in (1, 2)]
        return Panel(title, form, Axis("Noise"), "Count", marks)

    tall = "A title that is long enough to run on to a second line"
    panels = [panel("<a>", "columns", 1), panel(tall, "linear", 9), panel("c", "log", 9e8)]
    page = browser.new_page()
    page.set_content(charts.whole(Chart(panels, 2, "", ["a"]), charts.SIZES[2]))
    described = page.locator(MARKS).evaluate_all("all => all.map(mark => mark.ariaLabel)")
    assert described == [each.describe(mark) for each in panels for mark in each.marks]
    _frame, first, beside, below = page.locator(".role-frame > g").evaluate_all(
        """all => all.map(plot => (
          {...plot.getBoundingClientRect().toJSON(), x: plot.getCTM().e, y: plot.getCTM().f}
        ))"""
    )
    sheet = page.locator("svg").evaluate("svg => svg.getBoundingClientRect().toJSON()")
    page.close()
    assert first["x"] == below["x"] and first["y"] == beside["y"]
    assert max(first["right"], below["right"]) < beside["left"]
    assert max(first["bottom"], beside["bottom"]) < below["top"]
    assert sheet["left"] < below["left"] and beside["right"] < sheet["right"]


def type_sizes(page):
    """Of a PDF, in points."""
    sizes = []

    def note(text, outer, inner, font, size):
        if text.strip():
            sizes.append(size * math.hypot(*inner[:2]) * math.hypot(*outer[:2]))

    page.extract_text(visitor_text=note)
    return sizes


@pytest.mark.parametrize(("name", "column"), [("zone", 85), ("both", 85), ("both", 180)])
def test_a_chart_exports_at_a_columns_width(reports, tmp_path, name, column):
    reports.run("export", name, "--column", column, "-o", tmp_path / "chart.pdf")
    (page,) = PdfReader(tmp_path / "chart.pdf").pages
    assert page.mediabox.width / 72 * 25.4 == pytest.approx(column, abs=0.01)
    assert 7 <= min(type_sizes(page)) <= 9
    assert "llama" in page.extract_text()
    assert b"/FontFile" in (tmp_path / "chart.pdf").read_bytes()


@pytest.mark.parametrize("form", get_args(get_type_hints(Panel)["form"]))
def test_any_form_fits_the_narrowest_column_with_its_font(form, tmp_path):
    long = "Wide words, and many more of them than any label should ever have "
    places = [f"{n} {long}" if form in ("rows", "ranks") else n for n in (1, 2)]
    marks = [Mark(x, share(3, 9), None, long + name, "33%", long) for name in "ab" for x in places]
    panels = [Panel(long, form, Axis(long), long, marks, rows=[long], columns=places)] * 2
    Figure("any", "", Chart(panels, 2, "A caption", ["a/long/path" * 9])).save(
        tmp_path / "a.svg", 60
    )
    svg = ElementTree.parse(tmp_path / "a.svg").getroot()
    points_a_pixel = 60 / 25.4 * 72 / float(svg.get("viewBox").split()[2])
    sizes = [float(text.get("font-size").removesuffix("px")) for text in svg.iterfind(".//{*}text")]
    assert svg.get("width") == "60mm" and min(filter(None, sizes)) * points_a_pixel >= 7
    assert "data:font/woff2" in svg.find("{*}style").text


def test_a_chart_in_a_script_without_a_font_is_refused(tmp_path):
    panel = Panel("", "rows", Axis(), "Share", [Mark("\U0010fffd", share(3, 9), None)])
    with pytest.raises(noken.NokenError, match="no installed font has"):
        Figure("any", "", Chart([panel], 1, "A caption", ["a"])).save(tmp_path / "a.pdf", 85)


LETTERED = """
import hashlib, os
from generator.draw import canvas, raster, specs
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="30">{}</svg>'
for words in ["Office שלום", "↵"]:  # early releases of Liberation Sans lack Hebrew; all lack ↵
    text = f'<text y="20" font-size="20" font-family="{specs.FONT}">{words}</text>'
    print(hashlib.sha256(raster.png(SVG.format(text), 1)).hexdigest())
for words in ["ink", "inn"]:  # a missing font would give both the same three boxes
    text = f'<text y="20" font-size="20" font-family="{canvas.SERIF}">{words}</text>'
    print(hashlib.sha256(raster.bitmap(SVG.format(text), 1).tobytes()).hexdigest())
print(os.environ.get("FONTCONFIG_FILE"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there can the fonts be hidden")
def test_words_need_no_installed_font_and_take_one_for_other_signs():
    def draw(**env):
        command = [sys.executable, "-c", LETTERED]
        said = subprocess.check_output(command, cwd=ROOT, env=os.environ | env, text=True)
        return said.splitlines()

    words, symbol, _, _, setting = draw()
    bare_words, bare_symbol, ink, inn, bare_setting = draw(FONTCONFIG_FILE=str(NO_FONTS))
    assert words == bare_words and symbol != bare_symbol and ink != inn
    assert (setting, bare_setting) == (str(os.environ.get("FONTCONFIG_FILE")), str(NO_FONTS))


def test_a_chart_that_cannot_be_exported_says_why(reports, tmp_path):
    assert "Did you mean `themes`?" in reports.fail("export", "zone", "--figure", "theme")
    assert "60 to 300" in reports.fail("export", "zone", "--column", "0")
    assert "--paper means nothing" in reports.fail("export", "zone", "--paper", "A4")
    assert "no picture or chart" in reports.fail("export", "tree")
    with pytest.raises(noken.NokenError, match="is no chart"):
        noken.open(reports.source).exhibit("tree").figures["tree"].save(tmp_path / "a.pdf", 85)
