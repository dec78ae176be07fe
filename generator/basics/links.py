"""A link within the gallery, before it is known which page will hold it."""

from dataclasses import dataclass
from urllib.parse import quote

# The way up to the gallery's root: from a page there, and from one in an exhibit's folder.
AT_ROOT, IN_EXHIBIT = "", "../"


@dataclass(frozen=True)
class Link:
    path: str  # from the gallery's root
    fragment: str = ""

    def address(self, up: str = AT_ROOT) -> str:
        return up + quote(self.path) + (f"#{quote(self.fragment)}" if self.fragment else "")


def way_up(page: str) -> str:
    return IN_EXHIBIT if "/" in page else AT_ROOT
