"""Gives each event its date: the one that is stated, that of its line, or one counted from an earlier event."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from ocpipe.components.frames.events.intervals import Interval, MonthAlone, read_interval, read_month_alone
from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.overlaps import Overlaps
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT, SUSPECTED

_NO_EVENTS_DATE = re.compile('"(?:birth|received|reported)"').search
_JOINS_RANGE = re.compile(r"\s*(?:[-–—~]+>?|to|through|thru|until|till)\s*", re.IGNORECASE).fullmatch
_BULLET = re.compile(r"[\s\-–*•·>#(\[]*(?:\d\d?[.)]\s+)?").fullmatch
_LEADS_IN = re.compile(r"\b(?:after|within|following|at)\s+(?:the\s+)?\Z", re.IGNORECASE).search
_SHORT_DATE = re.compile(r"(\d\d?)/(\d\d?)").fullmatch
_LASTING = ("drug", "radiation")
_HAPPENED = (FACT, SUSPECTED)
_LONGEST_ENTRY = 300  # characters of a line in a treatment history
_LONGEST_STEP = 400  # characters from the last dated event, within which "later" still counts from it
_RECENT = 120  # days from the note, within which "3/14" is surely a day and not March 2014
_LOOKED_BACK = 200  # events


def link_dates(document: Document, events: Sequence[Annotation]) -> None:
    dates = [v for v in document.select(own.VALUE) if v.kind == "date" and not _NO_EVENTS_DATE(v.details or "")]
    stated = _StatedDates(document.text, dates)
    relative = [(event, element) for event in events for element in stated.link(event)]
    _date_reasons(events)
    if relative:
        story = _Story(document, events)
        for event, element in relative:
            story.link(event, element)


def _date_reasons(events: Sequence[Annotation]) -> None:
    """The progression for which a drug was stopped came at its end, not on the date that they share a line with."""
    ended = [event for event in events if event.date and event.endDate]
    overlaps = Overlaps(list(events) if ended else [])
    for drug in ended:
        for reason in (element for element in members(drug.frameElements) if element.role == "WHY"):
            for event in overlaps.over(reason):
                if event.date == drug.date and _has_role(drug, "STOP"):
                    event.date = drug.endDate


def _has_role(event: Annotation, role: str) -> bool:
    return any(element.role == role for element in members(event.frameElements))


class _StatedDates:
    def __init__(self, text: str, dates: list[Annotation]) -> None:
        self._text = text
        self._dates = Overlaps(dates)
        self._ranges: dict[int, tuple[Annotation, Annotation]] = {}
        for start, end in pairwise(dates):
            if _JOINS_RANGE(text, start.end, end.begin) and "\n" not in text[start.end : end.begin]:
                self._ranges[id(start)] = self._ranges[id(end)] = start, end
        self._any = bool(dates)

    def link(self, event: Annotation) -> list[Annotation]:
        """Sets the dates that the text states, and returns the event's other DATE and END elements."""
        elements = [element for element in members(event.frameElements) if element.role in ("DATE", "END")]
        entry = self._date_of_entry(event) if self._any else None
        others = []
        for element in elements:
            if not (found := self._dates.over(element)):
                others.append(element)
            elif not self._is_on_another_entry(found[0], event):
                self._set(event, element.role, found[0])
        if entry and event.modality in _HAPPENED and not (others or event.date or event.endDate):
            is_stopped = _has_role(event, "STOP") and not _has_role(event, "START")
            self._set(event, "END" if is_stopped else "DATE", entry)
        return others

    def _set(self, event: Annotation, role: str, date: Annotation) -> None:
        if event.frame in _LASTING and (both := self._ranges.get(id(date))):
            event.date, event.endDate = event.date or both[0].value, event.endDate or both[1].value
        elif role == "END":
            event.endDate = event.endDate or date.value
        else:
            event.date = event.date or date.value

    def _date_of_entry(self, inside: Annotation) -> Annotation | None:
        """Returns the date that opens the line of a treatment history, if the line has no other but its range's end."""
        begin = self._text.rfind("\n", max(inside.begin - _LONGEST_ENTRY, 0), inside.begin) + 1
        if inside.begin - begin > _LONGEST_ENTRY or not (dates := self._dates.between(begin, inside.end)):
            return None
        first = dates[0]
        is_entry = _BULLET(self._text, begin, first.begin) and first.details is None
        return first if is_entry and len(dates) <= 1 + (id(first) in self._ranges) else None

    def _is_on_another_entry(self, date: Annotation, event: Annotation) -> bool:
        """Whether a line break parts them, and the later of the two is on a line that opens with a date of its own."""
        first, last = sorted((date, event), key=lambda each: each.begin)
        if self._text.find("\n", first.end, last.begin) < 0 or not self._date_of_entry(last):
            return False
        return last is event or self._date_of_entry(event) is not None


class _Story:
    """The events that happened, in the order in which the note tells them."""

    def __init__(self, document: Document, events: Sequence[Annotation]) -> None:
        self._text = document.text
        self._written, self._day_first = PartialDate.parse(document.date), bool(document.day_first)
        times = sorted(
            (e for event in events for e in members(event.frameElements) if e.role in ("DATE", "END")),
            key=lambda element: element.begin,
        )
        within_times = Overlaps(times)
        # The "surgery" of "6 months after surgery" only refers to one that was told before.
        self._told = [event for event in events if event.modality in _HAPPENED and not within_times.over(event)]
        self._begins = [event.begin for event in self._told]
        self._all = Overlaps(list(events))

    def link(self, event: Annotation, element: Annotation) -> None:
        feature = "endDate" if element.role == "END" else "date"
        if getattr(event, feature):
            return
        lead = _LEADS_IN(self._text, max(element.begin - 16, 0), element.begin)
        words = self._text[lead.start() if lead else element.begin : element.end].lower()
        stop = bisect_left(self._begins, min(event.begin, element.begin))
        earlier = self._told[max(stop - _LOOKED_BACK, 0) : stop][::-1]
        date = None
        if self._written and (short := _SHORT_DATE(self._text, element.begin, element.end)):
            date = _near(self._written, short, self._day_first, event.modality in _HAPPENED)
        elif (month := read_month_alone(words)) and not self._written:
            date = _in_year_of(next(filter(None, map(_last_date, earlier)), None), month)
        elif interval := read_interval(words):
            date = self._counted(event, element, interval, earlier)
        if date and PartialDate.parse(str(date)):
            setattr(event, feature, str(date))

    def _counted(
        self, event: Annotation, element: Annotation, interval: Interval, earlier: list[Annotation]
    ) -> PartialDate | None:
        named = next((each for each in self._all.over(element) if each is not event), None)
        since = named.frame if named else interval.since
        if interval.days < 0 and not since:
            return _shifted(self._written, interval)
        if element.role == "END" and event.date and not interval.from_end and since in (None, event.frame):
            return _shifted(PartialDate.parse(event.date), interval)
        anchor = _named_anchor(since, named, interval, earlier) if since else _previous(event, element, earlier)
        if anchor is None:
            return None
        if element.role == "DATE" and not interval.from_end:
            event.after, event.daysAfter = anchor, interval.days
        if interval.from_end and anchor.frame in _LASTING:
            return _shifted(PartialDate.parse(anchor.endDate), interval)
        return _shifted(PartialDate.parse(anchor.date) if since else _last_date(anchor), interval)


def _previous(event: Annotation, element: Annotation, earlier: list[Annotation]) -> Annotation | None:
    """Returns the last dated event if it is near, or else the last event."""
    begin = min(event.begin, element.begin)
    near = (each for each in earlier if begin - each.begin < _LONGEST_STEP and _last_date(each))
    return next(near, earlier[0] if earlier else None)


def _named_anchor(
    since: str, named: Annotation | None, interval: Interval, earlier: list[Annotation]
) -> Annotation | None:
    """Returns the event that "the first operation" or "starting erlotinib" refers to, a dated mention of it if any."""
    candidates = [each for each in earlier if each.frame == since]
    if named is not None and (concept := _concept(named)):
        candidates = [each for each in candidates if _concept(each) == concept] or candidates
    if interval.from_first or since == "cancer":
        candidates.reverse()
    return next((each for each in candidates if each.date), candidates[0] if candidates else None)


def _concept(event: Annotation) -> str | None:
    concepts = members(event.mention.ontologyConceptArr) if event.mention is not None else []
    return concepts[0].code if concepts else None


def _last_date(event: Annotation) -> PartialDate | None:
    return PartialDate.parse(event.endDate or event.date)


def _shifted(start: PartialDate | None, interval: Interval) -> PartialDate | None:
    """Returns a date that is no more exact than the start and the interval's unit allow."""
    if start is None:
        return None
    precision = min(start.precision, 3 if interval.unit < 7 else 2 if interval.unit < 365 else 1)
    day = start.middle + timedelta(days=interval.days)
    return PartialDate(*(day.year, day.month, day.day)[:precision])


def _near(written: PartialDate, short: re.Match[str], day_first: bool, is_past: bool) -> PartialDate | None:
    """Returns the day of "CT 10/3", if it lies shortly before the note, or for a plan shortly after it."""
    month, day = short.groups()[:: -1 if day_first else 1]
    for year in (written.year - 1, written.year, written.year + 1):
        date = PartialDate.parse(f"{year}-{month}-{day}")
        if date and date.day and 0 <= written.days_until(date) * (-1 if is_past else 1) <= _RECENT:
            return date
    return None


def _in_year_of(last: PartialDate | None, alone: MonthAlone) -> PartialDate | None:
    """A story moves forward, so a month before that of its last date lies in the next year."""
    if last is None:
        return None
    years_on = int(alone.month < last.month) if alone.years_on is None else alone.years_on
    return PartialDate(last.year + years_on, alone.month, alone.day)
