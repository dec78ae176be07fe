"""The tokens around a prompt's slot, and the words that a tokenizer cannot use."""

import re
import shutil

import huggingface_hub
import pytest
import torch
from tokenizers import normalizers, pre_tokenizers
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerFast

from generator.model import manifest
from generator.model.vocabulary import Vocabulary
from generator.source import defaults
from tests.conftest import Site
from tests.model_files import edit_json, sentencepiece_model

PROMPTS = [
    defaults.PROMPT,
    defaults.TREE_PROMPT,
    "The word{} means",
    "The word{}\nmeans",
    "Two{}s are",
    "The word{}",
    "<s>[INST] Define{}. [/INST]",
    "Define{}.</s><s>It is",
    "Define{}</s>It is",
]
CHAT = "<|im_start|>user\nDefine '{}'<|im_end|>\n<|im_start|>assistant\n"


def described(name):
    return huggingface_hub.snapshot_download(name, allow_patterns=manifest.DESCRIPTION)


@pytest.fixture(scope="module", params=["modern", "legacy", "normaliser", "split"])
def sentencepiece(request, tiny_model, tmp_path_factory):
    """A tiny Llama with each of the forms in which SentencePiece tokenizers are published."""
    folder = tmp_path_factory.mktemp("sentencepiece")
    for name in ["config.json", "model.safetensors"]:
        shutil.copy(tiny_model("llama") / name, folder)
    edit_json(folder / "config.json", bos_token_id=1, eos_token_id=2)
    (folder / "tokenizer.model").write_bytes(sentencepiece_model())
    legacy = request.param == "legacy"
    tokenizer = AutoTokenizer.from_pretrained(folder, legacy=legacy, add_bos_token=True)
    backend = tokenizer.backend_tokenizer
    if request.param == "normaliser":
        steps = [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
        backend.normalizer, backend.pre_tokenizer = normalizers.Sequence(steps), None
    if request.param == "split":
        backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="always", split=True)
    if request.param in ["normaliser", "split"]:  # Llama's own class would build its steps anew
        tokenizer = PreTrainedTokenizerFast(
            tokenizer_object=backend, bos_token="<s>", eos_token="</s>", unk_token="<unk>"
        )
    tokenizer.save_pretrained(folder)
    return folder


def test_a_frame_is_what_sentencepiece_makes_of_the_sentence(sentencepiece):
    vocabulary = Vocabulary(sentencepiece, "tiny")
    tokenizer = AutoTokenizer.from_pretrained(sentencepiece)
    assert tokenizer.tokenize("' is")[0].startswith("▁")
    thief = tokenizer.convert_tokens_to_ids("▁thief")
    for prompt in PROMPTS:
        before, after = vocabulary.frame(prompt)
        sentence = tokenizer(
            prompt.format(" thief"), add_special_tokens=not prompt.startswith("<s>")
        )
        assert [*before, thief, *after] == sentence["input_ids"], prompt
        assert before.count(tokenizer.bos_token_id) == 1


def test_a_word_is_defined_as_the_plain_model_goes_on_from_the_sentence(sentencepiece, tmp_path):
    site = Site(tmp_path, sentencepiece)
    site.exhibit("words", "definitions", tokens=["thief"], length=1)
    site.run()
    tokenizer = AutoTokenizer.from_pretrained(sentencepiece)
    ids = torch.tensor([tokenizer(defaults.PROMPT.format(" thief"))["input_ids"]])
    logits = AutoModelForCausalLM.from_pretrained(sentencepiece)(ids).logits[
        0, -1, : len(tokenizer)
    ]
    assert site.data("words")["definitions"][0]["token_ids"] == [logits.argmax()]


def test_special_tokens_are_special_in_a_prompt_and_text_in_a_text():
    vocabulary = Vocabulary(described("HuggingFaceTB/SmolLM2-135M-Instruct"), "instruct")
    before, after = vocabulary.frame(CHAT)
    sentence = vocabulary.tokenizer(CHAT.format(" thief"))["input_ids"]
    assert [*before, vocabulary.token("thief"), *after] == sentence
    assert [i for i in sentence if i <= 2] == [1, 2, 1]
    assert min(vocabulary.encode(CHAT)) > 2


@pytest.mark.parametrize("name", ["HuggingFaceTB/SmolLM2-135M", "openai-community/gpt2"])
def test_ordinary_prompts_keep_their_frames(name):
    vocabulary = Vocabulary(described(name), name)
    for prompt in [*PROMPTS, "{}", "A {} is\n\n", "{}'s é\x01 月"]:
        before, after = prompt.split("{}")
        assert vocabulary.frame(prompt) == (vocabulary.encode(before), vocabulary.encode(after))


def test_all_unusable_points_are_named_at_once(site):
    site.exhibit("one", "definitions", tokens=["king", 99_998, "moon -"])
    site.exhibit("two", "walk", tokens=[99_999, "king"])
    for command in [["--dry-run"], []]:
        named = re.findall(r"(\w+\.md): .*?(\d{5}|moon -)", site.fail(*command))
        assert named == [("one.md", "99998"), ("one.md", "moon -"), ("two.md", "99999")]


def test_a_comparison_does_not_repeat_the_faults_of_its_exhibits(site):
    for name in ["one", "two"]:
        site.exhibit(name, "neighbourhood", tokens=[99_999], samples=2)
    site.exhibit("both", "comparison", exhibits=["one", "two"])
    assert re.findall(r"(\w+\.md): ", site.fail()) == ["one.md", "two.md"]
