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

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.notes import note_columns, notes_of_rows
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.note import Note

_IDENTITY = ("patient_id", "date", "note_type")
_EXTENSIONS = re.compile(r"(?:\.(?:txt|text|xmi|xml|ann))+$", re.IGNORECASE)
_UNMATCHED = "Notes without a row in the metadata table"
_TRIAL_NOTES = 1000


def join_metadata(notes: Iterator[Note], options: ReadOptions, notices: Counter[str]) -> Iterator[Note]:
    """A filled cell of the table wins over what the note brought. Any fault in the table stops the run."""
    # A nameless database moves to a temporary file as it grows, so memory stays flat over millions of rows.
    with closing(sqlite3.connect("", check_same_thread=False)) as index:
        filled = _fill(index, options)
        leading = list(islice(notes, _TRIAL_NOTES))
        readable = [note for note in leading if note.problem is None]
        if readable and len(leading) < _TRIAL_NOTES and not any(_find(index, note) for note in readable):
            raise OcpipeError(
                f"No note_id in {options.metadata} is the id of a note. A file's id is its path below the input "
                f"folder, less the extension, such as '{readable[0].note_id[:100]}'."
            )
        for field in sorted(set(_IDENTITY).intersection(options.columns) - filled):
            if readable and not any(getattr(note, field) for note in readable):
                column = options.columns[field]
                raise OcpipeError(f"Neither the notes nor {options.metadata} have a filled column '{column}'.")
        for note in chain(leading, notes):
            if found := _find(index, note):
                _apply(json.loads(found[0]), note, notices)
            elif note.problem is None:
                notices[_UNMATCHED] += 1
            yield note


def _fill(index: sqlite3.Connection, options: ReadOptions) -> set[str]:
    """Gives the fields that some row fills."""
    assert options.metadata is not None
    filled: set[str] = set()
    index.execute("CREATE TABLE row (key BLOB PRIMARY KEY, facts TEXT, place TEXT)")
    read = partial(read_rows, options.metadata, note_columns(options, needed="note_id"), options.encoding)
    for row in notes_of_rows(read, "", options, Counter()):
        if row.problem is not None:
            raise OcpipeError(row.problem)
        filled.update(field for field in _IDENTITY if getattr(row, field))
        facts = json.dumps([row.patient_id, row.date, row.note_type, row.columns])
        if not index.execute("INSERT OR IGNORE INTO row VALUES (?, ?, ?)", (_key(row), facts, row.origin)).rowcount:
            earlier = _find(index, row)
            if earlier and earlier[0] != facts:
                raise OcpipeError(f"{earlier[1]} and {row.origin} say different things of one note_id. Keep one.")
    return filled


def _find(index: sqlite3.Connection, note: Note) -> tuple[str, str] | None:
    found: tuple[str, str] | None = index.execute("SELECT facts, place FROM row WHERE key = ?", [_key(note)]).fetchone()
    return found


def _key(note: Note) -> bytes:
    """People list their files with the extension, on Windows with backslashes; macOS takes accents apart."""
    key = _EXTENSIONS.sub("", unicodedata.normalize("NFC", note.note_id).replace("\\", "/").removeprefix("./"))
    return key.encode(errors="surrogatepass")


def _apply(facts: list[str | dict[str, str] | None], note: Note, notices: Counter[str]) -> None:
    *identity, columns = facts
    for field, value in zip(_IDENTITY, identity, strict=True):
        if value is not None:
            if getattr(note, field) not in (None, value):
                notices[f"Notes whose {field} was replaced by the metadata table's"] += 1
            setattr(note, field, value)
    assert isinstance(columns, dict)
    note.columns = columns | note.columns | {name: cell for name, cell in columns.items() if cell}
