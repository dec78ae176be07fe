"""Posters, labels, variations, plotter files and films. The sample texts are model-written."""

import io
import json
import re
import shlex
from xml.etree import ElementTree

import av
import numpy as np
import pytest
import shapely
import typst
from PIL import Image
from pypdf import PdfReader
from scipy.ndimage import distance_transform_edt

import noken
from generator import cli
from generator.draw.forms import FORMS
from generator.show import typesetting
from generator.show.export import MAKERS
from generator.show.request import Request
from tests.conftest import ROOT, Site
from tests.test_forms import SONNET, draw

QUATRAIN = SONNET.split("\n\n")[0]
MARKUP = '#panic("no") $x^2$ *bold* <b>a</b> @ref // c\n= heron \\ `raw` "so" -- ...'
PROSE = "\n\n".join([SONNET.replace("\n", " ")] * 7)
CREDIT = {"title": "Ferry #1", "author": "A model", "date": 2026, "language": "en-GB"}
EVERY_FORM = [*FORMS, "cells"]
BRIEF = ["--size", "240x300", "--seconds", "2"]


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    site = Site(tmp_path_factory.mktemp("exports"), tiny_model("llama"))
    for name, text in {"markup": MARKUP, "prose": PROSE, "thai": "ฝน heron 🦩"}.items():
        draw(site, name, text, "score", style="cutout")
    for form in EVERY_FORM:
        draw(site, form, QUATRAIN, form, style="cutout", **CREDIT)
    draw(site, "shut", QUATRAIN, "territories", publish_text=False, title="Shut")
    for name, point in {"map": "river", "thai-map": "ฝน"}.items():
        site.exhibit(name, "slice", tokens=["king", point], samples=12, length=2)
    site.run()
    return site


@pytest.fixture
def export(studio, tmp_path, monkeypatch):
    monkeypatch.setattr("generator.build.models.Models.use", None)

    def run(name, file, *options):
        studio.run("export", name, "-o", tmp_path / file, *options)
        return (tmp_path / file).read_bytes()

    return run


def page_of(pdf):
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    return page


def words_on(pdf):
    return re.sub(r"\s+", "", page_of(pdf).extract_text())


def squeezed(text):
    return re.sub(r"\s+", "", text)


def frames_of(film):
    with av.open(io.BytesIO(film)) as container:
        return np.array([f.to_ndarray(format="rgb24") for f in container.decode(video=0)], int)


def recipe_of(content, ending):
    match ending:
        case "pdf":
            return json.loads(PdfReader(io.BytesIO(content)).metadata["/Noken"])
        case "png" | "gif":
            notes = Image.open(io.BytesIO(content)).info
            return json.loads(notes.get("Noken") or notes["comment"])
        case "mp4":
            return json.loads(av.open(io.BytesIO(content)).metadata["comment"])
    return json.loads(ElementTree.fromstring(content).find(".//{*}recipe").text)


@pytest.mark.parametrize("form", EVERY_FORM)
def test_a_poster_has_the_whole_text_its_credits_and_its_fonts(export, form):
    pdf = export(form, "a.pdf", "--poster", *(["--landscape"] if form == "path" else []))
    for expected in (QUATRAIN, "Ferry #1", "A model", "2026", "guessed"):
        assert squeezed(expected) in words_on(pdf)
    fonts = page_of(pdf)["/Resources"]["/Font"].values()
    faces = [font["/DescendantFonts"][0]["/FontDescriptor"] for font in fonts]
    assert all({"/FontFile2", "/FontFile3"} & set(face) for face in faces)
    assert not page_of(pdf).images
    assert pdf.startswith(b"%PDF-1.7")


def test_a_text_is_never_markup(export):
    assert squeezed(MARKUP) in words_on(export("markup", "a.pdf", "--poster"))


def test_a_text_too_long_for_its_poster_is_cut_and_says_so(export):
    pdf = export("prose", "a.pdf", "--poster", "--paper", "A5")
    assert "Thisistheopening" in words_on(pdf)
    assert 1 <= words_on(pdf).count("Theferry") < 7
    assert words_on(export("prose", "a.pdf", "--poster", "--paper", "A2")).count("Theferry") == 7


def test_a_label_is_a6_and_counts_as_the_data_does(studio, export):
    pdf = export("score", "a.pdf", "--label")
    box, words = page_of(pdf).mediabox, noken.open(studio.source).exhibit("score").data["words"]
    assert np.array([box.width, box.height], float) * 25.4 / 72 == pytest.approx([105, 148], 1e-3)
    count = sum(word["foreseen"] for word in words)
    assert (f"guessed{count}of{len(words)}." if count else "guessednone.") in words_on(pdf)
    assert f"“{max(words, key=lambda word: word['surprise'])['text']}”" in words_on(pdf)
    assert not re.search("token|nats|surprisal", words_on(pdf))


def test_a_slice_has_a_poster_and_a_label(export):
    assert "king" in words_on(export("map", "a.pdf", "--poster"))
    assert "Eachterritory" in words_on(export("map", "a.pdf", "--label", "--landscape"))


def test_a_script_that_no_font_has_is_refused_by_name(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(typesetting, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    monkeypatch.setattr(typesetting, "can_set", typesetting.can_set.__wrapped__)
    for file, *options in (["a.pdf", "--poster"], ["a.gif", *BRIEF]):
        message = studio.fail("export", "thai", "-o", tmp_path / file, *options)
        assert re.search("thai.md: .* Thai and emoji characters .*\n.*Install", message)
    assert not list(tmp_path.iterdir())
    assert "Thai" in studio.fail("export", "thai-map", "-o", tmp_path / "a.png")
    with pytest.raises(noken.NokenError, match="Thai"):
        noken.open(studio.source).exhibit("thai-map").save(tmp_path / "a.pdf")


def test_a_private_text_is_in_no_export(export):
    rare = re.compile("ferry|baker|cakes|foam|sha256", re.IGNORECASE)
    for options in (["--poster"], ["--label"], ["--variations", "2"]):
        pdf = export("shut", "a.pdf", *options)
        assert "Shut" in words_on(pdf)
        assert not rare.search(words_on(pdf) + json.dumps(recipe_of(pdf, "pdf")))
    assert not rare.search(export("shut", "a.svg", "--pens", "2").decode())
    foot = frames_of(export("shut", "a.gif", *BRIEF))[:, -35:]
    assert (foot == foot[0]).all(), "words come and go under the picture"


def test_a_number_on_the_sheet_of_variations_gives_that_picture(export, monkeypatch):
    placed, typeset = {}, typesetting.typeset

    def watch(template, data, pictures, *rest):
        placed.update(pictures)
        return typeset(template, data, pictures, *rest)

    def paths(svg):
        return [each.attrib for each in ElementTree.fromstring(svg).iterfind(".//{*}path")]

    monkeypatch.setattr("generator.show.pages.typeset", watch)
    sheet = export("path", "a.pdf", "--variations", "3", "--seed", "5", "--density", "0.9")
    assert "nokenexportpath--seed5--density0.9" in words_on(sheet)
    assert words_on(sheet).count("density0.9") == 4
    assert paths(placed["5.svg"]) != paths(placed["6.svg"])
    assert paths(export("path", "a.svg", "--seed", "6", "--density", "0.9")) == paths(
        placed["6.svg"]
    )


@pytest.mark.parametrize("form", EVERY_FORM)
def test_a_plotter_file_follows_the_form_with_little_travel(export, tmp_path, form):
    vpype_cli = pytest.importorskip("vpype_cli", reason="vpype has no release for this Python")
    export(form, "a.svg", "--pens", "3", "--nib", "0.5", "--paper", "A5", "--bleed", "3")
    read = f"read {shlex.quote(str(tmp_path / 'a.svg'))}"
    plot, tidied = vpype_cli.execute(read), vpype_cli.execute(f"{read} linesort")
    millimetre = 96 / 25.4
    assert np.array(plot.page_size) / millimetre == pytest.approx([148, 210])
    assert 2 <= len(plot.layers) <= 3
    widths = [layer.property("vp_pen_width") / millimetre for layer in plot.layers.values()]
    assert widths == pytest.approx([0.5] * len(widths))
    assert plot.pen_up_length() < min(1.1 * tidied.pen_up_length(), 0.6 * plot.length())

    # The lines lie on the printed picture's paint, and reach nearly all of it.
    pixels = np.array(
        Image.open(io.BytesIO(export(form, "a.png", "--size", "592x840", "--margin", "80"))), int
    )
    painted = np.abs(pixels - pixels[0, 0]).sum(axis=2) > 12
    lines = shapely.MultiLineString(
        [
            np.column_stack([each.real, each.imag])
            for layer in plot.layers.values()
            for each in layer
        ]
    )
    columns, rows = (shapely.get_coordinates(lines.segmentize(2)) * 4 / millimetre).astype(int).T
    drawn = np.zeros_like(painted)
    drawn[rows.clip(0, 839), columns.clip(0, 591)] = True
    assert (distance_transform_edt(~painted)[drawn] < 4).mean() > 0.97
    assert (distance_transform_edt(~drawn)[painted] < 12).mean() > 0.97


def test_one_pen_draws_in_ink_and_a_wider_nib_draws_less(export):
    fine, broad = (
        ElementTree.fromstring(export("score", "a.svg", "--pens", "1", "--nib", nib))
        for nib in ("0.2", "0.8")
    )
    assert [layer.get("stroke") for layer in fine.findall("{*}g")] == ["#1d1b19"]
    assert len(fine.findall(".//{*}path")) > 2 * len(broad.findall(".//{*}path"))


@pytest.mark.parametrize("form", EVERY_FORM)
def test_a_film_paints_the_picture_by_degrees(export, form):
    ending = "mp4" if form == "score" else "gif"
    frames = frames_of(export(form, f"a.{ending}", *BRIEF))
    assert frames.shape[1:] == (300, 240, 3)
    assert len(frames) == {"mp4": 50, "gif": 25}[ending]
    assert frames[-1, 0, 0] == pytest.approx([0xF5, 0xEF, 0xE3], abs=3 if ending == "mp4" else 0)
    missing = np.abs(frames[:, :220] - frames[-1, :220]).mean(axis=(1, 2, 3))
    assert (np.diff(missing) < 0.02 * missing[0]).all()
    assert 0.1 < missing[len(frames) // 3] / missing[0] < 0.9
    assert missing[-3] < 0.02 * missing[0]


def test_a_film_follows_the_reading_and_writes_the_words(export):
    frames = frames_of(export("score", "a.gif", "--size", "240x300", "--seconds", "4"))
    changed = np.abs(np.diff(frames, axis=0)).sum(axis=3) > 30
    rows = [np.nonzero(step[:220])[0].mean() for step in changed if step[:220].any()]
    assert np.corrcoef(rows, range(len(rows)))[0, 1] > 0.7, "a score is read from the top"
    assert changed[:, 235:].any(axis=(1, 2)).sum() > 15


@pytest.mark.parametrize(
    ("ending", "options"),
    [
        ("pdf", ["--poster", "--fill", "--paper", "20x30cm", "--bleed", "2.5", "--contrast", "2"]),
        ("png", ["--label", "--size", "400x500", "--palette", "nocturne", "--bare-paper", "0.3"]),
        ("svg", ["--variations", "2", "--landscape", "--line-weight", "2"]),
        ("svg", ["--nib", "1", "--seed", "4", "--paper", "A6", "--portrait"]),
        ("gif", BRIEF),
        ("mp4", [*BRIEF, "--margin", "8"]),
    ],
)
def test_the_recorded_command_gives_the_same_file(export, ending, options):
    first = export("score", f"a.{ending}", *options)
    noken_, export_, name, *again = shlex.split(recipe_of(first, ending)["export"]["command"])
    assert (noken_, export_) == ("noken", "export")
    assert export(name, f"b.{ending}", *again) == first


def test_python_writes_what_the_command_line_does(studio, export, tmp_path):
    picture = noken.open(studio.source).exhibit("score")
    poster = picture.save(tmp_path / "b.pdf", poster=True, paper="A4", seed=2)
    assert poster.read_bytes() == export("score", "a.pdf", "--poster", "--paper=A4", "--seed=2")
    film = picture.save(tmp_path / "b.gif", size=(240, 300), seconds=2)
    assert film.read_bytes() == export("score", "a.gif", *BRIEF)
    with pytest.raises(noken.NokenError, match="Did you mean `poster`"):
        picture.save(tmp_path / "c.pdf", postre=True)


def test_the_tutorial_asks_for_exports_that_can_be_made():
    lines = re.findall("(?m)^noken export (.*)", (ROOT / "docs/artists.md").read_text("utf-8"))
    asked = [cli.export.make_context("", shlex.split(line, comments=True)).params for line in lines]
    products = {
        Request.read(
            {key: each.get(key) for key in Request.model_fields}, each["file"]
        ).product.name
        for each in asked
    }
    assert products == set(MAKERS)


def test_a_file_is_named_for_what_it_is(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for options in ([], ["--label"], ["--size", "300x200", "--seed", "3"], ["--pens", "1"]):
        studio.run("export", "markup", *options)
    assert {path.name for path in tmp_path.iterdir()} == {
        *("markup-a3.pdf", "markup-label-a6.pdf"),
        *("markup-seed-3-300x200.png", "markup-a3.plotter.svg"),
    }
    assert Image.open("markup-seed-3-300x200.png").size == (300, 200)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score --poster --label", "--poster and --label"),
        ("score --poster -o a.mp4", "--poster does not suit"),
        ("score --pens 2 -o a.pdf", "--pens does not suit"),
        ("score --seconds 5 -o a.png", "--seconds does not suit"),
        ("score --format png -o a.pdf", "ending does not suit"),
        ("score -o a.jpg", "names no format"),
        ("score --pens 2 --style ink", "--style means nothing"),
        ("score -o a.gif --bleed 3", "--bleed means nothing"),
        ("score --label --fill", "--fill means nothing"),
        ("score --pens 0", "pens: 0 is not allowed"),
        ("score --nib nan", "nib: nan is not allowed"),
        ("score --variations 500", "past the limit"),
        ("score --variations 5 --seed 9999", "variations end at"),
        ("score --density 7", "past the limit"),
        ("score --margin -1", "margin: -1.0 is not allowed"),
        ("score --poster --margin 0", "paper's edge"),
        ("score --poster --paper A6", "too small"),
        ("score --poster --paper 15x300cm", "too narrow"),
        ("score --paper A4 --size 800", "both give"),
        ("score --size 800 -o a.pdf", "size on paper"),
        ("score --size large", "not a size"),
        ("score --paper A4 -o a.mp4", "in pixels"),
        ("score --size 801x600 -o a.mp4", "even"),
        ("score --size 4000 -o a.gif", "past the limit"),
        ("score --palette harbor", "Did you mean `harbour`"),
        ("map -o a.gif", "has no film"),
        ("map --seed 2", "Leave out --seed"),
    ],
)
def test_an_absurd_export_is_refused_with_a_remedy(
    studio, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    said = studio.fail("export", *arguments.split())
    assert message in said
    assert "\n  " in said
    assert not list(tmp_path.iterdir())
