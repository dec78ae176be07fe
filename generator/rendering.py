"""Rendering exhibits from the store, and keeping each rendering until its inputs change."""

import gc
import hashlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from generator import terminal
from generator.errors import NokenError, blame
from generator.keys import digest
from generator.kinds.base import Kind
from generator.lab import Lab
from generator.plan import Project
from generator.site.rendering import Rendering
from generator.site.sheet import Sheet
from generator.site.templating import TEMPLATES
from generator.source.settings import SiteSettings
from generator.source.site import Document
from generator.store import Store

FEWEST_IN_PARALLEL = 4  # fewer exhibits render sooner than other processes start
MOST_PROCESSES = 8
LIBRARIES = ["jinja2", "numpy", "pillow", "scipy", "shapely", "svgwrite", "vl-convert-python"]


@dataclass(frozen=True)
class Order:
    """All that one process needs to render one exhibit."""

    exhibit: Document[Kind]
    site: SiteSettings
    root: Path
    lab: Lab
    stamps: dict[str, str]
    path: Path


class Renderings:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project, self.folder = project, folder
        self.kept: dict[str, Rendering] = {}

    def stale(self, names: list[str], everything: bool = False) -> list[str]:
        return [name for name in names if everything or not self._is_current(name)]

    def update(self, stale: list[str], chosen: list[str]) -> dict[str, Rendering]:
        """Every exhibit's rendering. One that is not chosen and lacks results keeps its last."""
        exhibits = self.project.site.exhibits
        others = [name for name in exhibits if name not in chosen and self._can_update(name)]
        names = sorted(stale + others, key=lambda name: -exhibits[name].settings.effort)
        for name, report in _render_all([self._order(name) for name in names]):
            terminal.say(f"render   {name}: {report}")
            self.kept.pop(name, None)
        for path in set(self.folder.glob("*")) - set(map(self._path, exhibits)):
            path.unlink()
        found = {name: self._load(name) for name in exhibits}
        return {n: r for n, r in found.items() if r and r.stamps["privacy"] == self._privacy(n)}

    def _can_update(self, name: str) -> bool:
        try:
            return not self._is_current(name) and not self.project.missing([name])
        except NokenError:  # such as a model that cannot be reached; that is not this build's work
            return False

    def _is_current(self, name: str) -> bool:
        last, store = self._load(name), self.project.store
        if not last or last.stamps["settings"] != self._settings(self.project.lab(name)):
            return False
        return last.stamps["results"] == _results_stamp(store, last.keys)

    def _order(self, name: str) -> Order:
        site, lab = self.project.site, self.project.lab(name)
        stamps = {"settings": self._settings(lab), "privacy": self._privacy(name)}
        return Order(site.exhibits[name], site.settings, site.root, lab, stamps, self._path(name))

    def _load(self, name: str) -> Rendering | None:
        if name not in self.kept and (last := Rendering.load(self._path(name))):
            self.kept[name] = last
        return self.kept.get(name)

    def _path(self, name: str) -> Path:
        return self.folder / f"{digest(name)}.zip"

    def _settings(self, lab: Lab) -> str:
        site = self.project.site.settings
        models = {
            name: [model, model.name, model.misrun, model.misframed]
            for name, model in lab.models.items()
        }
        # Noken's own templates read no more of the site's settings, but an author's may.
        read = site if self._own_templates else [site.withhold, site.palettes]
        made_from = [self._program, self._own_templates, lab.exhibits, models, read]
        return digest(made_from, ordered=True)

    def _privacy(self, name: str) -> str:
        """What must be unchanged for an outdated page to stay up. Another Noken may hide more."""
        site = self.project.site
        return digest([self._program, site.settings.withhold, site.exhibits[name].settings.private])

    @cached_property
    def _program(self) -> str:
        """Under `serve` the code in memory may be older than that on disk, which helpers load."""
        return digest([CODE_AT_START, _code(), _templates(TEMPLATES), *map(version, LIBRARIES)])

    @cached_property
    def _own_templates(self) -> dict[str, str]:
        return _templates(self.project.site.root / "templates")


def _code() -> dict[str, str]:
    package = Path(__file__).parent
    return _hashes(package, package.rglob("*.py"))


def _templates(folder: Path) -> dict[str, str]:
    """Assets are copied at every build, and no rendering reads them."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return _hashes(folder, (path for path in files if folder / "assets" not in path.parents))


def _hashes(folder: Path, files: Iterable[Path]) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): _hash(path) for path in sorted(files)}


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


CODE_AT_START = _code()


def _results_stamp(store: Store, keys: list[str]) -> str:
    return digest({str(a): _hash(store.path(a)) for key in keys for a in store.addresses(key)})


def _render_all(orders: list[Order]) -> Iterator[tuple[str, str]]:
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, len(orders))
    if processes < 2 or len(orders) < FEWEST_IN_PARALLEL:
        yield from map(_render, orders)
        return
    orders[0].lab.store.forget()  # or every order would carry the whole store with it
    pool = ProcessPoolExecutor(
        processes, multiprocessing.get_context("spawn"), _become_helper, (gc.get_threshold(),)
    )
    try:
        yield from pool.map(_render, orders)
    finally:
        pool.shutdown(cancel_futures=True)


def _become_helper(thresholds: tuple[int, int, int]) -> None:
    """Use one core, leave Ctrl-C to the parent, and do not outlive it."""
    from threadpoolctl import threadpool_limits

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threadpool_limits(1)
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _render(order: Order) -> tuple[str, str]:
    started, exhibit, lab = time.perf_counter(), order.exhibit, order.lab
    with blame(exhibit.path):
        results, rounding = exhibit.settings.gather(lab)
        method = exhibit.settings.method(lab)
        sheet = Sheet(exhibit, order.site, order.root, lab.provenance(), method, rounding)
        rendering = sheet.finish(exhibit.settings.render(results, sheet))
    rendering.keys = sorted({address.key for address in lab.used})
    rendering.stamps = order.stamps | {"results": _results_stamp(lab.store, rendering.keys)}
    rendering.save(order.path)
    lab.store.forget()
    return exhibit.name, " ".join([f"{time.perf_counter() - started:.1f} s", *rendering.notices])
