"""Real architectures with tiny random weights, and a tokenizer trained in a moment."""

from functools import cache
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, PreTrainedTokenizerFast

TEXTS = Path(__file__).parent.parent / "site_src" / "texts"
WORDS = ["thief", "radio", "king", "river", "bread", "moon", "DNA", "dna"]
END = "<|endoftext|>"

_MODERN = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
_GROUPED = _MODERN | {"intermediate_size": 64, "num_key_value_heads": 2, "head_dim": 8}
_OLD = {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 128}
SHAPES = {
    "gpt2": _OLD,
    "gptj": _OLD | {"rotary_dim": 4},
    "gpt_neox": _MODERN | {"intermediate_size": 64},
    "llama": _GROUPED | {"max_position_embeddings": 600},
    "qwen3": _GROUPED,
    "gemma2": _GROUPED | {"sliding_window": 6, "final_logit_softcapping": 5.0},
    "gemma3_text": _GROUPED | {"sliding_window": 6},
    "bloom": {"hidden_size": 32, "n_layer": 2, "n_head": 4},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4},
}
PADDED = {"gptj", "gpt_neox", "qwen3"}
WITH_START = {"llama", "gemma2", "gemma3_text"}


@cache
def _trained():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=[END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    corpus = [(TEXTS / "the-clockmakers-bees.txt").read_text("utf-8")]
    corpus += [" " + " ".join(WORDS) + '\nradio </ ]]> =+ {{ ". ). ,. ..'] * 50
    tokenizer.train_from_iterator(corpus, trainer)
    return tokenizer.to_str()


def make_encoder(folder):
    """A BERT whose directions follow the tokens that a text holds."""
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(_trained()))
    config = AutoConfig.for_model(
        "bert", vocab_size=len(tokenizer), intermediate_size=64, **_MODERN
    )
    torch.manual_seed(0)
    model = AutoModel.from_config(config)
    with torch.no_grad():
        model.embeddings.word_embeddings.weight *= 10
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def make(architecture, folder, seed=0):
    backend = Tokenizer.from_str(_trained())
    if architecture in WITH_START:
        backend.post_processor = processors.TemplateProcessing(f"{END} $A", None, [(END, 0)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, bos_token=END, eos_token=END)
    rows = len(tokenizer) + 40 * (architecture in PADDED)
    if architecture == "gptj":
        tokenizer.add_tokens([f"<|extratoken_{n}|>" for n in range(1, 41)])
    shape = SHAPES[architecture]
    unset = AutoConfig.for_model(architecture)
    assert all(hasattr(unset, key) for key in shape), "a misspelt key leaves the model full-sized"
    ids = {"bos_token_id": 0, "eos_token_id": 0, "pad_token_id": None}
    config = AutoConfig.for_model(
        architecture, vocab_size=rows, initializer_range=0.3, **shape, **ids
    )
    torch.manual_seed(seed)
    model = AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        if architecture in PADDED:  # rows that would win every argmax, and drag the centroid away
            model.get_input_embeddings().weight[-40:] += 50
            model.get_output_embeddings().weight[-40:] *= 2
        if architecture == "gptj":
            model.lm_head.bias.normal_()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
