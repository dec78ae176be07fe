"""The models of one process."""

from __future__ import annotations

from typing import TYPE_CHECKING

from generator.model.identity import ModelId

if TYPE_CHECKING:
    from generator.model.model import Model


class Models:
    """Only the one last used keeps its weights in memory."""

    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self.in_use: ModelId | None = None
        self._opened: dict[ModelId, Model] = {}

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

    def unload(self) -> None:
        if self.in_use:
            self._opened[self.in_use].unload()
        self.in_use = None
