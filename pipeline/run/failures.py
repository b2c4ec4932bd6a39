"""Remembers each failure of a run until it is mended, however many commands later that is."""

import json
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ocpipe.pipeline.batch import Failure
from ocpipe.pipeline.note import IdBasis, Note
from ocpipe.pipeline.run.identity import source_digest
from ocpipe.pipeline.run.ledger import Ledger


class KnownFailure(NamedTuple):
    """A failure in the ledger. `content` is the digest of the note's text, if it could be read.

    A row without an id cannot be known again, so `neighbour` is the number of a note from the same table. When that
    note is read again, the table is a new copy of the same export, and not the next night's.
    """

    position: int
    note_id: str
    patient_id: str | None
    annotator: str
    cause: str
    origin: str
    source: str
    id_basis: IdBasis
    content: bytes | None = None
    neighbour: int | None = None

    def is_of(self, note: Note, patient_id: str | None, content: bytes) -> bool:
        """Tells whether `note`, which shares its id, file or text, is the note that failed."""
        if self.content == content and (self.patient_id == patient_id or self.note_id == note.note_id):
            return True
        if self.patient_id not in (None, patient_id):
            return False
        if self.id_basis == "path" and self.source == note.source:
            return True
        # A file may have moved, or been saved in another kind. A row's number says nothing.
        is_file = self.id_basis == "path" or (self.id_basis == "position" and note.id_basis == "path")
        has_moved = is_file and not os.path.exists(self.source)  # noqa: PTH110 - it never raises
        return self.note_id == note.note_id and (self.id_basis == "given" or has_moved)


_SELECT = f"SELECT {', '.join(KnownFailure._fields)} FROM failures"
_RELATED = f"""
{_SELECT} WHERE note_id = ?1 UNION {_SELECT} WHERE source = ?2 AND id_basis = 'path'
UNION SELECT * FROM ({_SELECT} WHERE content = ?3 AND patient_id IS ?4 LIMIT 1)
"""


class Failures:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._any_earlier = ledger.run("SELECT 1 FROM failures").fetchone() is not None
        self._sources = {source for (source,) in ledger.run("SELECT source FROM failures WHERE id_basis = 'position'")}
        self._folders = [source for source in self._sources if os.path.isdir(source)]  # noqa: PTH112 - it never raises
        self._read_again: set[str] = set()

    def __iter__(self) -> Iterator[KnownFailure]:
        return map(KnownFailure._make, self._ledger.run(f"{_SELECT} ORDER BY position"))

    def count_earlier(self) -> int:
        query = "SELECT count(*) FROM failures WHERE position <= ?"
        count: int = self._ledger.run(query, self._ledger.start).fetchone()[0]
        return count

    def add(self, note: Note, failure: Failure, position: int) -> None:
        """Records a failure in place of any earlier one of the same note."""
        self.mend(note, note.patient_id)
        content = note.content_digest() if note.size else None
        self.put(
            KnownFailure(
                position, note.note_id, note.patient_id, *failure, note.origin, note.source, note.id_basis, content
            )
        )

    def put(self, failure: KnownFailure) -> None:
        self._ledger.run(f"INSERT OR REPLACE INTO failures VALUES ({', '.join('?' * len(failure))})", *failure)

    def remove(self, failures: Iterable[KnownFailure]) -> None:
        for failure in list(failures):
            self._ledger.run("DELETE FROM failures WHERE position = ?", failure.position)

    def mend(self, note: Note, patient_id: str | None) -> None:
        """Drops the failures that this note had in earlier commands."""
        if self._any_earlier:
            content = note.content_digest()
            related = map(
                KnownFailure._make, self._ledger.run(_RELATED, note.note_id, note.source, content, patient_id)
            )
            earlier = (failure for failure in related if failure.position <= self._ledger.start)
            self.remove(failure for failure in earlier if failure.is_of(note, patient_id, content))

    def supersede(self, note_id: str, position: int) -> None:
        """Drops the failures of a note's earlier versions, in this command too."""
        self._ledger.run("DELETE FROM failures WHERE note_id = ? AND position < ?", note_id, position)

    def mark_read(self, source: str) -> None:
        """Records that a file was read, and so also any folder above it that could not be entered before."""
        if source in self._sources:
            self._read_again.add(source)
        self._read_again.update(folder for folder in self._folders if source.startswith(folder + os.sep))

    def finish(self) -> None:
        """Drops the nameless failures of tables that were read again, and gives the new ones their neighbours."""
        start = self._ledger.start
        nameless = [failure for failure in self if failure.id_basis == "position"]
        self.remove(failure for failure in nameless if failure.position <= start and self._was_read_again(failure))
        if sources := {source_digest(failure.source) for failure in nameless if failure.position > start}:
            last_notes = self._ledger.run("SELECT source, max(id) FROM notes WHERE position > ? GROUP BY source", start)
            neighbours = {source: note for source, note in last_notes if source in sources}
            for failure in nameless:
                if failure.position > start:
                    self.put(failure._replace(neighbour=neighbours.get(source_digest(failure.source))))

    def _was_read_again(self, failure: KnownFailure) -> bool:
        row = self._ledger.run("SELECT position FROM notes WHERE id = ?", failure.neighbour).fetchone()
        return row[0] > self._ledger.start if row else failure.source in self._read_again

    def to_jsonl(self) -> bytes:
        fields = ("note_id", "patient_id", "annotator", "cause", "origin")
        return "".join(json.dumps({name: getattr(each, name) for name in fields}) + "\n" for each in self).encode()
