"""Summarizes a run: three tables, and a page for each patient."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from ocpipe.patients.folder import PAGES, check_nothing_is_lost, move_in
from ocpipe.patients.pages.index import PatientIndex
from ocpipe.patients.patient import Patient, summarize_patient
from ocpipe.patients.tables import HEADERS, table_rows
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_store import RecordStore


@dataclass
class Totals:
    notes: int = 0
    patients: int = 0
    tumours: int = 0
    with_conflicts: int = 0
    without_patient: int = 0
    without_date: int = 0
    has_values: bool = False
    has_findings: bool = False

    def add(self, patient: Patient) -> None:
        self.patients += 1
        self.tumours += len(patient.tumours)
        self.with_conflicts += sum(row.is_in_doubt for row in patient.tumours)
        for note in patient.notes:
            self.notes += 1
            self.without_patient += not note.record["patient_id"]
            self.without_date += not note.date
            self.has_values |= bool(note.record["values"])
            self.has_findings |= any(note.record[kind] for kind in ("frames", "mentions", "values"))


def write_summary(records: Iterable[Record], folder: Path, pages: bool = True) -> Totals:
    """An earlier summary in `folder` is replaced only once the new one is whole."""
    check_nothing_is_lost(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".summary-", dir=folder) as name:
        draft = Path(name)
        with closing(RecordStore(draft / "notes.sqlite")) as store:
            totals = _write(_patients(records, store), draft, pages)
        if totals.notes and not totals.has_findings:
            raise OcpipeError(
                "The run holds no frames, concepts or values. Process the notes with --descriptor frames.yaml."
            )
        move_in(draft, folder)
    return totals


def _patients(records: Iterable[Record], store: RecordStore) -> Iterator[Patient]:
    """Only one patient's notes are in memory at a time. A note without a patient id is its own patient."""
    for record in records:
        store.add(f"{record['patient_id']}\tpatient" if record["patient_id"] else f"{record['note_id']}\tnote", record)
    for key in store.sorted_keys():
        yield summarize_patient(key.rpartition("\t")[0], store.get(key))


def _write(patients: Iterable[Patient], folder: Path, pages: bool) -> Totals:
    totals = Totals()
    index = PatientIndex(folder / PAGES) if pages else None
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("w", encoding="utf-8", newline="")) for name in HEADERS}
        for name, header in HEADERS.items():
            files[name].write(csv_line(header))
        for patient in patients:
            for name, cells in table_rows(patient):
                files[name].write(csv_line(cells))
            if index:
                index.add(patient)
            totals.add(patient)
    if index:
        index.write()
    return totals
