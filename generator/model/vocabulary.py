"""A model's tokenizer and shape: enough to validate a site before any weights are fetched."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os.path import commonprefix
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from generator.errors import NokenError
from generator.model import lengths
from generator.space.table import Array

PLACEHOLDER = re.compile(r"<\|?(extratoken|reserved_special_token|unused)_?\d+\|?>")
ANCHORS = ["a", "1", "\n", ")"]  # stand-ins for the slot: one will not merge with what follows
BUILT_IN = (
    "Choose a causal language model built into transformers. Noken never runs a model's own code."
)


@contextmanager
def loading(what: str, remedy: str) -> Iterator[None]:
    """Transformers and its helpers report a faulty model with exceptions of every class."""
    try:
        yield
    except Exception as error:
        cause = " ".join(str(error).strip().split("\n\n")[0].split()) or "no reason given"
        raise NokenError(
            f"model: transformers cannot load {what}: {type(error).__name__}: "
            + textwrap.shorten(cause, 300, placeholder=" …"),
            remedy,
        ) from error


def _in_running_text(word: str) -> str:
    return f" {word}" if word[:1].isalnum() else word


class Vocabulary:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        with loading(f"`{name}`", BUILT_IN):
            self.config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            self.shape = self.config.get_text_config()
            with torch.device("meta"):
                skeleton = AutoModelForCausalLM.from_config(self.config, trust_remote_code=False)
            self.rows, self.width = skeleton.get_input_embeddings().weight.shape
        with loading(
            f"the tokenizer of `{name}`", "Save a sound tokenizer.json into the model's folder."
        ):
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            if not hasattr(self.tokenizer, "backend_tokenizer"):
                raise TypeError("it has no fast form, so it cannot say where its tokens begin")
            has_tokens = bool(self.encode("a"))
        self.parameters = sum(weight.numel() for weight in skeleton.parameters())
        self.context = lengths.context(self.shape, skeleton)
        if not has_tokens:
            raise NokenError(f"model: `{name}` has no tokenizer.", "Save one into its folder.")

    @cached_property
    def real(self) -> Array:
        """No size attribute suits every model: GPT-J's tokenizer counts its padding rows."""
        tokens = self.tokenizer.get_vocab().items()
        ids = {i for token, i in tokens if i < self.rows and not PLACEHOLDER.fullmatch(token)}
        return np.array(sorted(ids))

    @cached_property
    def texts(self) -> dict[int, str]:
        return dict(zip(self.real.tolist(), self.decode(self.real[:, None].tolist()), strict=True))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {text: i for i, text in self.texts.items() if "\ufffd" not in text}

    @cached_property
    def end_ids(self) -> set[int]:
        declared = getattr(self.shape, "eos_token_id", None)
        ids = declared if isinstance(declared, list) else [declared]
        return {i for i in [*ids, self.tokenizer.eos_token_id] if i is not None and i < self.rows}

    @cached_property
    def stops(self) -> Array:
        """[rows]: true for the tokens that end a definition."""
        stops = np.zeros(self.rows, bool)
        stops[[*self.end_ids, *(i for i, text in self.texts.items() if "." in text)]] = True
        return stops

    @property
    def start_id(self) -> int:
        """The token put before a text, so that its first token has a prediction too."""
        known = [self.tokenizer.bos_token_id, *sorted(self.end_ids), *self.encode("\n"), 0]
        return int(next(i for i in known if i is not None))

    def token(self, word: str | int) -> int | None:
        """A bare word means its form in running text, with a space before it, if there is one."""
        if isinstance(word, int):
            return word if word in self.texts else None
        return self._ids.get(_in_running_text(word), self._ids.get(word))

    def pieces(self, word: str | int) -> list[int]:
        if (token := self.token(word)) is not None:
            return [token]
        if isinstance(word, int):
            raise NokenError(f"{self.name} has no token with id {word}.", "Name it by its text.")
        ids = self._encode_continuation(_in_running_text(word))
        if not ids or self.tokenizer.unk_token_id in set(ids) - self.end_ids:
            raise NokenError(f"{self.name} has no tokens for “{word}”.", "Choose other words.")
        return [token for token in ids if token in self.texts]

    def encode(self, text: str) -> list[int]:
        return self.split(text)[0]

    def split(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """Token ids and their character spans. A literal `<|endoftext|>` stays ordinary text."""
        found = self.tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True
        )
        return found["input_ids"], found["offset_mapping"]

    @cached_property
    def opening(self) -> list[int]:
        """The start token that the tokenizer itself puts before a text, if it puts one."""
        first = self.tokenizer("a")["input_ids"][:1]
        return first if first != self.encode("a")[:1] else []

    def frame(self, prompt: str) -> tuple[list[int], list[int]]:
        """The tokens before and after a prompt's slot. Special tokens in a prompt stay special."""
        before, after = prompt.split("{}")
        ids = self._encode_prompt(before)
        opening = [] if ids[:1] == self.opening else self.opening
        return opening + ids, self._encode_continuation(after)

    def in_chat(self, message: str, template: str | None) -> str:
        """A user's message and the opening of the reply, by default in the tokenizer's template."""
        if not (template or self.tokenizer.chat_template):
            raise NokenError(
                f"chat: {self.name} has no chat template.", "Remove `chat`, or choose a chat model."
            )
        with loading(f"the chat template of `{self.name}`", "Write the template into `prompt`."):
            return self.tokenizer.apply_chat_template(
                [{"role": "user", "content": message}],
                chat_template=template,
                add_generation_prompt=True,
                tokenize=False,
            )

    def _encode_prompt(self, text: str) -> list[int]:
        found = self.tokenizer(text, add_special_tokens=False, split_special_tokens=False)
        return found["input_ids"]

    def _encode_continuation(self, text: str) -> list[int]:
        """As in mid-sentence: at the start of a text, SentencePiece adds a space."""
        alone = self._encode_prompt(text)
        if self.decode([alone]) == [text]:
            return alone
        for anchor in ANCHORS:
            lead, ids = self._encode_prompt(anchor), self._encode_prompt(anchor + text)
            if lead and ids[: len(lead)] == lead:
                return ids[len(lead) :]
        raise NokenError(
            f"prompt: {self.name} joins the text after the slot to whatever comes before it.",
            "Put a space or a punctuation mark after the braces.",
        )

    def decode(self, sequences: list[list[int]]) -> list[str]:
        """Decode as in mid-sentence: at the start of a text, SentencePiece drops a space."""
        anchor = self.encode("a")
        lead, *texts = self.tokenizer.backend_tokenizer.decode_batch(
            [anchor, *(anchor + ids for ids in sequences)], skip_special_tokens=False
        )
        return [text.removeprefix(lead) for text in texts]

    def spell(self, ids: list[int]) -> tuple[str, list[int]]:
        """The text of generated tokens, and how many of its characters each token completes."""
        spoken = [i for i in ids if i not in self.end_ids]
        stages = self.decode([spoken[: n + 1] for n in range(len(ids))])
        ends = [len(commonprefix([stage, stages[-1]])) for stage in stages]  # noqa: RUF071
        return stages[-1], np.diff([0, *ends]).tolist()
