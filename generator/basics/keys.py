"""Content keys: equal questions get equal names, on any machine, without the model."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable
from typing import ClassVar, cast

import numpy as np

from generator.basics.sealed import Sealed


class Keyed:
    """A dataclass that is part of stored keys, by `key_name` and by its fields.

    The class can be renamed freely. Changing `key_name` or the name of a field orphans what users
    have stored, which the format fixture in the tests would show.
    """

    key_name: ClassVar[str]


def digest(value: object, ordered: bool = False) -> str:
    """Hash JSON values, arrays, settings and dataclasses, less their fields with `compare=False`.

    With `ordered`, the order of a table's keys counts.
    """
    text = json.dumps(value, default=_plain, sort_keys=not ordered, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray):
        return [value.shape, hashlib.sha256(np.ascontiguousarray(value, "<f4").data).hexdigest()]
    if isinstance(value, Sealed):
        return value.unseal()
    if not dataclasses.is_dataclass(value):
        return dict(cast("Iterable[tuple[str, object]]", value))  # settings
    fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.compare}
    # A name is not inherited, or two classes would share their answers.
    return {vars(type(value))["key_name"]: fields} if isinstance(value, Keyed) else fields
