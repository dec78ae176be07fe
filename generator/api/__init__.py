"""What `import noken` offers. Each function imports its own work, so that importing is instant."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from generator.api.exhibits import Picture, Site
    from generator.api.language_model import Model

Device = Literal["auto", "cpu", "cuda", "mps"]


def load(model: str | Path | None = None, device: Device = "auto", **settings: object) -> Model:
    """Load a language model by its Hub name or its folder. The default is SmolLM2-135M.

    `settings` are keys of site.toml, such as `revision`, `dtype`, `prompt`, `length` and `seed`.
    They hold for all that the model is asked.
    """
    from generator.api.language_model import Model

    named = {} if model is None else {"model": str(model)}
    return Model.load({**named, **settings}, device)


def picture(text: str | Path, model: Model | str | Path | None = None, **keys: object) -> Picture:
    """Make a picture of a text, or of the file at a `Path`.

    `keys` are an artwork's, such as `style`, `palette` and `aspect`. `model` is one from `load`,
    or a name; the last one named stays loaded.
    """
    from generator.api.language_model import Model

    if not isinstance(model, Model):
        of_the_model = {key: keys.pop(key) for key in ("revision", "dtype") if key in keys}
        model = _last_loaded(model, **of_the_model)
    return model.picture(text, **keys)


def open(source: str | Path = "site_src") -> Site:
    """Open a site's source folder, to read its stored results. No model is loaded."""
    from generator.api.exhibits import Site

    return Site(Path(source))


_last_loaded = lru_cache(maxsize=1)(load)
