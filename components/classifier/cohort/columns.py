"""Finds a note's cells in the columns that a study names: in the note's own row, or in a second table."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.components.classifier.cohort.cells import cell_key, clean_cell, loose_id
from ocpipe.components.classifier.cohort.examples import StudyNote
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.columns import Columns, column_key
from ocpipe.pipeline.formats.tables.notes import COLUMN_NAMES
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.note import Note

NOT_IN_TABLE = "Notes without a row in the second table"
LOOSELY_JOINED = "Notes joined to the second table by an id that is spelled otherwise there, as without leading zeros"
_NO_KEY = (
    "needs a column 'note_id' or 'patient_id' to join on. Give its column of ids that name, "
    "or the name that --column gives for the notes."
)

_key = lru_cache(maxsize=4096)(column_key)


class StudyColumns:
    def __init__(self, names: Sequence[str], table: Path | None, options: ReadOptions) -> None:
        self._names = names
        self._table = table and _SecondTable(table, names, options)
        self._seen = set(self._table.columns if self._table else ())

    def read(self, source: Note | Document, notices: list[str]) -> StudyNote:
        """Returns the note with its cells. Its findings are added later."""
        self._seen.update(source.columns)
        row = ({"note_type": source.note_type} if source.note_type else {}) | source.columns
        note = StudyNote(source.note_id, source.patient_id, source.date, source.text, _named(row, self._names))
        if self._table:
            self._table.join(note, notices)
        return note

    def check(self, notes: Iterable[StudyNote], advice: Mapping[str, str]) -> None:
        """Refuses notes that lack a column. `advice` says, for each needed column, what the user can do about that."""
        found = {name for note in notes for name in note.cells}
        holders = f"Neither the notes nor {self._table.path} have a" if self._table else "The notes have no"
        if missing := [name for name in advice if name not in found]:
            listed = ", ".join(f"'{name}'" for name in missing)
            nearest = [suggest(missing[0], self._seen)] if self._seen else []
            fixes = dict.fromkeys(advice[name] for name in missing)
            raise OcpipeError(" ".join([f"{holders} column {listed}.", *nearest, *fixes]))

    def check_joined(self, notes: Sequence[StudyNote], unjoined: int) -> None:
        if self._table and unjoined == len(notes):
            raise OcpipeError(self._table.explain_no_match(notes[0]))


def _named(row: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """Returns the row's cells in the named columns, however the row spells those names."""
    cells = {_key(name): cell for name, cell in row.items()}
    return {name: clean_cell(cells[_key(name)]) for name in names if _key(name) in cells}


class _Row(NamedTuple):
    patient_id: str
    cells: dict[str, str]

    def agrees_with(self, other: "_Row") -> bool:
        same_cells = all(cell_key(cell) == cell_key(other.cells.get(name)) for name, cell in self.cells.items())
        return same_cells and self.patient_id == other.patient_id


class _SecondTable:
    """The table given by --table, with a row for each note or for each patient. Only named columns are kept."""

    def __init__(self, path: Path, names: Sequence[str], options: ReadOptions) -> None:
        self.path, self.key = path, "note_id"
        self.columns: set[str] = set()
        self._rows: dict[str, _Row] = {}
        ids = {key: (*filter(None, [options.columns.get(key)]), *COLUMN_NAMES[key]) for key in (self.key, "patient_id")}
        for found in read_rows(path, Columns(ids, required=[]), options.encoding):
            if found.problem or not found.fields:
                raise OcpipeError(found.problem or f"{path} {_NO_KEY}")
            self.key = next(key for key in ids if key in found.fields)
            self.columns.update(found.others)
            row = _Row(clean_cell(found.fields.get("patient_id")), _named(found.others, names))
            if (name := clean_cell(found.fields[self.key])) and not self._rows.setdefault(name, row).agrees_with(row):
                raise OcpipeError(f"{found.place}: an earlier row says something else of this {self.key}. Keep one.")
        if not self._rows:
            raise OcpipeError(f"{path} has no row with a note_id or a patient_id.")
        self._blank_cells = _named(dict.fromkeys(self.columns, ""), names)
        self._by_loose_id: dict[str, list[str]] = {}
        for name in self._rows:
            self._by_loose_id.setdefault(loose_id(name), []).append(name)
        self._claimed_by: dict[str, str] = {}

    def join(self, note: StudyNote, notices: list[str]) -> None:
        """Adds the table's cells to a note. A filled one wins, and a note without a patient takes that of its row."""
        note.cells = self._blank_cells | note.cells
        if not (row := self._find(clean_cell(getattr(note, self.key)), notices)):
            notices.append(NOT_IN_TABLE)
            return
        if note.patient_id and row.patient_id and loose_id(note.patient_id) != loose_id(row.patient_id):
            raise OcpipeError(
                f"{self.path} gives the note '{note.note_id}' to another patient than the notes do. If the table has "
                "a row for each patient, rename or remove its column 'id' or 'note_id'."
            )
        note.patient_id = note.patient_id or row.patient_id or None
        note.cells |= {name: cell for name, cell in row.cells.items() if cell}

    def _find(self, name: str, notices: list[str]) -> _Row | None:
        """Returns the row of an id. Another spelling of the id is accepted if it can mean nobody else."""
        if not (candidates := [name] if name in self._rows else self._by_loose_id.get(loose_id(name))):
            return None
        rival = candidates[1] if len(candidates) > 1 else self._claimed_by.setdefault(candidates[0], name)
        if rival != name:
            raise OcpipeError(
                f"{self.path} cannot be joined: '{name}' and '{rival}' may be one {self.key} or two. "
                "Spell each id alike everywhere, and save it as text so that it keeps its leading zeros."
            )
        if candidates[0] != name:
            notices.append(LOOSELY_JOINED)
        return self._rows[candidates[0]]

    def explain_no_match(self, note: StudyNote) -> str:
        if not (own := getattr(note, self.key)):
            return (
                f"{self.path} is joined on patient_id, and the notes have none. Give it with --column "
                "patient_id=NAME, --metadata or --patient-from-folder."
            )
        other = "patient_id" if self.key == "note_id" else "note_id"
        return (
            f"No {self.key} in {self.path} is that of a note: the table has such as '{next(iter(self._rows))[:60]}', "
            f"and the notes such as '{own[:60]}'. If its column holds the {other}, give it that name."
        )
