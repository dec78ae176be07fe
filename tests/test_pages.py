"""An author's Markdown: what is published of it, and what never is."""

import pytest

from generator.kinds import KINDS
from generator.source.documents import load_site
from tests.conftest import Site, snapshot


@pytest.fixture
def bare(tmp_path):
    """A site of pages alone."""
    return Site(tmp_path / "site", "never/loaded")


@pytest.mark.parametrize("file", ["notes.md", "exhibits/notes.md"])
@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("++\ndraft = true\n++", 1),
        ("\n++++\ndraft = true\n++++", 2),
        ('+ + +\ntitle = "Mine"\n+ + +', 1),
        ("＋＋＋\norder = 2\n＋＋＋", 1),
        ("\u200b+++\norder = 2\n+++", 1),
        ("+\nsamples = 2\n+", 1),
        ("+++ draft = true +++", 1),
        ("+++\ndraft = true\n++", 1),
        ("samples = 2\n+++", 1),
        ("# Notes\n\n+++\norder = 2\n+++", 3),
        ("A line first.\n+++\norder = 2\n+++", 2),
        ("<!-- mine -->\n+++\ndraft = true\n+++", 2),
        ("---\n# mine\n\nsecret: yes\n---", 1),
        ("\n\n---\n\ntitle: Mine\n---", 3),
        ("—\ntitle: Mine\n—", 1),
        ("Notes\n\n---\ntitle: Mine\n---", 3),
        ("    ---\n    title: Mine\n    ---", 1),
        ('{\n  "draft": true\n}', 1),
        ("draft = true", 1),
        ("title: Mine", 1),
        ("Notes\nDraft: “yes”", 2),
        ('+++\ntitle = "Mine"\n+++\n\n+++\ndraft = true\n+++', 5),
        ('+++\ntitle = "Mine"\n+++\nWords.\n\ndraft = true', 6),
    ],
)
def test_what_looks_meant_as_front_matter_is_refused(bare, file, top, line):
    bare.write(file, f"{top}\n\nNot for the public.\n")
    error = bare.fail()
    assert f"notes.md:{line}: " in error
    assert "+++" in error.splitlines()[-1]
    assert not bare.gallery.exists()


@pytest.mark.parametrize(
    "setting", ['draft = "true"', "Draft = true", "draft = True", "draft = 1", "[a]\ndraft = true"]
)
def test_a_mistyped_draft_is_not_published(bare, setting):
    bare.write("notes.md", f"+++\n{setting}\n+++\nNot for the public.\n")
    assert "notes.md" in bare.fail()
    assert not bare.gallery.exists()


@pytest.mark.parametrize(
    "prose",
    [
        "C++ is a language.\n\n++i adds one.",
        "++i adds one, and\ni = 1 sets it.",
        "---\n\nA rule came first.\n\n---\n\nNote: and another.",
        "# Notes\n\n---\n\nNote: a rule.\n\n---\n\nx = 5",
        "One scene.\n\n+++\n\nAnother: the last.",
        "Title: The Raven\nAuthor: Poe\n\nDraft: the second of three",
        "```toml\n+++\ndraft = true\n+++\n```",
        "# How\n\n    +++\n    draft = true\n    +++",
        "`draft = true`\nhides a page.",
        "<!--\n+++\ndraft = true\n+++\n-->\nShown.",
        "+ one\n+ two\n\n{a, b} is a set.",
    ],
)
def test_honest_prose_is_a_page(bare, prose):
    bare.write("notes.md", prose)
    assert load_site(bare.source, KINDS).pages["notes"].body == prose


def built(site, markdown):
    """The HTML that a page's Markdown becomes, without line breaks."""
    site.write("notes.md", f"START\n\n{markdown}\n\nEND")
    site.run()
    return site.page("notes.html").split("<p>START</p>")[1].split("<p>END</p>")[0].replace("\n", "")


@pytest.mark.parametrize("step", ["  ", "   ", "    ", "\t"])
def test_lists_nest_by_any_indent(bare, step):
    lists = "- a\n>- b\n>>1. c\n>>2. d\n>- e\n- f\n\nThen\n\n1. g\n\n>more\n\n>- h".replace(
        ">", step
    )
    assert built(bare, f"{lists}\n\nAnd\n\n> - i\n> {step}- j") == (
        "<ul><li>a<ul><li>b<ol><li>c</li><li>d</li></ol></li><li>e</li></ul></li><li>f</li></ul>"
        "<p>Then</p><ol><li><p>g</p><p>more</p><ul><li>h</li></ul></li></ol>"
        "<p>And</p><blockquote><ul><li>i<ul><li>j</li></ul></li></ul></blockquote>"
    )


def test_a_list_in_code_is_left_alone(bare):
    page = built(
        bare, "```\n- a\n  - b\n```\n\n    - c\n      - d\n\n- e\n\n        - f\n          - g"
    )
    assert page.count("<li>") == 1
    assert all(code in page for code in ["<code>- a  - b", "<code>- c  - d", "<code>- f  - g"])


def test_money_is_not_mathematics(bare):
    money = ["US$5 or 5$", "$5 or 5$", "5$/day, 6$/night", "A$5, C$6", "$5 and $10", "$1.50 in US$"]
    formulas = [
        "$5x$",
        "$2 + 2$",
        "CO$_2$",
        "10$^3$",
        "($x$)",
        "设$5x$为",
        r"$2 \pi$",
        "$$1 ab 2$$",
    ]
    paragraphs = built(bare, "\n\n".join(money + formulas)).removeprefix("<p>").split("</p><p>")
    assert paragraphs[: len(money)] == money
    assert ["<math" in text for text in paragraphs[len(money) :]] == [True] * len(formulas)


def test_a_comment_is_never_published(bare):
    page = built(
        bare,
        "One <!-- secret --> two<!--secret\n\n[secret](none.md) `-->\n<!-- secret -->\nthree.\n\n"
        "<!--\n```\nsecret\n```\n-->\n\n# Head <!-- secret -->\n\n"
        "- a\n  <!-- secret -->\n- b <!— secret —>\n\n"
        "`<!-- span -->` <b>bold</b>\n\n```\n<!-- fence\n```\n\n"
        "1. a `\n2. b <!-- secret --> `",
    )
    assert page.startswith('<p>One  twothree.</p><h1 id="head">Head</h1>')
    assert "<ul><li>a</li><li>b</li></ul>" in page
    assert "<code>&lt;!-- span --&gt;</code> &lt;b&gt;bold&lt;/b&gt;" in page
    assert "<code>&lt;!-- fence</code>" in page
    assert [name for name, data in snapshot(bare.gallery).items() if b"secret" in data] == []


@pytest.mark.parametrize(
    ("rest", "message"),
    [("<!-- secret", "is not closed"), ("[x](none.md)", "no file"), ("$x^$", "does not parse")],
)
def test_lines_are_counted_through_comments(bare, rest, message):
    bare.write("notes.md", f"Words <!--\n[x](none.md) $x^$\n-->\n\n{rest}\n")
    error = bare.fail()
    assert "notes.md:5: " in error
    assert message in error


def test_names_and_keys_can_hold_dots(site):
    site.exhibit("zone", "token-zone", samples=2)
    site.exhibit("zone.v1.2", "token-zone", samples=3)
    page = built(site, '"[[zone.samples]]" *[[zone.v1.2.samples]]*\n\n[[zone.v1.2.themes]]')
    assert page.startswith("<p>&ldquo;2&rdquo; <em>3</em></p><figure")
    site.write("notes.md", "[[zone.v1.samples]]")
    assert "notes.md:1: `zone` has no `v1.samples`" in site.fail()


def test_a_word_processors_line_breaks_are_line_breaks(bare):
    assert built(bare, "one  \vtwo\u2029three") == "<p>one<br />two</p><p>three</p>"
