"""What every parser returns."""

from typing import NamedTuple


class Value(NamedTuple):
    """A normalised value and the span that states it."""

    kind: str
    value: str | int | float
    begin: int
    end: int
    detail: str | None = None


def plain_number(number: float) -> int | float:
    """12.000000001 is 12, and 2.5 stays."""
    rounded = round(number, 3)
    return int(rounded) if rounded == int(rounded) else rounded
