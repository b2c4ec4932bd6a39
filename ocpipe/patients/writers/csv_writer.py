"""The tables as CSV files, which every summary has."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import orjson

from ocpipe.patients.model import Patient
from ocpipe.patients.tables import TABLES, TableRow, columns_of, table_rows
from ocpipe.patients.writers import PatientWriter, Rendered
from ocpipe.pipeline.formats.tables.safe_csv import csv_line, write_csv

# The columns of the tumours are known only once every patient is done, so that table is written last.
_TUMOURS = "tumors"
# Which notes a summary was made from, so that two summaries can be compared.
NOTES_FILE = ".summary.notes.csv"


class CsvWriter(PatientWriter):
    outputs = (*(f"{table}.csv" for table in TABLES), NOTES_FILE)

    def headers(self) -> Mapping[str, bytes]:
        headers = {f"{table}.csv": columns for table, columns in TABLES.items() if table != _TUMOURS}
        headers[NOTES_FILE] = ("patient_id", "note_id", "date")
        return {name: csv_line(columns).encode() for name, columns in headers.items()}

    def render(self, patient: Patient, stem: str) -> Rendered:
        tables = table_rows(patient)
        tumours = tables.pop(_TUMOURS)
        lines = {f"{table}.csv": _lines(rows, TABLES[table]) for table, rows in tables.items()}
        notes = (csv_line((patient.patient_id, note.note_id, note.iso_date)) for note in patient.notes)
        return Rendered(lines | {NOTES_FILE: "".join(notes).encode()}, entry=orjson.dumps(tumours))

    def finish(self, entries: Iterable[bytes], folder: Path) -> None:
        columns = columns_of(_TUMOURS, (row for entry in entries for row in orjson.loads(entry)))
        rows = (map(row.get, columns) for entry in entries for row in orjson.loads(entry))
        write_csv(folder / f"{_TUMOURS}.csv", columns, rows)


def _lines(rows: list[TableRow], columns: tuple[str, ...]) -> bytes:
    return "".join([csv_line(map(row.get, columns)) for row in rows]).encode()


WRITER = CsvWriter
