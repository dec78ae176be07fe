"""The types of the keys that turn a picture up or down, in an exhibit and in an export."""

from typing import Annotated

from pydantic import Field

MOST_VARIATIONS = 9999

Contrast = Annotated[float, Field(ge=0, le=3)]
Density = Annotated[float, Field(ge=0.1, le=1)]
LineWeight = Annotated[float, Field(ge=0.25, le=4)]
BarePaper = Annotated[float, Field(ge=0, le=0.9)]
Variation = Annotated[int, Field(ge=0, le=MOST_VARIATIONS)]
