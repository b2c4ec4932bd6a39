"""Summarizes a run: three tables, and a page for each patient."""

import shutil
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from ocpipe.patients.pages.index import PatientIndex
from ocpipe.patients.patient import summarize_patient
from ocpipe.patients.spool import Spool
from ocpipe.patients.tables import HEADERS, table_rows
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.record import Record

PAGES = "summary"
_PAGE_MARK = '<meta name="generator" content="ocpipe'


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


def write_summary(records: Iterable[Record], folder: Path, pages: bool = True) -> Totals:
    """An earlier summary in `folder` is replaced only once the new one is whole."""
    _check_nothing_is_lost(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".summary-", dir=folder) as name:
        draft = Path(name)
        with closing(Spool(draft / "notes.sqlite")) as spool:
            spool.fill(records)
            totals = _write(spool, draft, pages)
        if not totals.has_findings and not totals.has_values and totals.notes:
            raise OcpipeError(
                "The run holds no frames, concepts or values. Process the notes with --descriptor frames.yaml."
            )
        if (folder / PAGES).exists():
            shutil.rmtree(folder / PAGES)
        for written in (*HEADERS, *([PAGES] if pages else [])):
            (draft / written).replace(folder / written)
    return totals


def _check_nothing_is_lost(folder: Path) -> None:
    """Users are likely to have a patients.csv of their own."""
    tables = [(folder / name, ",".join(header[:3])) for name, header in HEADERS.items()]
    pages = [
        (path, _PAGE_MARK) for path in (folder / PAGES, *(folder / PAGES).rglob("*")) if not path.name.startswith(".")
    ]
    for path, mark in tables + pages:
        if path.is_file() and mark.encode() not in _head(path):
            raise OcpipeError(
                f"{path} is not from an earlier summary, and would be lost. Move it, or give another --output."
            )


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1000)


def _write(spool: Spool, folder: Path, pages: bool) -> Totals:
    totals = Totals()
    index = PatientIndex(folder / PAGES) if pages else None
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("w", encoding="utf-8", newline="")) for name in HEADERS}
        for name, header in HEADERS.items():
            files[name].write(csv_line(header))
        for patient_id, records in spool.patients():
            patient = summarize_patient(patient_id, records)
            for name, cells in table_rows(patient):
                files[name].write(csv_line(cells))
            if index:
                index.add(patient)
            totals.notes += len(records)
            totals.patients += 1
            totals.tumours += len(patient.tumours)
            totals.with_conflicts += sum(bool(row.conflicts or row.guessed) for row in patient.tumours)
            totals.without_patient += sum(not record["patient_id"] for record in records)
            totals.without_date += sum(not note.date for note in patient.notes)
            totals.has_values |= any(record["values"] for record in records)
            totals.has_findings |= any(record["frames"] or record["mentions"] for record in records)
    if index:
        index.write()
    return totals
