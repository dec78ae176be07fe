"""Finished definitions, against an enumeration of all that a small model can say; and decks."""

import itertools
import re
import shutil

import pytest
import torch
from pypdf import PdfReader
from transformers import AutoModelForCausalLM, AutoTokenizer

from generator.model.branching import Branches
from generator.source import defaults
from generator.space.endings import closer, count_words
from tests.conftest import Site

WORDS, CLOSERS, LENGTH = [" king", " river", " bread", " moon"], [".", "'"], 5
LETTERS = {"Early": list("abcdefghijkl"), "Late <b>": list("mnopqrstuvwx")}


@pytest.fixture(scope="module")
def terse(tmp_path_factory, tiny_model):
    """A model that knows four words, and two ways to stop."""
    folder = shutil.copytree(tiny_model("gptj"), tmp_path_factory.mktemp("terse") / "model")
    model, tokenizer = (
        kind.from_pretrained(folder) for kind in (AutoModelForCausalLM, AutoTokenizer)
    )
    known = [tokenizer.encode(text)[0] for text in WORDS + CLOSERS]
    model.lm_head.weight.data *= 0.5
    model.lm_head.bias.data.fill_(-100)[known] = 0
    model.save_pretrained(folder)
    return folder


@pytest.fixture
def site(tmp_path, terse):
    return Site(tmp_path / "site", terse)


@pytest.fixture(scope="module")
def truth(terse):
    """The probability of every finished definition of “thief” that has three or four words."""
    model, tokenizer = (
        kind.from_pretrained(terse) for kind in (AutoModelForCausalLM, AutoTokenizer)
    )
    before, after = map(tokenizer.encode, defaults.TREE_PROMPT.split("{}"))
    prompt = before + tokenizer.encode(" thief") + after
    closers, found = [tokenizer.encode(text)[0] for text in CLOSERS], {}
    for count in (3, 4):
        texts = ["".join(words) for words in itertools.product(WORDS, repeat=count)]
        ids = torch.tensor([prompt + tokenizer.encode(text) for text in texts])
        chances = model(ids).logits.detach().softmax(-1)[:, len(prompt) - 1 :]
        reach = chances[:, :-1].gather(2, ids[:, -count:, None]).prod(1)[:, 0]
        closing = chances[:, -1, closers].sum(1)
        found |= {t: float(p * c) for t, p, c in zip(texts, reach, closing, strict=True) if c > 0.1}
    return found


@pytest.mark.parametrize("beam", [1, 30])
def test_the_likeliest_is_proven_only_when_it_is_so(site, truth, beam):
    site.exhibit("tree", "tree", token="thief", length=LENGTH, nodes=9, beam=beam)
    site.run()
    data, page = site.data("tree"), site.page("tree/index.html")
    found = {each["text"]: each["probability"] for each in data["finished"]}
    assert found == pytest.approx({text: truth[text] for text in found}, rel=1e-3)
    leader, best = next(iter(found)), max(truth, key=truth.get)
    assert truth[best] <= max(data["bound"], found[leader]) * 1.001
    assert data["proven"] == (beam == 30) == ("not proven" not in page)
    assert leader == best or not data["proven"]
    assert f"is “{leader.strip()}”." in page
    rows = re.findall(r">([^<]*)</text>", site.page("tree/crown.svg"))
    first_row = itertools.takewhile(lambda label: "%" not in label, rows[1:])
    assert "".join(first_row) == leader.replace(" ", "·") + "."


def test_a_site_without_the_search_builds_frozen_and_has_no_fragment_for_a_headline(site):
    site.exhibit("tree", "tree", nodes=12)
    site.run()
    shutil.rmtree(site.results / "endings")
    assert "`noken --only tree`" in site.run("--frozen")
    page = site.page("tree/index.html")
    assert "A tree of 12 nodes shows how" in page and 'id="finished"' not in page
    labels = re.findall(r">([^<]*)</text>", site.page("tree/tree.svg"))
    assert "…" in labels
    assert all(row.endswith(".") for row, after in itertools.pairwise(labels) if "%" in after)


def test_verify_reads_the_finished_definitions_again(site, monkeypatch):
    forks = Branches._forks
    site.exhibit("tree", "tree", length=LENGTH, nodes=2, beam=30)
    site.run()
    assert "1 of 1 ranking" in site.run("verify")
    monkeypatch.setattr(
        Branches,
        "_forks",
        lambda self, paths, count, closers, barred: forks(self, paths, count, closers[:-1], barred),
    )
    site.run("--fresh")
    assert "0 of 1 ranking" in site.fail("verify")


def test_what_closes_a_definition():
    quoted, plain = closer("'{}' would be '"), closer("{} is")
    tokens = [".", ".'", "'", "',", "'s", "...", ".com", " '"]
    assert list(filter(quoted.match, tokens)) == [".", ".'", "'", "',"]
    assert list(filter(plain.match, tokens)) == [".", ".'"]
    assert list(map(count_words, ["a b cd", "see page 1", "that is, i", "नदी का पानी"])) == [
        3,
        0,
        0,
        3,
    ]


def test_a_deck_has_a_card_for_each_list_and_withholds_as_any_exhibit(site):
    site.configure(withhold=["king moon"])
    site.write("late.txt", ", ".join(LETTERS["Late <b>"]))
    cards = LETTERS | {"Late <b>": "late.txt"}
    body = "[[deck.cards.Early]]\n\nIt is [[deck.definitions.Early]]."
    site.exhibit("deck", "deck", body, cards=cards, length=LENGTH)
    assert "2 rankings" in site.run("--dry-run")
    site.run()
    cards = site.data("deck")["cards"]
    assert [card["name"] for card in cards] == list(LETTERS)
    for card in cards:
        shown = [each for each in card["finished"] if not each.get("withheld")]
        assert 0 < len(shown) < len(card["finished"])
        likeliest = card["finished"][0]["text"].strip() or "[withheld]"
        assert f">{likeliest}</text>" in site.page(f"deck/{card['file']}")
    pages = PdfReader(site.gallery / "deck/deck.pdf").pages
    assert [round(page.mediabox.width / 72 * 25.4) for page in pages] == [70, 70]
    assert "<b>" not in site.page("deck/index.html")
    for path in site.gallery.glob("deck/*"):
        if path.suffix in (".html", ".svg", ".csv"):
            assert not re.search("king[ ·]moon", path.read_text("utf-8")), path
    assert "Every stored result is in use" in site.run("prune")


def test_a_card_with_too_few_words_is_refused_by_name(site):
    site.exhibit("deck", "deck", cards=LETTERS | {"Thin": ["a", "b"]})
    assert "“Thin” has only 2" in site.fail()
    site.exhibit("deck", "deck", cards=LETTERS | {"Odd": [f"zq{n}zq" for n in range(12)]})
    assert "zq0zq" in site.fail()


def test_the_showcase_has_all_the_major_arcana(showcase):
    cards = showcase.data("major-arcana")["cards"]
    assert len(cards) == 22
    assert all(len(card["finished"][0]["text"].split()) >= 3 for card in cards)
    assert all(c["held_out"]["recall"]["low"] > c["shuffled"]["recall"]["share"] for c in cards)
    assert cards[0]["finished"] == showcase.data("the-fool")["finished"]
