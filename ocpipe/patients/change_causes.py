"""Finds what lies behind each change between two summaries: a verdict, or a note that came, changed or went."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ocpipe.patients.changes import Change
from ocpipe.patients.stored import NOTES_FILE, StoredRow, rows_by_patient, stored_rows

COLUMNS = (
    *("patient_id", "site", "laterality", "column", "before", "after"),
    *("cause", "note_id", "note_date", "begin", "end", "table", "row"),
)
_NEW, _CHANGED, _REMOVED = "new note", "changed note", "removed note"
_SAME_NOTES, _UNTOLD = "release or settings", "not known"
# A cell without evidence of its own has that of the cell that it goes with.
_SUFFIXES = ("_is_bound", "_confidence", "_basis")


class _Side:
    """One summary's notes and evidence, for the patients who changed. A summary of release 0.1 lists no notes."""

    def __init__(self, folder: Path, patients: Collection[str]) -> None:
        self.lists_notes = (folder / NOTES_FILE).is_file()
        notes = rows_by_patient(folder / NOTES_FILE, patients)
        self.notes = {name: {row["note_id"]: row for row in notes.get(name, ())} for name in patients}
        self._evidence = defaultdict(list)
        for row in stored_rows(folder / "evidence.csv", patients):
            if row["role"] in ("supports", "given"):
                is_overruled = row["role"] == "given" and not row["sentence"].startswith("confirmed")
                source = row["sentence"] if is_overruled else ""
                place = {name: row[name] for name in ("column", "note_id", "date", "begin", "end")}
                key = row["patient_id"], row["table"], row["tumor"], row.get("row", "")
                self._evidence[key].append(place | {"source": source})

    def evidence(self, change: Change, row: StoredRow) -> list[StoredRow]:
        """That of the changed cell, or of the whole row if it came or went."""
        number = row.get("line") or row.get("event") or ""
        of_row = self._evidence.get((change.patient_id, change.table, row.get("tumor", ""), number), []) if row else []
        if change.is_of_row or change.table == "events":
            return of_row
        columns = {change.column, *map(change.column.removesuffix, _SUFFIXES)}
        return [each for each in of_row if each["column"] in columns]

    def removal(self, change: Change) -> str:
        """The verdict by which this summary lacks a tumour, a diagnosis or another event, if there is one."""
        row = change.old
        flag = "tumors" if change.table == "tumors" or row.get("type") == "diagnosis" else row.get("type")
        columns = (flag, "distant_metastasis", "metastasis_sites") if flag == "metastasis" else (flag,)
        own = self._evidence.get((change.patient_id, "patients", "", ""), ())
        return next((each["source"] for each in own if each["column"] in columns and each["source"]), "")


def explained(changes: Sequence[Change], before: Path, after: Path) -> Iterator[tuple[str, ...]]:
    """Returns each change's row under `COLUMNS`."""
    patients = {change.patient_id for change in changes}
    old, new = (_Side(folder, patients) for folder in (before, after))
    news = {name: _news(old.notes[name], new.notes[name]) for name in patients if old.lists_notes and new.lists_notes}
    for change in changes:
        cause, note = _cause(change, old, new, news.get(change.patient_id))
        yield (
            change.patient_id,
            *(change.tumour.get(name, "") for name in ("site", "laterality")),
            *(change.column, change.before, change.after, cause),
            *(note.get(name, "") for name in ("note_id", "date", "begin", "end")),
            *(change.table, change.row_name),
        )


def _news(before: dict[str, StoredRow], after: dict[str, StoredRow]) -> dict[str, tuple[str, StoredRow]]:
    """The notes that differ, by id, each with how it does. The latest new one is last."""
    gone = {name: (_REMOVED, row) for name, row in before.items() if name not in after}
    return gone | {
        name: (_CHANGED if name in before else _NEW, row) for name, row in after.items() if before.get(name) != row
    }


def _cause(
    change: Change, old: _Side, new: _Side, news: dict[str, tuple[str, StoredRow]] | None
) -> tuple[str, StoredRow]:
    if change.column == "reviewed_by":
        return "verdict", {}
    was, now = old.evidence(change, change.old), new.evidence(change, change.new)
    if source := _source(now) or ("" if change.new else new.removal(change)):
        return source, {}
    if _source(was) and change.new:
        return f"no longer {_source(was)}", next(iter(now), {})
    quoted = [each for each in (*now, *was) if each["note_id"]]
    if not news:
        return _UNTOLD if news is None else _SAME_NOTES, next(iter(quoted), {})
    for each in quoted:
        if each["note_id"] in news:
            return news[each["note_id"]][0], each
    # A note can change a cell without being its evidence, as a denial does.
    cause, note = next(reversed(news.values()))
    return cause if len(news) == 1 else f"one of {len(news):,} notes that differ", note


def _source(evidence: Sequence[StoredRow]) -> str:
    return next((each["source"] for each in evidence if each["source"]), "")
