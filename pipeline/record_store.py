"""Keeps records on disk, since a run may have millions."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson
import zstandard

from ocpipe.pipeline.record import Record


class RecordStore:
    """Compressed records in an SQLite file, any number under one key. Only what is committed outlasts `close`.

    The file holds note text, so it belongs in the output folder and not among the system's temporary files.
    """

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(
            "CREATE TABLE IF NOT EXISTS records (key TEXT, content BLOB);"
            "CREATE INDEX IF NOT EXISTS by_key ON records (key);"
        )
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._decompress = zstandard.ZstdDecompressor().decompress

    def add(self, key: str, record: Record) -> None:
        self._database.execute("INSERT INTO records VALUES (?, ?)", (key, self._compress(orjson.dumps(record))))

    def get(self, key: str) -> list[Record]:
        """In the order in which they were added."""
        rows = self._database.execute("SELECT content FROM records WHERE key = ? ORDER BY rowid", [key])
        return [orjson.loads(self._decompress(content)) for (content,) in rows]

    def sorted_keys(self) -> Iterator[str]:
        return (key for (key,) in self._database.execute("SELECT DISTINCT key FROM records ORDER BY key"))

    def remove(self, keys: Iterable[str]) -> None:
        self._database.executemany("DELETE FROM records WHERE key = ?", [[key] for key in keys])

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        self._database.close()
