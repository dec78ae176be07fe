"""Adaptive noise: its statistics on known curves, and exhibits that use it."""

import csv
import io
import itertools

import numpy as np
import pytest
from scipy import integrate

from benchmarks import adaptive as simulation
from generator.kinds.neighbourhood import NOKEN_NOISE, TOKEN_NOISE
from generator.model.encoder import Encoder
from generator.model.vocabulary import Vocabulary
from generator.space import adaptive
from tests.conftest import Site
from tests.test_themes import bag_of_words


@pytest.mark.parametrize("shape", simulation.SHAPES)
def test_intervals_hold_the_truth_nineteen_times_in_twenty(shape):
    outcome = simulation.simulate(simulation.adaptively, simulation.SHAPES[shape], 150, seed=11)
    assert outcome.covered >= 0.9  # three standard errors short of 0.95
    assert outcome.width < 5 * 2 * outcome.error  # and not by being wide


def test_the_posterior_is_that_of_an_independent_integral():
    noise, passed, totals = [0.5, 1.0, 2.0], [18, 12, 1], [20, 30, 20]

    def density(log_half):
        total = 0
        for steepness in adaptive.STEEPNESS:
            left = 0.02 + 0.96 / (1 + (np.array(noise) / np.exp(log_half)) ** steepness)
            p = 0.05 + 0.85 * left
            prior = np.exp(-(np.log(steepness / 1.5) ** 2) / 2)
            total += prior * np.prod(p**passed * (1 - p) ** np.subtract(totals, passed))
        return 1e14 * total

    def mass(up_to):
        return integrate.quad(density, np.log(0.01), np.log(up_to), points=[-0.3])[0]

    shares = np.array([0.025, 0.5, 0.975])
    ends = adaptive.Tally(noise, passed, totals, 0.9, 0.05).quantiles(shares)
    assert [mass(end) / mass(8) for end in ends] == pytest.approx(shares, abs=0.003)


@pytest.fixture
def worded(monkeypatch):
    """The tiny model's definitions become words, with which a centre is not set apart."""

    def spell(self, ids):
        text = " ".join("".join(chr(97 + int(d)) for d in f"{token:05}") for token in ids)
        return text, [len(text), *[0] * (len(ids) - 1)]

    monkeypatch.setattr(Vocabulary, "spell", spell)
    monkeypatch.setattr(Encoder, "encode", lambda _, texts: bag_of_words(texts))
    monkeypatch.setattr("generator.space.neighbourhoods.find_flaw", lambda *_: None)


def levels_of(site):
    centres = site.data("near")["centres"]
    found = [site.data("near", centre["file"])["levels"] for centre in centres]
    return [{level["noise"]: len(level["definitions"]) for level in own} for own in found]


@pytest.mark.parametrize("has_encoder", [False, True])
def test_an_adaptive_exhibit_is_reproducible_and_grows(site, worded, tiny_encoder, has_encoder):
    def make(site, samples):
        site.configure(encoder=has_encoder and tiny_encoder, length=2, prompt="It is {}")
        keys = {"tokens": ["thief", "king"], "noise": "adaptive", "samples": samples}
        site.exhibit("near", "neighbourhood", **keys)
        site.run()
        return levels_of(site)

    small = make(site, 65)
    assert [sum(own.values()) for own in small] == [65, 65]
    assert all(len(own) > 7 for own in small)
    rows = csv.DictReader(io.StringIO(site.page("near/definitions.csv")))
    assert len(list(rows)) == 130
    for centre in site.data("near")["centres"]:
        assert list(centre["half_lives"]) == ["meaning" if has_encoder else "keystring"]
    assert "Every stored result is in use" in site.run("prune")

    stored = site.blocks()
    large = make(site, 87)
    assert stored.items() <= site.blocks().items()
    assert "Every stored result is in use" in site.run("prune")
    assert large == make(Site(site.folder.with_name("afresh"), site.model), 87)
    for few, many in zip(small, large, strict=True):
        assert all(count <= many[noise] for noise, count in few.items())


def test_a_centre_that_is_set_apart_adds_nothing_to_the_work_left(site, worded, monkeypatch):
    monkeypatch.setattr(
        "generator.space.neighbourhoods.find_flaw",
        lambda _, word, __: "stock" if "king" in word else None,
    )
    site.configure(length=2, prompt="It is {}")
    keys = {"tokens": ["thief", "king"], "noise": "adaptive"}
    site.exhibit("near", "neighbourhood", samples=65, **keys)
    site.run()
    site.exhibit("near", "neighbourhood", samples=131, **keys)
    assert "missing  near: 66 definitions" in site.run("--dry-run")


def test_no_round_falls_on_a_published_size():
    for grid, done in itertools.product([TOKEN_NOISE, NOKEN_NOISE], [0, 1]):
        for half in np.geomspace(0.005, 30, 120):
            passed = [round(1000 / (1 + (noise / half) ** 3)) for noise in grid]
            noise = adaptive.next_noise(
                adaptive.Tally(grid, passed, [1000] * len(grid), 1, 0), done
            )
            assert noise not in grid
            assert 0 < noise < grid[-1]


@pytest.mark.parametrize(
    ("kind", "keys"),
    [("sweep", {"exhibit": "near", "seeds": [1]}), ("comparison", {"exhibits": ["grid", "near"]})],
)
def test_its_few_common_samples_are_not_compared(site, kind, keys):
    site.exhibit("near", "neighbourhood", tokens=["thief"], noise="adaptive")
    site.exhibit("grid", "neighbourhood", tokens=["thief"])
    site.exhibit("both", kind, **keys)
    assert "adaptive noise has too few samples" in site.fail()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"noise": "adaptiv"}, "Did you mean `adaptive`?"),
        ({"samples": 20}, "Use from 50 to 1,000"),
        ({"normalise": True, "equal_angle": True}, "equal_angle: adaptive noise has no"),
    ],
)
def test_what_adaptive_noise_cannot_do_is_refused(site, keys, message):
    site.exhibit("near", "neighbourhood", **{"tokens": ["thief"], "noise": "adaptive"} | keys)
    assert message in site.fail()
