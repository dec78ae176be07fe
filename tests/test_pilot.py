"""A pilot study, and how it grows."""

import re
import tomllib

import pytest

from generator.build.project import Project
from tests.conftest import Site, run_here, scatter


def test_a_pilot_builds_and_its_study_uses_all_its_answers(tmp_path, tiny_model, monkeypatch):
    monkeypatch.setattr("generator.questions.theming.lay_out", scatter)
    assert (
        run_here("init", tmp_path, "--study", "--pilot", "--model", tiny_model("llama")).code == 0
    )
    site = Site(tmp_path)
    settings = (site.source / "site.toml").read_text("utf-8")
    assert tomllib.loads(settings)["pilot"] is True
    site.write("site.toml", f"{settings}encoder = false\nlength = 2\n")
    for name in ("the-fool", "the-devil"):  # the tiny tokenizer splits their words
        site.write(f"words/{name}.txt", ", ".join("abcdefghijkl"))
    site.write("index.md", "[[zone.samples]] points.")  # the essay needs an encoder
    site.run()
    assert "This is a pilot" in site.page("index.html")
    assert len(site.data("zone")["definitions"]) == 300

    def exhibits():
        return {
            name: each.settings for name, each in Project.open(site.source).site.exhibits.items()
        }

    pilots = exhibits()
    site.write("site.toml", f"{settings}encoder = false\nlength = 2\n".replace("true", "false"))
    assert re.search(r"zone: 700 definitions", site.run("--dry-run"))
    # A sample depends on its centre, its noise and its number, so these make the pilot a subset.
    for name, whole in exhibits().items():
        small = vars(pilots[name])
        for key in (key for key, value in vars(whole).items() if value != small[key]):
            if key == "harvest":
                counts = {each.radius: each.count for each in whole.harvest}
                assert all(each.count <= counts[each.radius] for each in small[key])
            elif key == "tokens":
                assert {x.written for x in small[key]} <= {x.written for x in whole.tokens}
            elif key == "noise":
                assert set(small[key]) <= set(whole._noise)
            elif key == "words":  # which are read anew, and so are never equal
                assert repr(small[key]) == repr(whole.words)
            else:
                assert key.endswith("samples")
                assert small[key] <= getattr(whole, key)


def test_the_whole_study_is_not_pruned_from_under_a_pilot(site):
    site.exhibit("zone", "token-zone", samples=120, length=1, pilot={"samples": 3})
    site.run()
    stored = site.blocks()
    site.configure(pilot=True)
    assert "Set `pilot = false` first" in site.fail("prune", "--yes")
    assert site.blocks() == stored


@pytest.mark.parametrize("is_pilot", [True, False])
@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"sampels": 3}, "pilot.sampels: unknown key.\n  Did you mean `samples`?"),
        ({"samples": 0}, "pilot.samples: 0 is not allowed"),
        (True, "It is site.toml that turns a pilot on"),
    ],
)
def test_a_slip_in_a_pilots_sizes_is_refused_at_once(site, is_pilot, table, message):
    site.configure(pilot=is_pilot)
    site.exhibit("zone", "token-zone", samples=5, pilot=table)
    assert message in site.fail()
