"""Themes that are found in definitions: the method, and the exhibits that show them."""

import itertools
import json
import re
import shutil
import zlib
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import noken
from generator.kinds.found import Batch, Found
from generator.model.vocabulary import Vocabulary
from generator.questions.theming import Fitted, Theming
from generator.space import found_themes, layers, theme_names
from generator.space.definition import Definition
from generator.space.found_themes import UNPLACED
from generator.space.keyword_themes import pattern
from generator.space.shifts import shift
from generator.space.table import unit
from tests.conftest import scatter, snapshot

PLANTED = {
    "sailing ship": "mast deck keel harbour anchor",
    "xyzzy flower": "petal stem seed garden pollen",
    "court of law": "judge jury verdict trial oath",
}


def bag_of_words(texts):
    def direction(word):
        return np.random.RandomState(zlib.crc32(word.encode())).standard_normal(200)

    return unit(np.array([sum(map(direction, text.split() or [""])) for text in texts]))


def planted_definition(random, stray_share=0.2):
    if random.random_sample() < stray_share:
        return " ".join(f"stray{random.randint(10**6)}" for _ in range(5))
    head, words = list(PLANTED.items())[random.randint(len(PLANTED))]
    return "a {} with a {} and a {}.".format(head, *random.choice(words.split(), 2, replace=False))


def fit(texts):
    counted = Counter(texts)
    distinct, counts = list(counted), np.array(list(counted.values()))
    return distinct, counts, found_themes.fit(distinct, counts, bag_of_words)


def test_planted_themes_are_found_and_named_and_a_rag_bag_is_left_unplaced():
    random = np.random.RandomState(0)
    texts, counts, found = fit([planted_definition(random) for _ in range(300)])
    spans = [own[0] for own in theme_names.name(texts, counts, found, bag_of_words)]
    names = [texts[span.definition][span.start : span.stop] for span in spans]
    assert sorted(names) == sorted(PLANTED)
    for text, theme in zip(texts, found.themes, strict=True):
        assert theme == UNPLACED if "stray" in text else names[theme] in text
    assert found.stability.min() > 0.9


def test_unrelated_definitions_have_no_theme():
    random = np.random.RandomState(1)
    *_, found = fit([planted_definition(random, stray_share=1) for _ in range(200)])
    assert set(found.themes) == {UNPLACED}


def shown_themes(parts):
    """Each theme's name and size, when the fit gave these parts, each with a phrase to name it."""
    texts = [text for members in parts.values() for text in members]
    distinct = list(dict.fromkeys(texts))
    fitted, placed = [], {}
    for number, (phrase, members) in enumerate(parts.items()):
        holder = next(text for text in members if phrase in text)
        start = holder.index(phrase)
        span = theme_names.Span(distinct.index(holder), start, start + len(phrase))
        fitted.append(Fitted(0.8, (span,)))
        placed |= dict.fromkeys(members, number)
    batch = Batch("all", [Definition(text, (), (), 1) for text in texts])
    found = Found([batch], Theming(tuple(fitted), tuple(placed.values()), (1,) * len(placed)))
    return {theme.name: found.overall(theme).count for theme in found.themes}


def test_one_definition_said_again_and_again_is_a_theme():
    texts, _, found = fit(["a member of a group."] * 50 + ["something else"])
    assert dict(zip(texts, found.themes, strict=True)) == {
        "a member of a group.": 0,
        "something else": UNPLACED,
    }


def test_stammers_are_one_theme_and_so_are_twins():
    assert shown_themes(
        {
            "sad": ["a sad, and a sad, and a sad"] * 5,
            "small": ["a small, very small object"] * 4,
            "ab": ["ab ab ab ab ab"] * 3,
            "group of people": ["a group of people who sing"] * 6,
            "activity": ["a group of people who share an activity"] * 5,
            "person": ["a person who sings"] * 7,
            "disease": ["a person who has a disease"] * 6,
        }
    ) == {"repetition": 12, "group of people": 11, "person": 7, "person: disease": 6}


@pytest.mark.parametrize(
    ("phrase", "counts", "name"),
    [
        ("Church", {"a person who is a member of the Church": 9}, "member of the Church"),
        (
            "population",
            {"a measure of population": 3, "a unit of length": 4, "a number of cows": 3},
            "unit, measure, number",
        ),
        (
            "piece of paper",
            {"a piece of paper": 4, "a piece of metal": 3, "a piece of cloth": 3},
            "piece of paper, metal, cloth",
        ),
        (
            "person",
            {"a person who sings": 6, "a person who is not a member of the public": 4},
            "person, or not a member of the public",
        ),
        (
            "piece of paper",
            {"a piece of paper": 6, "a tool that cuts": 4},
            "piece of paper, or tool",
        ),
        (
            "member of a club",
            {"a member of a club": 5, "a person who is not a member of a club": 5},
            "(not) a member of a club",
        ),
    ],
)
def test_a_name_that_would_mislead_is_mended(phrase, counts, name):
    assert list(shown_themes({phrase: list(Counter(counts).elements())})) == [name]


def test_sameness_is_the_mean_cosine_with_a_jackknife_error():
    vectors = unit(np.random.RandomState(0).standard_normal((30, 5)) + 0.5)

    def mean_cosine(rows):
        return np.mean([a @ b for a, b in itertools.combinations(rows, 2)])

    without_one = [mean_cosine(np.delete(vectors, i, axis=0)) for i in range(30)]
    error = np.sqrt(29 * np.var(without_one))
    assert found_themes.sameness(vectors) == pytest.approx((mean_cosine(vectors), error))


def test_a_shift_is_measured_against_random_deals():
    ours, theirs = np.array([50, 30, 20, 0]), np.array([30, 60, 90, 20])
    found = shift([(ours, theirs)])
    assert found.share == pytest.approx(0.35)
    deals = stats.multivariate_hypergeom(ours + theirs, 100).rvs(20_000, random_state=1)
    distances = np.abs(deals / 100 - (ours + theirs - deals) / 200).sum(axis=1) / 2
    assert found.chance == pytest.approx(np.quantile(distances, 0.95), abs=0.012)
    assert found.is_real
    assert not shift([(ours, 2 * ours)]).is_real


def test_layers_are_cut_where_the_mix_changes_and_nowhere_else():
    random = np.random.RandomState(0)
    mixes = random.dirichlet(np.ones(12), 3)
    counts = np.array([random.multinomial(300, mixes[i]) for i in [0, 0, 0, 1, 2, 2, 2, 2]])
    assert layers.divide(counts) == [range(3), range(3, 4), range(4, 8)]
    for _ in range(50):
        assert layers.divide(random.multinomial(100, mixes[0], 8)) == [range(8)]


@pytest.mark.parametrize(
    ("text", "keyword", "is_found"),
    [
        (" a member of a club", "member", True),
        (" who is not a member", "member", False),
        (" a non-member", "member", False),
        (" who is not a member", "not a member", True),
        (" 'to make a hole'", "^to make", True),
        (" a tool used to make holes", "^to make", False),
    ],
)
def test_a_keyword_counts_only_where_it_is_meant(text, keyword, is_found):
    assert bool(pattern([keyword]).search(text)) == is_found


@pytest.fixture
def study(site, tiny_encoder, monkeypatch, tmp_path):
    """A tiny model whose definitions have the planted themes, and a tiny encoder."""

    def spell(self, ids):
        text = planted_definition(np.random.RandomState(ids), stray_share=0)
        return text, [len(text), *[0] * (len(ids) - 1)]

    monkeypatch.setattr(Vocabulary, "spell", spell)
    monkeypatch.setattr("generator.questions.theming.lay_out", scatter)
    monkeypatch.setattr(found_themes, "RESAMPLES", 3)
    site.encoder = str(shutil.copytree(tiny_encoder, tmp_path / "encoder"))
    site.configure(encoder=site.encoder, length=4)
    site.exhibit("zone", "token-zone", samples=40)
    return site


def test_themes_are_stored_withheld_and_built_without_model_or_encoder(study, monkeypatch):
    study.exhibit("strata", "strata", radii=[0, 1, 2], samples=15)
    study.run()
    zone = study.data("zone")
    sizes = Counter(definition["theme"] for definition in zone["definitions"])
    named = {theme["name"]: theme["shares"]["Random points"] for theme in zone["found_themes"]}
    assert named
    assert {name: part["count"] for name, part in named.items()} == {n: sizes[n] for n in named}
    rows = noken.open(study.source).table("zone")
    assert [row["found_theme"] for row in rows] == [d["theme"] for d in zone["definitions"]]
    assert zone["provenance"]["encoder"]["model"] == "encoder"
    assert b"xyzzy" in b"".join(snapshot(study.gallery).values())
    assert "Every stored result is in use" in study.run("prune")

    stored = study.blocks()
    study.configure(encoder="another/encoder", length=4)
    study.run("prune", "--yes")
    assert study.blocks() == stored

    shutil.rmtree(study.encoder)
    monkeypatch.delattr("generator.build.models.Models.answering")
    study.configure(encoder=study.encoder, length=4, withhold=["xyzzy"])
    assert "left out" not in study.run("--frozen")
    gallery = snapshot(study.gallery)
    assert not any("xyzzy" in name or b"xyzzy" in content for name, content in gallery.items())
    assert study.data("zone")["placed"] == zone["placed"]


def test_a_withheld_definition_has_no_place_on_the_map(study):
    def cells():
        return len(re.findall(r"<path\b", study.page("zone/map.svg")))

    study.run()
    before = cells()
    study.configure(encoder=study.encoder, length=4, withhold=["xyzzy"])
    study.run("--frozen")
    hidden = {
        row["text"]
        for row in noken.open(study.source).table("zone", withhold=False)
        if "xyzzy" in row["text"]
    }
    assert 0 < cells() <= before - len(hidden) / 2


@pytest.mark.parametrize(
    "series",
    [
        [("token-zone", {"samples": 2}), ("token-zone", {"samples": 2, "seed": 1})],
        [("strata", {"radii": [1], "samples": 30}), ("strata", {"radii": [2, 3], "samples": 30})],
    ],
    ids=["too few for a theme", "no radius in common"],
)
def test_a_comparison_does_not_lead_with_themes_that_tell_nothing(study, series):
    for name, (kind, keys) in zip("ab", series, strict=True):
        study.exhibit(name, kind, **keys)
    study.exhibit("both", "comparison", exhibits=["a", "b"])
    study.run()
    finding = noken.open(study.source).exhibit("both").finding
    assert finding
    assert not any(word in finding for name in PLANTED for word in name.split()[-1:])


def test_a_site_stored_without_themes_builds_frozen_and_gains_them_later(study):
    study.configure(length=4)
    study.write("index.md", "They take in [[zone.placed]].")
    assert "has no `placed`" in study.fail()
    before = study.blocks()

    study.configure(encoder=study.encoder, length=4)
    assert "`noken --only zone`" in study.run("--frozen")
    assert "[not computed yet]" in study.page("index.html")
    study.run()
    assert "of 40;" in study.page("index.html")
    assert before.items() <= study.blocks().items()


def test_an_encoder_that_is_not_one_is_refused_by_its_key(study, tmp_path):
    (tmp_path / "empty").mkdir()
    study.configure(encoder=str(tmp_path / "empty"), length=4)
    said = study.fail()
    assert "encoder: " in said
    assert "set `encoder`" in said


CHAT = "{% for m in messages %}<|endoftext|>{{ m.role }} {{ m.content }}{% endfor %} reply"


def test_a_sweep_varies_one_thing_at_a_time_and_says_how_each_series_was_made(study, tiny_model):
    chatty = shutil.copytree(tiny_model("gpt2"), study.folder / "chatty")
    (chatty / "chat_template.jinja").write_text(CHAT)
    series = [{"model": str(chatty), "chat": True}]
    study.exhibit("all", "sweep", exhibit="zone", seeds=[0, 5], prompts=["{} is"], series=series)
    study.run()
    usual = "A typical definition of '{}' is"
    data = study.data("all")
    made = [(s["label"], s["seed"], s["prompt"]) for s in data["provenance"]["series"]]
    assert made == [
        ("zone", 0, usual),
        ("seed 5", 5, usual),
        ("“{} is”", 0, "{} is"),
        ("chatty, as chat", 0, f"<|endoftext|>user {usual} reply"),
    ]
    rows = noken.open(study.source).table("all")
    themes = {label: Counter() for label, *_ in made}
    for row in rows:
        themes[row["series"]][row["found_theme"]] += 1
    for each in data["series"][1:]:
        moved = (themes[each["label"]] - themes["zone"]).total()
        assert each["shift"]["share"] == pytest.approx(moved / 40)

    shown = f"{data['series'][1]['shift']['share']:.1%}".replace(".0", "")
    assert f"shifts by {shown} with another seed; " in study.page("all/index.html")

    study.exhibit("alone", "token-zone", samples=40, seed=5)
    assert "definitions" not in study.run("--dry-run")
    alone = [row["text"] for row in rows if row["series"] == "seed 5"]
    study.run("--only", "alone")
    assert [each["text"] for each in study.data("alone")["definitions"]] == alone


def test_each_mark_of_a_swept_neighbourhood_leads_to_its_own_series(site):
    site.exhibit("near", "neighbourhood", tokens=["thief"], noise=[0.5], samples=3, length=3)
    site.exhibit("all", "sweep", exhibit="near", seeds=[1])
    site.run()
    assert "all/series-1.html#noise-0.5" in site.page("all/index.html")
    assert 'id="noise-0.5"' in site.page("all/series-1.html")
    assert re.search(r"are \d of 2 for seed 1", site.page("all/index.html"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "nothing to vary"),
        ({"seed": 7}, "Write `seeds`"),
        ({"series": [{"label": "forgot"}]}, "changes nothing"),
        ({"seeds": [0]}, "nothing to vary"),
        ({"seeds": [1, 1]}, "two series would be called `seed 1`"),
        ({"seeds": list(range(20))}, "past the limit of 8"),
        ({"prompts": ["no slot"]}, "has 0 slots"),
        ({"series": [{"chat": "Define {}."}]}, "belongs in `prompt`"),
        ({"series": [{"chat": True}]}, "has no chat template"),
        ({"series": [{"sead": 1}]}, "Did you mean `seed`?"),
        ({"seeds": [1], "exhibit": "all"}, "a sweep cannot be swept"),
    ],
)
def test_a_sweep_that_cannot_be_run_is_refused_before_any_work(site, settings, message):
    site.exhibit("zone", "token-zone", samples=2)
    site.exhibit("all", "sweep", **{"exhibit": "zone"} | settings)
    said = site.fail()
    assert (message in said, "all.md" in said, site.blocks()) == (True, True, {}), said


@pytest.mark.parametrize("name", ["zone", "zone-gpt2"])
def test_a_few_stable_themes_take_in_most_of_each_showcase_zone(showcase, name):
    zone = showcase.data(name)
    names = [theme["name"] for theme in zone["found_themes"]]
    assert len(set(names)) == len(names) <= 25
    assert sum(definition["theme"] in names for definition in zone["definitions"]) >= 850
    assert zone["control"]["placed"]["high"] < zone["placed"]["low"]
    drawn = (showcase.gallery / name / "map.svg").read_text("utf-8")
    assert all(name.split()[-1] in drawn for name in names), json.dumps(names)
