"""What the parsers of dates share: the parts of a date as it is written, and its ISO form."""

from datetime import date
from typing import NamedTuple

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
# What joins the two ends of a range, or two dates that share their year.
RANGE = r"[ ]?(?:-{1,2}>?|to|through|thru|until|till|and|&)[ ]?(?:the[ ])?"
_LATEST_YEAR = 2040


class WrittenDate(NamedTuple):
    """A part that was not written is None."""

    year: int | None
    month: int | None
    day: int | None
    begin: int
    end: int

    def iso(self) -> str | None:
        return iso_date(self.year, self.month, self.day) if self.year else None

    def leading_to(self, last: "WrittenDate") -> "WrittenDate":
        """The first end of a range, with the year and month that only the last end states."""
        month = self.month or last.month
        is_year_before = (month or 0, self.day or 0) > (last.month or 0, last.day or 31) and bool(self.month)
        return self._replace(year=self.year or (last.year and last.year - is_year_before), month=month)


def iso_date(year: int, month: int | None = None, day: int | None = None) -> str | None:
    """The date as "2019", "2019-03" or "2019-03-04", if there is such a date."""
    try:
        full = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return full[: 4 if month is None else 7 if day is None else 10]


def latest_year(today: date | None) -> int:
    """The last year that a note of this date is taken to speak of."""
    return today.year + 5 if today else _LATEST_YEAR


def full_year(digits: str, today: date | None) -> int:
    """Two digits are the latest year with that ending that the note may speak of."""
    if len(digits) == 4:
        return int(digits)
    return latest_year(today) - (latest_year(today) - int(digits)) % 100
