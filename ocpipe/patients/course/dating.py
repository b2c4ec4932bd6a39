"""Settles the date of something that several events tell of."""

from collections import Counter
from collections.abc import Iterable

from ocpipe.patients.course.events import Event
from ocpipe.patients.model import Cell, When
from ocpipe.pipeline.partial_date import PartialDate

SAME_OCCASION_DAYS = 45


def first_date(events: list[Event]) -> When | None:
    dates = [when for event in events if (when := found_on(event))]
    return earliest(dates) if dates else None


def earliest(dates: list[When]) -> When:
    """Of the dates that may be the first, a stated one wins over a bound, and then the more exact one."""
    first = min(dates, key=lambda when: when.date.last)
    rivals = [when for when in dates if when.date.overlaps(first.date)]
    return min(rivals, key=lambda when: (when.is_bound, -when.date.precision, when.date))


def agreed_date(dates: list[When]) -> tuple[When, list[When]]:
    """Of the dates that are stated for one occasion, the one that most agree with, and those that contradict it."""
    counts = Counter(when.date for when in dates)
    votes = {date: sum(count for other, count in counts.items() if other.overlaps(date)) for date in counts}
    exact = [when for when in dates if not any(_refines(other, when.date) for other in counts)]
    best = min(exact, key=lambda when: (-votes[when.date], when.date))
    return best, list({when.date: when for when in reversed(exact) if not when.date.overlaps(best.date)}.values())


def date_cells(column: str, when: When | None, conflicts: Iterable[When] = ()) -> dict[str, Cell]:
    if when is None:
        return {}
    evidence = when.cell.evidence
    return {
        column: Cell(when.date, evidence, [other.cell for other in conflicts]),
        f"{column}_is_bound": Cell(int(when.is_bound)),
    }


def stated_dates(events: Iterable[Event]) -> list[When]:
    return [event.start for event in events if event.start]


def _refines(date: PartialDate, other: PartialDate) -> bool:
    return date.precision > other.precision and date.overlaps(other)


def found_on(event: Event) -> When | None:
    """A report's own finding is of the report's date, and not merely no later."""
    when = event.when
    return when._replace(is_bound=False) if when and event.is_reported else when
