"""A run's SQLite database: which notes are done, which files ocpipe wrote, and the entries for the shared files.

The database stays locked while it is open, which keeps a second run out. The system unlocks it when a run dies.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ocpipe.pipeline import dependent_notes
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.inputs import RUN_MARK
from ocpipe.pipeline.note import IdBasis, Note
from ocpipe.pipeline.run.stems import collision_key, distinct_stem_of, stem_of
from ocpipe.pipeline.version import check_format_version

FORMAT_VERSION = 2
LEDGER_FILE = f"{RUN_MARK}/ledger.sqlite"
SHARED = 0  # owns the files that belong to no single note

_VERSION_1 = """
CREATE TABLE settings (content TEXT NOT NULL);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY, note_id TEXT UNIQUE NOT NULL, stem TEXT NOT NULL, stem_key TEXT UNIQUE NOT NULL,
    position INTEGER UNIQUE NOT NULL, fingerprint BLOB NOT NULL, done INTEGER NOT NULL
);
CREATE TABLE files (note INTEGER, path TEXT, digest BLOB, PRIMARY KEY (note, path, digest)) WITHOUT ROWID;
CREATE TABLE entries (note INTEGER, format TEXT, content BLOB, PRIMARY KEY (note, format))
"""
_VERSION_2 = """
ALTER TABLE notes ADD content BLOB;
ALTER TABLE notes ADD patient_id TEXT;
ALTER TABLE notes ADD date TEXT;
ALTER TABLE notes ADD version TEXT;
ALTER TABLE notes ADD withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notes ADD id_basis TEXT NOT NULL DEFAULT 'given';
ALTER TABLE notes ADD source BLOB;
ALTER TABLE settings ADD schema TEXT;
CREATE INDEX rows_by_content ON notes (content, patient_id, date, position) WHERE id_basis = 'position';
CREATE TABLE failures (
    position INTEGER PRIMARY KEY, note_id TEXT NOT NULL, patient_id TEXT, annotator TEXT NOT NULL, cause TEXT NOT NULL,
    origin TEXT NOT NULL, source TEXT NOT NULL, id_basis TEXT NOT NULL, content BLOB, neighbour INTEGER
);
CREATE INDEX failures_by_id ON failures (note_id);
CREATE INDEX failures_by_content ON failures (content, patient_id);
CREATE INDEX failures_by_file ON failures (source) WHERE id_basis = 'path';
PRAGMA user_version = 2
"""
# CROSS JOIN makes SQLite walk the notes in order, in place of sorting all the entries.
_ENTRIES = """
SELECT stem, entries.content FROM notes CROSS JOIN entries ON note = id WHERE format = ? AND done ORDER BY position
"""
_LAST_POSITION = "SELECT max((SELECT coalesce(max(position), 0) FROM notes), coalesce(max(position), 0)) FROM failures"


class DamagedLedger(OcpipeError):
    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"{folder / LEDGER_FILE} is damaged or cut short. Copy it again, or start afresh with ocpipe process "
            "--overwrite."
        )


class Facts(NamedTuple):
    """What the ledger keeps of one version of a note. `fingerprint` is empty where an earlier release annotated it.

    `content` and `source` are digests. A path is not kept, since it may name a patient who is later forgotten.
    """

    fingerprint: bytes
    content: bytes | None
    patient_id: str | None
    date: str | None
    version: str | None
    withdrawn: bool
    id_basis: IdBasis
    source: bytes | None


class StoredNote(NamedTuple):
    """A note's row in the ledger. `position` is its place in the output, and grows with each command that reads it."""

    id: int
    note_id: str
    stem: str
    position: int
    done: bool
    facts: Facts


_FACTS = ", ".join(Facts._fields)
_NOTES = f"SELECT id, note_id, stem, position, done, {_FACTS} FROM notes"
_SET_FACTS = f"UPDATE notes SET done = ?, ({_FACTS}) = ({', '.join('?' * len(Facts._fields))}) WHERE id = ?"


class LedgerReader:
    """Answers the queries that need no lock. `version` is 0 for an empty database."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database = database
        self.version: int = self.run("PRAGMA user_version").fetchone()[0]
        if self.version not in (0, 1):
            check_format_version(self.version, FORMAT_VERSION, folder)

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(statement, values)

    def settings(self) -> Any:
        row = self.run("SELECT content FROM settings").fetchone()
        return row and json.loads(row[0])

    def entries(self, format_name: str) -> Iterator[tuple[str, bytes]]:
        """Yields the stem and the entry of each note that is done, in the order of the output."""
        return self.run(_ENTRIES, format_name)

    def entry(self, note: int, format_name: str) -> bytes | None:
        row = self.run("SELECT content FROM entries WHERE note = ? AND format = ?", note, format_name).fetchone()
        return row[0] if row else None

    def notes(self, condition: str, *values: object) -> Iterator[StoredNote]:
        """Yields the notes that meet an SQL condition."""
        for number, note_id, stem, position, done, *facts in self.run(f"{_NOTES} WHERE {condition}", *values):
            yield StoredNote(number, note_id, stem, position, done, Facts(*facts))

    def owners(self) -> list[int]:
        return [note for (note,) in self.run("SELECT DISTINCT note FROM files")]

    def files(self, note: int) -> set[tuple[str, bytes]]:
        return set(self.run("SELECT path, digest FROM files WHERE note = ?", note))

    def files_of_format(self, format_name: str) -> Iterator[tuple[str, bytes]]:
        """Yields the path and the digest of each file that was written for a note."""
        query = f"SELECT path, digest FROM files WHERE note != {SHARED} AND path GLOB ? ORDER BY note, path"
        return self.run(query, f"{format_name}/*")


class Ledger(LedgerReader):
    """The ledger, locked for writing. An older one is migrated in a transaction, which `upgrade` must complete.

    `version` stays the one that was found. The notes of earlier commands have positions up to `start`.
    """

    def __init__(self, folder: Path) -> None:
        database = sqlite3.connect(folder / LEDGER_FILE, timeout=0)
        try:
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA secure_delete = ON; BEGIN EXCLUSIVE; COMMIT;"
            )
            super().__init__(database, folder)
            self.run("BEGIN")
            for script in (_VERSION_1, _VERSION_2)[self.version :]:
                for statement in script.split(";"):
                    self.run(statement)
            for table in dependent_notes.TABLES:
                self.run(table)
            self.start: int = self.run(_LAST_POSITION).fetchone()[0]
        except BaseException as error:
            database.close()
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise OcpipeError(f"Another command is using {folder}. Wait, or choose another --output.") from None
            if is_damage(error):
                raise DamagedLedger(folder) from None
            raise
        self._position: int = self.start

    def is_sound(self) -> bool:
        try:
            return bool(self.run("PRAGMA quick_check(1)").fetchone()[0] == "ok")
        except sqlite3.DatabaseError:
            return False

    def schema(self) -> Any:
        row = self.run("SELECT schema FROM settings").fetchone()
        return row and json.loads(row[0])

    def set_settings(self, settings: Any, schema: Any) -> None:
        self.run("DELETE FROM settings")
        self.run("INSERT INTO settings VALUES (?, ?)", json.dumps(settings), json.dumps(schema))
        self.commit()

    def clear(self) -> None:
        """Drops every note. The files stay listed until they have been removed."""
        for table in ("notes", "entries", "failures", "settings", "dependents", "revocations"):
            self.run(f"DELETE FROM {table}")
        self.start = self._position = 0
        self.commit()

    def with_dependents_withdrawn(self, notes: Iterable[Note]) -> Iterator[Note]:
        return dependent_notes.with_dependents_withdrawn(notes, self._database)

    def drop_unused_links(self) -> None:
        """Drops the links of notes that were forgotten, whose ids may name their patient."""
        self.run("DELETE FROM dependents WHERE note_id NOT IN (SELECT note_id FROM notes)")

    def next_position(self) -> int:
        self._position += 1
        return self._position

    def add_note(self, note_id: str, facts: Facts) -> StoredNote:
        stem = stem_of(note_id)
        if self.run("SELECT 1 FROM notes WHERE stem_key = ?", collision_key(stem)).fetchone():
            stem = distinct_stem_of(note_id)
        row = (note_id, stem, collision_key(stem), self.next_position(), False, *facts)
        columns = f"note_id, stem, stem_key, position, done, {_FACTS}"
        cursor = self.run(f"INSERT INTO notes ({columns}) VALUES ({', '.join('?' * len(row))})", *row)
        return StoredNote(cursor.lastrowid or 0, note_id, stem, self._position, False, facts)

    def move_to_end(self, stored: StoredNote) -> StoredNote:
        self.run("UPDATE notes SET position = ? WHERE id = ?", self.next_position(), stored.id)
        return stored._replace(position=self._position)

    def set_facts(self, note: int, facts: Facts, done: bool) -> None:
        self.run(_SET_FACTS, done, *facts, note)

    def set_entries(self, note: int, entries: dict[str, bytes], done: bool) -> None:
        self.run("DELETE FROM entries WHERE note = ?", note)
        self._database.executemany("INSERT INTO entries VALUES (?, ?, ?)", [(note, *item) for item in entries.items()])
        self.run("UPDATE notes SET done = ? WHERE id = ?", done, note)

    def delete_note(self, note: int) -> None:
        self.run("DELETE FROM entries WHERE note = ?", note)
        self.run("DELETE FROM notes WHERE id = ?", note)

    def count(self, condition: str, *values: object) -> int:
        count: int = self.run(f"SELECT count(*) FROM notes WHERE {condition}", *values).fetchone()[0]
        return count

    def add_files(self, note: int, files: Iterable[tuple[str, bytes]]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", [(note, *file) for file in files])

    def delete_files(self, note: int, files: Iterable[tuple[str, bytes]]) -> None:
        delete = "DELETE FROM files WHERE note = ? AND path = ? AND digest = ?"
        self._database.executemany(delete, [(note, *file) for file in files])

    def commit(self) -> None:
        self._database.commit()

    def erase_free_space(self) -> None:
        """Rewrites the database, since deleted rows can linger in its free pages and its log."""
        self.commit()
        self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        self._database.rollback()
        with suppress(sqlite3.Error):  # on a full disk the log stays, for the next run to take up
            self.run("PRAGMA journal_mode = DELETE")  # a database in WAL mode cannot be read in a read-only folder
        self._database.close()


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


@contextmanager
def read_ledger(folder: Path) -> Iterator[LedgerReader]:
    """Opens the ledger of a finished run. It writes nothing, so any number of commands may read."""
    address = f"{(folder / LEDGER_FILE).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            if not (ledger := LedgerReader(database, folder)).version:
                raise DamagedLedger(folder)
            yield ledger
    except sqlite3.Error as error:
        if is_damage(error):
            raise DamagedLedger(folder) from None
        raise OcpipeError(f"{folder / LEDGER_FILE} cannot be read: {error}.") from None
