"""What a patient gives to the curve of time to recurrence."""

from typing import NamedTuple

from ocpipe.patients.model import Patient, Row
from ocpipe.pipeline.partial_date import PartialDate


class FollowUp(NamedTuple):
    """The days from the diagnosis to the recurrence or to censoring, or else why the patient is left out."""

    days: int | None = None
    left_out: str | None = None


def follow_up(patient: Patient) -> FollowUp:
    """A date that is known only to the month or the year counts from its middle.

    The recurrence is a column of the patient, so with several tumours it has no certain beginning.
    """
    if len(patient.tumours) != 1:
        return FollowUp(left_out="several tumours" if patient.tumours else "no tumour")
    tumour, has_recurred = patient.tumours[0], patient.value("recurrence") == 1
    if not has_recurred and patient.value("never_disease_free"):
        return FollowUp(left_out="never free of disease")
    diagnosed = _date(tumour, "first_date")
    if not diagnosed or tumour.value("first_date_basis") == "no later than":
        return FollowUp(left_out="no date of diagnosis")
    end = _date(patient, "recurrence_date") if has_recurred else _last_contact(patient)
    if not end:
        return FollowUp(left_out="no date of recurrence" if has_recurred else "no date of follow-up")
    days = diagnosed.days_until(end)
    if end.is_before(diagnosed) or (has_recurred and days <= 0):
        return FollowUp(left_out="dates out of order")
    return FollowUp(max(days, 0))


def _last_contact(patient: Patient) -> PartialDate | None:
    """A recurrence counts from any note, so time without one counts up to the last note too, and not past death."""
    known = (_date(patient, column) for column in ("last_note_date", "last_disease_free_date"))
    return _date(patient, "death_date") or max(filter(None, known), default=None)


def _date(row: Row, column: str) -> PartialDate | None:
    value = row.value(column)
    return value if isinstance(value, PartialDate) else None
