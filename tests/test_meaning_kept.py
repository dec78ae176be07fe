"""Meaning kept, its chance, and the claims that rest on it."""

import csv
import io
import math
import re
import shutil

import numpy as np
import pytest
import torch
from scipy import stats
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

import noken
from generator.basics.sealed import Sealed
from generator.space import decay
from generator.space.caps import log10_cap
from generator.space.clouds import Zone
from generator.space.definition import Definition
from generator.space.flaws import find_flaw
from generator.space.keywords import whole_words
from generator.space.meaning import Aptness, Meaning
from generator.space.oscillation import find_rises
from tests.conftest import SHOWCASE

NOISE = np.array([0.1, 0.35, 0.6, 0.85, 1.1, 1.35, 1.6, 1.85, 2.1])
SMALL = {"noise": [0.1, 2], "samples": 4, "length": 5}
VALUES = ["finding", "half_life", "half_angle", "leader", "set_apart", "shape", "oscillation"]


def said(text):
    return Definition(text, tuple(map(hash, re.findall(r"\w+|\S", text))), (), 0)


def with_likeness(values):
    return [said(repr(float(value))) for value in values]


def meaning_of(random, others=(), own=1.0, aptness=None):
    """Here a definition's text is its likeness."""
    likeness = {Sealed(repr(float(value))): value for value in [own, *random, *others]}
    return Meaning(likeness, *with_likeness([own]), with_likeness(random), aptness)


def test_the_verdicts_are_those_of_plain_transformers(site, tiny_encoder):
    site.configure(encoder=tiny_encoder)
    site.exhibit("near", "neighbourhood", tokens=["thief"], zone_samples=20, **SMALL)
    site.run()
    centre = site.data("near", site.data("near")["centres"][0]["file"])
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    encoder = AutoModel.from_pretrained(tiny_encoder)

    @torch.inference_mode()
    def encode(text):
        ids = tokenizer(" ".join(text.split()))["input_ids"] or [0]
        mean = encoder(torch.tensor([ids])).last_hidden_state[0].mean(0).numpy()
        return mean / np.linalg.norm(mean)

    meant = encode("thief") + encode(centre["reference"]["text"])
    strata = site.data("near", "chance.json")["levels"]
    assert [(each["radius"], len(each["definitions"])) for each in strata] == [(1, 50), (2, 50)]
    random = [found for each in strata for found in each["definitions"]]
    groups = [(level["definitions"], level["likeness"]) for level in centre["levels"]]
    for found, likeness in [*groups, (random, centre["random_likeness"])]:
        expected = [encode(each["text"]) @ meant / np.linalg.norm(meant) for each in found]
        assert likeness == pytest.approx(expected, abs=2e-3)

    rows = noken.open(site.source).table("near")
    written = list(csv.DictReader(io.StringIO(site.page("near/definitions.csv"))))
    assert [row["meaning_kept"] for row in written] == [str(row["meaning_kept"]) for row in rows]
    for level in centre["levels"]:
        kept = [row["meaning_kept"] for row in rows if row["noise"] == level["noise"]]
        assert kept == [value > centre["bar"] for value in level["likeness"]]
        assert level["meaning_kept"] == np.mean(kept)
        page = site.page(f"near/{site.data('near')['centres'][0]['page']}")
        section = page.split(f'id="noise-{level["noise"]}"')[1].split("</section>")[0]
        assert sum(map(int, re.findall(r'class="ticked">(\d+)', section))) == sum(kept)

    space = noken.load(site.model)._loaded().space
    table = AutoModelForCausalLM.from_pretrained(site.model).get_input_embeddings().weight.detach()
    words = [i for i, text in space.lexicon.texts.items() if re.fullmatch(r" [^\W\d_]+", text)]
    offsets = table[words] - torch.tensor(space.centroid)
    points = site.data("near", "fill.json")["points"]
    texts = np.array([encode(point["definition"]["text"]) for point in points])
    for index, point in enumerate(points):
        direction = torch.tensor(Zone(0).sample(space, index) - space.centroid)
        nearest = words[torch.cosine_similarity(offsets, direction[None]).argmax()]
        assert point["nearest_word"]["token_ids"] == [nearest]
        cosines = texts @ encode(point["nearest_word"]["text"])
        least, most = ((cosines >= cosines[index] + slack).sum() for slack in (1e-3, -1e-3))
        assert least < point["rank"] <= most
    assert "Verified" in site.run("verify", "--samples", "10", "--seed", "1")
    assert "Every stored result is in use" in site.run("prune")


def test_withheld_definitions_count_and_stay_back(site, tiny_encoder):
    def build(withhold):
        site.configure(encoder=tiny_encoder, withhold=withhold)
        site.run(*(["--frozen"] if withhold else []))
        (entry,) = site.data("near")["centres"]
        return site.data("near", entry["file"]), site.data("near", "fill.json")["points"]

    site.exhibit("near", "neighbourhood", tokens=["thief"], **SMALL)
    (shown, zone), (hidden, hidden_zone) = build([]), build(["."])
    for key in ("meaning_kept", "likeness"):
        assert [x[key] for x in hidden["levels"]] == [x[key] for x in shown["levels"]]
    assert [point["rank"] for point in hidden_zone] == [point["rank"] for point in zone]
    assert {point["nearest_word"]["text"] for point in hidden_zone} == {""}
    published = "".join(p.read_text("utf-8") for p in (site.gallery / "near").glob("*.*[lnv]"))
    texts = [found["text"].strip() for x in shown["levels"] for found in x["definitions"]]
    assert [text for text in texts if len(text) > 8 and text in published] == []


def test_any_centres_and_settings_give_every_sentence(site, tiny_encoder):
    np.save(site.source / "v.npy", np.full((1, noken.load(site.model).centroid.size), 0.5))
    site.configure(encoder=tiny_encoder)
    exhibits = {
        "odd": {"tokens": ["honey jar", "king - thief", "v.npy:0"], "samples": 1, "noise": [1]},
        "still": {"tokens": ["thief"], "noise": [0], "normalise": True},
        "radii": {
            "harvest": [{"radius": 0, "count": 1}, {"radius": 2, "count": 2}],
            "normalise": True,
            "equal_angle": True,
        },
    }
    for name, keys in exhibits.items():
        body = "\n\n".join(f"[[{name}.{key}]]" for key in [*VALUES, "circular", "fill", "ranking"])
        site.exhibit(name, "neighbourhood", body, **SMALL | keys)
    site.run()
    for name in exhibits:
        text = re.sub(r"(?s)<svg.*?</svg>|<[^>]+>", " ", site.page(f"{name}/index.html"))
        assert not re.search(r"\b(nan|inf|None|1 centres|1 definitions)\b", text)
    own = [site.data("radii", each["file"]) for each in site.data("radii")["centres"]]
    assert [len(centre["random_likeness"]) for centre in own[1:]] == [99, 99]  # less itself


def test_without_its_results_the_report_falls_back_on_watkins(site):
    """As a site that was stored before meaning kept would."""
    for folder in ("definitions", "points"):
        shutil.copytree(SHOWCASE / "results" / folder, site.results / folder)
    shutil.copy(SHOWCASE / "results/models.json", site.results)
    site.write("site.toml", "")
    keys = {"tokens": [" broccoli", " radio"], "chance_samples": 300}
    site.exhibit("near", "neighbourhood", **keys)
    assert "meaning kept" in site.run("--frozen")
    broccoli, radio = (site.data("near", each["file"]) for each in site.data("near")["centres"])
    assert {level["meaning_kept"] for level in radio["levels"]} == {None}
    assert "with a keystring falls halfway to chance" in site.page("near/index.html")
    # "Member" is the void's stock answer, which once made broccoli the most robust word.
    floors = {each["keystring"]: each["chance"]["share"] for each in broccoli["keystring_curves"]}
    assert floors["member"] > 0.25 > 0.05 > floors["plant"]
    assert broccoli["half_lives"]["keystring"]["value"] < radio["half_lives"]["keystring"]["value"]


def test_equal_angle_needs_normalised_noise(site):
    site.exhibit("near", "neighbourhood", tokens=["thief"], equal_angle=True)
    assert "Add `normalise = true`" in site.fail()


@pytest.mark.parametrize(
    ("word", "found", "missed"),
    [
        ("unit", ["a unit.", "Units"], ["United", "unites", "subunit"]),
        ("unit*", ["United", "unit"], ["subunit"]),
        ("city", ["cities"], ["citizen"]),
        ("box", ["boxes"], ["boxer"]),
        ("C++", ["in C++,"], ["C"]),
        ("河", ["一条河流"], ["山"]),
    ],
)
def test_keystrings_are_whole_words(word, found, missed):
    assert [text for text in found + missed if whole_words([word]).search(text)] == found


@pytest.mark.parametrize(
    ("text", "struck", "flaw"),
    [
        ("a small, flat, flat, flat, flat, flat,", 0.6, "stutter"),
        (" ...", 0.6, "stutter"),
        (":", 0.6, "blank"),
        ("a person who is a thief.", 0.6, "circular"),
        ("a large, white thief.", 0.2, "circular"),
        ("a thief who steals money.", 0.5, None),
        ("a person who steals, as a thief does.", 0.2, None),
        (": A thief is a person who steals.", 0.2, None),
    ],
)
def test_centres_that_the_model_cannot_define(text, struck, flaw):
    random = [0.1] * 100
    meaning = meaning_of(random, aptness=Aptness(0.6, struck, random))
    meaning.by_wording[Sealed(text)] = 1.0
    assert find_flaw(said(text), " thief", meaning) == flaw


def test_a_definition_that_the_void_gives_too():
    for times, flaw in [(3, None), (30, "stock")]:
        meaning = meaning_of([1.0] * times + [0.2] * (100 - times), aptness=None)
        meaning.by_wording[Sealed("a member")] = 1.0
        assert meaning.keeps([said("a member")]).all()
        assert meaning.chance == (times + 1) / 101
        assert find_flaw(said("a member"), "", meaning) == flaw
    vague = meaning_of([0.2] * 100, aptness=Aptness(0.1, 0.1, [0.0, 0.2]))
    assert find_flaw(said("a thing"), "Laos", vague) == "unrelated"


def test_half_lives_cover_the_truth_and_equals_seldom_lead():
    """Likeness is normal, and its mean falls with noise, so that the bar's place matters."""
    random, noise = np.random.RandomState(0), NOISE[::2]
    means = 5 * np.exp(-noise)
    shares = stats.norm.sf(stats.norm.isf(0.01) - means)
    truth = np.interp(0.505, shares[::-1], noise[::-1])
    lives = []
    for seed in range(100):
        levels = random.normal(means[:, None], 1, (len(noise), 50))
        meaning = meaning_of(random.normal(size=199), levels.ravel(), own=9.0)
        found = dict(zip(noise, map(with_likeness, levels), strict=True))
        lives.append(meaning.half_life(found, 1, str(seed)))
    assert sum(life.low <= truth <= life.high for life in lives) >= 90
    medians = [decay.resampled_median(lives[i : i + 5]) for i in range(0, 100, 5)]
    assert sum(median.low <= truth <= median.high for median in medians) >= 17
    fives = [sorted(lives[i : i + 5], key=lambda life: life.rank) for i in range(96)]
    assert sum(all(map(best.outlasts, others)) for *others, best in fives) <= 5

    def life(counts, total, seed):
        return decay.half_life([1, 2], [np.arange(total) < n for n in counts], 1, seed=seed)

    assert life([90, 10], 100, "a").outlasts(life([40, 0], 100, "b"))
    assert not life([1, 0], 1, "a").outlasts(life([0, 0], 1, "b"))


@pytest.mark.parametrize(
    ("chances", "centres", "least", "most"),
    [
        (np.full(9, 0.3), 1, 0.01, 0.05),  # a level curve is the likeliest to raise a false alarm
        (np.full(9, 0.3), 20, 0.01, 0.06),
        (np.full(9, 0.01), 20, 0, 0.05),
        (0.02 + 0.9 * np.exp(-NOISE / 0.3), 20, 0, 0.05),
        (0.1 + 0.8 * np.exp(-NOISE / 0.3) + 0.05 * np.sin(7 * NOISE), 10, 0.9, 1),
    ],
)
def test_how_often_an_oscillation_is_found(chances, centres, least, most):
    studies = np.random.RandomState(0).binomial(100, chances, (500, centres, len(chances)))
    assert least <= np.mean([find_rises(curves, 100).p < 0.05 for curves in studies]) <= most


def test_caps():
    assert 10 ** log10_cap(60, 3) == pytest.approx(0.25)  # Archimedes
    points = np.random.RandomState(0).normal(size=(20_000, 30))
    inside = points[:, 0] / np.linalg.norm(points, axis=1) > math.cos(math.radians(75))
    assert 10 ** log10_cap(75, 30) == pytest.approx(inside.mean(), rel=0.05)
    assert 10 ** log10_cap(90, 4096) == pytest.approx(0.5, rel=0.02)
    assert log10_cap(30, 4096) == pytest.approx(4095 * math.log10(0.5), abs=3)  # no underflow
