"""Under-trained tokens: planted in tiny models, and in GPT-2 against a published list."""

import shutil

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from generator.questions.suspecting import COPYING, Repeat
from tests.conftest import Site

PLANTED = [" radio", " bread", " moon"]
SMALL = {"candidates": 8, "controls": 12, "samples": 3, "length": 2}
# The ids in Land and Bartolo's report on openai-community/gpt2, in cohere-ai/magikarp at 0d466b2.
REPORTED = """
    40241 30905 39752 40240 30898 45544 36173 30212 42089 30897 30208 23090 37574 31573 14827 42066
    9364 39749 39142 39714 40219 30899 13150 5815 17629 39655
"""


def plant(original, folder):
    """A model whose layers do nothing, so it repeats its last token unless that is planted."""
    shutil.copytree(original, folder)
    model, tokenizer = (k.from_pretrained(folder) for k in (AutoModelForCausalLM, AutoTokenizer))
    ids = [tokenizer.encode(text, add_special_tokens=False)[0] for text in PLANTED]
    inputs, outputs = model.get_input_embeddings().weight.data, model.lm_head.weight.data
    torch.manual_seed(0)
    for name, weight in model.named_parameters():
        if any(part in name for part in ("c_proj", "o_proj", "down_proj", "wpe")):
            weight.data.zero_()
    if model.config.tie_word_embeddings:  # all that never occur have drifted to one place
        unused = ids + tokenizer.convert_tokens_to_ids([chr(byte) for byte in range(0xF5, 0x100)])
        inputs[unused] = 0.02 * torch.randn(32) + 0.001 * torch.randn(len(unused), 32)
    else:  # their inputs have decayed to noise
        outputs.copy_(inputs + 0.03 * torch.randn_like(inputs))
        inputs[ids] = 0.01 * torch.randn(len(ids), 32)
    model.save_pretrained(folder)
    return model, tokenizer


@pytest.mark.parametrize(("architecture", "tied"), [("gpt2", True), ("llama", False)])
def test_planted_tokens_are_found_and_no_others(tmp_path, tiny_model, architecture, tied):
    model, tokenizer = plant(tiny_model(architecture), tmp_path / "model")
    site = Site(tmp_path / "site", tmp_path / "model")
    site.exhibit("fish", "glitches", **SMALL)
    assert "20 repetitions" in site.run("--dry-run")
    assert "fail too" not in site.run()
    data = site.data("fish")
    assert (sorted(token["text"] for token in data["tokens"]), data["tied"]) == (
        sorted(PLANTED),
        tied,
    )
    scores = [token["score"] for token in data["tokens"] + data["cleared"]]
    assert scores == sorted(scores)
    assert "cannot repeat 3 of its 8 least trained tokens, against 0 of 12" in site.page(
        "fish/index.html"
    )

    table = model.get_input_embeddings().weight.detach()
    distances = (table - table.mean(0)).norm(dim=1)
    for token in [data["tokens"][0], data["controls"][0]]:
        text, slots = [tokenizer.bos_token_id], []
        for words in COPYING.split("{}")[:-1]:
            text += [*tokenizer.encode(words, add_special_tokens=False), token["id"]]
            slots.append(len(text) - 2)
        chances = model(torch.tensor([text])).logits[0, slots[1:]].softmax(-1)[:, token["id"]]
        assert token["repeated"] == pytest.approx(chances.max().item(), rel=2e-3)
        radius = distances[token["id"]] / distances.quantile(0.5)
        assert token["radius"] == pytest.approx(radius.item(), abs=1e-3)

    site.exhibit("plain", "definitions", tokens=[t["id"] for t in data["tokens"]], length=2)
    site.configure(withhold=["bread"])
    site.run()
    defined = [each["token_ids"] for each in site.data("plain")["definitions"]]
    tokens = site.data("fish")["tokens"]
    assert [token["definition"]["token_ids"] for token in tokens] == defined
    assert [token["text"] for token in tokens if token["id"] is None] == [""]
    for path in site.gallery.glob("fish/*.*"):
        assert b"bread" not in path.read_bytes(), path
    assert "Every stored result is in use" in site.run("prune")
    assert "1 of 1 token list agree" in site.run("verify", "--samples", 3)


def test_a_model_that_can_repeat_nothing_says_so_and_verify_checks_it(site, monkeypatch):
    site.exhibit("fish", "glitches", **SMALL)
    with monkeypatch.context() as patch:
        patch.setattr(Repeat, "answer", lambda *_: 0.009)
        assert "Many ordinary tokens fail too" in site.run()
    assert "0 of 1 repetition" in site.fail("verify", "--samples", 1, "--seed", 0)
    site.exhibit("fish", "glitches", candidates=1500)
    assert "some are left as a control" in site.fail()


def test_gpt2s_are_those_that_land_and_bartolo_report(showcase):
    data, reported = showcase.data("glitches-gpt2"), set(map(int, REPORTED.split()))
    suspects = sorted(data["tokens"] + data["cleared"], key=lambda token: token["score"])
    assert {token["id"] for token in suspects[:26]} == reported
    assert len(reported & {token["id"] for token in data["tokens"]}) == 23
