"""The kinds of exhibit. A new one is a module, a template in templates/kinds, and a line here."""

from generator.kinds.artwork import Artwork
from generator.kinds.comparison import Comparison
from generator.kinds.deck import Deck
from generator.kinds.definitions import Definitions
from generator.kinds.diptych import Diptych
from generator.kinds.glitches import Glitches
from generator.kinds.kind import AnyKind
from generator.kinds.neighbourhood import Neighbourhood
from generator.kinds.probe import ProbeExhibit
from generator.kinds.slice import Slice
from generator.kinds.strata import Strata
from generator.kinds.sweep import Sweep
from generator.kinds.token_zone import TokenZone
from generator.kinds.tree import TreeExhibit
from generator.kinds.walk import Walk

KINDS: dict[str, type[AnyKind]] = {
    "artwork": Artwork,
    "diptych": Diptych,
    "definitions": Definitions,
    "token-zone": TokenZone,
    "strata": Strata,
    "neighbourhood": Neighbourhood,
    "walk": Walk,
    "tree": TreeExhibit,
    "probe": ProbeExhibit,
    "deck": Deck,
    "glitches": Glitches,
    "slice": Slice,
    "comparison": Comparison,
    "sweep": Sweep,
}
