"""The tree of a prompt's likeliest continuations."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Path = tuple[int, ...]
Expand = Callable[[Sequence[Path]], list[list[tuple[int, float]]]]


@dataclass(order=True)
class Branch:
    cost: float  # minus the cumulative probability, so that a heap yields the likeliest
    path: Path
    ended: bool = field(default=False, compare=False)
    options: list[float] = field(default_factory=list, compare=False)  # its children's, kept or not

    @property
    def probability(self) -> float:
        return -self.cost


def grow(expand: Expand, ends: Callable[[Path], bool], cutoff: float, budget: int) -> list[Branch]:
    """The `budget` likeliest nodes at or above `cutoff`, likeliest first; the root counts.

    No child is likelier than its parent, so a branch that falls out of the best `budget` can be
    left unexpanded, and the result is exact although branches are expanded in batches.
    """
    batch_size = min(256, max(48, budget // 16))
    found = [Branch(-1.0, ())]
    frontier, best = list(found), [1.0]
    while True:
        floor = best[0] if len(best) == budget else cutoff
        batch: list[Branch] = []
        while frontier and frontier[0].probability >= floor and len(batch) < batch_size:
            batch.append(heapq.heappop(frontier))
        if not batch:
            return sorted(found)[:budget]
        for parent, options in zip(batch, expand([branch.path for branch in batch]), strict=True):
            for token, chance in options:
                path = (*parent.path, token)
                child = Branch(parent.cost * chance, path, ends(path))
                parent.options.append(child.probability)
                if child.probability >= floor:
                    found.append(child)
                    add = heapq.heappush if len(best) < budget else heapq.heappushpop
                    add(best, child.probability)
                    if not child.ended:
                        heapq.heappush(frontier, child)


@dataclass(frozen=True)
class Mass:
    """Where the root's probability went. The four parts add up to one."""

    finished: float
    outside_top: float
    below_cutoff: float
    over_budget: float


def account(branches: list[Branch], cutoff: float) -> Mass:
    options = [p for branch in branches for p in branch.options]
    unended = sum(branch.probability for branch in branches if not branch.ended)
    kept = sum(branch.probability for branch in branches[1:])
    return Mass(
        finished=sum(branch.probability for branch in branches if branch.ended),
        outside_top=max(0.0, unended - sum(options)),
        below_cutoff=sum(p for p in options if p < cutoff),
        over_budget=max(0.0, sum(p for p in options if p >= cutoff) - kept),
    )
