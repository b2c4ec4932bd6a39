"""Lists the cells in which two summaries differ."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ocpipe.patients.stored import StoredRow, check_is_summary, rows_by_patient, stored_rows
from ocpipe.patients.tables import TABLES
from ocpipe.patients.verdicts.columns import items_of
from ocpipe.patients.verdicts.verdict import NONE, PRESENT

# They change with nearly every note, or only number the rows.
_BOOKKEEPING = ("notes", "first_note_date", "last_note_date", "notes_since_review", "conflicts", "overruled")
_NUMBERING = ("patient_id", "tumor", "line", "event")
_Rule = Callable[[StoredRow, StoredRow], bool]


def _same(*columns: str) -> _Rule:
    return lambda one, other: all(one.get(column) == other.get(column) for column in columns)


def _same_filled(*columns: str) -> _Rule:
    return lambda one, other: all(column in one and one[column] == other.get(column) for column in columns)


def _share_a_drug(one: StoredRow, other: StoredRow) -> bool:
    return not set(items_of(one.get("drugs", ""))).isdisjoint(items_of(other.get("drugs", "")))


class _Table(NamedTuple):
    """Row numbers shift, so `rules` tell which two rows are one, the surest rule first. `named_by` describes a row."""

    row: str
    rules: Sequence[_Rule]
    named_by: Sequence[str] = ()


_TABLES = {
    "patients": _Table("patient", [_same()]),
    "tumors": _Table(
        "tumor",
        [
            _same("site", "laterality", "histology", "first_date"),
            _same("site", "laterality", "histology"),
            _same("site", "laterality"),
            _same("site"),
            _same_filled("histology", "first_date"),
        ],
    ),
    "therapies": _Table(
        "therapy",
        [_same("drugs", "regimen", "start_date"), _same("drugs", "regimen"), _share_a_drug],
        ("drugs", "regimen", "start_date"),
    ),
    "events": _Table(
        "event",
        [_same("type", "detail", "date"), _same("type", "detail"), _same_filled("type", "date")],
        ("type", "detail", "date"),
    ),
}


class Change(NamedTuple):
    """`old` and `new` are the rows in the two summaries, and empty where one lacks it. `tumour` is a row of tumors.csv.

    A row that came or went has the column "patient", "tumor", "therapy" or "event".
    """

    patient_id: str
    table: str
    column: str
    before: str
    after: str
    old: StoredRow
    new: StoredRow
    tumour: StoredRow

    @property
    def is_of_row(self) -> bool:
        return self.column == _TABLES[self.table].row

    @property
    def row_name(self) -> str:
        return _described(self.new or self.old, _TABLES[self.table])


class Differences:
    """`not_compared` are the tables and columns that only one summary has, as when releases differ."""

    def __init__(self, before: Path, after: Path, bookkeeping: bool = False) -> None:
        for folder in (before, after):
            check_is_summary(folder)
        self.not_compared: list[str] = []
        self._folders = before, after
        self._bookkeeping = bookkeeping
        self._columns = {table: self._shared_columns(table) for table in _TABLES if self._is_in_both(table)}
        self._rows = {
            table: [rows_by_patient(each / f"{table}.csv") for each in self._folders] for table in self._columns
        }
        self.patients = sorted(set(chain(*self._rows["patients"])))

    def __iter__(self) -> Iterator[Change]:
        for patient_id in self.patients:
            rows = {table: [each.get(patient_id, []) for each in both] for table, both in self._rows.items()}
            for table, (before, after) in rows.items():
                for old, new in _paired(before, after, _TABLES[table].rules) if before != after else ():
                    number, tumours = (new or old).get("tumor"), rows["tumors"][bool(new)]
                    tumour = next((each for each in tumours if number and each.get("tumor") == number), {})
                    for cell in _differing(old, new, _TABLES[table], self._columns[table]):
                        yield Change(patient_id, table, *cell, old, new, tumour)

    def _is_in_both(self, table: str) -> bool:
        exist = [(folder / f"{table}.csv").is_file() for folder in self._folders]
        self.not_compared += [f"{table}.csv"] if any(exist) and not all(exist) else []
        return all(exist)

    def _shared_columns(self, table: str) -> list[str]:
        """A plug-in's column is missing from a table in which nothing fills it."""
        headers = [list(next(stored_rows(folder / f"{table}.csv"), TABLES[table])) for folder in self._folders]
        columns = [column for column in dict.fromkeys(chain(*headers)) if self._is_wanted(column)]
        lacking = [column for column in columns if column in TABLES[table] and any(column not in h for h in headers)]
        self.not_compared += lacking
        return [column for column in columns if column not in lacking]

    def _is_wanted(self, column: str) -> bool:
        is_bookkeeping = column in _BOOKKEEPING or column.endswith("confidence")
        return column not in _NUMBERING and (self._bookkeeping or not is_bookkeeping)


def _paired(
    before: Sequence[StoredRow], after: Sequence[StoredRow], rules: Sequence[_Rule]
) -> Iterator[tuple[StoredRow, StoredRow]]:
    free = dict(enumerate(before))
    partners: dict[int, StoredRow] = {}
    for is_same in rules:
        for at, new in enumerate(after):
            fitting = (place for place, old in free.items() if is_same(old, new))
            if at not in partners and (place := next(fitting, None)) is not None:
                partners[at] = free.pop(place)
    yield from ((partners.get(at, {}), new) for at, new in enumerate(after))
    yield from ((old, {}) for old in free.values())


def _differing(
    old: StoredRow, new: StoredRow, table: _Table, columns: Collection[str]
) -> Iterator[tuple[str, str, str]]:
    """A new patient or tumour is followed by its cells. A therapy or an event is described in one line."""
    if not (old and new):
        name = _described(old or new, table) or PRESENT
        yield (table.row, NONE, name) if new else (table.row, name, NONE)
        if table.named_by or not new:
            return
    for column in columns:
        if old.get(column) != new.get(column):
            yield column, old.get(column, ""), new.get(column, "")


def _described(row: StoredRow, table: _Table) -> str:
    return ", ".join(row[column] for column in table.named_by if column in row)
