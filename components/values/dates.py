"""Dates, as precise as they were written: "2019", "2019-03" or "2019-03-04"."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import count_of

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS, 1)}
_MONTH_ANCHORS = Anchors(*(f" {name} " for name in (*_MONTHS, *_MONTH_NUMBERS, "sept")))
_YEAR = r"(?:19|20)\d\d"
_NUMERIC_ANCHORS = Anchors(
    *(f" {number} " for number in range(1900, 2100)),
    *(f" {year}{tens}" for year in range(1980, 2050) for tens in "01"),
)
_SLASHED = re.compile(r"/\d\d?/\d\d")
_NUMERIC = re.compile(
    rf"""(?:(?<![\w/.\-#])|(?<=[ (]{_YEAR}-)|(?<=\.\.))(?:
          (?P<iso_year>{_YEAR})(?P<dash>[\-/.]?)(?P<iso_month>[01]\d)(?P=dash)(?P<iso_day>[0-3]\d)(?:(?=t\d)|\b)
        | (?P<first>[0-3]?\d)(?P<mark>[/\-.])(?P<second>[0-3]?\d)(?P=mark)(?P<year>{_YEAR}|(?<=/)\d\d)\b
        | (?P<month>[01]?\d)[/\-](?P<month_year>{_YEAR})\b
        | (?P<only_year>{_YEAR})\b
        )(?![/%]|[.,]\d|-\d(?!\d{{3}}\b)|[ ]?(?:mg|mcg|ml|cc|gm?|grams?|c?gy|units?|iu|[cm]m|hours|hrs|k?cal\w*
              |cells)\b)""",
    re.VERBOSE,
)
_YEAR_CUE = re.compile(
    r"(?:\b(?:in|since|during|until|from|of|circa|around|early|late|mid|dx|diagnosed|year|cancer|ca|[a-z]+oma"
    r"|[a-z]+ectomy|[a-z]*therapy|chemo|radiation|leuka?emia|transplant|a?sct|bmt|excision|ablation|turbt|whipple"
    rf"|surgery|resection|recurrence|dcis|xrt|completed|started|relapsed|recurred|mets|metastas[ie]s)[\s,:(\-]+"
    rf"|{_YEAR} ?(?:-|to|and) ?|[a-z]\s\()\Z"
)
_RANGE_GOES_ON = re.compile(rf" ?(?:-|to) ?(?:{_YEAR}|present)\b")
_NOT_A_YEAR = re.compile(r"ajcc|edition|act of|amendments|et al|who\b|figo|guideline|asco|count|dose|level")
_NAMED = re.compile(
    rf"""(?P<month>[a-z]+)(?:[\s,\-/]{{1,3}}(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b(?![.:/]\d|[ ]?(?:mg|[cm]m|%)))?
         (?:(?:[\s,\-/]{{1,3}}|[ ]of[ ])(?P<year>{_YEAR})\b|[ ]of[ ](?P<which>this|last)[ ]year|[ ]'
               (?P<short>\d\d)\b)?""",
    re.VERBOSE,
)
_DAY_BEFORE = re.compile(r"(?<![\w.])([0-3]?\d)(?:st|nd|rd|th)?(?: of |[ \-/])\Z")
_MONTH_CUE = re.compile(r"\b(in|on|since|until|last|next|this|early|late|mid)[ \-]\Z")
_FUTURE = re.compile(r"\b(?:will|schedul\w+|return|plan\w*|next|due|upcoming|follow[ \-]?up|rtc|repeat|until)\b")
_PAST = re.compile(r"\b(?:[a-z]+ed|was|were|had|underwent|began|s/p|post)\b")
_AMOUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_AMOUNT = rf"\b(?P<amount>\d{{1,2}}|{'|'.join(_AMOUNTS)})[ \-](?P<unit>day|week|month|year|yr|mo|wk)s?"
_AGO = re.compile(rf"(?<![.\-/]){_AMOUNT} \Z")
_AHEAD = re.compile(rf"in {_AMOUNT}\b")
_NEIGHBOUR = re.compile(r"(?P<which>last|this|next) (?P<unit>week|month|year)\b|(?P<day>today|yesterday|tomorrow)")
_STEPS = {"last": -1, "this": 0, "next": 1, "yesterday": -1, "today": 0, "tomorrow": 1}
_RELATIVE_ANCHORS = Anchors(
    *(" ago ", " today ", " yesterday ", " tomorrow "),
    *(f" {which} {unit} " for which in ("last", "this", "next") for unit in ("week", "month", "year")),
    *(f" in {amount} {unit}" for amount in (*_AMOUNTS, *range(1, 25)) for unit in ("day", "week", "month", "year")),
)
_LABEL = re.compile(
    r"(?:(?P<birth>\bdob|d\.o\.b|birth(?: ?date)?|\bborn(?: on| in)?)"
    r"|(?P<note>(?:(?:principal|report|visit|service|encounter|note|exam|study|collection|procedure) "
    r"|(?<![^\n]) ?)date|date of (?:service|visit|report|exam|procedure)|collected))"
    r"[\s:.\-]*\Z"
)
_HEADER = 1000
_CENTURY_PIVOT = 2040


def find_dates(layout: Layout, written: date | None = None, day_first: bool = False) -> list[Value]:
    """Relative dates count from `written`, or else from a date that the note's header gives as its own.

    The detail is "relative", "birth", or "note" for that date in the header.
    """
    values = [_labelled(layout, value) for value in _numeric(layout, written, day_first)]
    names = [found for start in layout.starts(_MONTH_ANCHORS) if (found := _NAMED.match(layout.low, start))]
    named = [_labelled(layout, value) for found in names if found["year"] and (value := _named(layout, found, None))]
    inside = {value.end for value in named}
    values = sorted([value for value in values if value.end not in inside] + named, key=lambda value: value.begin)
    own = next((str(value.value) for value in values if value.detail == "note" and len(str(value.value)) == 10), None)
    written = written or (date.fromisoformat(own) if own else None)
    values += [value for found in names if not found["year"] and (value := _named(layout, found, written))]
    ends = {value.end for value in values}
    return values + [value for value in (_relative(layout, written) if written else ()) if value.end not in ends]


def _iso(year: int, month: int | None = None, day: int | None = None) -> str | None:
    try:
        full = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return full[: 4 if month is None else 7 if day is None else 10]


def _full_year(digits: str, written: date | None) -> int:
    if len(digits) == 4:
        return int(digits)
    year = 2000 + int(digits)
    return year - 100 if year > (written.year + 5 if written else _CENTURY_PIVOT) else year


def _labelled(layout: Layout, value: Value) -> Value:
    label = layout.before(_LABEL, value.begin, 45)
    if label and (label["birth"] or value.begin < _HEADER):
        return value._replace(detail=label.lastgroup)
    return value


def _numeric(layout: Layout, written: date | None, day_first: bool) -> Iterator[Value]:
    found: list[re.Match[str]] = []
    for start in sorted(
        [*layout.starts(_NUMERIC_ANCHORS), *(slash.start() for slash in _SLASHED.finditer(layout.low))]
    ):
        floor = max(found[-1].end() if found else 0, start - 6)
        if floor <= start and (match := _NUMERIC.search(layout.low, floor, start + 20)) and match.start() <= start:
            found.append(match)
    # One date such as 25/03/2019 shows how the whole note orders day and month.
    orders = {
        int(match["first"]) > 12
        for match in found
        if match["first"] and max(int(match["first"]), int(match["second"])) > 12
    }
    day_first = orders.pop() if len(orders) == 1 else day_first
    for match in found:
        if match["iso_year"]:
            iso = _iso(int(match["iso_year"]), int(match["iso_month"]), int(match["iso_day"]))
            iso = iso if match["dash"] or layout.before(_LABEL, match.start(), 45) else None
        elif match["first"]:
            month, day = int(match["first"]), int(match["second"])
            if month > 12 or (day <= 12 and (day_first or match["mark"] == ".")):
                month, day = day, month
            iso = _iso(_full_year(match["year"], written), month, day)
        elif match["month"]:
            iso = _iso(int(match["month_year"]), int(match["month"]))
        else:
            iso = match["only_year"] if _is_year(layout, match, written) else None
        if iso:
            yield Value("date", iso, *match.span())


def _is_year(layout: Layout, match: re.Match[str], written: date | None) -> bool:
    if not 1920 <= int(match[0]) <= (written.year + 10 if written else _CENTURY_PIVOT):
        return False
    opens_entry = layout.low.startswith((":", " - "), match.end()) and not layout.low[
        layout.clause_start(match.start(), 6) : match.start()
    ].strip(" -*")
    cued = layout.before(_YEAR_CUE, match.start(), 30) or _RANGE_GOES_ON.match(layout.low, match.end())
    return opens_entry or bool(cued and not layout.before(_NOT_A_YEAR, match.start(), 22))


def _named(layout: Layout, found: re.Match[str], written: date | None) -> Value | None:
    month = _MONTH_NUMBERS[found["month"][:3]]
    before = None if found["day"] else layout.before(_DAY_BEFORE, found.start(), 9)
    digits = before[1] if before else found["day"]
    day, begin = int(digits) if digits else None, (before or found).start()
    if found["year"] or found["short"]:
        iso = _iso(_full_year(found["year"] or found["short"], written), month, day)
        return Value("date", iso, begin, found.end()) if iso else None
    cue = layout.before(_MONTH_CUE, begin, 7)
    if not written or not (cue or found["which"] or (day and layout.cased[found.start()].isupper())):
        return None
    if found["month"] in ("may", "mar", "dec") and not layout.cased[found.start() : found.end("month")].istitle():
        return None
    which = cue[1] if cue else ""
    if found["which"]:
        year = written.year + _STEPS[found["which"]]
    elif which == "this":
        year = written.year
    elif which not in ("last", "since") and _is_planned(layout, begin):
        year = written.year + ((month, day or 31) < (written.month, written.day))
    else:
        year = written.year - ((month, day or (32 if which == "last" else 1)) > (written.month, written.day))
    iso = _iso(year, month, day)
    return Value("date", iso, begin, found.end(), "relative") if iso else None


def _is_planned(layout: Layout, position: int) -> bool:
    begin = layout.clause_start(position, 80)
    if _FUTURE.search(layout.low, begin, position):
        return True
    # "Mammogram in March, and return in June" has no verb in the past.
    later = _FUTURE.search(layout.low, position, layout.clause_end(position, 60))
    return bool(later and not _PAST.search(layout.low, begin, later.start()))


def _relative(layout: Layout, written: date) -> Iterator[Value]:
    for start in layout.starts(_RELATIVE_ANCHORS):
        if found := _NEIGHBOUR.match(layout.low, start):
            if layout.low.endswith("the ", 0, start):
                continue  # "over the last year" is a period.
            steps, unit, span = _STEPS[found["which"] or found["day"]], found["unit"] or "day", found.span()
        elif found := layout.before(_AGO, start, 16) if layout.low.startswith("ago", start) else None:
            steps, unit, span = -count_of(found["amount"]), found["unit"], (found.start(), start + len("ago"))
        elif (found := _AHEAD.match(layout.low, start)) and _is_planned(layout, start):
            steps, unit, span = count_of(found["amount"]), found["unit"], found.span()
        else:
            continue
        if iso := _shifted(written, steps, unit):
            yield Value("date", iso, *span, "relative")


def _shifted(written: date, steps: int, unit: str) -> str | None:
    """Weeks give a month: "three weeks ago" names no day."""
    if unit[0] == "y":
        return _iso(written.year + steps)
    if unit[0] == "m":
        year, month = divmod(written.year * 12 + written.month - 1 + steps, 12)
        return _iso(year, month + 1)
    try:
        day = written + timedelta(days=steps * (1 if unit[0] == "d" else 7))
    except OverflowError:
        return None
    return day.isoformat()[: 10 if unit[0] == "d" else 7]
