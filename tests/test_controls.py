"""`contrast`, `density`, `line_weight` and `paper`."""

import re

import numpy as np
import pytest
import shapely

from generator.draw.forms import FORMS
from tests.conftest import Site
from tests.test_forms import VERSE, check_words, draw, outlines

TURNED = {"contrast": 2.5, "density": 0.3, "line_weight": 3, "paper": 0.6}
USUAL = {"contrast": 1, "density": 1, "line_weight": 1, "paper": 0}
EXTREME = {"contrast": 3, "density": 0.1, "line_weight": 4, "paper": 0.9}


def marks(site, name):
    return re.sub("<metadata>.*</metadata>|<title>.*</title>", "", site.page(f"{name}/art.svg"))


@pytest.fixture(scope="module")
def studio(tmp_path_factory, tiny_model):
    """Only the first picture may use the model."""
    site = Site(tmp_path_factory.mktemp("controls"), tiny_model("llama"))
    draw(site, "cells", VERSE, "cells", style="wash")
    site.run()
    for key, value in TURNED.items():
        draw(site, key, VERSE, "cells", style="wash", **{key: value})
    draw(site, "usual", VERSE, "cells", style="wash", **USUAL)
    for form in FORMS:
        draw(site, form, VERSE, form, **EXTREME)
    site.run("--frozen")
    return site


def test_the_defaults_change_nothing(studio):
    assert marks(studio, "usual") == marks(studio, "cells")
    assert not any(key in studio.page("cells/art.svg") for key in USUAL)
    assert '"paper": 0.6' in studio.page("paper/art.svg")


def test_each_control_does_what_it_says(studio):
    plain, contrast, density, paper = (
        shapely.area(outlines(studio, name)) for name in ("cells", "contrast", "density", "paper")
    )
    assert np.log(contrast).std() == pytest.approx(2.5 * np.log(plain).std(), rel=0.1)
    assert (density > density.mean() / 20).sum() == np.ceil(0.3 * len(plain))
    assert paper == pytest.approx(0.4 * plain, rel=0.02)
    assert set(
        re.findall(r'stroke-opacity="0.4" stroke-width="(.*?)"', marks(studio, "line_weight"))
    ) == {"3"}


@pytest.mark.parametrize("form", FORMS)
def test_every_word_keeps_a_shape_at_the_extremes(studio, form):
    check_words(studio, form, VERSE)


@pytest.mark.parametrize(("key", "value"), [("contrast", -1), ("density", 2), ("paper", 1)])
def test_a_control_out_of_range_is_explained(site, key, value):
    site.artwork("work", **{key: value})
    assert f"work.md: {key}: " in site.fail()


def test_a_variation_needs_no_model_and_leaves_a_given_control_alone(studio):
    draw(studio, "varied", VERSE, "cells", style="wash", variation=3, **USUAL)
    studio.run("--frozen")
    plain, varied = outlines(studio, "cells"), outlines(studio, "varied")
    assert shapely.area(varied) == pytest.approx(shapely.area(plain), rel=0.03)
    assert np.median(shapely.distance(shapely.centroid(plain), shapely.centroid(varied))) > 100
