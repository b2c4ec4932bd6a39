"""The steps that make a patient's summary from the records of their notes."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ocpipe.patients.chart import ChartNote, chart_of
from ocpipe.patients.choosing import choose_values
from ocpipe.patients.completion import Completer
from ocpipe.patients.course import trace_course
from ocpipe.patients.diagnosis_dates import RegistryDate, apply_diagnosis_dates
from ocpipe.patients.model import Cell, Patient
from ocpipe.patients.settings import Settings
from ocpipe.patients.snapshot import Snapshot
from ocpipe.patients.tumours import link_tumours
from ocpipe.patients.verdicts.applying import apply_verdicts
from ocpipe.patients.verdicts.verdict import Outcome, Status, Verdict
from ocpipe.pipeline.batch import cause_of
from ocpipe.pipeline.record import Record


class PatientInput(NamedTuple):
    """All that a patient's summary depends on, besides the settings."""

    patient_id: str
    records: list[Record]
    notes_missing: int = 0
    dates: Sequence[RegistryDate] = ()
    verdicts: Sequence[Verdict] = ()


class Summarizer:
    """Summarizes batches of patients."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._completer = Completer(settings)

    def __call__(self, batch: Sequence[PatientInput]) -> list[Patient]:
        """A patient whose summary fails gets a row that says so, and the others go on."""
        batch = [each._replace(records=self._counted(each.records)) for each in batch]
        self._completer.prepare(record for each in batch for record in each.records)
        return self._complete_and_summarize(batch)

    def _counted(self, records: list[Record]) -> list[Record]:
        return [record for record in records if not self._settings.options.leaves_out(record["note_type"])]

    def _complete_and_summarize(self, batch: Sequence[PatientInput]) -> list[Patient]:
        """The annotators are quickest on many notes at once, so patients are taken singly only to find one at fault."""
        try:
            records = iter(self._completer.complete([record for each in batch for record in each.records]))
            return [self._summarize(each._replace(records=list(islice(records, len(each.records))))) for each in batch]
        except Exception as error:
            if len(batch) == 1:
                return [failed_patient(batch[0], error)]
        return [patient for each in batch for patient in self._complete_and_summarize([each])]

    def _summarize(self, given: PatientInput) -> Patient:
        notes = chart_of(given.records, self._settings.options.section_names)
        patient = Patient(_counts(notes, given.notes_missing), patient_id=given.patient_id, notes=notes)
        if notes:
            self._read_chart(patient, given.dates)
        apply_verdicts(patient, given.verdicts, self._settings.crosswalk)
        return patient

    def _read_chart(self, patient: Patient, dates: Sequence[RegistryDate]) -> None:
        patient.tumours, patient.not_counted = link_tumours(patient.notes)
        for number, tumour in enumerate(patient.tumours, 1):
            tumour.number = number
            choose_values(tumour, self._settings.crosswalk)
        apply_diagnosis_dates(patient.tumours, dates)
        patient.cells["tumors"] = Cell(len(patient.tumours))
        trace_course(patient)


def failed_patient(given: PatientInput, error: Exception) -> Patient:
    """The patient keeps a row, so that a cohort does not lose them unseen. All their notes count as missing."""
    cells = _counts([], len(given.records) + given.notes_missing) | {"error": Cell(cause_of(error))}
    patient = Patient(cells, patient_id=given.patient_id, notes=[])
    patient.machine = Snapshot.of(patient)
    detail = "The patient could not be summarized."
    patient.verdicts = [Outcome(verdict, Status.UNMATCHED, detail=detail) for verdict in given.verdicts]
    return patient


def _counts(notes: list[ChartNote], notes_missing: int) -> dict[str, Cell]:
    cells = {"notes": Cell(len(notes)), "notes_missing": Cell(notes_missing)}
    if dates := [note.date for note in notes if note.date]:
        cells |= {"first_note_date": Cell(dates[0]), "last_note_date": Cell(dates[-1])}
    return cells
