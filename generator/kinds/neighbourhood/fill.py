"""How much of the token zone the neighbourhoods of all the words fill, estimated in two ways."""

import math

from generator.basics import display
from generator.kinds.neighbourhood import terms
from generator.kinds.neighbourhood.results import Results, ZoneSample
from generator.site.sheet import Sheet
from generator.space.caps import log10_cap
from generator.space.meaning import places_above_bar
from generator.space.statistics import share

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_LISTED = 30


def render(results: Results, sheet: Sheet) -> None:
    if not results.zone:
        sheet.values(fill="How much of the zone words fill takes tokens and an encoder to tell.")
        return
    zone = results.zone
    places = places_above_bar(len(zone.ranks) - 1)
    points = [
        {"definition": definition, "nearest_word": word, "rank": rank, "kept": rank <= places}
        for definition, word, rank in zip(zone.definitions, zone.words, zone.ranks, strict=True)
    ]
    sizes = {"tokens": zone.measures.tokens, "width": zone.measures.width}
    sheet.json("fill.json", {**sizes, "points": points}, "Zone points and their nearest words")
    kept = [index for index, rank in enumerate(zone.ranks) if rank <= places]
    if kept:
        entries = [(zone.words[i].text.strip(), zone.definitions[i]) for i in kept[:MOST_LISTED]]
        which = "The first of the" if len(kept) > MOST_LISTED else "The"
        sheet.figure(
            "nearest-words",
            sheet.part("glossary", entries=entries),
            f"{which} random points whose definitions suit their nearest word, each beside that "
            "word. Some will be there by chance.",
        )
    cores, fringes = _cores(results, zone), _fringes(len(kept), len(zone.ranks), places)
    sheet.values(fill=f"{cores} {fringes}", fill_cores=cores, fill_fringes=fringes)


def _cores(results: Results, zone: ZoneSample) -> str:
    """The sum of the caps, which is no less than their union."""
    tokens = {point.text for point in results.points if point.is_token}
    angles = {
        centre: centre.half_lives["meaning"].as_angle(centre.radius)
        for centre in results.centres
        if centre.label in tokens and "meaning" in centre.half_lives
    }
    if not angles:
        return "No token here has a half-life, so the size of a word’s core is unknown."
    widest = max(angles, key=lambda centre: angles[centre].rank)
    angle = angles[widest]
    ends = [centre.high for centre in angles.values() if centre.high is not None]
    if angle.value is None or len(ends) < len(angles):
        return "A half-life here may lie past the largest noise, so the words’ cores have no bound."

    def filled(degrees: float) -> str:
        measures = zone.measures
        return _at_most(math.log10(measures.tokens) + log10_cap(degrees, measures.width))

    return (
        "A word’s core is the cone around its direction that reaches out to its half-life. "
        f"The widest here, that of {terms.name(widest)}, reaches {angle}. If all "
        f"{zone.measures.tokens:,} tokens had cores so wide, then in {zone.measures.width:,} "
        f"dimensions they would fill at most {filled(angle.value)} of the zone, or "
        f"{filled(max(ends))} at the widest that any interval allows."
    )


def _at_most(log10: float) -> str:
    if log10 < -3:
        return f"one part in 10{str(math.floor(-log10)).translate(SUPERSCRIPTS)}"
    return "all" if log10 >= 0 else display.percent(math.ceil(1000 * 10**log10) / 1000)


def _fringes(kept: int, total: int, places: int) -> str:
    """With no link between a point and its word, its rank would be any of them alike."""
    if total == 1:
        return "One random point cannot be ranked against others."
    found, chance = share(kept, total), places / total
    low, high = (max(0.0, (end - chance) / (1 - chance)) for end in (found.low, found.high))
    extent = f"from {display.percent(low)} to" if low >= 0.0005 else "at most"
    return (
        f"Of random points in the zone, {found} keep the meaning of the word nearest to them, "
        f"where chance would give {display.percent(chance)}. The excess over chance is {extent} "
        f"{display.percent(high)} of the zone."
    )
