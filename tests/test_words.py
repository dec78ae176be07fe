"""A text as whole words, with subjects and themes. The sample texts are model-written."""

import re

import pytest

from generator.draw.forms import FORMS
from generator.source import defaults
from tests.conftest import ROOT, Site
from tests.test_art import is_grey
from tests.test_forms import VERSE, check_words, draw

SEA = (
    "We left the harbour on the ebb, with surf breaking over the reef. All week the trawler "
    "wallowed between swells, her hull streaming brine, her anchor weeping rust. Gulls followed "
    "our nets for herring, cod and mackerel. The skipper steered by lighthouse and buoy, past "
    "lagoon, cove and estuary, until a schooner, a ferry and one drowned canoe drifted out of "
    "the waves, and the ocean let us go."
)
CLAUSE = (
    "The tenant shall indemnify the landlord against liability, costs and damages. Any lawsuit, "
    "debt or breach ends this contract, and disputes go to a judge. The warranty covers neither "
    "rudder, mainsail, bow, keel nor mast."
)
LICENCE = (ROOT / "LICENSE").read_text("utf-8").split("\n\n")[2]
OWN = {
    "tides": {"words": ["sea", "harbour", "boats"], "pigment": "#0000FF"},
    "night": {"words": ["moon", "ladder"], "pigment": "#ff0000"},
}


def words_of(site, text):
    draw(site, "text", text, "score", style="cutout", aspect=5)
    site.run()
    return [word["text"] for word in check_words(site, "text", text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t, Mr. O'Hara: 3.14 is naïve 🌙 art", "Don’t Mr O'Hara 3.14 is naïve 🌙 art"),
        ("子供は夕方まで学校で音楽を聞く。", "子供 は 夕方 まで 学校 で 音楽 を 聞く"),
        ("แมวกินปลาที่ทะเล", "แมว กิน ปลา ที่ ทะเล"),
    ],
    ids=["English", "Japanese", "Thai"],
)
def test_the_unit_is_the_whole_word(site, text, words):
    assert words_of(site, text) == words.split()


def test_indentation_is_no_word_and_has_no_ink(site):
    text = "def sail():\n        if tide:\n\t\t\treturn     harbour"
    assert words_of(site, text) == ["def", "sail", "if", "tide", "return", "harbour"]
    blanks = [token for token in site.data("text")["tokens"] if token["text"].isspace()]
    assert {(token["cell"], token["area"]) for token in blanks} == {(None, 0)}
    assert all(is_grey(token["colour"]) for token in blanks)


def test_a_text_with_no_surprise_is_drawn_in_grey_in_every_form(site):
    words_of(site, "sea")
    opening = site.data("text")["tokens"][0]["predicted_text"].strip()
    for form in FORMS:
        draw(site, form, opening, form, style="cutout", aspect=5)
    site.run()
    for form in FORMS:
        (word,) = check_words(site, form, opening)
        assert (word["foreseen"], word["surprise"], is_grey(word["colour"])) == (True, 0, True)
        assert site.data(form)["subjects"] == []


def test_an_author_names_subjects_for_the_site_or_for_one_work(site):
    site.configure(subjects=OWN)
    draw(site, "shared", VERSE, "territories", style="cutout")
    green = {"stairs": {"words": ["stair", "ladder"], "pigment": "#00ff00"}}
    draw(site, "apart", VERSE, "territories", style="cutout", subjects=green)
    site.run()

    def key(name):
        return {subject["name"]: subject["colour"] for subject in site.data(name)["subjects"]}

    assert key("shared") == {"tides": "#0000ff", "night": "#ff0000"}
    assert key("apart") == {"stairs": "#00ff00"}
    for name, text, subject, channel in [
        ("shared", "sea", "tides", 2),
        ("shared", "ladder", "night", 0),
        ("apart", "ladder", "stairs", 1),
    ]:
        (word,) = [word for word in site.data(name)["words"] if word["text"] == text]
        levels = list(bytes.fromhex(word["colour"][1:]))
        assert word["subject"] == subject
        assert levels.pop(channel) > max(levels) + 60

    site.configure(subjects=OWN | {"night": OWN["night"] | {"pigment": "#ffff00"}})
    site.run("--frozen")
    assert key("shared")["night"] == "#ffff00"


@pytest.mark.parametrize(
    ("subjects", "message"),
    [
        ({"tides": {"words": ["sea"], "pigment": "blue"}}, "subjects.tides.pigment"),
        ({"tides": {"words": ["sea"]}}, "subjects.tides.pigment"),
        ({"tides": {"words": [], "pigment": "#0000ff"}}, "subjects.tides.words"),
        ({"tides": {"words": [" "], "pigment": "#0000ff"}}, "subjects.tides.words"),
        ({"tides": {"word": ["sea"], "pigment": "#0000ff"}}, "subjects.tides.word: unknown key"),
        ({"tides": ["sea"]}, "subjects.tides"),
        ({}, "subjects"),
    ],
)
def test_a_bad_subject_is_explained(site, subjects, message):
    draw(site, "poem", VERSE, "territories", subjects=subjects)
    said = site.fail()
    assert ("poem.md" in said, message in said) == (True, True), said
    draw(site, "poem", VERSE, "territories")
    site.configure(subjects=subjects)
    said = site.fail()
    assert ("site.toml" in said, message in said) == (True, True), said


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("real"), defaults.MODEL)
    draw(site, "sea", SEA, "territories", style="cutout")
    draw(site, "context", CLAUSE, "territories", style="cutout", sorting="context")
    draw(site, "licence", LICENCE, "territories", style="cutout")
    site.run()
    return site


def test_a_sea_text_is_about_water_and_its_themes_are_whole_words(real):
    data = real.data("sea")
    assert data["subjects"][0]["name"] == "water"
    assert data["themes"]
    for theme in data["themes"]:
        assert set(theme["words"]) <= set(re.findall(r"\w+", SEA.lower())) - {"the", "and", "her"}
        assert theme["definition"].endswith(".")
    assert not data["known"]
    assert "by heart" not in real.page("sea/index.html")


def test_what_was_foreseen_is_neutral(real):
    words = real.data("sea")["words"] + real.data("licence")["words"]
    foreseen = [word for word in words if word["foreseen"]]
    assert any(word["subject"] for word in foreseen)
    assert {(word["surprise"], is_grey(word["colour"])) for word in foreseen} == {(0, True)}
    assert not any(is_grey(w["colour"]) for w in words if w["subject"] and not w["foreseen"])


def test_a_text_known_by_heart_says_so(real):
    assert real.data("licence")["known"]
    assert "knew this text by heart" in real.page("licence/index.html")


def test_in_context_a_legal_word_is_law_and_a_ship_is_no_violin(real):
    data = real.data("context")
    subjects = {word["text"]: word["subject"] for word in data["words"]}
    assert subjects["disputes"] == "law and money"
    assert subjects["mast"] == "water"
    assert not [theme for theme in data["themes"] if "instrument" in theme["definition"]]
