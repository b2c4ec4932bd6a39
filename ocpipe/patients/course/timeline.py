"""The timeline: one entry for each thing that happened, however often it was told, in an order that the notes allow."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from ocpipe.patients.course.dating import SAME_OCCASION_DAYS, agreed_date, first_date, stated_dates
from ocpipe.patients.course.events import TREATMENTS, Event, Order, between, evidence_of
from ocpipe.patients.model import TimelineEntry, Tumour, When
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem import own

# Two dates for one of these are two operations. An organ is taken out only once, so its two dates are a conflict.
_REPEATABLE = (
    *("excision", "resection", "lumpectomy", "surgery", "dissection", "craniotomy", "debulking"),
    *("hepatectomy", "segmentectomy", "metastasectomy", "lymphadenectomy", "polypectomy"),
)
_SAME_OPERATION = {"partial mastectomy": "lumpectomy", "breast-conserving surgery": "lumpectomy"}
_SAME_OPERATION_DAYS = 7
_FINDINGS = ("response", "stable", "disease_free")


@dataclass
class Placed:
    """An entry with its place in time."""

    order: Order
    entry: TimelineEntry


@dataclass
class _Occasion:
    """The events that tell of one thing. `kind` and `side` are empty until one of them names it."""

    events: list[Event]
    kind: str = ""
    side: str = ""

    @property
    def order(self) -> Order:
        return self.events[0].order

    def fits(self, kind: str, side: str) -> bool:
        return len({kind, self.kind} - {""}) < 2 and {side, self.side} != {"left", "right"}


def occasions(events: list[Event], breaks: list[Event]) -> list[list[Event]]:
    """Groups the events that tell of one occasion. `breaks` are those after which an undated one tells of a new one."""
    found: list[_Occasion] = []
    for event in sorted(events, key=lambda each: (each.start is None, each.order)):
        kind, side = _kind(event), event.side or ""
        fitting = [each for each in found if each.fits(kind, side)]
        is_unique = event.type == "death" or (event.type == "surgery" and kind not in ("", *_REPEATABLE))
        same = next((each for each in fitting if is_unique and each.kind == kind), None)
        same = same or (_same_date(event, fitting) if event.start else _retold(event, fitting, breaks))
        if same is None:
            found.append(same := _Occasion([]))
        same.events.append(event)
        same.kind, same.side = same.kind or kind, same.side or side
    return [each.events for each in sorted(found, key=attrgetter("order"))]


def _same_date(event: Event, found: list[_Occasion]) -> _Occasion | None:
    most = _SAME_OPERATION_DAYS if event.type == "surgery" else SAME_OCCASION_DAYS
    for occasion in reversed(found):
        one, other = sorted(when.date for when in stated_dates((event, occasion.events[0])))
        if one.overlaps(other) or one.days_until(other) <= most:
            return occasion
    return None


def _retold(event: Event, found: list[_Occasion], breaks: list[Event]) -> _Occasion | None:
    """The latest occasion before it, unless that is over. Failing that, a dated one that its note may look back on."""
    if earlier := [each for each in found if each.order <= event.order]:
        latest = max(earlier, key=attrgetter("order"))
        return None if _is_news(event) and between(breaks, latest.order, event.order) else latest
    last_day = event.note.date.last.toordinal() + SAME_OCCASION_DAYS if event.note.date else math.inf
    later = (each for each in found if each.order.day <= last_day)
    return next((each for each in later if not between(breaks, event.order, each.order)), None)


def _is_news(event: Event) -> bool:
    """Whether an undated event may be a new one. A story moves forward, but visits recall old treatments."""
    if "recalled" in event.qualifiers:
        return False
    is_specimen = event.is_reported and event.note.record["note_kind"] == own.PATHOLOGY
    is_finding = event.type in _FINDINGS or (event.is_reported and event.type not in TREATMENTS)
    return not event.note.date or is_specimen or is_finding or "new" in event.qualifiers


def _kind(event: Event) -> str:
    """Which treatment it is: a modified radical mastectomy is a mastectomy, and "resected" may be any operation."""
    if event.type == "radiation":
        return "ablation" if "ablation" in event.qualifiers else "radiation"
    if event.type != "surgery" or not event.meaning.site:
        return ""
    words = _SAME_OPERATION.get(event.name, event.name).split()
    return next((word for word in reversed(words) if word.endswith("ectomy") or word in _REPEATABLE), words[-1])


def entry_of(group: list[Event], detail: str | None = None, entry_type: str | None = None) -> Placed:
    """Of several dates for one operation or death the most agreed wins, and the others are conflicts."""
    first, stated = group[0], stated_dates(group)
    when, conflicts = first_date(group), list[When]()
    if first.type in ("surgery", "death", "transplant", "radiation"):
        when = min(filter(None, (event.when for event in group)), key=lambda each: each.date.last, default=None)
    if stated and first.type in ("surgery", "death"):
        when, conflicts = agreed_date(stated)
    elif stated and first.type == "radiation":
        when = first_date([event for event in group if event.start])
    entry = TimelineEntry(entry_type or first.type, detail, when, evidence_of(group), first.tumour, conflicts)
    return Placed(min(event.order for event in group), entry)


def operation_name(group: list[Event]) -> str:
    """The most exact of its names, with its side."""
    named = [event for event in group if event.meaning.category == "surgery"]
    best = max(named, key=lambda event: (bool(event.meaning.site), event.is_reported, len(event.name)), default=None)
    name = best.name if best else "surgery"
    sides = Counter(event.side for event in group if event.side)
    return " ".join([*(side for side, _ in sides.most_common(1) if side not in name), name])


def radiation_name(group: list[Event]) -> str:
    names = (
        event.name for event in group if event.meaning.category and event.meaning.concept != "therapy:chemoradiotherapy"
    )
    return max(names, key=len, default="ablation" if "ablation" in group[0].qualifiers else "radiation therapy")


def diagnoses(tumours: list[Tumour], events: list[Event]) -> Iterator[Placed]:
    """A diagnosis comes before all that happened to its tumour, whenever a note first tells of it."""
    for tumour in tumours:
        cell = tumour.cells.get("first_date") or next(iter(tumour.cells.values()), None)
        evidence = cell.evidence if cell else []
        when = None
        if cell and isinstance(cell.value, PartialDate):
            when = When(cell.value, next(iter(evidence), None), tumour.value("first_date_basis") == "no later than")
        orders = [event.order._replace(begin=-1) for event in events if event.tumour is tumour]
        orders += [Order(when.date.first.toordinal(), -1, -1)] if when else []
        yield Placed(
            min(orders, default=Order(0, -1, -1)),
            TimelineEntry("diagnosis", tumour.description, when, evidence, tumour),
        )


def in_order(placed: list[Placed]) -> list[TimelineEntry]:
    """By date where it is known, else as told. What is known only to be by some day comes before what was on it."""

    def key(each: Placed) -> tuple[bool, int, bool, Order]:
        when = each.entry.when
        day = each.order.day
        if when and (not when.is_bound or when.date.last.toordinal() < day) and each.entry.type != "diagnosis":
            day = min(max(day, when.date.first.toordinal()), when.date.last.toordinal())
        is_by_that_day = bool(when and when.is_bound and when.date.first.toordinal() <= day)
        return each.entry.type == "death", day, not is_by_that_day and each.entry.type != "diagnosis", each.order

    return [each.entry for each in sorted(placed, key=key)]
