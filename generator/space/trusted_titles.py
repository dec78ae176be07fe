"""The part of a definition that can be trusted as a title.

A small model is mostly right about what kind of thing it defines, and goes wrong in the particulars
that follow: "a fruit that is a member of the genus Pimperna".
"""

import re

from generator.space.keywords import lower_words
from generator.space.plain_words import PLAIN

# How a definition begins, and a remark does not.
NAMING = re.compile(r"(an?|the|to) ", re.IGNORECASE)
PARTICULARS = re.compile(
    r",? (that|((in|of|by|to|for|from|on) )?which|who|with|where|when|used|made|usually) .*"
)
# Kinds that say nothing without their particulars.
_KINDS = """group device substance material mixture combination body area period state process act
object piece item items structure collection series"""
VAGUE = {*PLAIN, *_KINDS.split()}
STEM = 5  # letters; words that begin alike for so long say the same


def trusted_part(title: str) -> str:
    """Up to its particulars, if it names a kind without them.

    It is nothing if what remains is a remark, goes round in a circle, or invents a figure.
    """
    head = PARTICULARS.sub(".", title)
    kept = title if VAGUE.issuperset(lower_words(head)[-1:]) else head
    stems = [word[:STEM] for word in lower_words(kept) if word not in VAGUE]
    is_sound = NAMING.match(kept) and len(set(stems)) == len(stems) and not re.search(r"\d", kept)
    return kept if stems and is_sound else ""
