"""How a definition opens, which says what kind of thing it defines."""

import re
from dataclasses import dataclass

from generator.space.found_themes import bare

LEAD = re.compile(
    r"(?:(?:as follows|the following|this)\W+)?(?:that |it is )*(?:(?:an?|the) )?"
    r"(?:person who is (?:not )?(?:an?|the) )?",
    re.IGNORECASE,
)
QUALIFIERS = "that who which where when with in for to by is are used or and on from between but"
END = re.compile(rf"[.,;:(]| (?:{'|'.join(QUALIFIERS.split())})\b")


@dataclass(frozen=True)
class Opening:
    """For "a large piece of paper that…", and for "a person who is a member of the army"."""

    kind: str  # "piece", "member"
    of: str  # "paper", "the army"; or empty

    @property
    def phrase(self) -> str:
        return f"{self.kind} of {self.of}" if self.of else self.kind


def opening(text: str) -> Opening:
    first, *rest = END.split(LEAD.sub("", bare(text), count=1))[0].split(" of ")
    return Opening(first.rpartition(" ")[2].lower(), rest[0] if rest else "")
