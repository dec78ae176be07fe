"""What the centres of a neighbourhood show together."""

from dataclasses import asdict, dataclass, replace
from statistics import fmean

from generator.basics import display
from generator.basics.links import Link
from generator.draw.panels import SERIES, Mark, Panel
from generator.kinds.neighbourhood import fill, ranking, shape, terms, turning
from generator.kinds.neighbourhood.centre import CentreReport
from generator.kinds.neighbourhood.chance import ZONE
from generator.kinds.neighbourhood.results import Cohort, Results
from generator.site.evidence import Group
from generator.site.formats import slug
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.space.neighbourhoods import METRICS, Level, Metric, pooled


@dataclass(frozen=True)
class LevelTable:
    anchor: str
    heading: str
    rows: list[tuple[CentreReport, Level]]


def pooled_panels(results: Results, name: str) -> list[Panel]:
    """One curve a panel, so that a comparison can lay others over it."""
    return [
        terms.line_panel(metric, terms.NOISE, _curve(cohort, metric, name), cohort.title)
        for cohort in results.cohorts
        for metric in ([results.headline] if cohort.title else results.metrics)
    ]


def pooled_groups(results: Results) -> list[Group]:
    return [
        Group(
            terms.anchor(levels[0].noise),
            f"Noise {levels[0].noise:g}",
            [definition for level in levels for definition in level.definitions],
        )
        for levels in Cohort("", results.pool).curve
    ]


def render(results: Results, sheet: Sheet) -> Context:
    centres = results.centres
    _decay_chart("decay", results, results.decays, sheet)
    if results.headline == "meaning":
        _decay_chart("meaning", results, ["meaning"], sheet)
    reports = [CentreReport(centre) for centre in centres]
    for report in reports:
        report.publish(sheet)
    rankings = ranking.render(results, sheet)
    shape.render(results, sheet)
    fill.render(results, sheet)
    data: dict[str, object] = {"centres": reports, "harvests": [*map(asdict, results.harvests)]}
    data["rankings"] = rankings
    if results.mode == "normalised":
        data["distances"] = turning.render(results, sheet)
    sheet.json("data.json", data, "Half-lives, fits and the list of centres")
    if results.random:
        _random_points(results, sheet)
    titles = {m: title for m, title in METRICS.items() if any(m in c.metrics for c in centres)}
    tables = _level_tables(reports)
    sheet.page("levels.html", "Centres by noise", "levels.html", tables=tables, metrics=titles)
    control = pooled([centre.control for centre in centres], "exact")
    total = sum(len(level.definitions) for report in reports for level in report.levels)
    sheet.values(
        control=f"{control.count:,} of {control.total:,}",
        centres=f"{len(centres):,}",
        samples=f"{total:,}",
    )
    return {"reports": reports, "is_ranked": bool(rankings), "is_adaptive": results.is_adaptive}


def _curve(cohort: Cohort, metric: Metric, name: str) -> list[Mark]:
    return [
        Mark(
            levels[0].noise,
            pooled(levels, metric),
            Link(f"{name}/levels.html", terms.anchor(levels[0].noise)),
        )
        for levels in cohort.curve
    ]


def _decay_chart(key: str, results: Results, metrics: list[Metric], sheet: Sheet) -> None:
    """A line for each cohort or, where there are more than colours, a panel."""

    def lines(metric: Metric) -> list[Mark]:
        return [
            replace(mark, series=cohort.title)
            for cohort in results.cohorts
            for mark in _curve(cohort, metric, sheet.name)
        ]

    panels = [terms.line_panel(metric, terms.NOISE, lines(metric)) for metric in metrics]
    if len(results.cohorts) > len(SERIES):
        panels = pooled_panels(results, sheet.name)
    caption = (
        f"{_who(results)}: {terms.sizes(panels)} at each size of {results.mode} noise, with 95% "
        "intervals."
    )
    floors = [
        f"{display.percent(fmean(shares))} in {terms.SHORT[metric]}"
        for metric in metrics
        if (shares := [each.floors[metric] for each in results.pool if metric in each.floors])
    ]
    if floors:
        caption += f" Random points reach {display.listing(floors)}."
    sheet.chart(key, panels, caption, columns=min(2, len(panels)))


def _who(results: Results) -> str:
    count, how = len(results.pool), "by radius" if results.cohorts[0].title else "together"
    if count == 1:
        return results.pool[0].title
    if count < len(results.centres):
        return f"The {count} centres not set apart, {how}"
    return f"All {count} centres {how}"


def _random_points(results: Results, sheet: Sheet) -> None:
    places = {r: "the token zone" if r == ZONE else f"radius {r:,g}" for r in results.random}
    groups = [
        Group(slug(places[radius]), places[radius].capitalize(), found)
        for radius, found in results.random.items()
    ]
    sheet.evidence("chance", "Random points", groups)
    levels = [{"radius": radius, "definitions": found} for radius, found in results.random.items()]
    sheet.json("chance.json", {"levels": levels}, "The random points that set chance")
    each = display.plural(len(groups[0].definitions), "random point")
    where = "each of " if len(places) > 1 else ""
    sheet.values(chance=f"{each} from {where}{display.listing(list(places.values()))}")


def _level_tables(reports: list[CentreReport]) -> list[LevelTable]:
    tables = []
    shared = (
        [(level, twin) for level, twin in each.sections if level.noise not in each.centre.closer]
        for each in reports
    )
    for alike in zip(*shared, strict=True):
        first, twin = alike[0]
        rows = [(report, level) for report, (level, _) in zip(reports, alike, strict=True)]
        title = terms.heading(first.noise, twin)
        tables.append(LevelTable(terms.anchor(first.noise, twin), title, rows))
    return tables
