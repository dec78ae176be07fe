"""What reaches the gallery: text as text, and nothing that should stay back."""

import csv
import html
import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from PIL import Image

from generator.model.vocabulary import Vocabulary
from generator.questions.growing import Grow, Tree, TreeNode
from generator.results.gate import Gate
from generator.source import defaults
from generator.space.trees import Mass
from tests.conftest import POEM, snapshot

NASTY = (
    '=1+1 </script><img src=x onerror="alert(1)"> <|endoftext|> {{ 7*7 }} ]]> '
    "'\x01\x1b \x1b[31m שלום &amp;"
)


def every_kind(site, **shared):
    words = ["thief", "radio", "king", "river", "bread", "moon", "bees", "clock", "town", "the"]
    site.exhibit("words", "definitions", tokens=words, **shared)
    site.exhibit("zone", "token-zone", samples=40, **shared)
    site.exhibit("strata", "strata", radii=[0, 1], samples=9, **shared)
    site.exhibit(
        "near",
        "neighbourhood",
        tokens=words[:2],
        noise=[0.1, 1],
        samples=5,
        normalise=True,
        **shared,
    )
    site.exhibit(
        "far", "neighbourhood", harvest=[{"radius": 1, "count": 2}], noise=[1], samples=5, **shared
    )
    site.exhibit("walk", "walk", tokens=["king"], steps=9, **shared)
    site.exhibit("probe", "probe", words=words, nodes=60, **shared)
    site.exhibit("tree", "tree", probe="probe", nodes=60, **shared)
    site.exhibit("map", "slice", tokens=words[:3], samples=30, length=2, **shared)
    site.exhibit("both", "comparison", exhibits=["near", "far"], **shared)


def say_instead(monkeypatch, words):
    """Make the model's every definition and branch begin with these words."""
    decode = Vocabulary.decode

    def speak(self, sequences):
        texts = decode(self, sequences)
        if len(sequences) == len(self.real):
            return texts
        return [words * bool(ids) + text for ids, text in zip(sequences, texts, strict=True)]

    monkeypatch.setattr(Vocabulary, "decode", speak)


def test_text_stays_text(site, monkeypatch, browser):
    say_instead(monkeypatch, NASTY)
    site.write(
        "site.toml",
        f"model = {json.dumps(str(site.model))}\nencoder = false\ntitle = "
        f"{json.dumps(NASTY)}\n[themes]\n{json.dumps(NASTY)} = ['a']",
    )
    every_kind(site, title=NASTY, description=NASTY, room=NASTY)
    site.write("a.txt", NASTY.encode("utf-8-sig"))
    site.exhibit(
        "a <b> & '{{ 7*7 }}' #?%20", "artwork", NASTY, text="a.txt", title=NASTY, alt=NASTY
    )
    log = site.run() + site.run("define", "king")
    assert "\x1b" not in log

    for name, content in snapshot(site.gallery).items():
        if name.endswith((".svg", ".xml")):
            assert not {"script", "img"} & {
                e.tag.split("}")[-1] for e in ElementTree.fromstring(content).iter()
            }
        if name.endswith((".html", ".js", ".json")):
            assert not re.search(rb"<img src=x|[\x00-\x08\x1b]", content), name
        if name.endswith(".csv"):
            rows = csv.reader(content.decode("utf-8-sig").splitlines(keepends=True))
            assert not any(cell.lstrip().startswith("=") for row in rows for cell in row), name
    assert site.data("words")["definitions"][0]["text"].startswith(NASTY)
    assert "{{ 7*7 }} ]]>" in html.unescape(site.page("words/index.html"))

    page, faults = browser.new_page(), []
    for event in ("dialog", "pageerror", "requestfailed"):
        page.on(event, lambda fault: faults.append(fault))
    page.goto((site.gallery / "index.html").as_uri())
    page.locator(".hero figure a").click()
    page.locator(".passage span").nth(3).hover()
    shown = NASTY.replace("\x1b[31m", "").replace("\x01", "␁").replace("\x1b", "␛")
    assert page.locator(".passage").text_content() == shown  # less the terminal's colour code
    page.goto((site.gallery / "search.html").as_uri() + "?q=onerror")
    page.wait_for_selector("#results li")
    assert (page.locator("#results img").count(), faults) == (0, [])
    page.close()


def test_withheld_definitions_are_counted_kept_and_published_nowhere(site, monkeypatch):
    say_instead(monkeypatch, " xyzzy plugh ")
    every_kind(site)
    site.run()
    shown, stored = (
        site.data("near", site.data("near")["centres"][0]["file"]),
        snapshot(site.results),
    )
    assert b"plugh" in snapshot(site.gallery)["assets/search-index.js"]

    site.configure(withhold=["XYZZY"])
    site.run("--frozen")
    assert [
        name for name, data in snapshot(site.gallery).items() if re.search(b"xyzzy|plugh", data)
    ] == []
    hidden = site.data("near", site.data("near")["centres"][0]["file"])
    assert [x["intervals"] for x in hidden["levels"]] == [x["intervals"] for x in shown["levels"]]
    assert (
        hidden["levels"][0]["definitions"] == [{"text": "", "token_ids": [], "withheld": True}] * 5
    )
    assert "40 definitions withheld" in site.page("zone/index.html")
    assert snapshot(site.results) == stored


def test_a_withheld_prediction_is_published_nowhere(site):
    site.artwork("poem")
    site.run()
    tokens = site.data("poem")["tokens"]
    guesses = Counter(t["predicted_text"].strip() for t in tokens)
    word = next(g for g, _ in guesses.most_common() if len(g) > 4 and g not in POEM)
    # Another is withheld only as the end of a word that the author began.
    at = next(
        i
        for i, token in enumerate(tokens[1:], 1)
        if (tokens[i - 1]["text"].strip() + token["predicted_text"]).isalpha()
        and token["id"] != token["predicted_id"]
    )
    joined = tokens[at - 1]["text"].strip() + tokens[at]["predicted_text"]
    site.configure(withhold=[word, joined, "harbour"])
    site.run("--frozen")
    files = snapshot(site.gallery / "poem")
    assert not [name for name, data in files.items() if re.search(rf"\b{word}\b".encode(), data)]
    now = site.data("poem")["tokens"]
    assert "".join(token["text"] for token in now) == POEM
    assert now[at]["withheld"]
    hidden = [token for token in now if "withheld" in token]
    assert {token["predicted_id"] for token in hidden} == {None}
    assert f"{len(hidden)} predictions withheld" in site.page("poem/index.html")


def test_a_tree_withholds_whole_words_and_no_others(site, monkeypatch):
    branches = [
        [" an", " anal", "ysis", "."],
        [" an", " anal", " act"],
        [" a", " wh", "or", "e", "."],
        [" a", " mother", "fuck", "er"],
        [" a", " sl", "ug"],
        [" a", " sl", "ut"],
    ]
    paths = list(dict.fromkeys(tuple(b[:n]) for b in branches for n in range(len(b) + 1)))
    nodes = [TreeNode(paths.index(p[:-1]), 1, p[-1], 0.4 ** len(p), False) for p in paths[1:]]
    monkeypatch.setattr(Grow, "answer", lambda *_: Tree(tuple(nodes), Mass(0.1, 0.2, 0.3, 0.4)))
    site.exhibit("tree", "tree")
    site.run()

    def leaves(node):
        below = [text for child in node["children"] for text in leaves(child)] or [""]
        return [node["token"] + text for text in below]

    assert leaves(site.data("tree")["tree JSON"]) == [" an analysis.", " a slug"]
    assert "4 definitions withheld" in site.page("tree/index.html")


def test_the_default_patterns_guard_the_showcase(showcase):
    withhold = Gate(defaults.WITHHOLD).withholds
    assert withhold(" a kind of Pornography")
    assert all(map(withhold, ["to have sex with", "a sex worker", "sexually active", "sexy"]))
    innocent = ["Essex", "a grape", "analysis", "a cocktail", "spices", "Dickens", "both sexes"]
    innocent += ["of the same sex", "the opposite sex", "same-sex", "by sexual reproduction"]
    assert not any(map(withhold, innocent))
    index = json.loads(showcase.page("assets/search-index.js").split("=", 1)[1][:-1])
    assert not [line for part in index if part[2] for line in part[3] if withhold(line)]
    assert "withheld" in showcase.page("nokens/index.html")


def test_drafts_and_unpublished_texts_leave_the_gallery(site):
    secret = "The zebra hid beneath the river, and the clockmaker wept."
    site.artwork("poem", secret, compare_grammar=True)
    site.write("notes.md", "Quagga notes.")
    site.exhibit("other", "definitions", tokens=["moon"])
    site.run()
    site.artwork("poem", secret, compare_grammar=True, publish_text=False)
    site.write("notes.md", "+++\ndraft = true\n+++\nQuagga notes.")
    site.run("--only", "other")
    files = snapshot(site.gallery)
    assert [
        name for name, data in files.items() if re.search(b"zebra|river|clockmaker|Quagga", data)
    ] == []
    assert {tuple(token) for token in site.data("poem")["tokens"]} == {("x", "y", "area", "colour")}
    assert "poem/art.svg" in files
    assert "poem/tokens.csv" not in files

    site.artwork("poem", secret, draft=True)
    site.run()
    assert [
        name for name, data in snapshot(site.gallery).items() if "poem" in name or b"poem" in data
    ] == []
    site.write("index.md", "[A draft](notes.md)")
    assert "index.md:1: notes.md is a draft" in site.fail()


def test_markdown(site):
    site.exhibit("zone", "token-zone", "## A heading", samples=20)
    Image.new("RGB", (4, 4)).save(site.write("images/a b.png", ""))
    site.write(
        "essay.md",
        "We took [[zone.samples]] points.[^a] It cost $5 and $10; $x_1^2$ is `[[code.too]]`.\n\n"
        "[[zone.themes]]\n\n$$\\frac{a}{b}$$\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n"
        "![Dots](<images/a b.png>) [Zone](exhibits/zone.md#a-heading) [Web](https://example.org/?a&b)\n\n"
        "[^a]: A note on [[zone.model]].\n",
    )
    site.run()
    page = site.page("essay.html")
    for part in [
        "We took 20 points",
        "$5 and $10",
        "<msubsup>",
        "<mfrac>",
        "<code>[[code.too]]</code>",
        "<td>2</td>",
        'href="zone/evidence.html#none"',
        'href="zone/index.html#a-heading"',
        'class="footnote"',
        'src="assets/media/images/a%20b.png"',
        'href="https://example.org/?a&amp;b"',
    ]:
        assert part in page
    assert (site.gallery / "assets/media/images/a b.png").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[[zone.theme]]", "Did you mean `themes`?"),
        ("See [[zone.themes]].", "a paragraph of its own"),
        ("[x](zone.md#nowhere)", "no heading or figure #nowhere"),
        ("$x^$", "does not parse"),
    ],
)
def test_a_broken_reference_names_its_file_and_line(site, line, message):
    site.exhibit("zone", "token-zone", samples=2)
    site.write("essay.md", f'+++\ntitle = "Essay"\n+++\n\nFine.\n\n{line}\n')
    error = site.fail()
    assert ("essay.md:7: " in error, message in error) == (True, True), error


def test_order_rooms_cover_and_overrides(site):
    site.configure(
        rooms=["North", "South"], cover="b", licence="CC0", url="https://example.org/art/"
    )
    site.artwork("a", "One two", room="South", order=2, title="Alpha")
    site.artwork("b", "Three", room="South", order=1, title="Beta", alt="Three red cells")
    site.exhibit("c", "definitions", tokens=["moon"], room="North", title="Gamma")
    site.write("style.css", "body { color: teal }")
    site.write(
        "templates/base.html",
        '{% extends "noken/base.html" %}{% block footer %}Own {{ site.licence }}{% endblock %}',
    )
    site.run()
    assert re.search(
        "(?s)Three red cells.*North.*Gamma.*South.*Beta.*Alpha.*Own CC0", site.page("index.html")
    )
    assert site.page("assets/style.css").endswith("body { color: teal }")
    assert "<loc>https://example.org/art/b/index.html</loc>" in site.page("sitemap.xml")
    assert 'content="https://example.org/art/a/preview.jpg"' in site.page("a/index.html")
    assert 'href="https://example.org/art/index.html"' in site.page("404.html")
    site.write("templates/base.html", "\n{{ nothing.here }}")
    assert "base.html:2: template error" in site.fail()
