"""Pictures: their geometry, colour, range and print files."""

import io
import itertools
import json
import re
import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from coloraide import Color
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

from benchmarks import meaning
from benchmarks.baselines import Plain
from benchmarks.harness import open_model
from generator.draw import cells, colour
from generator.draw.canvas import Canvas, Picture
from generator.draw.palettes import PALETTES
from generator.draw.styles import STYLES
from generator.draw.tones import Tones, subject_pigments
from generator.questions.predicting import windows
from generator.source import defaults
from generator.source.reading import trim
from generator.space.clusters import find_clusters
from tests.conftest import POEM, SHOWCASE, Site


def is_grey(value):
    return value[1:3] == value[3:5] == value[5:7]


def check_artwork(site, name, text):
    tokens = site.data(name)["tokens"]
    assert "".join(token["text"] for token in tokens) == text
    assert all(token["text"] for token in tokens)
    assert sum(token["area"] for token in tokens) == pytest.approx(1, abs=1e-5)
    weights = np.array([token["surprisal"] + 0.3 for token in tokens])
    assert [token["area"] for token in tokens] == pytest.approx(weights / weights.sum(), rel=0.02)
    for token in tokens:
        if token["id"] == token["predicted_id"]:
            assert (token["axes"], is_grey(token["colour"])) == ([0, 0, 0], True)
    for path in (site.gallery / name).glob("*.svg"):
        assert not re.search(
            r"\b(nan|inf)\b", "".join(str(e.attrib) for e in ElementTree.parse(path).iter())
        )
    return tokens


def test_the_showcases_artworks(showcase):
    exhibits = {path.stem: path.read_text("utf-8") for path in SHOWCASE.glob("exhibits/*.md")}
    names = [name for name, source in exhibits.items() if 'room = "Surprises"' in source]
    assert len(names) >= 8
    for name in names:
        tokens = check_artwork(
            showcase, name, (SHOWCASE / f"texts/{name}.txt").read_text("utf-8").strip()
        )
        assert len({(token["x"], token["y"]) for token in tokens}) == len(tokens)
    assert any(
        len(token.get("pieces", [])) > 1 for token in showcase.data("four-seasons")["tokens"]
    )
    assert all(end["pairs"] for end in showcase.data("the-clockmakers-bees")["legend"])
    text = (SHOWCASE / "texts/the-clockmakers-bees.txt").read_text("utf-8")
    bees = showcase.data("the-clockmakers-bees")
    listed = [pair["text"] for end in bees["legend"] for pair in end["pairs"]]
    for word in listed + [word for cluster in bees["clusters"] for word in cluster["words"]]:
        spelt = re.escape(word.strip()).replace("'", "['’]")
        assert not any(map(str.isalnum, word)) or re.search(rf"(?i)\b{spelt}\b", text)
    sheet = list((showcase.gallery / "four-seasons/sheet").iterdir())
    # With the showcase's own palette, each as a swatch and enlarged.
    assert len(sheet) == 2 * len(STYLES) * (len(PALETTES) + 1)


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    return Site(tmp_path_factory.mktemp("studio"), tiny_model("gpt2"))


@settings(max_examples=12)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff\x1a"), max_size=60))
@example("a")
@example(" ".join(["the"] * 100))
@example("古池や\n蛙飛び込む\n水の音")
@example("👩‍👩‍👧 🌙🌙 “so” <|endoftext|> a\x00b\x07")
def test_any_text_gives_a_valid_picture(studio, drawn):
    text = trim(unicodedata.normalize("NFC", drawn)) or "empty"
    studio.artwork("any", text.encode("utf-8-sig"))
    studio.run()
    assert all(token["id"] != 0 for token in check_artwork(studio, "any", text))


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(0, 6), st.floats(0.3, 60)), min_size=1, max_size=70
    ),
    st.sampled_from([0.2, 1, 5]),
    st.sampled_from(list(STYLES)),
)
def test_cells_tile_the_picture_and_every_style_draws_them(points, aspect, style):
    """Places on a coarse grid are full of duplicates and straight rows."""
    places, shares = np.array(points)[:, :2] / 6, np.array(points)[:, 2]
    weighted = cells.weighted_cells(places, shares / shares.sum(), aspect)
    assert weighted.areas / 1e6 == pytest.approx(shares / shares.sum(), rel=0.02)
    for found in (weighted, cells.plain_cells(places, aspect)):
        assert found.areas.min() > 0
        assert [found.areas.sum(), shapely.union_all(found.shapes).area] == pytest.approx(
            [1e6, 1e6]
        )
        tones = Tones.of_differences(places[:, [0, 1, 0]] - 0.5, PALETTES["harbour"])
        picture = Picture(found, tones, PALETTES["harbour"], Canvas())
        STYLES[style].paint(picture)
        assert len(list(ElementTree.fromstring(picture.svg("")).iter())) > len(places)


def test_a_long_text_is_read_in_windows_and_grouped(site):
    text = "\n\n".join([POEM] * 11)
    site.artwork("long", text)
    site.run()
    tokens = check_artwork(site, "long", text)
    assert "are grouped into" in site.page("long/index.html")
    assert "Part 2 of 2" in site.page("long/text-2.html")
    ids = [token["id"] for token in tokens]
    first, start, stop = windows(len(ids), 600)[3]
    assert start - first == 256
    predicted, _ = Plain(open_model(str(site.model))).predict(ids[first:stop], stop - start)
    assert [token["predicted_id"] for token in tokens[start:stop]] == predicted.tolist()


def test_a_series_shares_its_map_and_axes_and_earlier_works_stay(site):
    site.artwork("first", layout="atlas", style="scatter")
    site.run()
    before = site.page("first/art.svg")
    site.artwork("second", POEM[:300], layout="atlas", style="scatter", axes_from="first")
    site.run()
    assert site.page("first/art.svg") == before
    first, second = (site.data(name)["tokens"] for name in ("first", "second"))
    assert [t["colour"] for t in second[:50]] == [t["colour"] for t in first[:50]]
    once = [i for i, t in enumerate(second[:100]) if [u["id"] for u in first].count(t["id"]) == 1]
    assert [(second[i]["x"], second[i]["y"]) for i in once] == [
        (first[i]["x"], first[i]["y"]) for i in once
    ]


@given(st.tuples(*[st.floats(-3, 3)] * 3), st.sampled_from(list(PALETTES)))
def test_a_larger_difference_is_further_from_grey(axes, name):
    palette = PALETTES[name]
    mixed = palette.hex(np.linspace(0, 1, 6)[:, None] * axes)
    assert is_grey(mixed[0])
    assert min(np.diff(np.linalg.norm(colour.from_hex(*mixed) - palette.neutral, axis=1))) > -0.012


@given(st.integers(0, 2**24 - 1))
def test_oklab_agrees_with_a_colour_library(value):
    written = f"#{value:06x}"
    assert colour.from_hex(written)[0] == pytest.approx(
        Color(written).convert("oklab")[:3], abs=1e-3
    )
    assert colour.to_hex(colour.from_hex(written)) == [written]


@pytest.mark.parametrize("eyes", ["protan", "deutan", "tritan"])
@pytest.mark.parametrize("name", ["clear", "signal"])
def test_two_palettes_stay_apart_for_colour_blind_eyes(name, eyes):
    palette = PALETTES[name]
    pigments = {*palette.pigments, *(subject_pigments(palette) if name == "signal" else [])}
    seen = [Color(c).filter(eyes) for c in [*pigments, palette.neutral_hex]]
    assert min(a.delta_e(b, method="ok") for a, b in itertools.combinations(seen, 2)) > 0.09


def test_a_planted_cluster_beats_the_shuffles_and_noise_does_not():
    random = np.random.RandomState(0)
    places, axes = random.rand(200, 2), random.randn(200, 3) * 0.5
    assert find_clusters(places, axes)[0].p > 0.05
    near = np.argsort(np.linalg.norm(places - 0.5, axis=1))[:12]
    axes[near] = [3, 0, 0]
    best = find_clusters(places, axes)[0]
    assert best.p < 0.01
    assert set(best.members) <= set(near)


def test_removing_grammar_trades_word_class_for_theme():
    means = meaning.run(open_model(defaults.MODEL), [SHOWCASE / "texts/the-clockmakers-bees.txt"])
    assert means["remove"][0] < means["keep"][0] / 2
    assert means["remove"][1] > means["keep"][1] + 0.15


def test_the_showcases_texts_have_their_own_subjects(showcase):
    expected = {
        "outward-bound": "water",
        "outward-bound-shuffled": "water",
        "plain-dealing": "law and money",
        "love-letter": "love and feeling",
        "the-siege": "war and contest",
    }
    assert {name: showcase.data(name)["subjects"][0]["name"] for name in expected} == expected


def test_a_slice_is_sampled_more_finely_at_its_borders(showcase):
    data = showcase.data("three-words")
    places = np.array([(d["x"], d["y"]) for d in data["definitions"]])
    texts = np.array([d["text"] for d in data["definitions"]])
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(len(places))
    inland = np.where(texts[:, None] != texts, gaps, 9).min(axis=1) > 0.06
    assert gaps.min(axis=1)[inland].mean() > 3 * gaps.min(axis=1)[~inland].mean()
    king = np.linalg.norm(places - [data["landmarks"][0][axis] for axis in "xy"], axis=1).argmin()
    assert "rules" in texts[king]
    assert sum(land["area"] for land in data["territories"]) == pytest.approx(1)


def test_print_files(site, tmp_path):
    site.configure(
        palettes={"own": {"pigments": ["#802020"] * 3 + ["#202080"] * 3, "ground": "#00ff00"}}
    )
    site.artwork("poem", palette="own")
    site.run()

    def export(file, *options):
        site.run("export", "poem", "-o", tmp_path / file, "--paper", "A6", "--bleed", "3", *options)
        return (tmp_path / file).read_bytes()

    image = Image.open(io.BytesIO(export("a.png", "--margin", "0")))
    assert (image.size, round(image.info["dpi"][0])) == ((1311, 1819), 300)
    assert b"sRGB" in image.info["icc_profile"].replace(b"\0", b"")
    pixels = np.asarray(image, int)
    assert (pixels[..., 1] - pixels[..., ::2].max(axis=2)).max() < 3, (
        "the green ground shows through a seam"
    )
    assert json.loads(image.info["Noken"])["settings"]["palette"] == "own"

    for style in ("glass", "field"):
        pdf = PdfReader(io.BytesIO(export("a.pdf", "--style", style, "--landscape")))
        page = pdf.pages[0]
        sides = [page.mediabox.width, page.trimbox.width, page.trimbox.height]
        assert np.array(sides, float) * 25.4 / 72 == pytest.approx([154, 148, 105], abs=0.05)
        assert not page.images
        assert json.loads(pdf.metadata["/Noken"])["settings"]["style"] == style

    svg = ElementTree.fromstring(export("a.svg"))
    assert (svg.get("width"), svg.get("height")) == ("111mm", "154mm")
    assert json.loads(svg.find(".//{*}recipe").text)["export"]["paper_mm"]["margin"] == 20
    layers = ElementTree.fromstring(export("b.svg", "--format", "plotter")).findall("{*}g")
    assert 2 <= len(layers) == len({layer.get("stroke") for layer in layers})
    assert {layer.get("fill") for layer in layers} == {"none"}

    assert "limit" in site.fail("export", "poem", "--format", "png", "--paper", "400x400cm")
    assert "no room" in site.fail("export", "poem", "--margin", "200")
