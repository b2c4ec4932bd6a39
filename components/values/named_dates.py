"""Dates with the name of a month: "March 3, 2009", "3rd of March 2009", "03-Mar-09", "March 9-13, 2012"."""

import re
from collections.abc import Iterator
from datetime import date

from ocpipe.components.values.calendar_dates import MONTHS, RANGE, WrittenDate, full_year
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_NAMES = sorted({*MONTHS, *_NUMBERS, "sept"}, key=lambda name: (-len(name), name))
_ANCHORS = Anchors(
    *(f" {name} " for name in _NAMES),
    *(f"{digit}{name}" for name in _NUMBERS for digit in range(10)),
    *(f" {name}{digit}" for name in _NAMES for digit in range(4)),
)
_YEAR = r"(?:19|2[012])\d\d"
_FIRST_DAYS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"),
    *("twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"),
)
_SPELT_DAYS = (*_FIRST_DAYS, "twentieth", *(f"twenty {day}" for day in _FIRST_DAYS[:9]), "thirtieth", "thirty first")
_SPELT_DAY = "|".join(day.replace(" ", r"[ \-]") for day in _SPELT_DAYS)
_DAY = r"[0-3]?\d"
_ORDINAL = r"(?:st|nd|rd|th)?"
_MONTH = re.compile(rf"(?:{'|'.join(_NAMES)})(?![a-z])")
_NOT_A_DAY = rf"(?![.:/](?!{_YEAR})\d|[ ]?(?:mg|[cm]m|%|(?:day|week|month|year|cycle)s?\b))"
# ", 2021", " of 2021", " '21"
_YEAR_AFTER = rf"(?:(?:[\s,.\-/]{{0,3}}|[ ]of[ ])(?P<year>{_YEAR})(?!\d|[ ]?(?:mg|c?gy))|,?[ ]?'(?P<short>\d\d)\b)"
# What follows a month that has no day before it: " 9-13, 2012", "-14-21"
_AFTER_MONTH = re.compile(
    rf"""(?:(?:[\s,.\-/]{{1,3}}|(?=\d\d?,[ ]?{_YEAR})|(?<=\d{{4}}[a-z]{{3}}))(?:the[ ])?
            (?P<day>{_DAY}|(?:{_SPELT_DAY})(?=,?[ ]{_YEAR})){_ORDINAL}\b{_NOT_A_DAY}
            (?P<more_days>(?:(?:{RANGE}|,[ ](?:and[ ])?){_DAY}{_ORDINAL}){{1,5}}(?=,?[ ]{_YEAR}))?)?
        (?:{_YEAR_AFTER}|(?<=-\d\d)-(?P<dashed>\d\d)\b)?""",
    re.VERBOSE,
)
# What follows a month that has its day before it: " 2021", "-21", and the "21" of "14MAR21".
_AFTER_DAY_AND_MONTH = re.compile(rf"{_YEAR_AFTER}|(?P<gap>[ \-/]?)(?P<dashed>\d\d)\b{_NOT_A_DAY}|")
_DAY_BEFORE = re.compile(
    rf"\b(?=[\dfsten])(?<![\w.])(?<!\d[/:])(?:(?P<first_day>{_DAY}){_ORDINAL}{RANGE})?"
    rf"(?P<day>\d\d?|(?:{_SPELT_DAY})(?= (?:day )?of )){_ORDINAL}(?P<gap>(?: day)? of |[\s\-/.]? ?)\Z"
)
_YEAR_BEFORE = re.compile(rf"\b(?P<year>{_YEAR})[\-/ ]?\Z")
_RANGE = re.compile(rf"{RANGE}|/")
_FIGURES = re.compile(r"\d+")


def named_dates(layout: Layout, today: date | None) -> list[WrittenDate]:
    """The dates in order. One that opens a range has the year of the range's end; others may have none."""
    dates: list[WrittenDate] = []
    for anchor in layout.starts(_ANCHORS):
        start = anchor + layout.low[anchor].isdigit()
        if (not dates or start >= dates[-1].end) and (month := _MONTH.match(layout.low, start)):
            dates += _dates_around(layout, month, dates[-1].end if dates else 0, today)
    for index in range(len(dates) - 2, -1, -1):
        first, last = dates[index : index + 2]
        if not first.year and last.year and _RANGE.fullmatch(layout.low, first.end, last.begin):
            dates[index] = first.leading_to(last)
    return dates


def _dates_around(layout: Layout, name: re.Match[str], floor: int, today: date | None) -> Iterator[WrittenDate]:
    low, month = layout.low, _NUMBERS[name[0][:3]]
    after = _AFTER_MONTH.match(low, name.end())
    assert after  # Every part of the pattern is optional.
    before = _DAY_BEFORE.search(low, max(floor, name.start() - 26), name.start())
    if before and not (after["day"] and after["year"]):
        yield from _day_first(low, before, name, today)
        return
    year = _year(after, today)
    if not year and after["day"] and (leading := layout.before(_YEAR_BEFORE, name.start(), 5)):
        yield WrittenDate(int(leading["year"]), month, _day(after["day"]), leading.start(), after.end())
    elif after["more_days"]:
        yield WrittenDate(year, month, _day(after["day"]), name.start(), after.end("day"))
        *between, last = _FIGURES.finditer(low, *after.span("more_days"))
        yield from (WrittenDate(year, month, int(day[0]), *day.span()) for day in between)
        yield WrittenDate(year, month, int(last[0]), last.start(), after.end())
    else:
        yield WrittenDate(year, month, _day(after["day"]) if after["day"] else None, name.start(), after.end())


def _day_first(low: str, before: re.Match[str], name: re.Match[str], today: date | None) -> Iterator[WrittenDate]:
    """A year of two digits needs the same mark on both sides of the month: "14-Mar-21", "14 Mar 21"."""
    after = _AFTER_DAY_AND_MONTH.match(low, name.end())
    assert after  # The pattern's last choice is empty.
    is_year = not after["dashed"] or after["gap"] == before["gap"]
    year, end = (_year(after, today), after.end()) if is_year else (None, name.end())
    last = WrittenDate(year, _NUMBERS[name[0][:3]], _day(before["day"]), before.start("day"), end)
    if before["first_day"] and int(before["first_day"]) < _day(before["day"]):
        yield WrittenDate(None, None, int(before["first_day"]), *before.span("first_day")).leading_to(last)
    yield last


def _day(written: str) -> int:
    return int(written) if written.isdigit() else _SPELT_DAYS.index(written.replace("-", " ")) + 1


def _year(found: re.Match[str], today: date | None) -> int | None:
    digits = found["year"] or found["short"] or found["dashed"]
    return full_year(digits, today) if digits else None
