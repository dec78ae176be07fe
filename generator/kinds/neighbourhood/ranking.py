"""The centres by half-life: the median, the order, and how much of the order is sure."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from generator.basics import display
from generator.draw.panels import Axis, Mark, Panel
from generator.kinds.neighbourhood import terms
from generator.kinds.neighbourhood.centre import stem
from generator.kinds.neighbourhood.results import Cohort, Results
from generator.site.sheet import Sheet
from generator.space import decay
from generator.space.decay import HalfLife
from generator.space.flaws import REASONS
from generator.space.neighbourhoods import Centre, Metric
from generator.space.statistics import Estimate

UNMEASURED = "not measured"


@dataclass(frozen=True)
class Ranking:
    cohort: Cohort
    lives: dict[Centre, HalfLife]  # the longest first

    @classmethod
    def of(cls, cohort: Cohort, metric: Metric) -> "Ranking":
        lives = {c: c.half_lives[metric] for c in cohort.centres if metric in c.half_lives}
        return cls(cohort, dict(sorted(lives.items(), key=lambda x: x[1].rank, reverse=True)))

    @property
    def median(self) -> str:
        return decay.median(list(self.lives.values()))

    @cached_property
    def resampled_median(self) -> HalfLife:
        return decay.resampled_median(list(self.lives.values()))

    @property
    def interval(self) -> str:
        """Of the median. Empty if that is not known."""
        life = self.resampled_median
        return "" if life.value is None else f"{life.show(life.low)} to {life.show(life.high)}"

    def as_json(self) -> dict[str, object]:
        return {"centres": [centre.label for centre in self.lives], "median": self.resampled_median}

    @property
    def median_angle(self) -> str:
        return decay.median([life.as_angle(centre.radius) for centre, life in self.lives.items()])

    @property
    def span(self) -> str:
        def end(centre: Centre) -> str:
            life = self.lives[centre]
            owner = f" for {terms.name(centre)}" if centre.noken is None else ""
            return life.show(life.value) + owner

        order = list(self.lives)
        return f"{end(order[-1])} to {end(order[0])}"

    @property
    def leader(self) -> str:
        """Testing the first against each other at 5%, two-sided, allows for its being chosen."""
        first, *others = self.lives
        beyond = list(takewhile(lambda centre: self.lives[centre].value is None, self.lives))
        rivals = [each for each in others if not self.lives[first].outlasts(self.lives[each])]
        if len(beyond) > 1:
            return f"No leader can be named, since {terms.names(beyond)} outlast the noise tried."
        # A vague definition is easy to keep, so the reader must see the leader's.
        said = display.shorten(first.reference.text, 80).strip(" '\".:↵")
        lead = f"The longest half-life is that of {terms.name(first)} (“{said}”)"
        if rivals:
            return f"{lead}, but these samples cannot tell it from {terms.names(rivals)}."
        return f"{lead}, and it leads every other by more than sampling explains."


def render(results: Results, sheet: Sheet) -> list[Ranking]:
    metric = results.headline
    rankings = [each for c in results.cohorts if (each := Ranking.of(c, metric)).lives]
    sheet.values(set_apart=_set_apart(results))
    if not rankings:
        _nothing_to_rank(results, sheet)
        return []
    has_floor = metric in results.pool[0].floors
    falls = f"{terms.SUBJECTS[metric]} {'falls halfway to chance' if has_floor else 'halves'}"
    _chart(rankings, falls, metric, sheet)
    leaders = [each.cohort.introduce(each.leader) for each in rankings if len(each.lives) > 1]
    if metric == "keystring" and not has_floor:
        leaders = ["No leader is named, since a keystring may be one that any point would get."]
    finding = _finding(rankings, falls)
    if results.apart:
        finding += f" {_counted(results)} set apart."
    sheet.values(
        finding=finding,
        half_life=_by_cohort({each.cohort.title: each.median for each in rankings}),
        half_angle=_by_cohort({each.cohort.title: each.median_angle for each in rankings}),
        leader=" ".join(leaders) or "There is no other centre to rank it against.",
    )
    for centre, life in (pair for each in rankings for pair in each.lives.items()):
        if centre.noken is None:
            sheet.values(**{f"half_lives.{centre.label.strip()}": life})
    if rankings[0].cohort.title:
        sheet.figure(
            "radii",
            sheet.part("half_lives_by_radius", rankings=rankings),
            "Half-lives in token radii of noise, and as the angle by which that noise turns a "
            "point about the centroid. Each harvested definition counts once, however common, and "
            "the 95% intervals are for these nokens alone.",
        )
    return rankings


def _finding(rankings: list[Ranking], falls: str) -> str:
    first = rankings[0]
    if first.cohort.title:
        medians = _by_cohort({each.cohort.title: each.median for each in rankings})
        angles = display.listing([each.median_angle for each in rankings])
        return (
            f"For the median noken, {falls} at a noise of {medians}, all in token radii. Seen "
            f"from the centroid, those are turns of {angles}."
        )
    if all(life.value is None for life in first.lives.values()):
        limit = first.resampled_median.limit
        return f"Up to a noise of {limit:g} token radii, there is no centre for which {falls}."
    finding = f"{falls.capitalize()} at a noise of {first.median} token radii"
    if first.interval:
        finding += f" (95% interval {first.interval})"
    if len(first.lives) == 1:
        return f"{finding}."
    return f"{finding}: the median of {len(first.lives)} centres, which range from {first.span}."


def _by_cohort(figures: dict[str, str]) -> str:
    return display.listing(
        [f"{figure} at {title.lower()}" if title else figure for title, figure in figures.items()]
    )


def _counted(results: Results) -> str:
    verb = "is" if len(results.apart) == 1 else "are"
    return f"{len(results.apart)} of the {len(results.centres)} centres {verb}"


def _set_apart(results: Results) -> str:
    if not results.apart:
        return "No centre is set apart."
    if len(results.centres) == 1:
        return f"The centre is set apart, since {REASONS[results.apart[0].flaw or 'blank']}."
    return f"{_counted(results)} set apart, for want of a usable definition of their own."


def _nothing_to_rank(results: Results, sheet: Sheet) -> None:
    if not any(level.noise for level in results.centres[0].levels):
        finding = "Without noise there is no decay to measure."
    elif len(results.apart) == len(results.centres):
        finding = f"{_set_apart(results)} So there is no half-life to report."
    else:
        finding = f"Even without noise, {terms.SUBJECTS[results.headline]} is too low to halve."
    entries = [(centre.title, centre.reference) for centre in results.centres]
    sheet.figure("ranking", sheet.part("glossary", entries=entries), finding)
    sheet.values(finding=finding, half_life=UNMEASURED, half_angle=UNMEASURED, leader=finding)


def _chart(rankings: list[Ranking], falls: str, metric: Metric, sheet: Sheet) -> None:
    lives = {centre: life for each in reversed(rankings) for centre, life in each.lives.items()}
    marks = [
        Mark(_row_label(c), _up_to_limit(life), sheet.link(f"{stem(c)}.html"), label=str(life))
        for c, life in lives.items()
    ]
    sources = "the directions and the random points" if metric == "meaning" else "the directions"
    caption = f"The noise at which {falls}, for {display.plural(len(lives), 'centre')}. "
    if next(iter(lives)).guide:
        caption += f"The 95% intervals are of a fitted curve, and allow for the luck of {sources}."
    else:
        caption += (
            f"The 95% intervals come from resampling {sources}, and leave out the error of "
            "interpolating between sizes of noise."
        )
    if early := sum(life.rank[0] < _least_noise(centre) for centre, life in lives.items()):
        caption += f" For {early} of them it comes before the smallest size, and is only a guess."
    if next(iter(lives)).noken is not None:
        caption += " Each noken has its radius in brackets, and then its number."
    panel = Panel("", "ranks", Axis(), "Half-life (token radii of noise)", marks)
    sheet.chart("ranking", [panel], caption)


def _least_noise(centre: Centre) -> float:
    return min(level.noise for level in centre.with_closer(centre.levels) if level.noise)


def _up_to_limit(life: HalfLife) -> Estimate:
    value, low, high = (life.limit if x is None else x for x in (life.value, life.low, life.high))
    return Estimate(value, low, high, 0)


def _row_label(centre: Centre) -> str:
    if centre.noken is None:
        return centre.title
    return f"[{centre.radius:g}] {centre.noken}: {display.shorten(centre.reference.text, 44)}"
