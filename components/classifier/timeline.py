"""Which of a patient's notes may be read: those before the event, and before a landmark that is the same for all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.dates import DateColumn

Dates = Mapping[str | None, str]

LONGEST_LANDMARK = 36_500
NO_START = "Patients left out: no start date"
EARLY_EVENT = "Patients left out: the event precedes the landmark"
EARLY_LAST_CONTACT = "Patients left out: the last contact precedes the landmark"


@dataclass
class Timeline:
    """The names of date columns. Without `start` or `last_contact`, the first or last dated note stands in."""

    cutoff: str | None = None
    start: str | None = None
    last_contact: str | None = None
    landmark_days: int | None = None

    def __post_init__(self) -> None:
        if self.landmark_days is not None and not 0 < self.landmark_days <= LONGEST_LANDMARK:
            raise OcpipeError(f"landmark_days must be from 1 to {LONGEST_LANDMARK}, or null for no landmark.")

    @property
    def cuts(self) -> bool:
        return bool(self.cutoff or self.landmark_days)

    @property
    def columns(self) -> list[str]:
        return list(filter(None, [self.cutoff, self.start, self.last_contact] if self.landmark_days else [self.cutoff]))

    def end(self, dates: Dates, note_dates: Sequence[str], outcome_needed: bool) -> tuple[str | None, str | None]:
        """The first day whose notes may not be read, if there is one; and why the patient is left out, if so.

        Without `outcome_needed`, as in prediction, a patient need not have been followed up to the landmark.
        """
        cutoff = first_day(dates[self.cutoff]) if self.cutoff in dates else None
        if not self.landmark_days:
            return cutoff, None
        if not (start := dates.get(self.start) if self.start else min(note_dates, default=None)):
            return None, NO_START
        days = min(timedelta(self.landmark_days), date.max - date.fromisoformat(first_day(start)))
        landmark = (date.fromisoformat(first_day(start)) + days).isoformat()
        if cutoff and cutoff < landmark:
            return None, EARLY_EVENT
        if outcome_needed and max(dates.get(self.last_contact, ""), cutoff or "", *note_dates) < landmark:
            return None, EARLY_LAST_CONTACT
        return landmark, None


def first_day(day: str) -> str:
    """A date may be only a year, or a year and month."""
    return f"{day}-01-01"[:10]


def surely_before(day: str, end: str) -> bool:
    return f"{day}-99-99"[:10] < end


def parse_dates(cells: Mapping[str, str], column: str, order: str | None) -> dict[str, str]:
    """From each patient's cell to an ISO date."""
    places = {patient: f"the column '{column}' of patient {patient}" for patient in cells}
    parser = DateColumn(order, lambda: ((places[patient], cell) for patient, cell in cells.items()))
    dates = {}
    for patient, cell in cells.items():
        try:
            dates[patient] = parser.parse(cell)
        except ValueError:
            raise OcpipeError(f"In {places[patient]} is something that is not a date. Write YYYY-MM-DD.") from None
    return dates
