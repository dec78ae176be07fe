"""Noken from Python: `load` a model, make a `picture` of a text, or `open` a site's results."""

from typing import TYPE_CHECKING

from generator import __version__
from generator.api import load, open, picture
from generator.errors import NokenError

if TYPE_CHECKING:
    from generator.api.exhibits import Exhibit, Figure, Picture, Site
    from generator.api.language_model import Definition, Model, NearToken

__all__ = [
    "Definition",
    "Exhibit",
    "Figure",
    "Model",
    "NearToken",
    "NokenError",
    "Picture",
    "Site",
    "__version__",
    "load",
    "open",
    "picture",
]


def __getattr__(name: str) -> type:
    """The classes are imported at first use, which keeps `import noken` instant."""
    if name not in __all__:
        raise AttributeError(f"module 'noken' has no attribute {name!r}")
    from generator.api import exhibits, language_model

    return getattr(exhibits, name, None) or getattr(language_model, name)
