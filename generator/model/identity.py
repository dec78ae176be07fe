"""What makes two models the same model, as far as results go."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict

from generator.basics.keys import Keyed
from generator.errors import NokenError

Dtype = Literal["float32", "float16", "bfloat16"]


@dataclass(frozen=True)
class ModelId(Keyed):
    name: str = field(compare=False)  # as pages show it
    revision: str  # a commit on the Hub, or the hash of a folder's content
    dtype: Dtype = "float32"
    folder: Path | None = field(default=None, compare=False)
    parameters: int | None = field(default=None, compare=False)  # for estimates of time
    may_offload: bool = field(default=False, compare=False)  # stream weights that do not fit
    branch: str | None = field(default=None, compare=False)  # the `revision` that was asked for
    lacks: tuple[str, ...] = field(default=(), compare=False)  # pinned files that its folder lost
    is_encoder: bool = field(default=False, compare=False)  # and not a language model
    # What the first release answered wrongly for this model, and so must not share a key with:
    misrun: tuple[str, ...] = field(default=(), compare=False)  # all in these folders of results/
    misframed: tuple[str, ...] = field(default=(), compare=False)  # all under these prompts

    key_name = "ModelId"


class Provenance(TypedDict):
    """The circumstances in which answers were computed."""

    model: str
    revision: str
    dtype: str
    device: str
    versions: dict[str, str]  # by library


@contextmanager
def about_the_encoder() -> Iterator[None]:
    """An encoder is found and fetched as a model is, but another setting names it."""
    try:
        yield
    except NokenError as error:
        raise type(error)(
            f"encoder: {error.problem.removeprefix('model: ')}",
            "In site.toml, set `encoder` to a sentence encoder on the Hub or in a folder, or to "
            "false to do without.",
        ) from error
