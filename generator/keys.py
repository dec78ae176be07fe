"""Content keys: equal questions get equal names, on any machine, without the model."""

import dataclasses
import hashlib
import json
from typing import Any

import numpy as np


def digest(value: Any, ordered: bool = False) -> str:
    """Hash JSON values, arrays, settings and dataclasses. With `ordered`, the order of keys counts.

    A dataclass counts by its class name and its fields, less those declared `compare=False`.
    Renaming either orphans stored results, which the format fixture in the tests would show.
    """
    text = json.dumps(value, default=_recipe, sort_keys=not ordered, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _recipe(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [value.shape, hashlib.sha256(np.ascontiguousarray(value, "<f4").data).hexdigest()]
    if not dataclasses.is_dataclass(value):
        return dict(value)  # settings
    fields = [field.name for field in dataclasses.fields(value) if field.compare]
    return {type(value).__name__: {name: getattr(value, name) for name in fields}}
