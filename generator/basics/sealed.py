"""Text that must not be published, in a form that cannot be printed by accident."""

from typing import Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)
WITHHELD = "[withheld]"


class Sealed(Generic[T_co]):
    """It can be compared, sorted and counted. It prints as WITHHELD, and is not JSON."""

    __slots__ = ("_content",)

    def __init__(self, content: T_co) -> None:
        self._content = content

    def unseal(self) -> T_co:
        """For working out numbers and asking the model. Never for a page."""
        return self._content

    unseal.unsafe_callable = True  # type: ignore[attr-defined]  # Jinja's sandbox refuses it

    def __repr__(self) -> str:
        return WITHHELD

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sealed) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    def __lt__(self: "Sealed[str]", other: "Sealed[str]") -> bool:
        return self._content < other._content
