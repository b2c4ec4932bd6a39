"""Dates in figures: "2019-03-04", "3/4/19", "4/2018", "2012", and the short first end of "3/19-4/23/2019"."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from ocpipe.components.values.calendar_dates import RANGE, WrittenDate, full_year, latest_year
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import roman_number

_YEAR = r"(?:19|2[012])\d\d"  # De-identification moves dates as far as the year 2210.
# With 9 for every digit and / for every mark, a date has one of two shapes, whose literals `re` finds quickly.
_SHAPE = bytes.maketrans(b"012345678.-", b"999999999//")
_DATE_SHAPES = (re.compile(rb"9999"), re.compile(rb"/99?/99"))
_DATE = re.compile(
    rf"""(?=\d)(?:(?<![\w/\#])|(?<=-\d\d-\d\d/)|(?<=[ ]\d{{4}}/)(?={_YEAR}))(?<!\d[.,:])(?:
      (?P<iso_year>{_YEAR})(?P<dash>[\-/.])(?P<iso_month>[01]?\d)(?P=dash)(?P<iso_day>[0-3]?\d)(?:(?=t\d)|\b)
    | (?P<packed>{_YEAR}[01]\d[0-3]\d)(?:\d{{4}}|\d{{6}})?\b
    | (?P<first>[0-3]?\d)(?P<mark>[/\-.\\]|[ ]?[/\-][ ])(?P<second>[0-3]?\d)(?P=mark)
        (?P<year>{_YEAR}(?!\d)|\d\d\b)
    | (?P<own_month>[01]?\d)/(?P<first_day>[0-3]?\d)-(?P<last_day>[1-3]\d|0?\d)/(?P<own_year>{_YEAR})\b
    | (?P<roman_day>[0-3]?\d)[/\-.](?P<roman>i{{1,3}}|i[vx]|vi{{0,3}}|xi{{0,2}})[/\-.](?P<roman_year>{_YEAR})\b
    | (?P<month>[01]?\d)(?:[/\-]|-/|(?<=\d\d)\.)(?P<month_year>{_YEAR})\b
    | (?P<year_first>{_YEAR})(?:[/.](?P<late_month>0?[1-9]|1[0-2])|-(?P<iso_only_month>0[1-9]|1[0-2]))\b(?![/.\-]\d)
    | (?P<only_year>{_YEAR})\b
    )(?!/(?!{_YEAR})|%|[.,]\d|[ ]?(?:mg|mcg|ml|cc|gm?|grams?|c?gy|units?|iu|[cm]m|hours|hrs|k?cal\w*
                          |cells|[npu?]g|u|patients)\b)""",
    re.VERBOSE,
)
# A list of days, stains or stations: "days 1/8/15", "CK 5/6/14".
_LIST_BEFORE = re.compile(
    r"\b(?:d|days?|weeks?|months|cycles?|ck|(?:cyto)?keratins?|stations?|levels?|blocks?|cassettes?|slides?|exons?|codons?"
    r"|hpv|types?|chromosomes?|segments?|ribs?|scores?|doses?|images?|series|cd|grades?|apgars?|version"
    r"|gleason|ratio|gcs|trisomy|groups?|zones?|cores)[ #]*\Z"
)
_LIST_AFTER = re.compile(r" (?:of (?:each|every|a)\b|q ?\d|every\b|(?:day|week|month|year|cycle)s\b|o'? ?clock)")
_CODE_BEFORE = re.compile(r"(?:\d|\b[a-z]{1,3})-\Z")  # "S-2019-1234"
_NUMBER_LABEL = re.compile(r"\b(?:protocol|accession|case|lot|mrn|ref|id)(?: no| number)?[ #:]+\Z")
_DATE_BEFORE = re.compile(r"(?:\b(?:on|dated?|dob|from|since|until|collected|received|reported)[ :]+|(?:\A|\n) ?)\Z")
_FIRST_END = re.compile(rf"(?<![\w/.])(?P<first>[0-3]?\d)(?:[/.](?P<second>[0-3]?\d)\.?)?{RANGE}\Z")
_SHORT_LAST_YEAR = re.compile(r"-(\d\d)\b(?![/.\-]\d)")
_YEAR_CUE = re.compile(
    r"(?:\b(?:in|since|during|until|from|of|circa|around|early|late|mid|dx|diagnosed|year|cancer|ca|[a-z]+oma"
    r"|[a-z]+ectomy|[a-z]*therapy|chemo|radiation|leuka?emia|transplant|a?sct|bmt|excision|ablation|turbt|whipple"
    r"|surgery|resection|recurrence|dcis|xrt|relapsed|recurred|mets|metastas[ie]s|spring|summer|fall|autumn|winter"
    r"|between|before|after|(?:completed|started|stopped|finished|began|underwent|s/p)(?: [a-z\-/]+){0,2})[\s,:(\-]+"
    rf"|{_YEAR}(?:{RANGE}|/)|[a-z]\s[(\[] ?)\Z"
)
_RANGE_GOES_ON = re.compile(rf"{RANGE}(?:{_YEAR}|present|now|current)\b(?![.,]\d| ?(?:mg|ml|c?gy|units?)\b)|-\d\d\b")
_NOT_A_YEAR = re.compile(
    r"ajcc|uicc|edition|act of|amendments|et al|who\b|figo|guideline|asco|count|dose|level|suite|room|image"
    r"|series|\bext\b|\b(?:cea|psa|afp|ldh|hcg|ca[ \-]?\d\d+) (?:of|from|was|is)\b"
)
_OPENS_ENTRY = re.compile(
    r":| ?- ?[a-z]| (?!stag|who|figo|ajcc|[a-z ]{0,20}\b(?:street|st|road|rd|ave|avenue|drive|blvd)\b)[a-z]{3}"
)
_FORMAT = re.compile(r"(?P<day>dd[/.\-]mm|d/m/y|day/month)|mm[/.\-]dd|m/d/y|month/day")
# "1950 of the reads", "from 2010 to 1990 ng/mL"
_COUNTS_AFTER = re.compile(rf" of (?:the|these|\d)|(?<=from \d{{4}}){RANGE}[\d.,]+ ?(?:[mnpu]c?g|ml|c?gy|units?|i?u)\b")
_YEAR_FIRST = re.compile(r"\byy[/.\-]mm[/.\-]dd")
_EARLIEST_YEAR = 1920
_LONGEST_BEFORE_YEAR = len("12 / 31 / ")


def find_figures(layout: Layout) -> list[re.Match[str]]:
    """What is written like a date, and is no list or code."""
    found: list[re.Match[str]] = []
    shape, done = layout.low.encode().translate(_SHAPE), 0
    for start in sorted(each.start() for pattern in _DATE_SHAPES for each in pattern.finditer(shape)):
        figures = _figures_at(layout.low, start, done) if start >= done else None
        if figures:
            done = figures.end()
            if (found and found[-1].end() + 1 == figures.start()) or _is_date(layout, figures):
                found.append(figures)
    return found


def _figures_at(low: str, position: int, floor: int) -> re.Match[str] | None:
    found = _DATE.search(low, max(floor, position - _LONGEST_BEFORE_YEAR), position + 40)
    return found if found and found.start() <= position + 1 else None


def _is_date(layout: Layout, figures: re.Match[str]) -> bool:
    low, (begin, end) = layout.low, figures.span()
    if "/" not in figures[0] and layout.before(_CODE_BEFORE, begin, 6) and not layout.before(_FIRST_END, begin, 9):
        return False
    if layout.before(_NUMBER_LABEL, begin, 16):
        return False
    if not figures["first"] or len(figures["year"]) == 4:
        return True
    if layout.before(_LIST_BEFORE, begin, 16) or _LIST_AFTER.match(low, end):
        return False
    is_padded = len(figures[0]) == len("dd.mm.yy")
    return figures["mark"] == "/" or is_padded or bool(layout.before(_DATE_BEFORE, begin, 12))


def shows_day_first(layout: Layout, found: Sequence[re.Match[str]], named: Sequence[WrittenDate]) -> bool | None:
    """The order of day and month, if the note itself shows one order and not the other.

    It is shown by a date such as 25/03/2019, by "dd/mm/yy", by the same date with the name of its month, or by
    "9 April 2019" beside 10/04/2019.
    """
    pairs = [(int(figures["first"]), int(figures["second"])) for figures in found if figures["first"]]
    if not pairs:
        return None
    orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    orders = orders or {bool(shown["day"]) for shown in _FORMAT.finditer(layout.low)}
    if not orders:
        spelt = {(each.day, each.month) for each in named if each.day != each.month}
        orders = {True for pair in pairs if pair in spelt} | {False for pair in pairs if pair[::-1] in spelt}
    if not orders:
        months = {each.month for each in named if each.year and each.day and layout.low[each.begin].isdigit()}
        orders = {True for first, second in pairs if second in months and first not in months}
    return orders.pop() if len(orders) == 1 else None


def numeric_dates(
    layout: Layout, found: Sequence[re.Match[str]], day_first: bool | None, today: date | None
) -> Iterator[WrittenDate]:
    """Where the order is unknown, the month comes first, but for a date with stops: 03.04.2019 is 3 April."""
    done = 0
    years = [int(year) for figures in found if len(year := figures["iso_year"] or figures["year"] or "") == 4]
    latest = max([latest_year(today), *years])
    for figures in found:
        if figures["only_year"]:
            yield from _years(layout, figures, latest)
        elif figures["first_day"]:
            yield from _days_of_one_month(figures)
        elif figures["first"] and len(figures["year"]) == 2 and layout.before(_YEAR_FIRST, figures.start(), 30):
            year = full_year(figures["first"], today)
            yield WrittenDate(year, int(figures["second"]), int(figures["year"]), *figures.span())
        else:
            is_day_first = figures["mark"] == "." if day_first is None else day_first
            last = _parts(figures, is_day_first, today)
            opening = _FIRST_END.search(layout.low, max(done, figures.start() - 16), figures.start())
            if opening and figures["first"] and (first := _first_end(opening, figures, last)):
                yield first
            yield last
        done = figures.end()


def _parts(figures: re.Match[str], day_first: bool, today: date | None) -> WrittenDate:
    span = figures.span()
    if figures["iso_year"]:
        return WrittenDate(int(figures["iso_year"]), int(figures["iso_month"]), int(figures["iso_day"]), *span)
    if figures["roman"]:
        return WrittenDate(int(figures["roman_year"]), roman_number(figures["roman"]), int(figures["roman_day"]), *span)
    if packed := figures["packed"]:
        return WrittenDate(int(packed[:4]), int(packed[4:6]), int(packed[6:]), *span)
    if figures["first"]:
        month, day = int(figures["first"]), int(figures["second"])
        if month > 12 or (day <= 12 and day_first):
            month, day = day, month
        return WrittenDate(full_year(figures["year"], today), month, day, *span)
    month = int(figures["month"] or figures["late_month"] or figures["iso_only_month"])
    return WrittenDate(int(figures["month_year"] or figures["year_first"]), month, None, *span)


def _days_of_one_month(figures: re.Match[str]) -> Iterator[WrittenDate]:
    """Both ends of "3/19-23/2019". In "3/19-4/2019", where the days do not rise, the last end is a month."""
    year, month, first, last = map(int, figures.group("own_year", "own_month", "first_day", "last_day"))
    if first < last:
        yield WrittenDate(year, month, first, figures.start(), figures.end("first_day"))
        yield WrittenDate(year, month, last, figures.start("last_day"), figures.end())
    else:
        yield WrittenDate(year, last, None, figures.start("last_day"), figures.end())


def _first_end(opening: re.Match[str], figures: re.Match[str], last: WrittenDate) -> WrittenDate | None:
    """The "3/19" of "3/19-4/23/2019", or the "9" of "9-13/03/2012". It has the order of the range's last end."""
    is_day_first = last.day == int(figures["first"]) != last.month
    first, second = int(opening["first"]), opening["second"] and int(opening["second"])
    if second:
        month, day = (second, first) if is_day_first else (first, second)
        return WrittenDate(None, month, day, opening.start(), opening.end("second")).leading_to(last)
    is_day = is_day_first and first < (last.day or 0) and opening[0].endswith(f"{opening['first']}-")
    return WrittenDate(None, None, first, *opening.span("first")).leading_to(last) if is_day else None


def _opens_line(layout: Layout, position: int) -> bool:
    earlier = layout.written(position - 6, position).rstrip(" -*")
    return not earlier or earlier.endswith(("\n", "."))


def _years(layout: Layout, figures: re.Match[str], latest: int) -> Iterator[WrittenDate]:
    """A number is a year after a word such as "in" or "since", in a range, or where it opens a line."""
    low, year, (begin, end) = layout.low, int(figures[0]), figures.span()
    is_shifted = low.endswith("[ ", 0, begin) and low.startswith(" ]", end)
    if not is_shifted:
        opens_entry = _opens_line(layout, begin) and _OPENS_ENTRY.match(low, end)
        is_cued = opens_entry or layout.before(_YEAR_CUE, begin, 45) or _RANGE_GOES_ON.match(low, end)
        if not (is_cued and _EARLIEST_YEAR <= year <= latest + 5) or layout.before(_NOT_A_YEAR, begin, 22):
            return
        if _COUNTS_AFTER.match(low, end):
            return
    last = _SHORT_LAST_YEAR.match(low, end)
    if last and year < (last_year := year // 100 * 100 + int(last[1])) <= latest:
        yield WrittenDate(year, None, None, begin, end)
        yield WrittenDate(last_year, None, None, *last.span(1))
    elif not (low[end : end + 1] == "-" and low[end + 1 : end + 2].isdigit()) or _DATE.match(low, end + 1):
        yield WrittenDate(year, None, None, begin, end)
