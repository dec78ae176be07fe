"""The models of one process."""

from __future__ import annotations

from typing import TYPE_CHECKING

from generator.model.identity import ModelId

if TYPE_CHECKING:
    from generator.model.encoder import Encoder
    from generator.model.model import Model
    from generator.model.pretrained import Pretrained


class Models:
    """Only the language model last used keeps its weights in memory. Encoders are small."""

    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self.in_use: ModelId | None = None
        self._opened: dict[ModelId, Model] = {}
        self._encoders: dict[ModelId, Encoder] = {}

    def open(self, identity: ModelId) -> Model:
        """The model, for its vocabulary alone."""
        from generator.model.model import Model  # imports torch

        if identity not in self._opened:
            self._opened[identity] = Model(identity, self.device)
        return self._opened[identity]

    def use(self, identity: ModelId) -> Model:
        model = self.open(identity)
        if self.in_use != identity:
            self.unload()
        self.in_use = identity
        return model

    def answering(self, identity: ModelId) -> Pretrained:
        """A language model or an encoder."""
        if not identity.is_encoder:
            return self.use(identity)
        from generator.model.encoder import Encoder

        return self._encoders.setdefault(identity, Encoder(identity, self.device))

    def unload(self) -> None:
        if self.in_use:
            self._opened[self.in_use].unload()
        self.in_use = None
