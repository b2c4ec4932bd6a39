"""Dates that are counted from the note's own: "three years ago", "last October", "on 3/12"."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from ocpipe.components.values.calendar_dates import WrittenDate, full_year, iso_date
from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import count_of

_MONTH_CUE = re.compile(r"\b(in|on|since|until|last|next|this|early|late|mid)[ \-]\Z")
_FUTURE = re.compile(r"\b(?:will|schedul\w+|return|plan\w*|next|due|upcoming|follow[ \-]?up|rtc|repeat|until)\b")
_PAST = re.compile(r"\b(?:[a-z]+ed|was|were|had|underwent|began|s/p|post)\b")
_AMOUNTS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_AMOUNT = rf"\b(?P<amount>\d{{1,2}}|{'|'.join(_AMOUNTS)})[ \-](?P<unit>day|week|month|year|yr|mo|wk)s?"
_AGO = re.compile(rf"(?<![.\-/]){_AMOUNT} \Z")
_AHEAD = re.compile(rf"in {_AMOUNT}\b")
_NEIGHBOUR = re.compile(
    r"(?P<which>last|this|next) (?P<unit>week|month|year)\b|(?P<day>today|yesterday|tomorrow|this morning)"
)
_STEPS = {"last": -1, "this": 0, "next": 1, "yesterday": -1, "today": 0, "this morning": 0, "tomorrow": 1}
_RELATIVE_ANCHORS = Anchors(
    *(" ago ", " today ", " yesterday ", " tomorrow ", " this morning "),
    *(f" {which} {unit} " for which in ("last", "this", "next") for unit in ("week", "month", "year")),
    *(f" in {amount} {unit}" for amount in (*_AMOUNTS, *range(1, 25)) for unit in ("day", "week", "month", "year")),
)
_WHICH_YEAR = re.compile(r",? (?:of )?(this|last|next) year")
_ALSO_WORDS = ("may", "mar", "dec", "march")
_PAIR_ANCHORS = Anchors(*(f" {cue} {digit}" for cue in ("on", "in", "since", "until", "from") for digit in range(10)))
# "on 3/12" is a day, and "in 3/12" a month. "In 2/14 nodes" and "on 2/3 of the slides" are neither.
_PAIR = re.compile(
    r"(?P<cue>[a-z]+) (?P<first>\d\d?)/(?P<second>\d\d?)"
    r"(?=[\n,;)]|\Z| (?:and|with|when|which|that|at|for|after|she|he|showed|revealed|was|by)\b)"
)
_COUNTED_BEFORE = re.compile(
    r"(?:node|core|positive|involv|present|carcinoma|metasta|tumou?r|review|seen|pain)[^\n]*\Z"
)
_DAYS_BACK, _DAYS_AHEAD = 200, 120


def with_year(layout: Layout, written: WrittenDate, today: date) -> Value | None:
    """The date of a month without a year: the last such month, or the next where something is planned."""
    low, (_, month, day, begin, end) = layout.low, written
    cue, which_year = layout.before(_MONTH_CUE, begin, 7), _WHICH_YEAR.match(low, end)
    words = re.findall("[A-Za-z]{3,}", layout.cased[begin:end])
    is_capitalised = not words or words[-1][0].isupper()
    if not month or not (cue or which_year or (day and is_capitalised)):
        return None
    if words and words[0].lower() in _ALSO_WORDS and not words[0].istitle():
        return None
    which = cue[1] if cue else ""
    if which_year:
        year, end = today.year + _STEPS[which_year[1]], which_year.end()
    elif which == "this":
        year = today.year
    elif which == "next" or (which not in ("last", "since") and _is_planned(layout, begin)):
        year = today.year + ((month, day or 31) < (today.month, today.day))
    else:
        year = today.year - ((month, day or (32 if which == "last" else 1)) > (today.month, today.day))
    iso = iso_date(year, month, day)
    return Value("date", iso, begin, end, "relative") if iso else None


def pairs_of_figures(layout: Layout, today: date, day_first: bool) -> Iterator[Value]:
    """Dates such as "5/21", which may be a day near the note's date or a past month. Only one reading may fit."""
    for start in layout.starts(_PAIR_ANCHORS):
        pair = _PAIR.match(layout.low, start)
        if not pair or (pair["cue"] == "in" and layout.before(_COUNTED_BEFORE, start, 40)):
            continue
        first, second = int(pair["first"]), int(pair["second"])
        month, day = (second, first) if day_first else (first, second)
        near = None if pair["cue"] == "in" else _near_day(today, month, day, _is_planned(layout, start))
        past = iso_date(full_year(pair["second"], today), first) if len(pair["second"]) == 2 else None
        is_past = past and pair["cue"] != "on" and str(today.year - 30) <= past <= today.isoformat()
        if bool(near) != bool(is_past):
            yield Value("date", near or past or "", pair.start("first"), pair.end(), "relative")


def _near_day(today: date, month: int, day: int, is_planned: bool) -> str | None:
    earliest, latest = (0, _DAYS_AHEAD) if is_planned else (-_DAYS_BACK, 0)
    days = filter(None, (iso_date(today.year + step, month, day) for step in (-1, 0, 1)))
    return next((iso for iso in days if earliest <= (date.fromisoformat(iso) - today).days <= latest), None)


def _is_planned(layout: Layout, position: int) -> bool:
    begin = layout.clause_start(position, 80)
    if _FUTURE.search(layout.low, begin, position):
        return True
    # "Mammogram in March, and return in June" has no verb in the past.
    later = _FUTURE.search(layout.low, position, layout.clause_end(position, 60))
    return bool(later and not _PAST.search(layout.low, begin, later.start()))


def relative_dates(layout: Layout, today: date) -> Iterator[Value]:
    """Dates such as "three years ago", "yesterday" and "in 6 months"."""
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
        if iso := _shifted(today, steps, unit):
            yield Value("date", iso, *span, "relative")


def _shifted(today: date, steps: int, unit: str) -> str | None:
    """Weeks give a month: "three weeks ago" names no day."""
    if unit[0] == "y":
        return iso_date(today.year + steps)
    if unit[0] == "m":
        year, month = divmod(today.year * 12 + today.month - 1 + steps, 12)
        return iso_date(year, month + 1)
    try:
        day = today + timedelta(days=steps * (1 if unit[0] == "d" else 7))
    except OverflowError:
        return None
    return day.isoformat()[: 10 if unit[0] == "d" else 7]
