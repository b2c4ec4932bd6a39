"""What every parser returns."""

from typing import NamedTuple


class Value(NamedTuple):
    """A normalised value and the span that states it.

    `bound` is "<" or ">" where a number is only a limit. `group` names the nodes that a count is of.
    """

    kind: str
    value: str | int | float
    begin: int
    end: int
    detail: str | None = None
    bound: str | None = None
    group: str | None = None
