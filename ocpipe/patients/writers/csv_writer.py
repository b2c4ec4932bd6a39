"""The tables as CSV files, which every summary has."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import orjson

from ocpipe.patients.model import Patient
from ocpipe.patients.snapshot import digest_of
from ocpipe.patients.stored import MACHINE_FILE, NOTES_FILE, machine_line
from ocpipe.patients.tables import TABLES, TableRow, columns_of, table_rows
from ocpipe.patients.verdicts.status import STATUS_FILE, status_lines
from ocpipe.patients.writers import PatientWriter, Rendered
from ocpipe.pipeline.formats.tables.safe_csv import csv_line, write_csv

# The columns of the tumours are known only once every patient is done, so that table is written last.
_TUMOURS = "tumors"


class CsvWriter(PatientWriter):
    outputs = (*(f"{table}.csv" for table in TABLES), NOTES_FILE, MACHINE_FILE, STATUS_FILE)

    def headers(self) -> Mapping[str, bytes]:
        headers = {f"{table}.csv": columns for table, columns in TABLES.items() if table != _TUMOURS}
        headers[NOTES_FILE] = ("patient_id", "note_id", "date", "digest")
        return {name: csv_line(columns).encode() for name, columns in headers.items()}

    def render(self, patient: Patient, stem: str) -> Rendered:
        tables = table_rows(patient)
        tumours = tables.pop(_TUMOURS)
        lines = {f"{table}.csv": _lines(rows, TABLES[table]) for table, rows in tables.items()}
        notes = (csv_line((patient.patient_id, note.note_id, note.iso_date, digest_of(note))) for note in patient.notes)
        lines[NOTES_FILE] = "".join(notes).encode()
        lines[MACHINE_FILE] = machine_line(patient)
        if patient.verdicts:
            lines[STATUS_FILE] = status_lines(patient.verdicts).encode()
        return Rendered(lines, entry=orjson.dumps(tumours))

    def finish(self, entries: Iterable[bytes], folder: Path) -> None:
        columns = columns_of(_TUMOURS, (row for entry in entries for row in orjson.loads(entry)))
        rows = (map(row.get, columns) for entry in entries for row in orjson.loads(entry))
        write_csv(folder / f"{_TUMOURS}.csv", columns, rows)


def _lines(rows: list[TableRow], columns: tuple[str, ...]) -> bytes:
    return "".join([csv_line(map(row.get, columns)) for row in rows]).encode()


WRITER = CsvWriter
