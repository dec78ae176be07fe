"""The spiral of a sunflower's seeds, which spreads any number of points evenly."""

import math

GOLDEN_ANGLE = math.pi * (3 - 5**0.5)
