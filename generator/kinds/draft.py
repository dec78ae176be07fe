"""What a diptych needs of the two exhibits that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from generator.draw.canvas import Picture
from generator.kinds.painted import Painted
from generator.kinds.placard import Placard
from generator.source.settings import SiteSettings
from generator.space.drafts import Merged
from generator.space.passage import Words

R = TypeVar("R")


@dataclass(frozen=True)
class Side:
    """One draft, painted in the layout of both."""

    picture: Picture
    placard: Placard
    changed: Sequence[bool]  # for each of its words


class Draft(Painted[R], Generic[R]):
    def in_whole_words(self) -> Self:
        """The same exhibit in a form that draws words, coloured by subject."""
        raise NotImplementedError

    def words(self, results: R) -> Words:
        raise NotImplementedError

    def check_beside(self, other: Self) -> None:
        """Raise a NokenError if the two cannot make a diptych."""
        raise NotImplementedError

    def side(
        self, results: R, merged: Merged | None, draft: int, like: Self, site: SiteSettings
    ) -> Side:
        """With the look of `like`. Without the merged words, it is laid out alone."""
        raise NotImplementedError
