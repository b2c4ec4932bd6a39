"""Withdraws the notes that fall with another, such as an addendum whose report is cancelled."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator

from ocpipe.pipeline.note import Link, Note

# A link's name is kept as a hash, since it may name a patient who is later forgotten.
TABLES = (
    "CREATE TABLE IF NOT EXISTS dependents (name BLOB, note_id TEXT, version TEXT, time TEXT, UNIQUE (name, note_id))",
    "CREATE TABLE IF NOT EXISTS revocations (name BLOB PRIMARY KEY, time TEXT)",
)
_ADD_DEPENDENT = """
INSERT INTO dependents VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET version = excluded.version, time = excluded.time WHERE excluded.version > version
"""
_ADD_REVOCATION = "INSERT INTO revocations VALUES (?, ?) ON CONFLICT DO UPDATE SET time = max(time, excluded.time)"


def with_dependents_withdrawn(notes: Iterable[Note], database: sqlite3.Connection) -> Iterator[Note]:
    """Yields the notes, and a withdrawal of each that depends on something revoked at or after its time.

    The two may come in either order. `database` remembers both, so a ledger makes this hold across commands.
    """
    for table in TABLES:
        database.execute(table)
    for note in notes:
        if note.depends_on and note.version and _is_revoked(note, database):
            yield _withdrawal(note.note_id, note.version, note)
            continue
        yield note
        for link in note.revokes:
            database.execute(_ADD_REVOCATION, _row(link))
            query = "SELECT note_id, version FROM dependents WHERE name = ? AND time <= ? ORDER BY note_id"
            for note_id, version in database.execute(query, _row(link)).fetchall():
                yield _withdrawal(note_id, version, note)


def _is_revoked(note: Note, database: sqlite3.Connection) -> bool:
    """Records what the note depends on, and tells whether any of that has been revoked."""
    rows = [_row(link) for link in note.depends_on]
    database.executemany(_ADD_DEPENDENT, [(name, note.note_id, note.version, time) for name, time in rows])
    query = "SELECT 1 FROM revocations WHERE name = ? AND time >= ?"
    return any(database.execute(query, row).fetchone() for row in rows)


def _row(link: Link) -> tuple[bytes, str]:
    return hashlib.sha256(link.name.encode(errors="surrogatepass")).digest()[:16], link.time


def _withdrawal(note_id: str, version: str, cause: Note) -> Note:
    """The withdrawal sorts right after `version`, so that the note counts again if it is issued anew."""
    return Note(note_id, origin=cause.origin, source=cause.source, version=f"{version} withdrawn", withdrawn=True)
