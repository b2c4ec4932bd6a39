"""Keeps records on disk, since a run may have millions."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson
import zstandard

from ocpipe.pipeline.record import Record


@dataclass
class _Contents:
    database: sqlite3.Connection
    key: str

    def __iter__(self) -> Iterator[bytes]:
        rows = self.database.execute("SELECT content FROM records WHERE key = ? ORDER BY rowid", [self.key])
        return (content for (content,) in rows)


class RecordStore:
    """Compressed records in an SQLite file, any number under one key. Only what is committed outlasts `close`.

    The file holds note text, so it belongs in the output folder and not among the system's temporary files.
    """

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(
            "PRAGMA secure_delete = ON;"  # A removed record must not stay in the file's free pages.
            "CREATE TABLE IF NOT EXISTS records (key TEXT, content BLOB);"
            "CREATE INDEX IF NOT EXISTS by_key ON records (key);"
        )
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._decompress = zstandard.ZstdDecompressor().decompress

    def add(self, key: str, record: Record) -> None:
        self.add_packed(key, self._compress(orjson.dumps(record)))

    def add_packed(self, key: str, content: bytes) -> None:
        """Adds bytes as they are. `get` can read them if they are a record's JSON, compressed by Zstandard."""
        self._database.execute("INSERT INTO records VALUES (?, ?)", (key, content))

    def get(self, key: str) -> list[Record]:
        """In the order in which they were added."""
        return [orjson.loads(self._decompress(content)) for content in self.packed(key)]

    def packed(self, key: str) -> Iterable[bytes]:
        """Streams the bytes under a key, in the order in which they were added. It may be iterated again."""
        return _Contents(self._database, key)

    def sorted_keys(self) -> Iterator[str]:
        return (key for (key,) in self._database.execute("SELECT DISTINCT key FROM records ORDER BY key"))

    def remove(self, keys: Iterable[str]) -> None:
        self._database.executemany("DELETE FROM records WHERE key = ?", [[key] for key in keys])

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        self._database.close()
