"""`drawing = 2`: the plume, its voice, and trusted titles. The texts are model-written."""

import numpy as np
import pytest
import shapely
from coloraide import Color

from generator.draw.forms import plume
from generator.draw.forms.bearings import bearing_of
from generator.draw.forms.stream import Stream
from generator.questions import interpreting
from generator.questions.interpreting import FindThemes
from generator.space import themes
from generator.space.manner import Manner
from generator.space.trusted_titles import trusted_part
from generator.space.voice import Voice
from generator.space.words import Theme
from tests.conftest import Site
from tests.test_controls import marks
from tests.test_forms import check_words, outlines
from tests.test_new_look import GARDEN, ODD, SEA, draw

# Every noun is listed, so its subject is certain.
WATER = ["sea", "tide", "wave", "boat", "foam", "bay", "island"]
PLANTS = ["oak", "pine", "leaf", "fern", "moss", "hill", "garden"]
VOICES = {"i": "I love my {}. ", "she": "She loved her {}. ", "verse": "There is the {},\n"}
UNEVEN = {"one": "the", "loud": "sea", "signs": "?!"}


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    site = Site(tmp_path_factory.mktemp("voice"), tiny_model("llama"))
    for voice, frame in VOICES.items():
        for subject, nouns in {"water": WATER, "plants": PLANTS}.items():
            text = "".join(map(frame.format, 2 * nouns)).strip()
            draw(site, f"{voice}-{subject}", text, style="cutout", inscribe=False)
    for name, text in UNEVEN.items():
        draw(site, name, text, style="cutout", aspect=0.2)
    site.run()
    for subject in ("water", "plants"):
        text = (site.source / f"texts/i-{subject}.txt").read_text()
        draw(site, f"path-{subject}", text, form="path", style="cutout", inscribe=False)
    site.run("--frozen")
    return site


def body(site, name):
    cells = [word["cell"] for word in site.data(name)["words"] if word["subject"]]
    return shapely.union_all(shapely.buffer(outlines(site, name)[cells], 15))


def overlap(first, second):
    return first.intersection(second).area / first.union(second).area


@pytest.mark.parametrize("voice", VOICES)
def test_a_voice_keeps_its_silhouette_when_the_subject_changes(studio, voice):
    water = body(studio, f"{voice}-water")
    overlaps = {other: overlap(water, body(studio, f"{other}-plants")) for other in VOICES}
    assert overlaps.pop(voice) > 0.6
    assert max(overlaps.values()) < 0.4


def test_a_path_keeps_its_figure_when_the_subject_changes(studio):
    assert overlap(body(studio, "path-water"), body(studio, "path-plants")) > 0.5


def test_the_page_says_which_parts_of_the_voice_shaped_it(studio):
    told = {voice: studio.page(f"{voice}-water/index.html") for voice in VOICES}
    assert "voice: prose lays it down; “I” or “we” curls its tail." in told["i"]
    assert "the past tense makes it fall; “he” or “she” curls its head." in told["she"]
    assert "voice: verse stands it up." in told["verse"]


@pytest.mark.parametrize("name", UNEVEN)
def test_a_single_word_stays_on_a_narrow_sheet(studio, name):
    check_words(studio, name, UNEVEN[name])


@pytest.mark.parametrize("size", [(1000, 1000), (2236, 447), (447, 2236)])
@pytest.mark.parametrize(
    "voice",
    [
        Voice(),
        Voice(1, 1, 0, 1),
        Voice(1, 0, 1, 0, 1, -1),
        Manner(1, 1, 1, 1, 1),
        Manner(-1, -1, -1, -1),
    ],
)
def test_a_stream_has_the_area_asked_for_and_is_not_cut_by_the_sheet(voice, size):
    stream = Stream.of(bearing_of(voice, size[0] / size[1]), 0, 250_000, np.array(size, float))
    along, thickness = stream.after(np.linspace(0, 1, 400))
    banks = stream.at(along, thickness / 2), stream.at(along, -thickness / 2)[::-1]
    shape = shapely.Polygon(np.vstack(banks))
    assert shape.area == pytest.approx(250_000, rel=0.12)
    assert shapely.box(0, 0, *size).buffer(1).contains(shape)


def test_a_private_texts_voice_is_too_coarse_to_tell_one_letter(site):
    for name, ending in {"short": "so", "long": "too"}.items():
        text = f"I love the sea, and I love the tide {ending}."
        draw(site, name, text, style="cutout", publish_text=False)
    heard = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            plume, "bearing_of", lambda *given: heard.append(given[0]) or bearing_of(*given)
        )
        site.run()
    assert len(set(heard)) == 1
    assert heard[0].speaker == 1


def test_tiles_keep_the_posture_of_their_subjects(site):
    for drawing in (1, 2):
        draw(site, f"d{drawing}", SEA, style="mosaic", sorting="alone", drawing=drawing)
    site.run()
    assert marks(site, "d1") == marks(site, "d2")
    assert "voice" not in site.page("d2/index.html").split("<main")[1]


def test_a_word_between_opposite_hues_is_not_dull(site, monkeypatch):
    def of_theme(name, channel):
        words = [word for word in site.data(name)["words"] if word["text"] in ODD]
        return [Color(word["colour"]).convert("oklch")[channel] for word in words]

    subjects = {
        "sea": {"words": WATER, "pigment": "#2060d0"},
        "land": {"words": PLANTS, "pigment": "#d08020"},
    }
    for drawing in (1, 2):
        text = f"{SEA} {GARDEN} {' '.join(ODD)}"
        draw(site, f"d{drawing}", text, style="cutout", subjects=subjects, drawing=drawing)
    monkeypatch.setattr(FindThemes, "answer", lambda *_: (Theme("a craft.", ODD, 1),))
    site.run()
    assert min(of_theme("d2", "chroma")) > 1.5 * min(of_theme("d1", "chroma"))
    assert np.ptp(of_theme("d2", "hue")) <= np.ptp(of_theme("d1", "hue"))


@pytest.mark.parametrize(
    ("definition", "title"),
    [
        ("a fruit that is a member of the genus Pimperna.", "a fruit."),
        ("a method of fighting in which the aim is to win.", "a method of fighting."),
        ("a place where two or more trains meet.", "a place where two or more trains meet."),
        ("a payment for a service or a service.", ""),
        ("a temperature of 400°C or higher.", ""),
        ("Explain is a verb that means to give a reason.", ""),
    ],
)
def test_a_title_stops_before_its_particulars(definition, title):
    assert trusted_part(definition) == title


def test_only_a_large_group_is_listed_without_a_title(site, monkeypatch):
    def groups(words, *_):
        return [np.array([words.index(word) for word in group]) for group in (WATER[:3], ODD)]

    monkeypatch.setattr(themes, "find_groups", groups)
    monkeypatch.setattr(interpreting, "_define", lambda _, asked: ["a net or a net."] * len(asked))
    draw(site, "odd", f"{SEA} {' '.join(ODD)}", style="cutout")
    site.run()
    data = site.data("odd")
    assert [(theme["definition"], theme["words"]) for theme in data["themes"]] == [("", list(ODD))]
    assert {word["text"] for word in data["words"] if word["theme"] == 0} == set(ODD)
    assert "To the model" not in site.page("odd/index.html")
    assert "1 of 1 legend" in site.run("verify")
