"""A build that keeps earlier renderings gives the same bytes as one that starts from nothing."""

import shutil

import pytest

from generator.build import stamps
from tests.conftest import POEM, Site, snapshot

THEMES = {"vowels": ["a", "e"], "others": ["t", "s"]}
OWN = {"pigments": ["#802020"] * 6}
OVERRIDE = '{% set lead = sheet.site.author %}{% include "note.txt" %}'


def rename(site, old, new):
    (site.source / old).rename(site.source / new)


EDITS = {
    "reorder themes": lambda s: s.configure(themes=dict(reversed(THEMES.items()))),
    "change a keyword": lambda s: s.configure(themes=THEMES | {"others": ["b"]}),
    "withhold": lambda s: s.configure(withhold=["th"]),
    "add a palette": lambda s: s.configure(palettes={"harbour": OWN}),
    "change it": lambda s: s.configure(palettes={"harbour": OWN | {"ground": "#000000"}}),
    "restyle": lambda s: s.artwork("poem", POEM[:40], style="glass", title="Another"),
    "make private": lambda s: s.artwork("poem", POEM[:40], publish_text=False),
    "lower samples": lambda s: s.exhibit("zone", "token-zone", samples=5),
    "add a note": lambda s: s.write("templates/note.txt", "One"),
    "override a kind": lambda s: s.write("templates/kinds/token-zone.html", OVERRIDE),
    "edit what it includes": lambda s: s.write("templates/note.txt", "Two"),
    "edit what it reads": lambda s: s.configure(author="A. Model"),
    "rename the override": lambda s: rename(
        s, "templates/kinds/token-zone.html", "templates/kinds/strata.html"
    ),
    "remove it": lambda s: shutil.rmtree(s.source / "templates"),
    "rename an exhibit": lambda s: rename(s, "exhibits/strata.md", "exhibits/layers.md"),
    "make a draft": lambda s: s.exhibit("layers", "strata", draft=True),
    "write prose": lambda s: s.write("index.md", "[[zone.samples]]\n\n[[zone.themes]]"),
    "show a picture": lambda s: (s.write("a.png", b"one"), s.write("about.md", "![A](a.png)")),
    "change its picture": lambda s: s.write("a.png", b"two"),
    "add a style sheet": lambda s: s.write("style.css", "p {}"),
    "comment on an exhibit": lambda s: s.exhibit("zone", "token-zone", "Look.", samples=5),
    "lose a page": lambda s: (s.gallery / "zone/index.html").unlink(),
    "spoil a page": lambda s: (s.gallery / "about.html").write_text("spoilt"),
}


def test_after_each_edit_a_warm_build_equals_a_cold_one(site, tmp_path):
    site.configure(themes=THEMES)
    site.exhibit("zone", "token-zone", samples=9)
    site.exhibit("strata", "strata", radii=[1], samples=3)
    site.exhibit("both", "comparison", exhibits=["zone"], quoted=True)
    site.artwork("poem", POEM[:40])
    site.run()
    for number, (name, edit) in enumerate(EDITS.items()):
        edit(site)
        site.run("--frozen")
        assert "nothing has changed" in site.run("--frozen"), name
        cold = Site(tmp_path / str(number))
        shutil.copytree(site.source, cold.source, dirs_exist_ok=True)
        cold.run("--frozen")
        assert snapshot(site.gallery) == snapshot(cold.gallery), name


def test_what_outdated_code_rendered_is_not_kept(site, monkeypatch):
    """As under `serve`, when a style is edited while the old one is still in memory."""
    site.exhibit("words", "definitions", tokens=["king"])
    with monkeypatch.context() as patch:
        patch.setattr(stamps, "CODE_AT_START", {"styles/glass.py": "as it was"})
        site.run()
    assert "render   words" in site.run()
    assert "render   words" not in site.run()


@pytest.mark.parametrize("name", ["self", "a.b", "radius", "finding", "distances"])
def test_a_theme_may_have_any_name(site, name):
    site.configure(themes={name: ["t"]})
    site.exhibit("z", "token-zone", samples=9)
    site.write("index.md", f"Theme: [[z.themes.{name}]].")
    site.run()
    sentence = f"Theme: {site.data('z')['themes'][0]['count'] / 9:.1%}".replace(".0%", "%")
    assert sentence in site.page("index.html")
    site.write("index.md", f"Theme: [[z.{name}]].")
    if name not in ("radius", "finding"):
        site.run()
        assert sentence in site.page("index.html")
    else:
        assert f"Write [[z.themes.{name}]] or [[z.report.{name}]]" in site.fail()
        site.write("index.md", f"[[z.report.{name}]]")
        site.run()
