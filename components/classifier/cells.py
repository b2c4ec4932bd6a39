"""Cells of labels and structured data, as people type them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.columns import Columns, column_key
from ocpipe.pipeline.formats.tables.notes import COLUMN_NAMES
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.record import Record

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n", "[not available]"})
YES = frozenset({"1", "true", "yes", "y", "positive"})
NO = frozenset({"0", "false", "no", "n", "negative"})
WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")

_key = lru_cache(maxsize=4096)(column_key)


def spelling(cell: object) -> str:
    """The cell without stray spaces, "1" for the "1.0" that data frames write, and "" for a missing one."""
    text = "" if cell is None else " ".join(str(cell).split())
    if text.lower() in MISSING:
        return ""
    return whole[1] if (whole := WHOLE_NUMBER.fullmatch(text)) else text


def category(cell: object) -> str:
    """The form in which two cells are compared."""
    return spelling(cell).lower()


def named_cells(record: Record, names: Iterable[str]) -> dict[str, str]:
    """The record's cells in those of the named columns that it has, however the table spells their names."""
    columns = record["columns"] | ({"note_type": record["note_type"]} if record["note_type"] else {})
    cells = {_key(name): cell for name, cell in columns.items()}
    return {name: spelling(cells[_key(name)]) for name in names if _key(name) in cells}


def check_columns(records: Sequence[Record], names: Sequence[str], advice: str) -> None:
    if missing := [name for name in names if not any(named_cells(record, [name]) for record in records)]:
        available = {name for record in records for name in record["columns"]}
        listed = ", ".join(f"'{name}'" for name in missing)
        raise OcpipeError(f"The notes have no column {listed}. {suggest(missing[0], available)} {advice}")


class SecondTable:
    """Labels and structured data, with a row for each note or else for each patient."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._rows: dict[str, dict[str, str]] = {}
        self.key = "note_id"
        names = {
            key: (*filter(None, [options.columns.get(key)]), *COLUMN_NAMES[key]) for key in ("note_id", "patient_id")
        }
        for row in read_rows(path, Columns(names, required=[]), options.encoding):
            if row.problem or not row.fields:
                raise OcpipeError(row.problem or f"{path} has no column 'note_id' or 'patient_id' to join on.")
            self.key = next(key for key in names if key in row.fields)
            if (name := spelling(row.fields[self.key])) and self._rows.setdefault(name, row.others) != row.others:
                raise OcpipeError(f"{row.place}: an earlier row says something else of this {self.key}. Keep one.")
        self._empty_row = {column: "" for row in self._rows.values() for column in row}

    def has(self, record: Record) -> bool:
        return spelling(record[self.key]) in self._rows

    def join(self, record: Record) -> Record:
        """A filled cell of the table wins over the note's own."""
        filled = {name: cell for name, cell in self._rows.get(spelling(record[self.key]), {}).items() if cell}
        columns = [*self._empty_row.items(), *record["columns"].items(), *filled.items()]
        return record | {"columns": dict({_key(name): (name, cell) for name, cell in columns}.values())}
