"""A source folder, read whole and validated before any work begins."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from generator.errors import NokenError, blame, collect, raise_together
from generator.source.fields import DOCUMENTS
from generator.source.front_matter import refuse_stray_settings, split_front_matter
from generator.source.reading import inside, read_lines
from generator.source.settings import ExhibitSettings, PageSettings, SiteSettings
from generator.source.validation import Values, parse_toml, suggest, validate

S = TypeVar("S", bound=PageSettings, covariant=True)
K = TypeVar("K", bound=ExhibitSettings, covariant=True)
RESERVED_PAGES = {"search", "404"}
RESERVED_EXHIBITS = {"assets", "cname", "sitemap.xml"}


@dataclass(frozen=True)
class Document(Generic[S]):
    name: str
    path: Path
    settings: S
    body: str  # Markdown, with the line numbers of its file

    @property
    def title(self) -> str:
        return self.settings.title or title_from(self.name)


@dataclass(frozen=True)
class Site(Generic[K]):
    root: Path
    settings: SiteSettings
    pages: dict[str, Document[PageSettings]]
    exhibits: Mapping[str, Document[K]]

    def exhibit(self, name: str) -> Document[K]:
        name = unicodedata.normalize("NFC", name)
        if name not in self.exhibits:
            raise NokenError(
                f"there is no published exhibit `{name}`.", suggest(name, self.exhibits)
            )
        return self.exhibits[name]

    def used_by(self, settings: ExhibitSettings) -> list[Document[K]]:
        """The exhibits that one with these settings draws on."""
        return [self.exhibit(name) for names in settings.uses().values() for name in names]


def title_from(name: str) -> str:
    words = name.replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


def load_settings(root: Path) -> SiteSettings:
    path = root / "site.toml"
    with blame(path):
        values = parse_toml(read_lines(inside(root, path.name)), path) if path.exists() else {}
    return validate(SiteSettings, values, path, root)


def load_site(root: Path, kinds: Mapping[str, type[K]], drafts: bool = False) -> Site[K]:
    if not any((root / name).exists() for name in ("site.toml", "index.md", "exhibits")):
        raise NokenError(
            "there is no site here.", "Start one with `noken init DIR`, or pass --source.", root
        )
    settings = load_settings(root)
    errors: list[NokenError] = []

    exhibit_settings = partial(_exhibit_settings, site=settings, kinds=kinds, root=root)
    page_settings = partial(validate, PageSettings, root=root)
    site = Site(
        root,
        settings,
        _read_folder(root, root, page_settings, RESERVED_PAGES, drafts, errors),
        _read_folder(root, root / "exhibits", exhibit_settings, RESERVED_EXHIBITS, drafts, errors),
    )
    raise_together(errors)
    return _checked(site)


def site_of_one(
    values: Values, settings: SiteSettings, kinds: Mapping[str, type[K]], root: Path
) -> Site[K]:
    """For an exhibit that has no file. It is named by its kind, and its files may be anywhere."""
    name = str(values["kind"])
    with blame(name):
        exhibit = _exhibit_settings(values, Path(name), settings, kinds, root=None)
    return _checked(Site(root, settings, {}, {name: Document(name, Path(name), exhibit, "")}))


def _exhibit_settings(
    values: Values, path: Path, site: SiteSettings, kinds: Mapping[str, type[K]], root: Path | None
) -> K:
    kind = str(values.get("kind", ""))
    if kind not in kinds:
        problem = f"kind: `{kind}` is unknown." if kind else "kind: is missing."
        raise NokenError(problem, suggest(kind, kinds))
    values = kinds[kind].inherit(values, site)
    smaller = values.pop("pilot", {})
    if not isinstance(smaller, dict) or "kind" in smaller:
        raise NokenError(
            "pilot: must be a table of the sizes that differ in a pilot.",
            "Write it as `pilot.samples = 200`. It is site.toml that turns a pilot on.",
        )
    whole = validate(kinds[kind], values, path, root)
    if not smaller:
        return whole
    try:  # even when it is not used, so that a misspelt key shows at once
        pilot = validate(kinds[kind], values | smaller, path, root)
    except NokenError as error:
        raise NokenError(f"pilot.{error.problem}", error.remedy, path) from None
    return pilot if site.pilot else whole


def _checked(site: Site[K]) -> Site[K]:
    errors: list[NokenError] = []
    settings = site.settings
    for exhibit in site.exhibits.values():
        with collect(errors, exhibit.path):
            used = [
                _named(site, k, n) for k, names in exhibit.settings.uses().items() for n in names
            ]
            exhibit.settings.check(settings, used)
    if settings.cover:
        with collect(errors, site.root / "site.toml"):
            _named(site, "cover", settings.cover)
    raise_together(errors)
    return site


def _named(site: Site[K], key: str, name: str) -> K:
    try:
        return site.exhibit(name).settings
    except NokenError as error:
        raise NokenError(f"{key}: {error.problem}", error.remedy) from None


def _read_folder(
    root: Path,
    folder: Path,
    settle: Callable[[Values, Path], S],
    reserved: set[str],
    drafts: bool,
    errors: list[NokenError],
) -> dict[str, Document[S]]:
    found, taken = [], set(reserved)
    for path in sorted(folder.glob(DOCUMENTS)):
        name = unicodedata.normalize("NFC", path.stem)
        if name.startswith((".", "~$")):  # an editor's lock or backup file
            continue
        with collect(errors, path):
            if name.casefold() in taken or name.casefold().endswith(".html"):
                raise NokenError(
                    "its name is taken, by Noken or by a file that differs only in case.",
                    "Rename the file.",
                )
            taken.add(name.casefold())
            text = read_lines(inside(root, path.relative_to(root)))
            values, body = split_front_matter(text, path)
            if drafts or values.get("draft") is not True:
                refuse_stray_settings(body, path)
                found.append(Document(name, path, settle(values, path), body))
    return {doc.name: doc for doc in sorted(found, key=lambda doc: (doc.settings.order, doc.name))}
