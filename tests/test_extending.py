"""The recipes in docs/extending.md work, and a kind that knows nothing of the gate is safe."""

import re
from typing import ClassVar

import pytest

from generator.draw.styles import STYLES, Style
from generator.kinds import KINDS
from generator.kinds.kind import Defining, Kind
from generator.questions.predicting import Predict
from generator.space.clouds import Shell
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


class Growing(Defining[object]):
    """Its second section came with a later release."""

    is_later: ClassVar[bool] = False

    def compute(self, lookup):
        self.define(lookup, Shell(1, 0)).one()
        if not self.is_later:
            return None
        return lookup.optional("the far shell", lambda it: self.define(it, Shell(9, 0)).one())

    def render(self, results, sheet):
        sheet.values(finding="Both shells." if results else "One shell.")
        return {}


def test_a_frozen_build_leaves_out_a_section_that_lacks_its_results(site, monkeypatch):
    monkeypatch.setitem(KINDS, "growing", Growing)
    site.write("templates/kinds/growing.html", "")
    site.exhibit("shells", "growing")
    site.run()
    earlier = site.blocks()
    monkeypatch.setattr(Growing, "is_later", True)
    site.exhibit("shells", "growing", title="Later")
    for _ in ("rendered", "kept"):
        said = site.run("--frozen")
        assert "the far shell" in said
        assert "`noken --only shells`" in said
        assert "One shell." in site.page("shells/index.html")

    assert "left out" not in site.run("--only", "shells")
    assert "Both shells." in site.page("shells/index.html")
    (added,) = site.blocks().keys() - earlier.keys()
    added.write_bytes(b"cut short")
    assert "damaged" in site.fail("--frozen")
