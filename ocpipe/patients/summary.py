"""Summarizes a run: three tables, and a page for each patient."""

import tempfile
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from joblib import Parallel, delayed
from tqdm import tqdm

from ocpipe.patients.folder import PAGES, check_nothing_is_lost, move_in
from ocpipe.patients.pages.index import MAX_LISTED, Listing, page_stems, write_index, write_patient
from ocpipe.patients.patient import Patient, summarize_patient
from ocpipe.patients.tables import HEADERS, table_rows
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_store import RecordStore

_STORE = "notes.sqlite"
_PATIENTS_PER_BATCH = 20
_NOTES_PER_WORKER = 500  # Fewer are summarized sooner than a worker starts.


class _Batch(NamedTuple):
    """What a worker makes of some patients, besides their pages. `lines` are by table."""

    lines: dict[str, list[str]]
    listings: list[Listing]
    totals: Counter[str]


def write_summary(records: Iterable[Record], folder: Path, pages: bool = True, workers: int = 1) -> Counter[str]:
    """Gives the totals that `_count` names. An earlier summary is replaced only once the new one is whole."""
    check_nothing_is_lost(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".summary-", dir=folder) as name:
        draft = Path(name).resolve()
        keys, notes = _store_by_patient(records, draft)
        if pages:
            (draft / PAGES).mkdir()
        with closing(_summarize(keys, draft, pages, min(workers, 1 + notes // _NOTES_PER_WORKER))) as batches:
            totals, listings = _write_tables(batches, draft, notes)
        if pages:
            write_index(draft / PAGES, listings, totals["patients"])
        move_in(draft, folder)
    return totals


def _store_by_patient(records: Iterable[Record], draft: Path) -> tuple[list[str], int]:
    """The patients' keys and the number of notes. A note without a patient id is its own patient."""
    notes, has_findings = 0, False
    with closing(RecordStore(draft / _STORE)) as store:
        for record in tqdm(records, "Reading", unit=" notes", disable=None, leave=False):
            key = f"{record['patient_id']}\tpatient" if record["patient_id"] else f"{record['note_id']}\tnote"
            store.add(key, record)
            notes += 1
            has_findings |= any(record[kind] for kind in ("frames", "mentions", "values"))
        if notes and not has_findings:
            raise OcpipeError(
                "The run holds no frames, concepts or values. Process the notes with --descriptor frames.yaml."
            )
        store.commit()
        return list(store.sorted_keys()), notes


def _patient_id(key: str) -> str:
    return key.rpartition("\t")[0]


def _summarize(keys: list[str], draft: Path, pages: bool, workers: int) -> Generator[_Batch, None, None]:
    """In the order of the keys."""
    patients = list(zip(keys, page_stems(map(_patient_id, keys)), strict=True))
    yield from Parallel(workers, return_as="generator")(
        delayed(_summarize_batch)(patients[first : first + _PATIENTS_PER_BATCH], draft, pages)
        for first in range(0, len(patients), _PATIENTS_PER_BATCH)
    )


def _summarize_batch(patients: list[tuple[str, str]], draft: Path, pages: bool) -> _Batch:
    """Only one patient's notes are in memory at a time."""
    batch = _Batch({name: [] for name in HEADERS}, [], Counter())
    with closing(RecordStore(draft / _STORE)) as store:
        for key, stem in patients:
            patient = summarize_patient(_patient_id(key), store.get(key))
            for name, cells in table_rows(patient):
                batch.lines[name].append(csv_line(cells))
            if pages:
                batch.listings.append(write_patient(draft / PAGES, stem, patient))
            batch.totals.update(_count(patient))
    return batch


def _count(patient: Patient) -> dict[str, int]:
    return {
        "patients": 1,
        "tumours": len(patient.tumours),
        "tumours_in_doubt": sum(row.is_in_doubt for row in patient.tumours),
        "notes": len(patient.notes),
        "notes_without_patient": sum(not note.record["patient_id"] for note in patient.notes),
        "notes_without_date": sum(not note.date for note in patient.notes),
        "values": sum(len(note.record["values"]) for note in patient.notes),
    }


def _write_tables(batches: Iterable[_Batch], draft: Path, notes: int) -> tuple[Counter[str], list[Listing]]:
    totals: Counter[str] = Counter()
    listings: list[Listing] = []
    with ExitStack() as stack:
        progress = stack.enter_context(tqdm(desc="Summarizing", total=notes, unit=" notes", disable=None, leave=False))
        files = {name: stack.enter_context((draft / name).open("w", encoding="utf-8", newline="")) for name in HEADERS}
        for name, header in HEADERS.items():
            files[name].write(csv_line(header))
        for batch in batches:
            for name, lines in batch.lines.items():
                files[name].writelines(lines)
            listings += batch.listings[: MAX_LISTED - len(listings)]
            totals.update(batch.totals)
            progress.update(batch.totals["notes"])
    return totals, listings
