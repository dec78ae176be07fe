"""The settings of a site, of a page, and those that every exhibit has."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from generator.model.identity import Dtype
from generator.source import defaults
from generator.source.fields import (
    Keyword,
    Length,
    Patterns,
    Prompt,
    Seed,
    Settings,
    Themes,
    WordList,
)
from generator.source.validation import Values

Hex = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$"), AfterValidator(str.lower)]
Url = Annotated[str, Field(pattern=r"^(https?://\S+)?$")]


class PaletteSettings(Settings):
    pigments: Annotated[list[Hex], Field(min_length=6, max_length=6)]
    ground: Hex = "#f4efe6"
    grey: Annotated[float, Field(ge=0, le=1)] | None = None


class SubjectSettings(Settings):
    words: Annotated[WordList, Field(min_length=1, max_length=200)]
    pigment: Hex


Subjects = Annotated[dict[Keyword, SubjectSettings], Field(min_length=1, max_length=24)]


class ModelSettings(Settings):
    model: Keyword = defaults.MODEL
    revision: Keyword | None = None
    dtype: Dtype = "float32"
    seed: Seed = 0


class PageSettings(Settings):
    title: str | None = None
    description: str = ""
    order: float = 0
    draft: bool = False


class SiteSettings(ModelSettings):
    title: str = "Noken"
    description: str = "Pictures and reports from the inside of a language model."
    author: str = ""
    language: Keyword = "en"
    licence: str = ""
    url: Url = ""
    cover: str | None = None
    rooms: list[Keyword] | dict[Keyword, str] = []
    pilot: bool = False
    encoder: Keyword | Literal[False] = defaults.ENCODER
    encoder_revision: Keyword | None = None
    prompt: Prompt = defaults.PROMPT
    length: Length = defaults.LENGTH
    themes: Themes = defaults.THEMES
    subjects: Subjects | None = None
    withhold: Patterns = defaults.WITHHOLD
    palettes: dict[Keyword, PaletteSettings] = {}


class ExhibitSettings(PageSettings, ModelSettings):
    kind: str
    room: Keyword | None = None
    alt: str = ""

    needs_encoder: ClassVar[bool] = False  # `compute` may read `lookup.encoder`

    @classmethod
    def inherit(cls, own: Values, site: SiteSettings) -> Values:
        """Fill in what the site sets for all of its exhibits."""
        shared = ["model", "dtype", "seed", "prompt", "length", "themes", "subjects"]
        if own.get("model", site.model) == site.model:
            shared.append("revision")
        return {key: getattr(site, key) for key in shared if key in cls.model_fields} | own

    @property
    def private(self) -> bool:
        """Whether it has a text that must not be published."""
        return False

    def uses(self) -> dict[str, list[str]]:
        """The other exhibits that this one draws on, by the key that names them."""
        return {}

    def variants(self, used: Mapping[str, "ExhibitSettings"]) -> dict[str, "ExhibitSettings"]:
        """Altered copies of those, to be looked up like them. They have no file and no page."""
        return {}

    def check(self, site: SiteSettings, used: Sequence["ExhibitSettings"]) -> None:
        """Raise a NokenError if these settings do not suit the site or the exhibits in `uses`."""
