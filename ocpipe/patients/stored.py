"""Reads a summary back from its folder, and keeps the small files that lie beside it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import orjson

from ocpipe.patients.folder import FORMAT_VERSION, MANIFEST
from ocpipe.patients.model import Patient
from ocpipe.patients.snapshot import Snapshot
from ocpipe.patients.tables import TABLES
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.formats.tables.safe_csv import unguarded
from ocpipe.pipeline.version import check_format_version

# The machine's values for each patient, and the notes that they were made from.
MACHINE_FILE = ".summary.machine.jsonl"
NOTES_FILE = ".summary.notes.csv"
_COLUMNS = Columns({"patient_id": ("patient_id",)}, required=("patient_id",))

StoredRow = dict[str, str]
_Item = TypeVar("_Item")


def check_is_summary(folder: Path) -> None:
    for name in ("patients.csv", "tumors.csv"):
        if not (folder / name).is_file():
            raise OcpipeError(
                f"{folder} holds no summary: it has no {name}. Give a folder that ocpipe summarize wrote."
            )
    try:
        version = orjson.loads((folder / MANIFEST).read_bytes())["format_version"]
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return  # the tables can be read without it
    check_format_version(version, FORMAT_VERSION, f"The summary in {folder}")


def stored_rows(path: Path, patients: Collection[str] | None = None) -> Iterator[StoredRow]:
    """The rows of one of the summary's tables, for some patients or for all. An older summary may lack the table."""
    for row in read_rows(path, _COLUMNS) if path.is_file() and patients != set() else ():
        if row.problem:
            raise OcpipeError(row.problem)
        if patients is None or unguarded(row.fields["patient_id"]) in patients:
            yield {name: unguarded(cell) for name, cell in (row.fields | row.others).items()}


def rows_by_patient(path: Path, patients: Collection[str] | None = None) -> dict[str, list[StoredRow]]:
    """The same rows without their empty cells."""
    grouped = defaultdict(list)
    for row in stored_rows(path, patients):
        grouped[row["patient_id"]].append({name: cell for name, cell in row.items() if cell})
    return dict(grouped)


def own_columns(folder: Path) -> list[str]:
    """The columns that a site's values or a plug-in added to tumors.csv."""
    return [name for name in next(stored_rows(folder / "tumors.csv"), ()) if name not in TABLES["tumors"]]


def machine_line(patient: Patient) -> bytes:
    """Verdicts may change the tumours' numbers, so each tumour's is kept under its name."""
    numbers = {str(tumour.name): tumour.number for tumour in (*patient.tumours, *patient.removed)}
    return orjson.dumps([patient.patient_id, numbers, *patient.machine]) + b"\n"


def stored_snapshots(folder: Path, patients: Collection[str] | None = None) -> dict[str, Snapshot]:
    """The machine's values for some patients or for all. A summary that lacks the file gives none."""
    return {patient_id: snapshot for patient_id, _, snapshot in _machine_lines(folder, patients)}


def tumour_numbers(folder: Path, patients: Collection[str]) -> dict[tuple[str, str], int]:
    """Each tumour's number in the tables, by its patient and its name."""
    lines = _machine_lines(folder, patients)
    return {(patient_id, name): number for patient_id, numbers, _ in lines for name, number in numbers.items()}


def _machine_lines(folder: Path, patients: Collection[str] | None) -> Iterator[tuple[str, dict[str, int], Snapshot]]:
    path = folder / MACHINE_FILE
    if not path.is_file() or patients == set():
        return
    try:
        with path.open("rb") as file:
            for patient_id, numbers, patient, tumours, notes in map(orjson.loads, file):
                if patients is None or patient_id in patients:
                    yield patient_id, numbers, Snapshot(patient, tumours, notes)
    except (ValueError, TypeError):
        raise OcpipeError(f"{path} is damaged. Delete it, and run ocpipe summarize again.") from None


def machine_values(folder: Path) -> dict[str, Snapshot]:
    """Every patient's values as the notes gave them. A summary of release 0.1 has only its tables to tell them."""
    check_is_summary(folder)
    if (folder / MACHINE_FILE).is_file():
        return stored_snapshots(folder)
    patients, tumours = (rows_by_patient(folder / name) for name in ("patients.csv", "tumors.csv"))
    if any("overruled" in row for table in (patients, tumours) for rows in table.values() for row in rows):
        raise OcpipeError(f"{folder} has corrected cells, and lacks {MACHINE_FILE}. Run ocpipe summarize again.")
    return {name: Snapshot(rows[0], tumours.get(name, [])) for name, rows in patients.items()}


def read_lines(path: Path, version: int, make: Callable[..., _Item]) -> list[_Item]:
    """Reads what `write_lines` wrote, and gives each line's fields to `make`."""
    try:
        lines = [orjson.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
        for line in lines:
            check_format_version(line.pop("format_version"), version, path)
        return [make(**line) for line in lines]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise OcpipeError(f"{path} is damaged. Restore it, or delete it to lose what it remembers.") from None


def write_lines(path: Path, version: int, lines: Sequence[Mapping[str, object]]) -> None:
    """Replaces the file in one step. Without lines there is no file."""
    if not lines:
        path.unlink(missing_ok=True)
        return
    draft = path.with_suffix(".part")
    draft.touch(mode=0o600)
    draft.write_bytes(b"".join(orjson.dumps({"format_version": version, **line}) + b"\n" for line in lines))
    draft.replace(path)
