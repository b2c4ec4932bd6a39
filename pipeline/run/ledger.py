"""A run's books, in SQLite: which notes are done, which files ocpipe wrote, and the entries for the shared files.

The database stays locked while it is open, which keeps a second run out. The system unlocks it when a run dies.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.inputs import RUN_MARK
from ocpipe.pipeline.run.stems import collision_key, distinct_stem_of, stem_of
from ocpipe.pipeline.version import check_format_version

FORMAT_VERSION = 1
LEDGER_FILE = f"{RUN_MARK}/ledger.sqlite"
SHARED = 0  # owns the files that belong to no single note

_TABLES = f"""
BEGIN;
CREATE TABLE settings (content TEXT NOT NULL);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, note_id TEXT UNIQUE NOT NULL, stem TEXT NOT NULL, stem_key TEXT UNIQUE NOT NULL,
    position INTEGER UNIQUE NOT NULL, fingerprint BLOB NOT NULL, done INTEGER NOT NULL
);
CREATE TABLE files (note INTEGER, path TEXT, digest BLOB, PRIMARY KEY (note, path, digest)) WITHOUT ROWID;
CREATE TABLE entries (note INTEGER, format TEXT, content BLOB, PRIMARY KEY (note, format));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
# CROSS JOIN makes SQLite walk the notes in order, in place of sorting all the entries.
_ENTRIES = "SELECT stem, content FROM notes CROSS JOIN entries ON note = id WHERE format = ? AND done ORDER BY position"
_FILES = f"SELECT path, digest FROM files WHERE note != {SHARED} AND path GLOB ? ORDER BY note, path"


class Account(NamedTuple):
    """What the books knew of a note when this run came to it."""

    id: int
    stem: str
    unchanged: bool = False  # it was last seen with this fingerprint
    done: bool = False
    repeated: bool = False  # this run has seen its id before


class Ledger:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, timeout=0)
        try:
            self._open(path)
        except BaseException:
            self._database.close()
            raise
        self._position: int = self._run("SELECT coalesce(max(position), 0) FROM notes").fetchone()[0]
        self._last_earlier_position = self._position

    def _open(self, path: Path) -> None:
        folder = path.parent.parent
        try:
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "BEGIN EXCLUSIVE; COMMIT;"
            )
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise OcpipeError(f"Another command is using {folder}. Wait, or choose another --output.") from None
            raise
        version = self._run("PRAGMA user_version").fetchone()[0]
        if version == 0:
            self._database.executescript(_TABLES)
        else:
            check_format_version(version, FORMAT_VERSION, folder)

    def settings(self) -> Any:
        row = self._run("SELECT content FROM settings").fetchone()
        return row and json.loads(row[0])

    def begin(self, settings: Any) -> None:
        self._run("DELETE FROM settings")
        self._run("INSERT INTO settings VALUES (?)", json.dumps(settings))
        self.commit()

    def forget_notes(self) -> None:
        """The files stay on the books until they have been removed."""
        for table in ("notes", "entries", "settings"):
            self._run(f"DELETE FROM {table}")
        self.commit()

    def admit(self, note_id: str, fingerprint: bytes) -> Account:
        """Gives a note the next place in the order of the output."""
        self._position += 1
        query = "SELECT id, stem, fingerprint = ?, done, position > ? FROM notes WHERE note_id = ?"
        if row := self._run(query, fingerprint, self._last_earlier_position, note_id).fetchone():
            account = Account(*row)
            if not account.repeated:
                update = "UPDATE notes SET position = ?, fingerprint = ?, done = ? WHERE id = ?"
                self._run(update, self._position, fingerprint, account.done and account.unchanged, account.id)
            return account
        stem = stem_of(note_id)
        if self._run("SELECT 1 FROM notes WHERE stem_key = ?", collision_key(stem)).fetchone():
            stem = distinct_stem_of(note_id)
        insert = "INSERT INTO notes VALUES (NULL, ?, ?, ?, ?, ?, 0)"
        cursor = self._run(insert, note_id, stem, collision_key(stem), self._position, fingerprint)
        return Account(cursor.lastrowid or 0, stem)

    def settle(self, note: int, entries: dict[str, bytes], done: bool) -> None:
        self._run("DELETE FROM entries WHERE note = ?", note)
        self._database.executemany("INSERT INTO entries VALUES (?, ?, ?)", [(note, *item) for item in entries.items()])
        self._run("UPDATE notes SET done = ? WHERE id = ?", done, note)

    def count_absent(self) -> int:
        """The notes of earlier runs that are in the output, though this run has not come to them."""
        query = "SELECT count(*) FROM notes WHERE done AND position <= ?"
        count: int = self._run(query, self._last_earlier_position).fetchone()[0]
        return count

    def entries(self, format_name: str) -> Iterator[tuple[str, bytes]]:
        return self._run(_ENTRIES, format_name)

    def owners(self) -> list[int]:
        return [note for (note,) in self._run("SELECT DISTINCT note FROM files")]

    def files(self, note: int) -> set[tuple[str, bytes]]:
        return set(self._run("SELECT path, digest FROM files WHERE note = ?", note))

    def add_files(self, note: int, files: Iterable[tuple[str, bytes]]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", [(note, *file) for file in files])

    def forget_files(self, note: int, files: Iterable[tuple[str, bytes]]) -> None:
        delete = "DELETE FROM files WHERE note = ? AND path = ? AND digest = ?"
        self._database.executemany(delete, [(note, *file) for file in files])

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        self._database.rollback()
        with suppress(sqlite3.Error):  # on a full disk the log stays, for the next run to take up
            self._run("PRAGMA journal_mode = DELETE")  # a database in WAL mode cannot be read in a read-only folder
        self._database.close()

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, values)


def read_entries(folder: Path, format_name: str) -> Iterator[tuple[str, bytes]]:
    """The stem and entry of each note of a finished run."""
    return _read(folder, _ENTRIES, format_name)


def read_files(folder: Path, format_name: str) -> Iterator[tuple[str, bytes]]:
    """The path and digest of each file that a finished run wrote for a note, in one format."""
    return _read(folder, _FILES, f"{format_name}/*")


def _read(folder: Path, query: str, value: str) -> Iterator[tuple[str, bytes]]:
    """It writes nothing, so any number of commands may read."""
    address = f"{(folder / LEDGER_FILE).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            check_format_version(database.execute("PRAGMA user_version").fetchone()[0], FORMAT_VERSION, folder)
            yield from database.execute(query, [value])
    except sqlite3.Error as error:
        raise OcpipeError(f"{folder / LEDGER_FILE} cannot be read: {error}.") from None
