"""The recipes in docs/extending.md work, and a kind that knows nothing of the gate is safe."""

import re

import pytest

from generator.draw.styles import STYLES, Style
from generator.kinds import KINDS
from generator.kinds.kind import Kind
from generator.questions.predicting import Predict
from tests.conftest import ROOT, snapshot
from tests.test_publishing import say_instead

STYLE, KIND, TEMPLATE = re.findall(
    r"(?s)```\w+\n(.*?)```", (ROOT / "docs/extending.md").read_text()
)


def define(code):
    names = {}
    exec(code, names)
    return names


def published(site):
    return b"".join(snapshot(site.gallery).values())


def test_a_new_style(site, monkeypatch):
    monkeypatch.setitem(STYLES, "dots", Style(define(STYLE)["paint"], "harbour"))
    site.artwork("poem", "A heron waits.", style="dots")
    site.run()
    assert site.page("poem/art.svg").count("<circle") == len(site.data("poem")["tokens"])


def test_a_new_kind_withholds_without_knowing_of_it(site, monkeypatch):
    say_instead(monkeypatch, " xyzzy ")
    monkeypatch.setitem(KINDS, "shell", define(KIND)["OneShell"])
    site.write("templates/kinds/shell.html", TEMPLATE + "{{ first }} {{ first.wording }}")
    site.exhibit("shell", "shell")
    site.run()
    assert b"xyzzy" in published(site)
    finding = re.search(r"\d+ of 100 definitions differ", site.page("shell/index.html"))[0]

    site.configure(withhold=["xyzzy"])
    site.run("--frozen")
    assert b"xyzzy" not in published(site)
    assert finding in site.page("shell/index.html")
    assert "100 definitions withheld" in site.page("shell/index.html")
    site.write("templates/kinds/shell.html", "{{ first.wording.unseal() }}")
    assert "not safely callable" in site.fail()


class Nosy(Kind[object]):
    """Prints all that it can get of another exhibit."""

    def uses(self):
        return {"of": ["poem"]}

    def compute(self, lookup):
        return lookup.exhibits["poem"], lookup.exhibits["poem"].compute(lookup.of("poem"))

    def render(self, results, sheet):
        sheet.values(finding=repr(results))
        return {}


@pytest.mark.parametrize("publish_text", [True, False])
def test_a_new_kind_cannot_print_a_private_text(site, monkeypatch, publish_text):
    monkeypatch.setitem(KINDS, "nosy", Nosy)
    site.write("templates/kinds/nosy.html", "")
    site.artwork("poem", "The river and the moon.", publish_text=publish_text)
    site.exhibit("nosy", "nosy")
    site.run()
    assert bool(re.search(b"river|surprisal=", published(site))) == publish_text


def test_the_gate_stays_shut_to_answers_that_it_cannot_screen(site, monkeypatch):
    monkeypatch.setattr(Nosy, "uses", lambda self: {})
    monkeypatch.setattr(Nosy, "compute", lambda _, it: it.ask(Predict(it.model, (5, 6), 9)).all())
    monkeypatch.setitem(KINDS, "nosy", Nosy)
    site.exhibit("nosy", "nosy")
    with pytest.raises(TypeError, match="cannot screen a Window"):
        site.attempt()
