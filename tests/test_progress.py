"""What the progress bar says, on a clock that the test moves."""

import re
from types import SimpleNamespace

import pytest

from generator.basics import terminal
from generator.questions.measuring import Locate
from generator.questions.writing import Define


@pytest.fixture
def said(monkeypatch):
    """What the bar says after so many more seconds."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(terminal, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def after(progress, seconds):
        clock.now += seconds
        progress.show()
        return terminal.status.doing

    return after


def test_it_moves_during_a_step_and_owns_up_when_the_estimate_has_failed(said):
    progress = terminal.Progress()
    progress.expect(40)
    progress.begin("map", 20)
    assert said(progress, 0) == "map: 0%, about 40 s left"
    assert said(progress, 10) == "map: 25%, about 30 s left"
    assert said(progress, 50) == "map: 50%, 60 s so far"
    with terminal.interlude("loading"):
        assert said(progress, 1).startswith("loading: ")
    progress.begin("tree", 20)
    assert said(progress, 0).startswith("tree: 50%, about ")
    assert said(progress, 600) == "tree: 99%, 11 min so far"


def test_it_names_the_question_that_is_being_answered(site, monkeypatch):
    seen = set()
    for sort in (Define, Locate):

        def answer_all(self, *arguments, usual=sort.answer_all):
            for answer in usual(self, *arguments):
                seen.add((self.unit, terminal.status.doing))
                yield answer

        monkeypatch.setattr(sort, "answer_all", answer_all)
    monkeypatch.setattr(terminal, "TICK", 1000)
    site.exhibit("near", "neighbourhood", tokens=["thief", "king"], noise=[1], samples=2, length=2)
    site.run()
    assert {unit for unit, _ in seen} == {Define.unit, Locate.unit}
    assert all(re.match(rf"near: {unit}: \d\d?%", shown) for unit, shown in seen), seen
