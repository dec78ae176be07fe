"""Adaptive noise, round by round. Each round's size of noise follows from stored answers alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from generator.kinds.neighbourhood import chance
from generator.kinds.neighbourhood.results import Results
from generator.results.lookup import Lookup, Reply
from generator.space import adaptive
from generator.space.definition import Definition
from generator.space.neighbourhoods import COUNTED, DECAYS, Centre

# Asks for so many definitions at a size of noise, around one centre.
Sampler = Callable[[float, int], Reply[Definition]]


@dataclass(frozen=True)
class _Round:
    centre: Centre
    noise: float
    reply: Reply[Definition]  # with those of earlier rounds at the same noise


def close_in(
    lookup: Lookup, scouted: Results, samplers: Mapping[str, Sampler], samples: int
) -> Results:
    """Spend `samples` more on each centre that has a half-life. `samplers` go by its label."""
    guide = scouted.nearest_to_meaning([metric for metric in DECAYS if metric in COUNTED])
    centres = {centre.label: replace(centre, guide=guide) for centre in scouted.centres}
    for done, count in enumerate(adaptive.rounds(samples)):
        rounds = []
        for centre in centres.values():
            if tally := centre.tally:
                noise = adaptive.next_noise(tally, done)
                total = len(centre.closer.get(noise, [])) + count
                rounds.append(_Round(centre, noise, samplers[centre.label](noise, total)))
        found = [each.reply.all() for each in rounds]
        meanings = chance.widened(lookup, [each.centre for each in rounds], found)
        for each, definitions, meaning in zip(rounds, found, meanings, strict=True):
            closer = each.centre.closer | {each.noise: definitions}
            centres[each.centre.label] = replace(each.centre, closer=closer, meaning=meaning)
    return replace(scouted, centres=list(centres.values()))
