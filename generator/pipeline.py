"""A build: source → plan → compute → store → render → write."""

import itertools
import time
from dataclasses import dataclass
from pathlib import Path

from generator import display, plan, ranks, terminal
from generator.compute import Bench, check, compute, survey
from generator.errors import raise_together
from generator.plan import Project
from generator.rendering import Renderings
from generator.site.assembly import Assembly
from generator.site.output import Output

MODEL_LOADING = 7  # seconds, about, for a small model


@dataclass(frozen=True)
class Options:
    source: Path = Path("site_src")
    output: Path = Path("gallery")
    frozen: bool = False
    fresh: bool = False
    only: str | None = None
    drafts: bool = False
    url: str = ""


def build(options: Options, bench: Bench) -> None:
    started = time.perf_counter()
    output = Output(options.output, options.source)
    project = Project.open(options.source, options.frozen, options.drafts, output.work / "models")
    assembly = Assembly(project.site, options.url)
    chosen = _chosen(project, options)
    with output.locked():
        project.store.scan()  # another build may have added to it while this one waited
        renderings = Renderings(project, output.work / "exhibits")
        stale = renderings.stale(chosen, everything=options.fresh)
        if options.frozen:
            _refuse_missing(project, stale)
        with ranks.leading():
            compute(project, stale, options.fresh, bench)
        project.pins.save()
        count = output.replace(assembly.files(renderings.update(stale, chosen)))
    elapsed = time.perf_counter() - started
    terminal.say(f"built    {options.output / 'index.html'}: {count:,} files in {elapsed:.1f} s")


def dry_run(options: Options, device: str) -> None:
    """Say what a build would compute, and refuse what it would refuse. Fetches no weights."""
    Output(options.output, options.source)  # refuses a folder that is not Noken's to write
    project = Project.open(options.source, options.frozen, options.drafts)
    Assembly(project.site, options.url)  # refuses broken prose
    chosen, bench = _chosen(project, options), Bench(device)
    if options.frozen:
        _refuse_missing(project, chosen)
    wanted = survey(project, chosen, set() if options.fresh else None, bench)
    for name, missing in wanted.items():
        terminal.say(f"missing  {name}: {plan.describe(missing)}")
    work = plan.work(*wanted.values())
    loading = MODEL_LOADING * len({job.model for job, _ in work})
    time_needed = display.duration(loading + sum(itertools.starmap(plan.seconds, work)))
    terminal.say(
        f"About {time_needed} on this CPU, downloads aside." if work else "Nothing to compute."
    )
    if wanted:
        check(project, wanted, bench, offline_too=True)


def _refuse_missing(project: Project, names: list[str]) -> None:
    raise_together([project.refusal(*pair) for pair in project.missing(names).items()])


def _chosen(project: Project, options: Options) -> list[str]:
    return (
        [project.site.exhibit(options.only).name] if options.only else list(project.site.exhibits)
    )
