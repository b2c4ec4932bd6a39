"""Turns the rows of a table into notes."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.damage import is_spreadsheet_error
from ocpipe.pipeline.formats.plain_text import make_plain
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.columns import TEXT, Columns, MissingColumnError, Row, is_column_name
from ocpipe.pipeline.formats.tables.dates import DateColumn
from ocpipe.pipeline.formats.tables.split_notes import join_split_notes
from ocpipe.pipeline.note import Note

# Ours first, then those of OMOP, Epic's Clarity and MIMIC.
COLUMN_NAMES: Mapping[str, Sequence[str]] = {
    TEXT: ("text", "note_text"),
    "note_id": ("note_id", "id"),
    "patient_id": ("patient_id", "person_id", "pat_id", "subject_id"),
    "date": ("date", "note_date", "note_datetime", "contact_date", "chartdate", "charttime"),
    "note_type": ("note_type", "note_title"),
}
# Names that are worth a hint, but too loose to rely on: SERVICE_DATE may be the note's date, and BIRTH_DATE is not.
LOOSE_NAMES = {
    "note_id": re.compile(r"accession|^(?:note|doc|document|report).?(?:id|num|no$|key|csn)", re.IGNORECASE),
    "patient_id": re.compile(
        r"mrn|^med(?:ical)?.?rec|^(?:patient|subject)$"
        r"|^(?:pat|patient|pt|subject|person|participant).?(?:id|num|nbr|no$|key|code)|^pat(?:ient)?.?no",
        re.IGNORECASE,
    ),
    "date": re.compile(r"^(?!.*(?:birth|death|update)).*(?:date|_dttm$|_dt$)", re.IGNORECASE),
}
# How databases, R, pandas and Excel write "no value". As a patient id, it would join strangers into one patient.
_NO_VALUE = frozenset(
    (
        "",
        "null",
        "(null)",
        "[null]",
        "\\n",
        "na",
        "n/a",
        "#n/a",
        "<na>",
        "nan",
        "nat",
        "none",
        "unknown",
        "unk",
        "-",
        ".",
        "?",
    )
)
_ROUNDED_ID = re.compile(r"\d[.,]\d+e\+\d\d", re.IGNORECASE)  # 1.23457E+11
_AS_A_FLOAT = re.compile(r"\A(\d+)\.0\Z")  # as pandas writes ids if one is missing, which would split a patient
_RUNNING_TEXT = re.compile(r"[^/\\]*[\r\n].*|(?:[^\s/\\]+ +){6}.*", re.DOTALL)
_NO_TEXT = frozenset(("NULL", "null", "(null)", "[NULL]", "\\N", "NaN", "nan", "<NA>", "#N/A"))
_CUT_LENGTHS = (32_767, 65_535)  # where Excel and SQL Server Management Studio cut a cell


def note_columns(options: ReadOptions, needed: str = TEXT) -> Columns:
    """Returns the columns to look for. With --metadata, one that --column names may be in either table."""
    names = {**COLUMN_NAMES, **{field: (name,) for field, name in options.columns.items()}}
    if not options.metadata:
        return Columns(names, [needed, *options.columns])
    names["note_id"] = tuple(dict.fromkeys((*names["note_id"], *COLUMN_NAMES["note_id"])))
    return Columns(names, [needed])


def notes_of_rows(
    read: Callable[[], Iterator[Row]], table_id: str, options: ReadOptions, notices: Counter[str]
) -> Iterator[Note]:
    """Yields the notes, named by `table_id` and a number if they have no id. `read` starts at the first row."""
    dates = DateColumn(options.date_order, lambda: _date_cells(read()))
    try:
        for number, row in enumerate(join_split_notes(_without_notices(read(), notices), notices), 1):
            note = _note(row, dates)
            if _is_totals(row, note):
                notices["Left out: a table's row of totals or units"] += 1
                continue
            if not note.note_id:
                note.note_id, note.id_basis = f"{table_id}-{number}", "position"
                if note.problem is None:
                    notices["Rows without a note_id were named by their table and number (see --column)"] += 1
            _check_unnamed_columns(row, note, options, notices)
            make_plain(note, notices)
            yield note
    except MissingColumnError as error:
        advice = f"Name the right one with --column {error.field}=NAME."
        if error.field == TEXT:
            advice += " The same option names the columns for note_id, patient_id, date and note_type."
        raise MissingColumnError(f"{error} {advice}", error.field) from None


def _without_notices(rows: Iterator[Row], notices: Counter[str]) -> Iterator[Row]:
    for row in rows:
        if row.notice:
            notices[row.notice] += 1
        else:
            yield row


def _is_totals(row: Row, note: Note) -> bool:
    unnamed = "note_id" in row.fields and note.note_id.lower() in ("", "total", "totals", "sum")
    return unnamed and not (note.text or note.patient_id or row.problem)


def _check_unnamed_columns(row: Row, note: Note, options: ReadOptions, notices: Counter[str]) -> None:
    hints = _hints(tuple(row.fields), tuple(row.others))
    if not options.patient_from_folder:
        notices.update([] if options.metadata else hints.values())
    elif not note.patient_id and not options.metadata and ("patient_id" in row.fields or "patient_id" in hints):
        # The folder of a table with many patients would make them one.
        note.problem = note.problem or (
            f"{row.place}: the table has a column for patients, so its folder is not taken for this row's patient. "
            "Fill that column, and name it with --column patient_id=NAME."
        )


@lru_cache(maxsize=256)
def _hints(fields: tuple[str, ...], others: tuple[str, ...]) -> dict[str, str]:
    """Returns advice for each field that has no column, where one of the other columns may hold it."""
    return {
        field: f"Notes without a {field}. If the column '{name}' holds it, add --column {field}={shlex.quote(name)}"
        for field, pattern in LOOSE_NAMES.items()
        if field not in fields and (name := next(filter(pattern.search, filter(is_column_name, others)), None))
    }


def _date_cells(rows: Iterator[Row]) -> Iterator[tuple[str, str]]:
    # The first pass reports a damaged end, after the notes that come before it.
    with suppress(OcpipeError):
        yield from ((row.place, row.fields.get("date", "")) for row in rows)


def _note(row: Row, dates: DateColumn) -> Note:
    filled = {field: cell for field, cell in row.fields.items() if field != TEXT and cell.lower() not in _NO_VALUE}
    causes = []
    for field in ("note_id", "patient_id"):
        if cause := _fault_of_id(filled.get(field, "")):
            causes.append(f"the {field} {cause}")
            del filled[field]
    text = row.fields.get(TEXT, "")
    if len(text) in _CUT_LENGTHS:
        causes.append(
            f"Excel or an SQL client has cut the text at {len(text):,} characters. Export it with another tool."
        )
    note = Note(
        filled.get("note_id", ""),
        "" if text in _NO_TEXT else text,
        patient_id=_AS_A_FLOAT.sub(r"\1", filled.get("patient_id", "")) or None,
        note_type=filled.get("note_type"),
        columns=row.others,
        origin=row.place,
    )
    if "date" in filled:
        try:
            note.date = dates.parse(filled["date"])
        except ValueError:
            order = f" in the order {dates.order}" if dates.order else ""
            causes.append(f"the date is not a valid date{order}. Write it as YYYY-MM-DD, or leave it out.")
    note.day_first = dates.day_first() if "date" in row.fields else None
    note.problem = row.problem or (f"{row.place}: {causes[0]}" if causes else None)
    return note


def _fault_of_id(cell: str) -> str | None:
    if _ROUNDED_ID.fullmatch(cell):
        return "has been rounded to a number like 1.2E+11. Export the ids as text."
    if is_spreadsheet_error(cell):
        return "is a spreadsheet's error, such as #REF!. Mend its formula."
    if _RUNNING_TEXT.fullmatch(cell):
        return "is running text. Check --column, and the quotes around this note and the one above it."
    return None
