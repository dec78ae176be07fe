"""Whole commands, from the start of the process to its end."""

import shutil
from collections.abc import Iterable

from benchmarks.harness import SHOWCASE, header, row, timed
from benchmarks.scratch import NOKEN, Cost, Scratch, scratch

WORDS = 300


def report(work: str, *costs: Cost) -> None:
    seconds, most = sum(each.seconds for each in costs), max(each.gigabytes for each in costs)
    row(work, f"{seconds:.2f} s", f"{most:.1f} GB")


def first_picture(site: Scratch) -> None:
    empty = {"NUMBA_CACHE_DIR": str(site.folder / "compiled")}
    text = str(site.text("mine", WORDS))
    steps = [site.noken("init", "."), site.noken("add", text), site.noken(**empty)]
    report(f"`init`, `add` and `noken`: a first picture of {WORDS} words", *steps)
    exhibit = site.source / "exhibits" / "mine.md"
    exhibit.write_text(exhibit.read_text("utf-8").replace("watercolour", "cutout"), "utf-8")
    report("Restyling it", site.noken())
    report("`export` at A3, as PDF", site.noken("export", "mine"))
    report("The same, as PNG", site.noken("export", "mine", "--format", "png"))
    report("`define`", site.noken("define", "thief"))
    report("`--help`", site.noken("--help"))


def serving(site: Scratch) -> None:
    """From saving the text to the end of the build. The site has the picture above."""
    text = site.source / "texts" / "mine.txt"

    def wait(lines: Iterable[str]) -> str:
        return next(line for line in lines if line.startswith(("built", "ready", "error")))

    with site.start(*NOKEN, "serve", "--port", "0") as server:
        try:
            lines: Iterable[str] = server.stdout or []
            _, seconds = timed(lambda: wait(lines))
            row("`serve`, until its model is ready", f"{seconds:.2f} s", "")
            for work, words in [("A first", "A heron waits."), ("Another", "Tin bells ring.")]:
                text.write_text(f"{words} {text.read_text('utf-8')}", "utf-8")
                said, seconds = timed(lambda: wait(lines))
                assert said.startswith("built"), said
                row(f"{work} edit of the text, under `serve`", f"{seconds:.2f} s", "")
        finally:
            server.terminate()


def showcase(site: Scratch) -> None:
    shutil.copytree(SHOWCASE, site.source)
    report("The showcase from stored results, with no output", site.noken())
    report("Rebuild, with nothing changed", site.noken())
    with (site.source / "essay.md").open("a") as essay:
        essay.write("\nOne more sentence.\n")
    report("Rebuild, with one page edited", site.noken())


def pilot(site: Scratch) -> None:
    made = site.noken("init", ".", "--study", "--pilot")
    estimate = site.noken("--dry-run").said.splitlines()[-1].split(" on ")[0].lower()
    built = site.noken(NUMBA_CACHE_DIR=str(site.folder / "compiled"))
    report(f"The pilot study, compiling umap; `--dry-run` said {estimate}", made, built)


def run(quick: bool) -> None:
    header("Command", "Time", "Peak memory")
    with scratch() as site:
        first_picture(site)
        serving(site)
    for part in [showcase] if quick else [showcase, pilot]:
        with scratch() as site:
            part(site)
