"""A date that may be known only to the month or the year."""

import calendar
import datetime
from functools import lru_cache
from typing import NamedTuple

# Exports write 1899-12-30, 1900-01-01 or 9999-12-31 where they mean that the date is unknown.
YEARS = range(1901, 2200)


class PartialDate(NamedTuple):
    """A day, a month or a year, which prints as 2019-03-04, 2019-03 or 2019.

    It sorts by its first day, the less exact one first. To ask which of two things happened first, use `is_before`.
    """

    year: int
    month: int = 0
    day: int = 0

    @staticmethod
    @lru_cache(maxsize=4096)
    def parse(iso: str | None) -> "PartialDate | None":
        """Reads an ISO 8601 date and ignores its time. Returns None for anything but a real date within `YEARS`."""
        try:
            date = PartialDate(*map(int, (iso or "")[:10].split("-")))
            return date if date.first.year in YEARS and (date.month or not date.day) else None
        except (TypeError, ValueError):
            return None

    @staticmethod
    def of(day: datetime.date) -> "PartialDate":
        return PartialDate(day.year, day.month, day.day)

    def __str__(self) -> str:
        return "-".join(f"{part:02}" for part in self if part)

    @property
    def precision(self) -> int:
        """1 for a year, 2 for a month and 3 for a day."""
        return 3 if self.day else 2 if self.month else 1

    @property
    def first(self) -> datetime.date:
        return datetime.date(self.year, self.month or 1, self.day or 1)

    @property
    def last(self) -> datetime.date:
        month = self.month or 12
        return datetime.date(self.year, month, self.day or calendar.monthrange(self.year, month)[1])

    @property
    def middle(self) -> datetime.date:
        year, month, day = self
        return datetime.date(year, month or 7, day or (15 if month else 1))

    def overlaps(self, other: "PartialDate") -> bool:
        """Whether the two can be the same day."""
        shared = min(self.precision, other.precision)
        return self[:shared] == other[:shared]

    def is_before(self, other: "PartialDate") -> bool:
        """Whether every day of this date comes before every day of the other."""
        return self < other and not self.overlaps(other)

    def days_until(self, other: "PartialDate") -> int:
        """The days from the middle of this date to the middle of the other, negative if the other is earlier."""
        return (other.middle - self.middle).days

    def gap_until(self, other: "PartialDate") -> int:
        """The fewest days that can lie between this date and a later one. It is not positive unless `is_before`."""
        return (other.first - self.last).days
