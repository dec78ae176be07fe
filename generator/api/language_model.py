"""A loaded model, as a researcher's notebook and `noken define` use it."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from generator.api import notebook
from generator.api.exhibits import Exhibit, Picture
from generator.basics import terminal
from generator.basics.sealed import Sealed
from generator.build import checks, estimates, runner
from generator.build.models import Models
from generator.build.project import Project
from generator.errors import NokenError, blame, raise_together
from generator.kinds import KINDS
from generator.kinds.artwork import new_look
from generator.kinds.kind import Defining
from generator.kinds.named import Named
from generator.questions.writing import Define
from generator.results.lookup import Task
from generator.results.pins import Pins
from generator.results.store import Store
from generator.source import documents
from generator.source.fields import Distance, Points, Samples, Settings, TextFile
from generator.source.point_settings import PointSetting
from generator.source.reading import as_read, trim
from generator.source.settings import SiteSettings
from generator.source.validation import Values, validate
from generator.space.clouds import Around, Mode
from generator.space.definition import Definition as StoredDefinition
from generator.space.table import Array

if TYPE_CHECKING:
    from generator.model.model import Model as LoadedModel

E = TypeVar("E", bound=Exhibit)
PointLike = str | int | Array  # a word, a phrase, a sum, a file's row, a token id or a vector


@dataclass(frozen=True)
class Definition:
    """What the model says that a point means. `point` is the label of what was asked about."""

    point: str
    text: str
    token_ids: list[int] = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return Definitions([self])._repr_html_()


class Definitions(list[Definition]):
    def _repr_html_(self) -> str:
        return notebook.table([{"point": each.point, "definition": each.text} for each in self])


@dataclass(frozen=True)
class NearToken:
    """`cosine` compares its direction from the centroid with the point's."""

    id: int
    text: str
    cosine: float


class _Given(Settings):
    points: Points


class _Request(Defining[None]):
    noise: Distance
    samples: Samples
    normalise: bool


class Model:
    """A language model. Nothing that it says here is withheld, and nothing is stored for good.

    A point is a word, a phrase, a sum such as "king - man + woman", a row such as "v.npy:0", a
    token id, or an array in the model's own units.
    """

    def __init__(self, site: SiteSettings, device: str, pins: Pins | None = None) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="noken-")
        self._site = site.model_copy(update={"withhold": []})
        self._models = Models(device)
        self._pins = pins or Pins(Path(self._scratch.name))
        identity = self._pins.identify(site)
        self.name, self.revision = identity.name, identity.revision

    @classmethod
    def load(cls, settings: Values, device: str) -> "Model":
        """See `noken.load`."""
        model = cls(validate(SiteSettings, with_full_path(settings), Path("load"), None), device)
        model._loaded().engine  # noqa: B018 - so that a fault shows here, and not at first use
        return model

    def __repr__(self) -> str:
        return f"<noken.Model {self.name}>"

    # The space

    @property
    def centroid(self) -> Array:
        """The mean of the real tokens' embeddings."""
        return self._loaded().space.centroid.copy()

    @property
    def radius(self) -> float:
        """The tokens' median distance from the centroid: the unit of all noise and radii."""
        return self._loaded().space.radius

    def vector(self, point: PointLike) -> Array:
        """A point's vector, in the model's own units."""
        (given,) = _read_points([point])
        space = self._loaded().space
        given.point.identify(space.lexicon)
        return given.point.locate(space)

    def nearest(self, point: PointLike, count: int = 10) -> list[NearToken]:
        """The tokens most nearly in a point's direction from the centroid."""
        space = self._loaded().space
        found = space.nearest(self.vector(point), count)
        return [NearToken(token, space.lexicon.texts[token], cosine) for token, cosine in found]

    def describe(self, points: PointLike | Iterable[PointLike]) -> list[Named]:
        """What each point is in this model: its `label`, its `recipe` and any `note` on it."""
        given, loaded = _read_points(points), self._loaded()
        for each in given:
            each.point.identify(loaded.vocabulary)
        return [Named(each, each.point.name(loaded.space)) for each in given]

    def is_token(self, word: str) -> bool:
        """Whether the word is a single token in this model."""
        return self._loaded().vocabulary.token(word) is not None

    # Definitions

    def define(
        self,
        points: PointLike | Iterable[PointLike],
        noise: float = 0.0,
        samples: int = 1,
        normalise: bool = False,
        **keys: object,
    ) -> Definitions:
        """The definitions of points, in order: `samples` of each, after `noise` in token radii.

        With `normalise`, noise keeps a point's distance from the centroid. `keys` may be `prompt`,
        `length` and `seed`.
        """
        given = {"kind": "define", "noise": noise, "samples": samples, "normalise": normalise}
        values = _Request.inherit(_as_settings({**given, **keys}), self._site)
        asked, named = validate(_Request, values, Path("define"), None), self.describe(points)
        for note in dict.fromkeys(point.note for point in named if point.note):
            terminal.warn(note)
        identity = self._loaded().identity
        mode: Mode = "normalised" if normalise else "plain"
        clouds = [Around(each.setting.point, asked.noise, mode, asked.seed) for each in named]
        questions = [Define(identity, asked.prompt, asked.length, c, asked.samples) for c in clouds]
        labels = (point.text for point in named for _ in range(asked.samples))
        return Definitions(
            Definition(label, found.text, list(found.token_ids))
            for found, label in zip(self._answer(questions), labels, strict=True)
        )

    def _answer(self, questions: list[Define]) -> Iterator[StoredDefinition]:
        if not questions:
            return
        loaded, first = self._loaded(), questions[0]
        raise_together(list(first.faults(loaded)))
        asked = [(question, index) for question in questions for index in range(question.count)]
        each = estimates.Work.of(Task(first, 0, 1)).seconds
        with terminal.progress() as progress:
            progress.expect(each * len(asked))
            progress.begin("definitions", each)
            for found in first.answer_all(loaded, asked):
                progress.begin("definitions", each)
                yield found

    # Exhibits

    def exhibit(self, kind: str, **keys: object) -> Exhibit:
        """Compute an exhibit of any kind, from the keys that its file would have."""
        return self._compute(Picture if kind in ("artwork", "slice") else Exhibit, kind, keys)

    def picture(self, text: str | Path, **keys: object) -> Picture:
        """A picture of a text, or of the file at a `Path`. `keys` are an artwork's."""
        with blame("picture"):
            words = str(text) if isinstance(text, os.PathLike) else _typed(text)
        return self._compute(
            Picture, "artwork", {"title": "Untitled", **new_look(keys), **keys, "text": words}
        )

    def neighbourhood(self, *points: PointLike, **keys: object) -> Exhibit:
        """How the points' definitions decay as noise grows."""
        return self._compute(Exhibit, "neighbourhood", {"tokens": list(points), **keys})

    def walk(self, *points: PointLike, **keys: object) -> Exhibit:
        """Definitions along one point's ray, or along the line between two."""
        return self._compute(Exhibit, "walk", {"tokens": list(points), **keys})

    def slice(self, *points: PointLike, **keys: object) -> Picture:
        """A map of the definitions on the plane through three points, or two and the centroid."""
        return self._compute(Picture, "slice", {"tokens": list(points), **keys})

    def tree(self, point: PointLike | None = None, **keys: object) -> Exhibit:
        """All the likely definitions of a point, or of the centroid."""
        return self._compute(Exhibit, "tree", keys if point is None else {"token": point, **keys})

    def _compute(self, shown_as: type[E], kind: str, keys: Values) -> E:
        """As the one exhibit of a site in a scratch folder, where answers last for the process."""
        scratch, values = Path(self._scratch.name), _as_settings({"kind": kind, **keys})
        site = documents.site_of_one(values, self._site, KINDS, scratch)
        project = Project(site, Store(scratch / "results"), self._pins)
        (name,) = site.exhibits
        runner.compute(project, checks.survey(project, [name], None, self._models), self._models)
        return shown_as(project, name)

    def _loaded(self) -> "LoadedModel":
        return self._models.use(self._pins.identify(self._site))


def with_full_path(settings: Values) -> Values:
    """A model's folder is found from the working folder, and not from a site's."""
    folder = Path(str(settings.get("model", ""))).expanduser()
    if settings.get("model") and folder.is_dir():
        return {**settings, "model": str(folder.resolve())}
    return settings


def _read_points(points: object) -> list[PointSetting]:
    """One point, or any number. An array of ids is many, and so is one with two dimensions."""
    given = _plain(points)
    if isinstance(given, np.ndarray):
        given = [given] if given.ndim == 1 and given.dtype.kind == "f" else list(given)
    elif isinstance(given, Iterable) and not isinstance(given, str):
        given = [_plain(each) for each in given]
    return validate(_Given, {"points": given}, Path("points"), None).points


def _plain(value: object) -> object:
    """What TOML would give in its place, but for a vector."""
    if hasattr(value, "detach"):  # a torch tensor
        tensor = value.detach().cpu()
        return (tensor.float() if tensor.is_floating_point() else tensor).numpy()
    if isinstance(value, list | tuple | range):
        return [_plain(each) for each in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if isinstance(value, np.generic) else value


def _as_settings(keys: Values) -> Values:
    if named := sorted(keys.keys() & {"model", "revision", "dtype"}):
        raise NokenError(f"{named[0]}: belongs to the model.", "Give it to `noken.load`.")
    return {key: _plain(value) for key, value in keys.items()}


def _typed(text: str) -> TextFile:
    if content := trim(as_read(text, "the text")):
        return TextFile(Sealed(content))
    raise NokenError("text: is empty.", "Give some words.")
