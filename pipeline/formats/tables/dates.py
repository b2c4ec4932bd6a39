"""Turns the cells of a date column into ISO 8601, with one order of day and month for the whole column."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta

from ocpipe.pipeline.errors import OcpipeError

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:n]: number for number, name in enumerate(_MONTHS.split(), 1) for n in (3, 4, 9)}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]*\s+)?"
_YEAR, _SHORT_OR_FULL_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_MONTH, _MONTH_NAME, _DAY = r"(?P<month>\d\d?)", r"(?P<month>[a-z]{3,9})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_GAP = r"[-/.,\s]{1,3}"
# "T14:05:00.000Z", " 2:05 PM", ", 02.05.00.000000 pm" (Oracle), ":14:05:00" (SAS)
_TIME = r"(?:(?:t|:|,?\s+(?:at\s)?)(?:\d\d?[:.]\d\d|\d{4}\b|\d\d?\s?[ap]m)[-+:./\w\s]{0,40})?"


def _spelling(*parts: str) -> re.Pattern[str]:
    return re.compile(_WEEKDAY + "".join(parts) + _TIME)


_YEAR_LAST = _spelling(r"(?P<first>\d\d?)", _GAP, r"(?P<second>\d\d?)", _GAP, _SHORT_OR_FULL_YEAR)  # 3/4/21
_PLAIN_SPELLINGS = (
    _spelling(_YEAR, _GAP, _MONTH, _GAP, _DAY),  # 2021-03-04
    _spelling(r"(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)(?:t?\d{4}(?:\d\d)?z?|\.0)?"),  # 202103041405
    _spelling(_DAY, f"(?:{_GAP})?", _MONTH_NAME, f"(?:{_GAP})?", _SHORT_OR_FULL_YEAR),  # 04-MAR-21, 04MAR2021
    _spelling(_MONTH_NAME, _GAP, _DAY, _GAP, _SHORT_OR_FULL_YEAR),  # March 4th, 2021
    _spelling(_YEAR, _GAP, _MONTH_NAME, _GAP, _DAY),  # 2021-Mar-04
    re.compile(_YEAR + _GAP + _MONTH),  # 2021-03
    re.compile(r"(?P<month>\d\d?|[a-z]{3,9})" + _GAP + _YEAR),  # 3/2021, March 2021
    re.compile(r"(?P<year>(?:19|20)\d\d)(?:\.0)?"),
)
# Days since 1900 for 1982 to 2064. Smaller numbers are as likely SAS dates, or days since a diagnosis.
_SPREADSHEET_DAYS = re.compile(r"([345]\d{4})(?:[.,]\d+)?")
# Seconds since 1970, as SQLite keeps them, or milliseconds, as pandas writes JSON.
_UNIX_TIME = re.compile(r"(?P<seconds>1[0-8]\d{8})|[3-9]\d{11}|1\d{12}")


class DateColumn:
    """`order` is "dmy", "mdy" or None. `cells` reads the whole column again, each cell with its place.

    That second pass is made only if the column spells dates like 03/04/2021 and no order is given.
    """

    def __init__(self, order: str | None, cells: Callable[[], Iterable[tuple[str, str]]]) -> None:
        self.order = order
        self._cells = cells
        self._is_settled = order is not None
        self._has_date = False

    def day_first(self) -> bool | None:
        """Tells the column's order, or None if it shows none. If no cell has been parsed, it reads ahead to one."""
        if not (self._is_settled or self._has_date):
            self._has_date = True
            with suppress(ValueError, OcpipeError):
                self.parse(next((cell for _, cell in self._cells() if any(map(str.isdigit, cell))), ""))
        return None if self.order is None else self.order == "dmy"

    def parse(self, cell: str) -> str:
        """Gives YYYY-MM-DD, or YYYY-MM or YYYY for a cell that says no more.

        Raises ValueError for a cell that is no date, and OcpipeError if the column leaves its order open.
        """
        cell, self._has_date = _folded(cell), True
        if match := _YEAR_LAST.fullmatch(cell):
            if not self._is_settled:
                self.order, self._is_settled = _settle_order(self._cells()), True
            day, month = match.group("first", "second") if self.order == "dmy" else match.group("second", "first")
            return _iso(match["year"], month, day)
        if match := _UNIX_TIME.fullmatch(cell):
            seconds = int(cell) if match["seconds"] else int(cell) // 1000
            return (date(1970, 1, 1) + timedelta(seconds=seconds)).isoformat()
        if match := _SPREADSHEET_DAYS.fullmatch(cell):
            return (date(1899, 12, 30) + timedelta(days=int(match[1]))).isoformat()
        for spelling in _PLAIN_SPELLINGS:
            if match := spelling.fullmatch(cell):
                return _iso(**match.groupdict())
        raise ValueError("not a date")


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower()


def _iso(year: str, month: str | None = None, day: str | None = None) -> str:
    full_year = int(year)
    if len(year) == 2:
        full_year += 2000 if 2000 + full_year <= date.today().year + 1 else 1900
    if month is None:
        return str(full_year)
    whole = date(full_year, _MONTH_NUMBERS.get(month) or int(month), int(day or 1)).isoformat()
    return whole if day else whole[:7]


def _settle_order(cells: Iterable[tuple[str, str]]) -> str | None:
    examples: dict[str, str] = {}
    for place, cell in cells:
        if match := _YEAR_LAST.fullmatch(_folded(cell)):
            first, second = int(match["first"]), int(match["second"])
            if first != second and 1 <= min(first, second) <= 12 and max(first, second) <= 31:
                order = "dmy" if first > 12 else "mdy" if second > 12 else "either"
                examples.setdefault(order, f"{place} has {first:02}/{second:02}/{match['year']}")
    fix = "Give --date-order dmy or --date-order mdy."
    if "dmy" in examples and "mdy" in examples:
        raise OcpipeError(f"The dates mix two orders of day and month: {examples['dmy']}, {examples['mdy']}. {fix}")
    if examples.keys() == {"either"}:
        raise OcpipeError(f"The dates are ambiguous: {examples['either']}, and no day is above 12. {fix}")
    return next((order for order in ("dmy", "mdy") if order in examples), None)
