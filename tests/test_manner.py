"""`drawing = 3`, with the real model: manners, and the fringes of themes. Model-written texts."""

import numpy as np
import pytest
import shapely
import torch
from coloraide import Color
from transformers import AutoModelForCausalLM, AutoTokenizer

from generator.build.project import Project
from generator.questions import predicting
from generator.source import defaults
from generator.space import themes
from generator.space.manner import SCALES
from tests.conftest import Site
from tests.test_controls import marks
from tests.test_new_look import SEA, draw
from tests.test_voice import body, overlap

TEXTS = {
    "letter-a": "Dear Mum, I miss you so much. I cried when your parcel came, and then I laughed, "
    "because you had packed my old bear. Give Dad a hug from me, and tell him I am happy here.",
    "letter-b": "My love, I woke up thinking of you again. I keep your scarf on my pillow, and I "
    "am not even sorry. Kiss the baby for me, and promise that you will both be at the station.",
    "terms-a": "The licensee shall indemnify the licensor against all claims arising from any "
    "breach of this agreement. No waiver is effective unless given in writing by both parties.",
    "terms-b": "An application for review must state the grounds on which the decision is "
    "contested. The authority may extend the applicable period where sufficient cause is shown.",
}
TEXTS["long"] = " ".join(TEXTS.values())
FRENCH = "Mon amour, je pense à toi chaque matin. La maison est trop grande depuis ton départ."
DUTCH = "Het is koud, en we weten niet of de trein nog komt. Dat is niet erg, want we hebben soep."
FLYING = ["aeroplane", "glider", "airship", "cockpit", "fuselage", "hangar", "airline", "runway"]
WINDOW = 56


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("manner"), defaults.MODEL)
    plain = {"style": "cutout", "inscribe": False}
    for name, text in TEXTS.items():
        draw(site, name, text, **plain)
    for drawing in (2, 3):
        draw(site, f"french-{drawing}", FRENCH, drawing=drawing, **plain)
    draw(site, "dutch", DUTCH, **plain)
    draw(site, "calm", TEXTS["letter-a"], gesture=0.1, **plain)
    draw(site, "private", TEXTS["letter-a"], publish_text=False, **plain)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(predicting, "WINDOW", WINDOW)
        site.run()
    return site


@pytest.mark.parametrize(("name", "count", "heard"), [("letter-a", 1, [0]), ("long", 5, [0, 1, 3])])
def test_a_manner_is_what_plain_passes_expect(studio, name, count, heard):
    tokenizer = AutoTokenizer.from_pretrained(defaults.MODEL)
    model = AutoModelForCausalLM.from_pretrained(defaults.MODEL, dtype=torch.float32)
    ids, scores = tokenizer(TEXTS[name])["input_ids"], []
    windows = predicting.windows(len(ids), WINDOW)
    assert len(windows) == count
    for first, start, stop in (windows[index] for index in heard):
        logits = model(torch.tensor([[tokenizer.bos_token_id, *ids[first:stop]]])).logits
        scores.append(logits[0, start - first : -1].log_softmax(-1))
    expected = torch.cat(scores).mean(0)

    def score(words):
        return np.mean([expected[tokenizer(f" {w}")["input_ids"]].item() for w in words.split()])

    plain = [np.tanh((score(s.words) - score(s.opposites) - s.usual) / s.reach) for s in SCALES]
    assert list(studio.data(name)["manner"].values()) == pytest.approx([*plain, 0], abs=2e-3)


@pytest.mark.parametrize(("own", "other"), [("letter", "terms"), ("terms", "letter")])
def test_texts_of_one_manner_have_one_silhouette(studio, own, other):
    first = body(studio, f"{own}-a")
    kin, stranger = (overlap(first, body(studio, f"{name}-b")) for name in (own, other))
    assert kin > 1.5 * stranger


def test_less_gesture_straightens_a_plume(studio):
    def convexity(name):
        whole = max(shapely.get_parts(body(studio, name)), key=shapely.area)
        return whole.area / whole.convex_hull.area

    assert convexity("calm") > 1.2 * convexity("letter-a")


def test_the_page_says_what_the_model_heard(studio):
    assert "a personal voice curls it" in studio.page("letter-a/index.html")
    assert "smooths it; talk of ideas arches it" in studio.page("terms-a/index.html")


def test_a_text_in_another_language_follows_its_voice(studio):
    assert "manner" not in studio.data("french-3") | studio.data("dutch")
    assert marks(studio, "french-3") == marks(studio, "french-2")


def test_a_model_that_lacks_the_words_follows_the_voice(site):
    for drawing in (2, 3):
        draw(site, f"d{drawing}", SEA, style="cutout", drawing=drawing)
    site.run()
    assert marks(site, "d2") == marks(site, "d3")


def test_a_private_texts_manner_is_drawn_coarsely_and_not_published(studio, monkeypatch):
    monkeypatch.setattr(predicting, "WINDOW", WINDOW)
    project, exact = Project.open(studio.source), studio.data("letter-a")["manner"]
    work = project.site.exhibits["private"].settings.compute(project.lookup("private"))
    assert vars(work.words.manner) == {name: round(2 * x) / 2 for name, x in exact.items()} != exact
    assert "manner" not in studio.data("private")


def test_a_word_near_a_theme_takes_its_colour_but_stays_out_of_the_legend(tmp_path, monkeypatch):
    def colour(word, drawing):
        words = site.data(f"d{drawing}")["words"]
        return next(Color(each["colour"]) for each in words if each["text"] == word)

    def only_flying(words, *_):
        return [np.array([words.index(word) for word in FLYING])]

    monkeypatch.setattr(themes, "find_groups", only_flying)
    site, text = Site(tmp_path, defaults.MODEL), f"Soup, radar and porridge: {', '.join(FLYING)}."
    for drawing in (2, 3):
        draw(site, f"d{drawing}", text, style="cutout", drawing=drawing)
    site.run()
    before, after = (colour("radar", n).delta_e(colour("glider", n), method="ok") for n in (2, 3))
    assert after < before / 2
    assert colour("porridge", 3) == colour("porridge", 2)
    assert site.data("d3")["themes"][0]["words"] == FLYING


def test_verify_repeats_a_manner(studio, monkeypatch):
    monkeypatch.setattr(predicting, "WINDOW", WINDOW)
    assert "1 of 1 manner" in studio.run("verify", "--samples", "1")
