"""Joins the rows of a note that a warehouse such as Epic's Clarity has split over numbered lines."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import TEXT, Row, column_key

_LINE_COLUMNS = re.compile("(?:note|text)?line(?:number|num|nbr|nr|no|seq)?")  # as `column_key` spells them
_LINE_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0+)?")
_LONGEST_LINE = 1000  # a longer row is a stretch of running text
_TABLES = """
CREATE TABLE notes (note_id TEXT UNIQUE);
CREATE TABLE lines (note INTEGER, row TEXT);
CREATE INDEX lines_by_note ON lines (note);
"""


def join_split_notes(rows: Iterator[Row], notices: Counter[str]) -> Iterator[Row]:
    """Makes one row of all rows with one note_id, if the table has line numbers. Other rows pass as they are."""
    unreadable: list[Row] = []
    for row in rows:
        if column := _line_column(tuple(row.others)):
            if "note_id" not in row.fields:
                raise OcpipeError(
                    f"{row.place}: the column '{column}' numbers the lines of notes, but no column says whose they "
                    "are. Name that one with --column note_id=NAME. If it counts other things, rename it."
                )
            # A note's lines may lie anywhere in the table. A nameless database moves to a temporary file as it grows.
            with closing(sqlite3.connect("", check_same_thread=False)) as database:
                yield from _SplitTable(database, notices).join(chain(unreadable, [row], rows))
            return
        if row.fields:
            yield from chain(unreadable, [row], rows)
            return
        unreadable.append(row)
    yield from unreadable


class _SplitTable:
    """Collects every line before it gives a note, so that no note is given in part."""

    def __init__(self, database: sqlite3.Connection, notices: Counter[str]) -> None:
        self._database = database
        self._notices = notices
        self._incomplete: dict[str, str] = {}  # from a note's id to the place of a row that may be one of its lines
        self._previous = ""
        self._is_sorted = True
        self._first_line = 1
        database.executescript(_TABLES)

    def join(self, rows: Iterator[Row]) -> Iterator[Row]:
        try:
            for row in rows:
                if row.fields.get("note_id"):
                    self._add(row)
                else:
                    yield self._without_id(row)
        except OcpipeError:
            if self._is_sorted:  # or else any note may go on in the part that was not read
                self._incomplete[self._previous] = "the rest of the table"
                yield from self._notes()
            raise
        yield from self._notes()

    def _add(self, row: Row) -> None:
        note_id = row.fields["note_id"]
        is_new = self._database.execute("INSERT OR IGNORE INTO notes VALUES (?)", [note_id]).rowcount
        self._is_sorted &= bool(is_new) or note_id == self._previous
        self._previous = note_id
        if _line_number(row) == 0:
            self._first_line = 0
        insert = "INSERT INTO lines SELECT rowid, ? FROM notes WHERE note_id = ?"
        self._database.execute(insert, (json.dumps(row), note_id))

    def _without_id(self, row: Row) -> Row:
        """Marks as incomplete the note above the row, and any note whose id is among its cells."""
        if row.problem is None and row.fields.get(TEXT, "").strip():
            row = Row(row.place, {}, {}, f"{row.place}: this line of a note has no note_id.")
        if row.problem is not None:
            self._incomplete.update(dict.fromkeys((self._previous, *row.loose_cells), row.place))
        return row

    def _notes(self) -> Iterator[Row]:
        lines = self._database.execute("SELECT note, row FROM lines ORDER BY note, rowid")
        for _, stored in groupby(lines, itemgetter(0)):
            yield self._joined([Row(*json.loads(row)) for _, row in stored])

    def _joined(self, rows: list[Row]) -> Row:
        first = rows[0]
        if problem := next((row.problem for row in rows if row.problem), None):
            return first._replace(problem=problem)
        if len(rows) == 1 and not (first.fields.get(TEXT) or first.fields.get("patient_id")):  # a row of totals
            return first
        # A join in the export's query may have repeated a line.
        lines = sorted({(_line_number(row), row.fields.get(TEXT, "")) for row in rows})
        if cause := self._fault(rows, [number for number, _ in lines]):
            return first._replace(problem=f"{first.place}: {cause}")
        if len(lines) == 1:
            return first
        self._notices["Notes that were joined from their numbered lines"] += 1
        return first._replace(fields=first.fields | {TEXT: _whole_text([text for _, text in lines])})

    def _fault(self, rows: list[Row], numbers: list[int]) -> str | None:
        if place := self._incomplete.get(rows[0].fields["note_id"]):
            return f"this note may go on in a row that cannot be read ({place}). Mend that row."
        if numbers not in ([-1], *(list(range(first, first + len(numbers))) for first in (1, self._first_line))):
            return (
                "the lines of this note have a gap, or two texts for one number. Export every line of one version "
                f"of each note. If the column '{_line_column(tuple(rows[0].others))}' counts other things, rename it."
            )
        if len({(row.fields.get("patient_id"), row.fields.get("date")) for row in rows}) > 1:
            return "the lines of this note have different patients or dates. Give each note its own id."
        return None


def _line_number(row: Row) -> int:
    """Returns -1 for a row without one."""
    match = _LINE_NUMBER.fullmatch(row.others.get(_line_column(tuple(row.others)) or "", ""))
    return int(match[1]) if match else -1


@lru_cache(maxsize=256)
def _line_column(names: tuple[str, ...]) -> str | None:
    return next((name for name in names if _LINE_COLUMNS.fullmatch(column_key(name))), None)


def _whole_text(texts: list[str]) -> str:
    """Joins the lines. No export says what stood between them, but their lengths tell how the note was cut."""
    widths = {len(text) for text in texts[:-1]}
    width = max(widths)
    is_round = width % 50 == 0 or width % 256 in (0, 255)
    if len(widths) == 1 and width >= 100 and (is_round or len(texts) > 4):  # at a column's width, even within a word
        return "".join(texts)
    lost = " " if width > _LONGEST_LINE else "\n"
    return "".join(text if text.endswith((lost, "\n")) else text + lost for text in texts[:-1]) + texts[-1]
