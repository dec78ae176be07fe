"""`results/models.json`: which model each name stands for, so keys need no model or network."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from generator.basics import terminal
from generator.basics.files import write_atomically
from generator.errors import NokenError, UnreachableError
from generator.model import errata, folders, manifest
from generator.model.folders import Folder
from generator.model.identity import ModelId, about_the_encoder
from generator.results.store import FORMAT_VERSION, refuse_newer
from generator.source.settings import ModelSettings


class Pin(BaseModel):
    revision: str
    parameters: int | None
    files: dict[str, str] = {}  # the hashes of a folder's files; the first release noted none
    # These two decide which keys differ from the first release's. Each is learnt once.
    architecture: str = ""
    misframed: dict[str, bool] = {}  # by prompt

    @property
    def is_folder(self) -> bool:
        return self.revision.startswith(folders.PREFIX)


class Pins:
    def __init__(self, source: Path, frozen: bool = False, memo: Path | None = None) -> None:
        """`memo` is a folder in which to remember the hashes of models' files."""
        self.source, self.frozen, self.memo = source, frozen, memo
        self.path = source / "results" / "models.json"
        self.current: dict[str, Pin] = {}
        self._unreachable: set[str] = set()  # encoders, each tried once
        self.provisional = False  # whether keys may change once a model's tokenizer is fetched

    def identify(self, settings: ModelSettings) -> ModelId:
        model, pin = self._identify(settings)
        prompts = [value for key, value in settings if key.endswith("prompt")]
        self._learn(pin, model, prompts)
        misframed = tuple(prompt for prompt in prompts if pin.misframed.get(prompt))
        return replace(model, misrun=errata.MISRUN.get(pin.architecture, ()), misframed=misframed)

    def encoder(self, name: str, revision: str | None) -> ModelId | None:
        """None if it was never pinned, and cannot be now. The study goes on without it."""
        settings = ModelSettings(model=name, revision=revision)
        if name in self._unreachable or (self.frozen and _label(settings) not in self._read()):
            return None
        try:
            with about_the_encoder():
                return replace(self._identify(settings)[0], is_encoder=True)
        except UnreachableError as error:
            self._unreachable.add(name)
            terminal.warn(f"{error.problem} Whatever needs it is left out. {error.remedy}")
            return None

    def _identify(self, settings: ModelSettings) -> tuple[ModelId, Pin]:
        label = _label(settings)
        path = self.source / Path(settings.model).expanduser()
        if label not in self.current:
            self.current[label] = self._pin(label, settings, path)
        pin = self.current[label]
        model = ModelId(
            settings.model,
            pin.revision,
            settings.dtype,
            parameters=pin.parameters,
            branch=settings.revision,
        )
        if pin.is_folder:  # pages show its name, never its path
            lacks = tuple(Folder(path).lacks(pin.files))
            model = replace(model, name=path.name, folder=path, lacks=lacks)
        return model, pin

    def save(self) -> None:
        recorded = self._read()
        if not self.frozen and recorded | self.current != recorded:
            pins = recorded | self.current
            models = {label: pin.model_dump(exclude_defaults=True) for label, pin in pins.items()}
            record = {"format_version": FORMAT_VERSION, "models": models}
            text = json.dumps(record, indent=2, sort_keys=True)
            write_atomically(self.path, f"{text}\n".encode())

    def _pin(self, label: str, settings: ModelSettings, path: Path) -> Pin:
        recorded = self._read()
        if path.is_dir():
            return self._pin_folder(label, Folder(path, self.memo), recorded)
        if label in recorded:
            return recorded[label]
        if self.frozen:
            raise NokenError(
                f"no results are stored for the model `{settings.model}`.",
                "Build once without --frozen, and commit results/.",
            )
        from generator.model import hub

        revision, parameters = hub.resolve(settings.model, settings.revision)
        return Pin(revision=revision, parameters=parameters)

    def _pin_folder(self, label: str, folder: Folder, recorded: dict[str, Pin]) -> Pin:
        """The folder's own pin while nothing contradicts it, or else one for what it holds now."""
        known = {name: pin for name, pin in recorded.items() if pin.is_folder}
        own = known.get(label)
        if own and own.files and folder.files.items() <= own.files.items():
            return own
        if own and not own.files and not manifest.is_whole(folder.path):
            return own  # the first release's hash says nothing of a part
        # Other pins match when the folder was moved, or changed back.
        candidates = [own, *known.values()] if own else known.values()
        if match := next((pin for pin in candidates if _is_of(pin, folder)), None):
            pin = match.model_copy(update={"files": folder.files}, deep=True)
        else:
            if own or self.frozen:  # or results would seem unused for want of a file
                manifest.check_folder(folder.path)
            if self.frozen and not all(pin.files for pin in known.values()):
                raise NokenError(  # such a pin may be this model's, and cannot show it
                    f"the folder `{label}` matches no pin in results/models.json.",
                    "Put back any file that was changed in it or taken from it, even a note, and "
                    "build once. If it is another model, build without --frozen.",
                )
            revision = folders.revision(folder.files)
            pin = Pin(revision=revision, parameters=folder.parameters, files=folder.files)
        if own and own.revision != pin.revision:
            terminal.warn(f"`{label}` has changed since it was pinned: it counts as another model.")
            if own.revision != folders.revision(own.files):  # it could not be worked out again
                self.current[f"{label}@{own.revision}"] = own
        return pin

    def _learn(self, pin: Pin, model: ModelId, prompts: list[str]) -> None:
        """Complete the pin from the model's config and tokenizer, if they can be read here."""
        unknown = [prompt for prompt in prompts if prompt not in pin.misframed]
        if pin.architecture and not unknown:
            return
        # A frozen build may lack the model's libraries, and any other build reports its faults.
        with suppress(ImportError, NokenError):
            if folder := _description(model):
                pin.architecture = errata.architecture(folder)
                pin.misframed |= errata.misframed(folder, unknown) if unknown else {}
                return
        self.provisional = True

    def _read(self) -> dict[str, Pin]:
        if not self.path.exists():
            return {}
        try:
            record = json.loads(self.path.read_bytes())
            refuse_newer(record["format_version"], self.path)
            return {label: Pin.model_validate(pin) for label, pin in record["models"].items()}
        except (
            json.JSONDecodeError,
            ValidationError,
            UnicodeError,
            KeyError,
            TypeError,
            AttributeError,
        ) as error:
            raise NokenError(
                "is damaged, or holds a merge conflict.",
                "Restore it from git, or delete it to pin each model's current revision again.",
                self.path,
            ) from error


def _label(settings: ModelSettings) -> str:
    return "@".join(filter(None, [settings.model, settings.revision]))


def _is_of(pin: Pin, folder: Folder) -> bool:
    """Whether the pin was made of the very model that the folder holds."""
    return pin.files == folder.files if pin.files else folder.was_first_pinned_as(pin.revision)


def _description(model: ModelId) -> Path | None:
    if not model.folder:
        from generator.model import hub

        return hub.find_description(model)
    names = manifest.names_in(model.folder).union(model.lacks)
    return model.folder if manifest.is_described(model.folder, names) else None
