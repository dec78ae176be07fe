"""Rendering exhibits from the store, and keeping each rendering until its inputs change."""

import time
from dataclasses import dataclass
from pathlib import Path

from generator.basics import display, terminal
from generator.basics.keys import digest
from generator.build import estimates, stamps
from generator.build.processes import in_parallel
from generator.build.project import Project, gather
from generator.errors import NokenError, blame
from generator.kinds.kind import AnyKind
from generator.results.lookup import Lookup, NotComputedError
from generator.site.rendering import Rendering
from generator.site.sheet import Origin, Sheet
from generator.source.documents import Document
from generator.source.settings import SiteSettings


class Renderings:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project, self.folder = project, folder
        self.stamps = stamps.Stamps(project.site)
        self._loaded: dict[str, Rendering] = {}

    def stale(self, names: list[str]) -> list[str]:
        return [name for name in names if not self._is_current(name)]

    def draw(self, names: list[str]) -> list[str]:
        """Render those that have all their results. Returns the others.

        To ask first which those are would take a third as long again, and all on one core.
        """
        if not names:
            return []
        exhibits, drawn = self.project.site.exhibits, set()
        longest_first = sorted(
            names, key=lambda name: -estimates.rendering_seconds(exhibits[name].settings)
        )
        self.project.store.forget()  # or every request would carry the whole store with it
        reports = in_parallel(_render, [self._request(name) for name in longest_first])
        terminal.status.set(f"Drawing {display.plural(len(names), 'exhibit')}")
        for name, report in zip(longest_first, reports, strict=True):
            if report:
                drawn.add(name)
                terminal.say(f"render   {name}: {report}")
                terminal.status.set(f"{len(drawn)} of {len(names)} drawn", len(drawn) / len(names))
                self._loaded.pop(name, None)
        return [name for name in names if name not in drawn]

    def finish(self, chosen: list[str]) -> dict[str, Rendering]:
        """Every exhibit's rendering. One that is not chosen and lacks results keeps its last."""
        exhibits = self.project.site.exhibits
        self.draw([name for name in exhibits if name not in chosen and self._can_update(name)])
        for path in set(self.folder.glob("*")) - set(map(self._path, exhibits)):
            path.unlink()
        renderings = {
            name: rendering
            for name in exhibits
            if (rendering := self._load(name))
            and rendering.privacy_stamp == self.stamps.privacy(name)
        }
        for name, rendering in renderings.items():
            if rendering.left_out:
                terminal.say(
                    f"left out {name}: no results are stored for "
                    f"{display.listing(rendering.left_out)}. To add them, run "
                    f"`noken --only {name}` without --frozen."
                )
        return renderings

    def _can_update(self, name: str) -> bool:
        try:
            return not self._is_current(name) and not self.project.unfinished([name])
        except NokenError:  # such as a model that cannot be reached; that is not this build's work
            return False

    def _is_current(self, name: str) -> bool:
        last = self._load(name)
        if not last or last.settings_stamp != self.stamps.settings(self.project.lookup(name)):
            return False
        if last.left_out and not self.project.pins.frozen:
            return False
        return last.results_stamp == stamps.of_results(self.project.store, last.keys)

    def _request(self, name: str) -> "_Request":
        site = self.project.site
        lookup = self.project.lookup(name)
        return _Request(
            site.exhibits[name],
            site.settings,
            site.root,
            lookup,
            self.stamps.settings(lookup),
            self.stamps.privacy(name),
            self._path(name),
        )

    def _load(self, name: str) -> Rendering | None:
        if name not in self._loaded and (last := Rendering.load(self._path(name))):
            self._loaded[name] = last
        return self._loaded.get(name)

    def _path(self, name: str) -> Path:
        return self.folder / f"{digest(name)}.zip"


@dataclass(frozen=True)
class _Request:
    """All that another process needs to render one exhibit."""

    exhibit: Document[AnyKind]
    site: SiteSettings
    source: Path
    lookup: Lookup
    settings_stamp: str
    privacy_stamp: str
    path: Path


def render(
    exhibit: Document[AnyKind], site: SiteSettings, source: Path, lookup: Lookup
) -> Rendering:
    with blame(exhibit.path):
        gathered = gather(exhibit.settings, lookup)
        if lookup.missing:  # for a section that the page could do without
            raise NotComputedError
        settings, prepared = exhibit.settings, gathered.prepared
        encoder = next(iter(lookup.provenance(of_encoder=True)), None)
        method = settings.method(lookup)
        origin = Origin(lookup.provenance(), method, gathered.rounding, encoder, lookup.run())
        sheet = Sheet(exhibit, site, source, origin)
        context = prepared.render(sheet)
        if prepared.has_table():
            sheet.table(prepared.table(site))
        sheet.out.left_out = list(dict.fromkeys(lookup.left_out))
        return sheet.finish(context)


def _render(request: _Request) -> str | None:
    """Render and keep. Returns what the terminal says of it, or None if results are missing."""
    started, lookup = time.perf_counter(), request.lookup
    try:
        rendering = render(request.exhibit, request.site, request.source, lookup)
    except NotComputedError:
        assert lookup.missing, "or the build would wait for ever"
        return None
    rendering.keys = sorted({question.key for question in lookup.asked})
    rendering.settings_stamp = request.settings_stamp
    rendering.privacy_stamp = request.privacy_stamp
    rendering.results_stamp = stamps.of_results(lookup.store, rendering.keys)
    rendering.save(request.path)
    lookup.store.forget()
    return " ".join([f"{time.perf_counter() - started:.1f} s", *rendering.notices])
