"""Each feature at one size and at ten times it, from the command line and from Python."""

from collections.abc import Callable, Iterator

from benchmarks.harness import header, row
from benchmarks.scratch import Cost, Scratch, scratch
from generator.draw.forms import FORMS
from generator.source import arcana

Costs = Iterator[tuple[str, Cost]]
WORDS = [
    "heron", "anvil", "sonnet", "glacier", "lawyer",
    "pepper", "compass", "violin", "harbour", "priest",
]  # fmt: skip
EXPORTS = {
    "poster": ["--poster"],
    "plotter file": ["--pens", "4", "--format", "plotter"],
    "sheet of 6 variations": ["--variations", "6"],
    "film of 5 s": ["-o", "film.mp4", "--seconds", "5"],
}


def pictures(site: Scratch, times: int) -> Costs:
    """300 words."""
    text = site.text("mine", 300 * times)
    site.noken("add", str(text))
    yield "A picture", site.noken()
    saved = f"noken.picture(pathlib.Path({str(text)!r})).save('a.svg')"
    yield "The same, in Python", site.python(saved)
    for work, options in EXPORTS.items():
        yield f"Its {work}", site.noken("export", "mine", *options)
    for form in [form for form in FORMS if form != "territories"]:
        site.noken("add", str(text), "--name", form, "--form", form)
        yield f"It as `{form}`", site.noken()
    site.exhibit("both", "diptych", exhibits=["mine", "score"])
    yield "A diptych", site.noken()


def zones(site: Scratch, times: int) -> Costs:
    """200 points."""
    site.exhibit("zone", "token-zone", samples=200 * times)
    yield "A zone, with its themes and map", site.noken()
    yield "Its table, in Python", site.python("noken.open('site_src').table('zone')")
    yield "Its chart, for a paper", site.noken("export", "zone", "--figure", "themes")
    site.exhibit("swept", "sweep", exhibit="zone", seeds=[1])
    yield "A sweep of it", site.noken()


def neighbourhoods(site: Scratch, times: int) -> Costs:
    """One word."""
    site.exhibit("near", "neighbourhood", tokens=WORDS[:times], noise="adaptive")
    yield "An adaptive neighbourhood", site.noken()
    asked = f"noken.load().neighbourhood(*{WORDS[:times]}, noise='adaptive').finding"
    yield "The same, in Python", site.python(asked)


def glitches(site: Scratch, times: int) -> Costs:
    """20 candidates."""
    site.exhibit("odd", "glitches", candidates=20 * times, controls=10 * times, samples=5 * times)
    yield "Glitch tokens", site.noken()


def decks(site: Scratch, times: int) -> Costs:
    """One card."""
    site.exhibit("deck", "deck", cards=dict([*arcana.ARCANA.items()][:times]))
    yield "A deck", site.noken()


def run() -> None:
    header("Work", "Size", "At that size", "At ten times it", "Ratio of times")
    features: list[Callable[[Scratch, int], Costs]] = [
        pictures, zones, neighbourhoods, glitches, decks,
    ]  # fmt: skip
    for feature in features:
        with scratch() as small, scratch() as large:
            for site in (small, large):
                site.noken("init", ".")
            size = (feature.__doc__ or "").rstrip(".").lower()
            for (work, usual), (_, tenfold) in zip(
                feature(small, 1), feature(large, 10), strict=True
            ):
                row(work, size, usual, tenfold, f"{tenfold.seconds / usual.seconds:.1f}")
