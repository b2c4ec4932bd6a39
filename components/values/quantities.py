"""How numbers, their limits and their units are written."""

import re

from ocpipe.pipeline.numerals import SPELT, count_of

BOUND = r"(?:[<>]=?|(?:less|fewer|more|greater)[ ]than|at[ ]least|over|under|below|above)"
LENGTH_UNIT = r"(?:cms?|mms?|(?:cent|mill)imet(?:er|re)s?|inch(?:es)?)"
# "2 1/2", "3/4", "2.5", "2,5", ".5"
DECIMAL = r"(?:(?:\d{1,2}[ \-])?[1-7]/[2-48](?!\d)|\d{1,3}(?:[.,]\d{1,3})?|\.\d{1,2})"
MILLIMETRES = {"c": 10, "m": 1, "i": 25.4}

_FRACTION = re.compile(r"(?:(\d+)[ \-])?(\d)/(\d)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}(?:\.\d+)?")
_SPELT = re.compile(SPELT)


def number_of(written: str) -> float:
    """The number in figures, as a fraction or in words. A comma before three digits parts thousands."""
    if "/" in written and (fraction := _FRACTION.fullmatch(written)):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])
    if _SPELT.fullmatch(written):
        return count_of(written)
    return float(written.replace(",", "" if _THOUSANDS.fullmatch(written) else "."))


def bound_of(written: str | None) -> str | None:
    """The sign "<" or ">" for the words of a limit."""
    if not written:
        return None
    return "<" if written.startswith(("<", "less", "fewer", "under", "below")) else ">"


def plain_number(number: float) -> int | float:
    """The number without the noise of floating point: 12.000000001 is 12, and 2.5 stays."""
    rounded = round(number, 4)
    return int(rounded) if rounded == int(rounded) else rounded
