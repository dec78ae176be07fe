"""Hashes of all that a rendering is made from, which tell whether it can be kept."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from generator.basics.keys import digest
from generator.build.project import Project
from generator.kinds.kind import AnyKind
from generator.results.lookup import Lookup
from generator.results.store import Store
from generator.site.assembly import Assembly
from generator.site.templating import TEMPLATES
from generator.source.documents import Site

PACKAGE = Path(__file__).parent.parent
LIBRARIES = [
    "contourpy",
    "icu4py",
    "jinja2",
    "latex2mathml",
    "markdown",
    "numpy",
    "pillow",
    "scipy",
    "shapely",
    "svgwrite",
    "vl-convert-python",
]


class Stamps:
    def __init__(self, site: Site[AnyKind]) -> None:
        self.site = site
        # Under `serve` the code in memory may be older than that on disk, which workers load.
        code = [CODE_AT_START, _code()]
        self._program = digest([code, _templates(TEMPLATES), [*map(version, LIBRARIES)]])
        self._own_templates = _templates(site.root / "templates")

    def settings(self, lookup: Lookup) -> str:
        site = self.site.settings
        models = {
            name: [model, model.name, model.misrun, model.misframed]
            for name, model in lookup.models.items()
        }
        # Noken's own templates read no more of the site's settings, but an author's may.
        read = site if self._own_templates else [site.withhold, site.palettes]
        made_from = [self._program, self._own_templates, lookup.exhibits, models, read]
        encoder = lookup.pinned_encoder
        return digest([*made_from, encoder and [encoder, encoder.name]], ordered=True)

    def gallery(self, project: Project, assembly: Assembly) -> str:
        """Of a whole build. It reads no rendering, since those follow from the same things."""
        site, store = self.site, project.store
        exhibits = {name: self.settings(project.lookup(name)) for name in site.exhibits}
        prose = [[each.name, each.body] for each in [*site.pages.values(), *site.exhibits.values()]]
        pages = [page.settings for page in site.pages.values()]
        assets = {name: hashlib.sha256(content).hexdigest() for name, content in assembly.assets}
        results = _hashes(store.root, map(store.path, store.addresses()))
        parts = [site.settings, assembly.url, exhibits, prose, pages, assets, results]
        return digest([self._program, self._own_templates, *parts], ordered=True)

    def privacy(self, name: str) -> str:
        """What must be unchanged for an outdated page to stay up. Another Noken may hide more."""
        private = self.site.exhibits[name].settings.private
        return digest([self._program, self.site.settings.withhold, private])


def of_results(store: Store, keys: list[str]) -> str:
    addresses = (address for key in keys for address in store.addresses(key))
    return digest(_hashes(store.root, map(store.path, addresses)))


def _code() -> dict[str, str]:
    return _hashes(PACKAGE, PACKAGE.rglob("*.py"))


def _templates(folder: Path) -> dict[str, str]:
    """Assets are copied at every build, and no rendering reads them."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return _hashes(folder, (path for path in files if folder / "assets" not in path.parents))


def _hashes(folder: Path, files: Iterable[Path]) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(files)
    }


CODE_AT_START = _code()
