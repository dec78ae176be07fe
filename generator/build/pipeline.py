"""A build: read the source, compute and store what is missing, render, and write."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from generator.basics import display, terminal
from generator.build import checks, estimates, ranks, runner
from generator.build.models import Models
from generator.build.project import Project
from generator.build.renderer import Renderings
from generator.errors import raise_together
from generator.results.lookup import Lookup
from generator.site.assembly import Assembly
from generator.site.output import Output


@dataclass(frozen=True)
class Options:
    source: Path = Path("site_src")
    output: Path = Path("gallery")
    frozen: bool = False
    fresh: bool = False
    only: str | None = None
    drafts: bool = False
    url: str = ""


def build(options: Options, models: Models) -> None:
    started = time.perf_counter()
    output = Output(options.output, options.source)
    project = Project.open(options.source, options.frozen, options.drafts, output.model_memo)
    assembly = Assembly(project.site, options.url)
    chosen, index = _chosen(project, options), options.output / "index.html"
    with output.locked():
        project.store.scan()  # another build may have added to it while this one waited
        renderings = Renderings(project, output.work / "exhibits")
        is_whole = not options.only and not options.fresh
        with ranks.leading():
            if is_whole and output.is_made_from(renderings.stamps.gallery(project, assembly)):
                project.pins.save()
                terminal.say(f"current  {index}: nothing has changed")
                return
            _compute_and_render(project, renderings, chosen, options, models)
        project.pins.save()
        shown = renderings.finish(chosen)
        is_whole &= not any(rendering.left_out for rendering in shown.values())
        stamp = renderings.stamps.gallery(project, assembly) if is_whole else ""
        count = output.replace(assembly.files(shown), stamp)
    terminal.say(f"built    {index}: {count:,} files in {time.perf_counter() - started:.1f} s")


def _compute_and_render(
    project: Project, renderings: Renderings, chosen: list[str], options: Options, models: Models
) -> None:
    if options.fresh:
        _compute(project, chosen, options, models)
    stale = chosen if options.fresh else renderings.stale(chosen)
    while waiting := renderings.draw(stale):
        _compute(project, waiting, replace(options, fresh=False), models)
        # One that was drawn may share a series that has grown, or a model that is now better known.
        stale = renderings.stale(chosen)


def _compute(project: Project, names: list[str], options: Options, models: Models) -> None:
    runner.compute(project, _survey(project, names, options, models, "compute"), models)


def dry_run(options: Options, models: Models) -> None:
    """Say what a build would compute, and refuse what it would refuse. Fetches no weights."""
    Output(options.output, options.source)  # refuses a folder that is not Noken's to write
    project = Project.open(options.source, options.frozen, options.drafts)
    Assembly(project.site, options.url)  # refuses broken prose
    unfinished = _survey(project, _chosen(project, options), options, models, "missing")
    if not unfinished:
        terminal.say("Nothing to compute.")
        return
    seconds = estimates.seconds(estimates.work_left(unfinished), with_loading=True)
    terminal.say(f"About {display.duration(seconds)} on this CPU, downloads aside.")
    checks.check(project, unfinished, models, offline_too=True)


def _survey(
    project: Project, names: list[str], options: Options, models: Models, heading: str
) -> list[Lookup]:
    """Say what these exhibits lack. A frozen build refuses it instead."""
    if options.frozen:
        raise_together([project.refusal(lookup) for lookup in project.unfinished(names)])
    unfinished = checks.survey(project, names, set() if options.fresh else None, models)
    for lookup in unfinished:
        terminal.say(f"{heading}  {lookup.name}: {estimates.describe(lookup)}")
    return unfinished


def _chosen(project: Project, options: Options) -> list[str]:
    if options.only:
        return [project.site.exhibit(options.only).name]
    return list(project.site.exhibits)
