"""The reports' numbers follow from their definitions, and their statistics are right."""

import csv
import itertools
import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats

from benchmarks.harness import open_model
from generator.source import defaults
from generator.space import decay, statistics, trees
from generator.space.clouds import Around
from generator.space.definition import Definition
from generator.space.keywords import frequent_phrases, keystrings, matcher
from generator.space.points import Written
from tests.conftest import SHOWCASE, run_here

NOISE = [0.1, 0.35, 0.6, 0.85, 1.1, 1.35, 1.6, 1.85, 2.1]


def centres(site, name):
    return [site.data(name, centre["file"]) for centre in site.data(name)["centres"]]


def test_the_showcase_is_the_published_size(showcase):
    def size(name):
        found = centres(showcase, name)
        return len(found), {sum(len(level["definitions"]) for level in c["levels"]) for c in found}

    assert size("nokens") == (54, {900})
    for name in ("tokens", "tokens-normalised", "tokens-gpt2", "tokens-normalised-gpt2"):
        assert size(name) == (10, {700})
    zone = showcase.data("zone")
    assert len(zone["definitions"]) == 1000
    assert zone["token_radius"] == pytest.approx(2.27, abs=0.005)
    assert [x * zone["token_radius"] for x in zone["zone"]] == pytest.approx(
        [1.86, 3.31], abs=0.005
    )
    assert [showcase.data("strata")["levels"][i]["radius"] for i in (0, -1)] == [0, 10_000]
    for path in showcase.gallery.rglob("*.json"):
        assert re.match(r'\{"format_version":1,"provenance":\{"model"', path.read_text("utf-8")), (
            path
        )


def test_metrics_follow_from_the_definitions(showcase):
    for centre in centres(showcase, "tokens"):
        reference = centre["reference"]["token_ids"]
        assert centre["control"]["exact_matches"] == len(centre["control"]["definitions"])
        for level in centre["levels"]:
            found = level["definitions"]
            assert level["mean_distance"] == pytest.approx(level["noise"], abs=1e-4)
            assert level["exact_matches"] == sum(d["token_ids"] == reference for d in found)
            if not any("withheld" in d for d in found):
                pairs = (zip(d["token_ids"], reference, strict=False) for d in found)
                shared = [len(list(itertools.takewhile(lambda p: p[0] == p[1], x))) for x in pairs]
                assert level["mean_shared_tokens"] == pytest.approx(np.mean(shared))
                own = re.compile(rf"\b{centre['label'].strip()}s?\b", re.I)
                assert level["circular"] == sum(bool(own.search(d["text"])) for d in found)


def test_normalised_noise_lands_where_the_formula_says(showcase):
    for row in showcase.data("tokens-normalised")["distances"]:
        assert row["mean"] == pytest.approx(row["formula"], rel=0.005)
        assert row["formula_at_radius_1"] == pytest.approx(
            math.sqrt(2 - 2 / math.hypot(1, row["noise"]))
        )
    for centre in centres(showcase, "tokens-normalised"):
        for level, plain in zip(centre["levels"], centre["plain_at_equal_distance"], strict=True):
            assert level["mean_distance"] == pytest.approx(plain["mean_distance"], abs=1e-4)


def test_normalised_points_keep_their_tokens_radius(tiny_model):
    space = open_model(str(tiny_model("llama"))).space
    points = [
        Around(Written("thief"), 3.0, "normalised", 0).sample(space, 5),
        Written("thief").locate(space),
    ]
    radii = np.linalg.norm(points - space.centroid, axis=1)
    assert radii[0] == pytest.approx(radii[1])


def test_themes_and_the_csv_follow_from_the_definitions(showcase):
    zone = showcase.data("zone")
    texts = [definition["text"] for definition in zone["definitions"]]
    membership = next(theme for theme in zone["themes"] if theme["name"] == "membership")
    shown = sum(
        bool(
            re.search(
                r"(?<!not )(?<!not a )(?<!not the )(?<!non-)\b(member|belong|part of a group)",
                text,
                re.I,
            )
        )
        for text in texts
    )
    assert shown <= membership["count"] <= shown + texts.count("")
    interval = stats.binomtest(membership["count"], 1000).proportion_ci(method="wilson")
    assert (membership["low"], membership["high"]) == pytest.approx(interval, abs=1e-4)
    assert f"{membership['count']} of 1,000" in showcase.page("essay.html")
    with (showcase.gallery / "zone/definitions.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"].lstrip("'") for row in csv.DictReader(file)] == [
            t.lstrip("'") for t in texts
        ]


def test_probes_beat_their_controls_and_trees_add_up(showcase):
    for name in ("the-fool", "the-devil"):
        probe = showcase.data(name)
        assert probe["held_out"]["precision"]["low"] > probe["shuffled"]["precision"]["high"]
        assert sum(probe["mass"].values()) - probe["mass"]["withheld"] == pytest.approx(1)


def test_no_labels_of_a_tree_overlap(showcase):
    rows = {}
    for text in ElementTree.parse(showcase.gallery / "the-fool/tree.svg").findall(".//{*}text"):
        rows.setdefault(float(text.get("y")), []).append(
            (float(text.get("x")), float(text.get("textLength")))
        )
    assert len(rows) > 100
    assert min(np.diff(sorted(rows))) > 14
    for labels in rows.values():
        assert all(a[0] + a[1] < b[0] for a, b in itertools.pairwise(sorted(labels)))


def test_a_budget_keeps_exactly_the_likeliest_nodes():
    def options(path):
        chances = np.random.RandomState(hash(path) % 2**32).dirichlet([0.4] * 6)
        return sorted(enumerate(chances), key=lambda pair: -pair[1])[:4]

    def everything(path=(), chance=1.0):
        below = (
            [] if len(path) == 5 else [everything((*path, t), chance * p) for t, p in options(path)]
        )
        return [(-chance, path), *itertools.chain(*below)]

    found = trees.grow(
        lambda paths: list(map(options, paths)), lambda path: len(path) == 5, 1e-7, 200
    )
    assert [branch.path for branch in found] == [path for _, path in sorted(everything())[:200]]


@pytest.mark.parametrize(
    ("curve", "expected"),
    [
        (lambda r: (1 + r / 0.02) ** -0.6, "power law"),
        (lambda r: np.exp(-r / 0.5), "exponential"),
        (lambda r: 1 / (1 + np.exp((r - 1) / 0.15)), "logistic"),
        (lambda r: 1 - r / 100, "cannot tell"),
    ],
)
def test_the_fit_finds_the_curve_that_made_the_data(curve, expected):
    counts = np.random.RandomState(0).binomial(2000, curve(np.array(NOISE)))
    assert decay.fit_curves(NOISE, counts, 2000).preferred == expected


def test_half_life_intervals_cover_the_truth():
    random = np.random.RandomState(0)
    lives = [
        decay.half_life(NOISE, [random.rand(100) < 1 - r / 2.4 for r in NOISE], 1)
        for _ in range(100)
    ]
    assert sum(life.low <= 1.2 <= life.high for life in lives) >= 88
    assert str(decay.half_life([1, 2], [np.ones(9)] * 2, 1)) == "over 2"
    assert statistics.variety(["ab", "bc", "b"]).value == 3


def test_keystrings_and_phrases():
    def said(text):
        return Definition(text, (), (), 0)

    thief = said(" a person who steals from others, or a thief.")
    assert keystrings(thief, " thief").unseal() == ["steal"]
    assert [bool(matcher(["hole"]).search(text)) for text in ("Holes", "whole")] == [True, False]
    texts = ["a set of rules for", "a set of rules that", "the art of healing"]
    assert frequent_phrases(list(map(said, texts)), 5) == {"a set of rules": 2}


def test_a_harvest_that_cannot_finish_ends_and_says_so(site):
    harvest = [{"radius": 0, "count": 3}, {"radius": 1, "count": 2}]
    site.exhibit("near", "neighbourhood", harvest=harvest, harvest_limit=150, noise=[1], samples=2)
    notice = "ended after 150 points, with 1 different definition of the 3 wanted"
    assert notice in site.run()
    assert notice in site.page("near/index.html")
    assert len(site.data("near")["centres"]) == 3


def test_provenance_names_what_made_each_result(site):
    words = ["thief", "radio", "king", "river", "bread", "moon", "bees", "clock", "town", "the"]
    site.exhibit("a", "token-zone", samples=2, seed=1)
    site.exhibit("b", "token-zone", samples=2, seed=2, prompt="{} means")
    site.exhibit("both", "comparison", exhibits=["a", "b"])
    site.exhibit("probe", "probe", words=words, nodes=3, seed=5, tree_prompt="{} would be")
    site.exhibit("tree", "tree", probe="probe", nodes=3)
    site.run()
    both, probe, tree = (site.data(name)["provenance"] for name in ("both", "probe", "tree"))
    assert (both["seed"], both["prompt"]) == (None, None)
    assert [(s["exhibit"], s["seed"], s["prompt"]) for s in both["series"]] == [
        ("a", 1, defaults.PROMPT),
        ("b", 2, "{} means"),
    ]
    assert "Seed 2. Prompt: <code>{} means</code>" in site.page("both/index.html")
    assert (probe["prompt"], probe["tree_prompt"]) == (defaults.PROMPT, "{} would be")
    assert "tree’s prompt: <code>{} would be</code>" in site.page("probe/index.html")
    assert (tree["prompt"], tree["seed"]) == (defaults.TREE_PROMPT, 5)


def test_a_walk_runs_from_one_definition_to_the_other(site):
    site.exhibit("walk", "walk", tokens=["king", "river"], steps=9)
    site.exhibit("ends", "definitions", tokens=["king", "river"])
    site.run()
    steps = site.data("walk")["definitions"]
    assert [steps[0]["text"], steps[-1]["text"]] == [
        d["text"] for d in site.data("ends")["definitions"]
    ]
    assert site.data("walk")["changes"]


def test_define_prints_what_an_exhibit_would_store(site):
    site.exhibit("king", "definitions", tokens=["king"], length=17)
    site.run()
    words = re.findall(r"[a-z]+", site.data("king")["definitions"][0]["text"])
    assert re.findall(r"[a-z]+", site.run("define", "king").split("\n")[1]) == words
    noisy = site.run("define", "king", "--noise", "2", "--samples", "4")
    assert sum(map(int, re.findall(r"(?m)^ +(\d) × ", noisy))) == 4
    assert "noise: -1.0 is not allowed" in site.fail("define", "king", "--noise", "-1")


def test_the_ready_study_is_the_showcases(tmp_path):
    assert run_here("init", tmp_path, "--study").code == 0
    for path in (tmp_path / "site_src").glob("*/*"):
        if path.name not in ("zone-compared.md", "zone-swept.md", "glitches.md"):
            whole = re.sub(rb"(?m)^pilot\..*\n", b"", path.read_bytes())
            assert whole == (SHOWCASE / path.parent.name / path.name).read_bytes()
    (tmp_path / "site_src/results").mkdir()
    (tmp_path / "site_src/results/models.json").write_bytes(
        (SHOWCASE / "results/models.json").read_bytes()
    )
    assert "nokens:" in run_here("--source", tmp_path / "site_src", "--dry-run").text


def test_a_citation_names_the_run_and_changes_only_with_it(site):
    def cited(**settings):
        site.exhibit("zone", "token-zone", **{"samples": 4} | settings)
        site.run()
        run = site.data("zone")["run"]
        assert f"Run {run} on " in site.page("zone/index.html")
        return run

    site.configure(author="The lab", url="https://example.org/void")
    first = cited()
    assert cited(title="50% of {all}", themes={"a": ["a"]}) == first
    page = site.page("zone/index.html")
    assert r"title = {50\% of \textbraceleft{}all\textbraceright{}}," in page
    assert "url = {https://example.org/void/zone/}," in page
    assert len({first, cited(samples=3), cited(seed=1)}) == 3
