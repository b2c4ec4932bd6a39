"""Turns the rows of a table into notes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.columns import TEXT, Columns, MissingColumnError, Row
from ocpipe.pipeline.formats.tables.dates import DateColumn
from ocpipe.pipeline.note import Note

# Ours first, then OMOP's.
COLUMN_NAMES: Mapping[str, Sequence[str]] = {
    TEXT: ("text", "note_text"),
    "note_id": ("note_id", "id"),
    "patient_id": ("patient_id", "person_id"),
    "date": ("date", "note_date", "note_datetime"),
    "note_type": ("note_type", "note_title"),
}
# How databases, R, pandas and Excel write "no value". As a patient id, it would join strangers into one patient.
_NO_VALUE = frozenset(("null", "\\n", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "unknown", "-", ".", "?"))
_ROUNDED_ID = re.compile(r"\d[.,]\d+e\+\d\d", re.IGNORECASE)  # 1.23457E+11


def note_columns(options: ReadOptions, needed: str = TEXT) -> Columns:
    """With --metadata, a column that --column names need be in only one of the two tables."""
    names = {field: (options.columns[field],) if field in options.columns else n for field, n in COLUMN_NAMES.items()}
    if not options.metadata:
        return Columns(names, [needed, *options.columns])
    names["note_id"] = tuple(dict.fromkeys((*names["note_id"], *COLUMN_NAMES["note_id"])))
    return Columns(names, [needed])


def notes_of_rows(
    read: Callable[[], Iterator[Row]], table_id: str, options: ReadOptions, notices: Counter[str]
) -> Iterator[Note]:
    """`read` starts at the first row each time. A note without an id is named by `table_id` and its number."""
    dates = DateColumn(options.date_order, lambda: _date_cells(read()))
    try:
        for number, row in enumerate(read(), 1):
            note = _note(row, dates)
            if _is_no_note(row, note):
                notices["Left out: a table's row of totals or units"] += 1
                continue
            if not note.note_id:
                note.note_id = f"{table_id}-{number}"
                if note.problem is None:
                    notices["Rows without a note_id were named by their table and number (see --column)"] += 1
            yield note
    except MissingColumnError as error:
        raise MissingColumnError(f"{error} Name the right one with --column {error.field}=NAME.", error.field) from None


def _is_no_note(row: Row, note: Note) -> bool:
    unnamed = "note_id" in row.fields and note.note_id.lower() in ("", "total", "totals", "sum")
    return unnamed and not note.text and not note.patient_id


def _date_cells(rows: Iterator[Row]) -> Iterator[tuple[str, str]]:
    # The first pass reports a damaged end, after the notes that come before it.
    with suppress(OcpipeError):
        yield from ((row.place, row.fields.get("date", "")) for row in rows)


def _note(row: Row, dates: DateColumn) -> Note:
    note_id, patient_id, date, note_type = (
        None if (cell := row.fields.get(field, "")).lower() in _NO_VALUE else cell or None
        for field in ("note_id", "patient_id", "date", "note_type")
    )
    text = row.fields.get(TEXT, "")
    note = Note(note_id or "", text, patient_id, None, note_type, row.others, row.place, row.problem)
    if any(_ROUNDED_ID.fullmatch(cell) for cell in (note_id, patient_id) if cell):
        note.problem = f"{row.place}: an id has been rounded to a number like 1.2E+11. Export the ids as text."
    elif date:
        try:
            note.date = dates.parse(date)
        except ValueError:
            order = f" in the order {dates.order}" if dates.order else ""
            note.problem = f"{row.place}: the date is not a valid date{order}. Write it as YYYY-MM-DD, or leave it out."
    return note
