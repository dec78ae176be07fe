"""A user's message, in the model's own chat template."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from generator.errors import NokenError
from generator.questions.question import Question

if TYPE_CHECKING:
    from generator.model.model import Model


@dataclass(frozen=True, eq=False)
class Converse(Question[str]):
    """All the text up to where the assistant's reply begins."""

    message: str

    key_name = "Converse"
    folder = "prompts"
    unit = "chat prompt"
    repeatable = False  # some templates hold the date
    answers_in_words = False

    def check(self, model: Model) -> None:
        self.answer(model, 0)

    def answer(self, model: Model, index: int) -> str:
        prompt = model.in_chat(self.message)
        if prompt.count("{}") != self.message.count("{}"):
            raise NokenError(
                f"chat: the template of {self.model.name} does not keep the slot as it is.",
                "Remove `chat`, and write the template's special tokens into `prompt`.",
            )
        return prompt
