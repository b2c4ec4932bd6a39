"""Regroups a run's records by patient on disk, so that only one patient's notes are in memory at a time."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import orjson

from ocpipe.pipeline.record import Record


class Spool:
    """A note without a patient id is its own patient."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
            "CREATE TABLE notes(patient TEXT, known INTEGER, record BLOB)"
        )

    def fill(self, records: Iterable[Record]) -> None:
        rows = (
            (r["patient_id"] or r["note_id"], bool(r["patient_id"]), zlib.compress(orjson.dumps(r), 1)) for r in records
        )
        self._database.executemany("INSERT INTO notes VALUES (?, ?, ?)", rows)
        self._database.execute("CREATE INDEX by_patient ON notes(patient, known)")

    def patients(self) -> Iterator[tuple[str, list[Record]]]:
        rows = self._database.execute(
            "SELECT patient, known, record FROM notes INDEXED BY by_patient ORDER BY patient, known"
        )
        for (patient, _), own in groupby(rows, key=itemgetter(0, 1)):
            yield patient, [orjson.loads(zlib.decompress(row[2])) for row in own]

    def close(self) -> None:
        self._database.close()
