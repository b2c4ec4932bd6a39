"""Finds what lies behind each change between two summaries: a verdict, or a note that came, changed or went."""

import csv
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ocpipe.diff.changes import Change
from ocpipe.patients.stored import NOTES_FILE, StoredRow, rows_by_patient
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.safe_csv import unguarded

COLUMNS = (
    *("patient_id", "site", "laterality", "column", "before", "after"),
    *("cause", "note_id", "note_date", "begin", "end", "table", "row"),
)
_NEW, _CHANGED, _REMOVED = "new note", "changed note", "removed note"
_SAME_NOTES, _UNTOLD = "release or settings", "not known"
# A cell without evidence of its own has that of the cell that it goes with.
_SUFFIXES = ("_is_bound", "_confidence", "_basis")

_RowKey = tuple[str, str, str, str]  # patient, table, tumour, and a therapy's line or an event's number
_News = dict[str, tuple[str, StoredRow]]


class _Evidence(NamedTuple):
    """A row of evidence.csv. `source` tells who overruled the cell, and is empty for words of a note."""

    column: str = ""
    source: str = ""
    note_id: str = ""
    date: str = ""
    begin: str = ""
    end: str = ""


class _Side:
    """One summary's notes and evidence, for the rows that changed. A summary of release 0.1 lists no notes."""

    def __init__(self, folder: Path, changes: Iterable[tuple[Change, StoredRow]]) -> None:
        self._evidence: dict[_RowKey, list[_Evidence]] = {}
        for change, row in changes:
            self._evidence |= {_key(change, row): [], (change.patient_id, "patients", "", ""): []}
        patients = {key[0] for key in self._evidence}
        notes = rows_by_patient(folder / NOTES_FILE, patients)
        self.notes = {name: {row["note_id"]: row for row in notes.get(name, ())} for name in patients}
        self.lists_notes = (folder / NOTES_FILE).is_file()
        if patients and (folder / "evidence.csv").is_file():
            self._read_evidence(folder / "evidence.csv")

    def _read_evidence(self, path: Path) -> None:
        """The table has a hundred rows for each patient, so it is read only in the form that ocpipe wrote."""
        csv.field_size_limit(sys.maxsize)
        with path.open(encoding="utf-8-sig", newline="") as file:
            try:
                for row in csv.DictReader(file):
                    key = unguarded(row["patient_id"]), row["table"], row["tumor"], row.get("row", "")
                    if key in self._evidence and row["role"] in ("supports", "given"):
                        is_overruled = row["role"] == "given" and not row["sentence"].startswith("confirmed")
                        place = unguarded(row["note_id"]), row["date"], row["begin"], row["end"]
                        source = row["sentence"] if is_overruled else ""
                        self._evidence[key].append(_Evidence(row["column"], source, *place))
            except (KeyError, AttributeError, UnicodeError, csv.Error):
                raise OcpipeError(f"{path} is not as ocpipe wrote it. Move it away, or summarize again.") from None

    def evidence(self, change: Change, row: StoredRow) -> list[_Evidence]:
        """That of the changed cell, or of the whole row if it came or went."""
        of_row = self._evidence[_key(change, row)] if row else []
        if change.is_of_row or change.table == "events":
            return of_row
        columns = {change.column, *map(change.column.removesuffix, _SUFFIXES)}
        return [each for each in of_row if each.column in columns]

    def removal(self, change: Change) -> str:
        """The verdict by which this summary lacks a tumour, a diagnosis or another event, if there is one."""
        row = change.old
        flag = "tumors" if change.table == "tumors" or row.get("type") == "diagnosis" else row.get("type")
        columns = ("distant_metastasis", "metastasis_sites") if flag == "metastasis" else (flag,)
        return _source(each for each in self._evidence[change.patient_id, "patients", "", ""] if each.column in columns)


def explained(changes: Sequence[Change], before: Path, after: Path) -> Iterator[tuple[str, ...]]:
    """Returns each change's row under `COLUMNS`."""
    old = _Side(before, ((change, change.old) for change in changes))
    new = _Side(after, ((change, change.new) for change in changes))
    news = {name: _news(old.notes[name], new.notes[name]) for name in old.notes if old.lists_notes and new.lists_notes}
    for change in changes:
        cause, words = _cause(change, old, new, news.get(change.patient_id))
        tumour = (change.tumour.get(name, "") for name in ("site", "laterality"))
        cell = change.column, change.before, change.after
        yield change.patient_id, *tumour, *cell, cause, *words[2:], change.table, change.row_name


def _key(change: Change, row: StoredRow) -> _RowKey:
    return change.patient_id, change.table, row.get("tumor", ""), row.get("line") or row.get("event", "")


def _news(before: Mapping[str, StoredRow], after: Mapping[str, StoredRow]) -> _News:
    """The notes that differ, by id, each with how it does. The latest new one is last."""
    gone = {name: (_REMOVED, row) for name, row in before.items() if name not in after}
    return gone | {
        name: (_CHANGED if name in before else _NEW, row) for name, row in after.items() if before.get(name) != row
    }


def _cause(change: Change, old: _Side, new: _Side, news: _News | None) -> tuple[str, _Evidence]:
    was, now = old.evidence(change, change.old), new.evidence(change, change.new)
    if change.column == "reviewed_by":
        return "verdict", _Evidence()
    if source := _source(now) or ("" if change.new else new.removal(change)):
        return source, _Evidence()
    if _source(was) and change.new:
        return f"no longer {_source(was)}", next(iter(now), _Evidence())
    quoted = [each for each in (*now, *was) if each.note_id]
    if not news:
        return _UNTOLD if news is None else _SAME_NOTES, next(iter(quoted), _Evidence())
    for each in quoted:
        if each.note_id in news:
            return news[each.note_id][0], each
    # A note can change a cell without being its evidence, as a denial does.
    cause, note = next(reversed(news.values()))
    latest = _Evidence(note_id=note["note_id"], date=note.get("date", ""))
    return cause if len(news) == 1 else f"one of {len(news):,} notes that differ", latest


def _source(evidence: Iterable[_Evidence]) -> str:
    return next((each.source for each in evidence if each.source), "")
