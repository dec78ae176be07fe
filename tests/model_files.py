"""Models in the forms in which they are published: pickles, shards, pointers, SentencePiece."""

import hashlib
import io
import json
from functools import cache

import safetensors.torch
import sentencepiece
import torch

from tests import tiny


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def pointer(content):
    oid = hashlib.sha256(content).hexdigest()
    text = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(content)}\n"
    return text.encode()


def pickled(tensors):
    buffer = io.BytesIO()
    torch.save(tensors, buffer)
    return buffer.getvalue()


def repack(files, checkpoint, shards=1):
    """A model's files, with its weights under another name and perhaps in several parts."""
    files = dict(files)
    tensors = safetensors.torch.load(files.pop("model.safetensors"))
    stem, suffix = checkpoint.split(".")
    save = pickled if suffix == "bin" else safetensors.torch.save
    if shards == 1:
        return files | {checkpoint: save(tensors)}
    names = [f"{stem}-{n + 1:05}-of-{shards:05}.{suffix}" for n in range(shards)]
    places = {key: names[n % shards] for n, key in enumerate(tensors)}
    for name in names:
        files[name] = save({key: tensors[key] for key in tensors if places[key] == name})
    index = json.dumps({"metadata": {}, "weight_map": places})
    return files | {f"{checkpoint}.index.json": index.encode()}


@cache
def sentencepiece_model():
    """A tokenizer.model, trained with Llama-2's settings."""
    lines = (tiny.TEXTS / "the-clockmakers-bees.txt").read_text("utf-8").splitlines()
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines + [" ".join(tiny.WORDS) + " ' is"] * 50),
        model_writer=model,
        model_type="bpe",
        vocab_size=600,
        byte_fallback=True,
        split_digits=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()
