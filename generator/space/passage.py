"""A text as the model read it, in occurrences: a token each, or all the tokens of one character."""

from dataclasses import dataclass

from generator.basics.sealed import Sealed
from generator.space.axes import Reading


@dataclass(frozen=True, slots=True)
class Occurrence:
    """Of several pieces, the most surprising miss stands for all, and their surprisals add up."""

    text: str
    id: int
    pieces: tuple[int, ...]
    predicted_text: str
    predicted_id: int | None  # None if the prediction is withheld
    surprisal: float  # in nats

    @property
    def missed(self) -> bool:
        return self.id != self.predicted_id


@dataclass(frozen=True)
class Passage:
    shown: tuple[Occurrence, ...]  # what may be published: none, if the text is private
    private: bool
    pieces: Sealed[list[tuple[int, ...]]]  # the token ids of each occurrence
    reading: Sealed[Reading]

    def __len__(self) -> int:
        return len(self.pieces.unseal())

    @property
    def foreseen(self) -> int:
        return int((~self.reading.unseal().missed).sum())
