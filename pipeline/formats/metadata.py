"""Gives notes their patient, date, type and further columns from the table of --metadata."""

import json
import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.notes import note_columns, notes_of_rows
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.note import Note

_IDENTITY = ("patient_id", "date", "note_type")
_EXTENSIONS = re.compile(r"(?:\.(?:txt|text|rtf|xmi|xml|ann))+$", re.IGNORECASE)
_TRIAL_NOTES = 1000


def join_metadata(notes: Iterator[Note], options: ReadOptions, notices: Counter[str]) -> Iterator[Note]:
    """Yields the notes with the table's filled cells in place of their own. Any fault in the table stops the run."""
    # A nameless database moves to a temporary file as it grows, so memory stays flat over millions of rows.
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        table = _Table(database, options)
        leading = list(islice(notes, _TRIAL_NOTES))
        _check_fit(table, leading, options)
        for note in chain(leading, notes):
            if row := table.find(note.note_id):
                _apply(row, note, notices)
            elif note.problem is None:
                notices["Notes without a row in the metadata table"] += 1
            yield note


class _Facts(NamedTuple):
    """What a row says of its note. `identity` has only the fields that it fills."""

    place: str
    identity: dict[str, str]
    day_first: bool | None
    columns: dict[str, str]


class _Table:
    """`filled` names the fields that some row fills."""

    def __init__(self, database: sqlite3.Connection, options: ReadOptions) -> None:
        assert options.metadata is not None
        self._database = database
        self.filled: set[str] = set()
        database.execute("CREATE TABLE row (key BLOB PRIMARY KEY, facts TEXT)")
        read = partial(read_rows, options.metadata, note_columns(options, needed="note_id"), options.encoding)
        for row in notes_of_rows(read, "", options, Counter()):
            if row.problem is not None:
                raise OcpipeError(row.problem)
            identity = {field: value for field in _IDENTITY if (value := getattr(row, field))}
            self._add(row.note_id, _Facts(row.origin, identity, row.day_first, row.columns))

    def find(self, note_id: str) -> _Facts | None:
        found = self._database.execute("SELECT facts FROM row WHERE key = ?", [_key(note_id)]).fetchone()
        return _Facts(*json.loads(found[0])) if found else None

    def _add(self, note_id: str, facts: _Facts) -> None:
        self.filled.update(facts.identity)
        added = self._database.execute("INSERT OR IGNORE INTO row VALUES (?, ?)", (_key(note_id), json.dumps(facts)))
        earlier = None if added.rowcount else self.find(note_id)
        if earlier and (earlier.identity, earlier.columns) != (facts.identity, facts.columns):
            raise OcpipeError(f"{earlier.place} and {facts.place} say different things of one note_id. Keep one.")


def _key(note_id: str) -> bytes:
    """Returns an id in one spelling: without extension, with forward slashes, and with composed accents."""
    path = unicodedata.normalize("NFC", note_id).replace("\\", "/").removeprefix("./")
    return _EXTENSIONS.sub("", path).encode(errors="surrogatepass")


def _check_fit(table: _Table, leading: list[Note], options: ReadOptions) -> None:
    readable = [note for note in leading if note.problem is None]
    if not readable:
        return
    # Of more notes than these, the table may well list only later ones.
    if len(leading) < _TRIAL_NOTES and not any(table.find(note.note_id) for note in readable):
        raise OcpipeError(
            f"No note_id in {options.metadata} is the id of a note. A file's id is its path below the input "
            f"folder, less the extension, such as '{readable[0].note_id[:100]}'."
        )
    for field, column in options.columns.items():
        if field in _IDENTITY and field not in table.filled and not any(getattr(note, field) for note in readable):
            raise OcpipeError(f"Neither the notes nor {options.metadata} have a filled column '{column}'.")


def _apply(facts: _Facts, note: Note, notices: Counter[str]) -> None:
    for field, value in facts.identity.items():
        if getattr(note, field) not in (None, value):
            notices[f"Notes whose {field} was replaced by the metadata table's"] += 1
        setattr(note, field, value)
    note.day_first = facts.day_first if note.day_first is None else note.day_first
    note.columns = facts.columns | note.columns | {name: cell for name, cell in facts.columns.items() if cell}
