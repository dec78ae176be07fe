"""These need a GPU and no download."""

import warnings

import pytest
import torch

from benchmarks.harness import open_model, zone_points
from generator.source import defaults
from tests import tiny
from tests.conftest import POEM, Site

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@pytest.mark.parametrize("architecture", tiny.SHAPES)
def test_cuda_gives_the_cpus_results(architecture, tiny_model, tmp_path):
    site = Site(tmp_path, tiny_model(architecture))
    site.exhibit("zone", "token-zone", samples=200)
    site.exhibit("tree", "tree", nodes=100)
    site.artwork("poem", POEM[:12])
    site.run("--device", "cuda")
    assert site.data("zone")["provenance"]["device"] == "cuda"
    assert "Verified" in site.run("verify", "--device", "cpu", "--seed", "1")


def test_half_precision_reports_its_rounding(site):
    site.exhibit("zone", "token-zone", samples=10, dtype="float16")
    site.run("--device", "cuda")
    assert site.data("zone")["provenance"]["changed_by_rounding"]["total"] == 100


def test_waits_for_the_host_do_not_come_with_each_step(tiny_model):
    model = open_model(str(tiny_model("gptj")), "cuda")
    model.vocabulary.stops[:] = False  # test_waits.py counts them with stops, on any machine
    vectors = zone_points(model, 64)

    def waits(length):
        torch.cuda.set_sync_debug_mode("warn")
        with warnings.catch_warnings(record=True, action="always") as seen:
            list(model.define(defaults.PROMPT, length, vectors))
        torch.cuda.set_sync_debug_mode("default")
        return len(seen)

    assert waits(66) - waits(6) <= 15
