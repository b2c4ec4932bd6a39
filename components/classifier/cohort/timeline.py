"""Chooses the notes of a patient that may be read: those before the event, and before a landmark common to all."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from ocpipe.components.classifier.cohort.cells import cell_key
from ocpipe.components.classifier.cohort.examples import StudyNote
from ocpipe.components.classifier.study.settings import Timeline
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.dates import DateColumn
from ocpipe.pipeline.note import is_placeholder

# For each column, the filled cells by the notes' patient_key.
PatientCells = dict[str, dict[str, str]]

# Why a note is not read.
UNDATED = "no date"
TOO_LATE = "on or after the cut-off or the landmark"
# Why none of a patient's notes is.
NO_START = "no start date"
EARLY_EVENT = "the event precedes the landmark"
EARLY_LAST_CONTACT = "the last contact precedes the landmark"
NO_NOTES = "no dated note before the cut-off or the landmark"


class Cut(NamedTuple):
    """A patient's notes in date order, the others counted by reason, and why the patient is left out, if so."""

    notes: list[StudyNote]
    notes_left_out: Counter[str]
    patient_left_out: str | None = None


def patient_cells(notes: Iterable[StudyNote], columns: Sequence[str]) -> PatientCells:
    """Returns each patient's one value in each column, and refuses a patient whose notes disagree."""
    found: PatientCells = {column: {} for column in columns}
    for note in notes:
        for column, cells in found.items():
            cell = note.cells.get(column)
            if cell and cell_key(cell) != cell_key(cells.setdefault(note.patient_key, cell)):
                raise OcpipeError(
                    f"The notes of {note.patient_key} differ in the column '{column}', where a patient has one value. "
                    "Make them agree, or give the column in a second table with a row for each patient."
                )
    return found


class PatientDates:
    """Every patient's dates in the columns of a timeline. Day and month are told apart for a column as a whole."""

    def __init__(self, timeline: Timeline, cells: PatientCells, date_order: str | None) -> None:
        self._timeline = timeline
        self._dates = {column: _parse_dates(cells[column], column, date_order) for column in timeline.columns}

    def cutoff(self, patient_key: str) -> str | None:
        day = self._date(self._timeline.cutoff, patient_key)
        return day and _first_day(day)

    def cut(self, notes: Iterable[StudyNote], outcome_needed: bool) -> Cut:
        """Cuts one patient's notes. Without `outcome_needed`, follow-up may end before the landmark."""
        notes = sorted(notes, key=lambda note: (not note.date, note.date or "", note.note_id))
        if not self._timeline.cuts:
            return Cut(notes, Counter())
        days = [note.date for note in notes if note.date]
        left_out = Counter({UNDATED: len(notes) - len(days)})
        end, reason = self._end(notes[0].patient_key, days, outcome_needed)
        if reason:
            return Cut([], left_out, reason)
        kept = [note for note in notes if note.date and (end is None or _surely_before(note.date, end))]
        left_out[TOO_LATE] = len(days) - len(kept)
        return Cut(kept, left_out, None if kept else NO_NOTES)

    def _end(self, patient_key: str, note_days: Sequence[str], outcome_needed: bool) -> tuple[str | None, str | None]:
        """Returns the first day whose notes may not be read, and why the patient is left out. Either may be None."""
        timeline, cutoff = self._timeline, self.cutoff(patient_key)
        if not timeline.landmark_days:
            return cutoff, None
        if not (start := self._date(timeline.start, patient_key) if timeline.start else min(note_days, default=None)):
            return None, NO_START
        landmark = _days_later(_first_day(start), timeline.landmark_days)
        if cutoff and cutoff < landmark:
            return None, EARLY_EVENT
        last_known = max(self._date(timeline.last_contact, patient_key) or "", cutoff or "", *note_days)
        if outcome_needed and last_known < landmark:
            return None, EARLY_LAST_CONTACT
        return landmark, None

    def _date(self, column: str | None, patient_key: str) -> str | None:
        return self._dates[column].get(patient_key) if column else None


def _first_day(day: str) -> str:
    """Completes a year, or a year and month, to its first day."""
    return f"{day}-01-01"[:10]


def _surely_before(day: str, end: str) -> bool:
    return f"{day}-99-99"[:10] < end


def _days_later(day: str, days: int) -> str:
    start = date.fromisoformat(day)
    return (start + min(timedelta(days), date.max - start)).isoformat()


def _parse_dates(cells: Mapping[str, str], column: str, order: str | None) -> dict[str, str]:
    """Returns each patient's cell as an ISO date. A placeholder, such as 9999-12-31, is no date."""
    place = f"the column '{column}' of "
    parser = DateColumn(order, lambda: ((place + patient_key, cell) for patient_key, cell in cells.items()))
    dates = {}
    for patient_key, cell in cells.items():
        try:
            dates[patient_key] = parser.parse(cell)
        except ValueError:
            raise OcpipeError(f"In {place}{patient_key} is something that is not a date. Write YYYY-MM-DD.") from None
    return {patient_key: day for patient_key, day in dates.items() if not is_placeholder(day)}
