"""From a command's INPUT to the cohort of a study."""

import hashlib
import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import orjson
from tqdm import tqdm

from ocpipe.components.classifier.cells import SecondTable, check_columns, named_cells
from ocpipe.components.classifier.cohort import COLUMN_ADVICE, NO_LABEL
from ocpipe.components.classifier.study import Study
from ocpipe.components.classifier.upstream import describe_pipeline
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.engines.records import annotate
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.record import FORMAT_VERSION, Record

NOT_IN_TABLE = "Notes without a row in the second table"
COMMIT_EVERY = 256


class Reading:
    """The notes that a study needs. Everything that can be checked before they are annotated is checked here."""

    def __init__(self, sources: Sequence[str], study: Study, options: ReadOptions, table: Path | None = None) -> None:
        self.notices: Counter[str] = Counter()
        self._table = table and SecondTable(table, options)
        self._notes = list(read_notes(sources, options, self.notices))
        if problem := next((note.problem for note in self._notes if note.problem), None):
            raise OcpipeError(problem)
        # What a note of XMI or brat holds is known only once it is opened.
        self.annotated = any(note.load for note in self._notes)
        if not self.annotated:
            self._drop_unlabelled(study)

    def records(self, descriptor: Descriptor, workers: int, cache: Path | None = None) -> list[Record]:
        """With a `cache`, a note is annotated again only when it or the pipeline has changed."""
        records = (
            _cached(descriptor, self._notes, workers, cache) if cache else _annotate(descriptor, self._notes, workers)
        )
        return self._joined(list(records), self.notices)

    def _joined(self, records: list[Record], notices: Counter[str]) -> list[Record]:
        if not self._table:
            return records
        if not any(map(self._table.has, records)):
            raise OcpipeError(f"No {self._table.key} in the second table is that of a note.")
        notices[NOT_IN_TABLE] += sum(not self._table.has(record) for record in records)
        return list(map(self._table.join, records))

    def _drop_unlabelled(self, study: Study) -> None:
        records = self._joined(list(map(_identity, self._notes)), Counter())
        check_columns(records, study.columns, COLUMN_ADVICE)
        if study.weak_label or not study.label:
            return
        owners = [(study.unit == "patient" and note.patient_id) or note.note_id for note in self._notes]
        labelled = {
            owner
            for owner, record in zip(owners, records, strict=True)
            if any(named_cells(record, [study.label]).values())
        }
        if not labelled:
            raise OcpipeError(f"The column '{study.label}' is empty for every note.")
        self._notes = [note for note, owner in zip(self._notes, owners, strict=True) if owner in labelled]
        self.notices[NO_LABEL] += len(owners) - len(self._notes)


def _identity(note: Note) -> Record:
    return {
        "note_id": note.note_id,
        "patient_id": note.patient_id,
        "note_type": note.note_type,
        "columns": note.columns,
    }


def _annotate(descriptor: Descriptor, notes: list[Note], workers: int) -> Iterator[Record]:
    if notes:
        yield from tqdm(
            annotate(descriptor, notes, workers), "Reading", len(notes), leave=False, unit=" notes", disable=None
        )


def _cached(descriptor: Descriptor, notes: list[Note], workers: int, path: Path) -> list[Record]:
    pipeline = json.dumps([FORMAT_VERSION, describe_pipeline(descriptor)]).encode()
    keys = [hashlib.sha256(pipeline + note.fingerprint() + repr(note.note_id).encode()).digest() for note in notes]
    try:
        with closing(sqlite3.connect(path)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS record (key BLOB PRIMARY KEY, content BLOB)")
            stored = {key for (key,) in cache.execute("SELECT key FROM record")}
            cache.executemany("DELETE FROM record WHERE key = ?", [(key,) for key in stored.difference(keys)])
            missing = {key: note for key, note in zip(keys, notes, strict=True) if key not in stored}
            for number, (key, record) in enumerate(
                zip(missing, _annotate(descriptor, list(missing.values()), workers), strict=True), 1
            ):
                cache.execute("INSERT INTO record VALUES (?, ?)", (key, zlib.compress(orjson.dumps(record), 1)))
                if number % COMMIT_EVERY == 0:
                    cache.commit()
            cache.commit()
            rows = (cache.execute("SELECT content FROM record WHERE key = ?", [key]).fetchone() for key in keys)
            return [orjson.loads(zlib.decompress(content)) for (content,) in rows]
    except (sqlite3.Error, zlib.error) as error:
        raise OcpipeError(f"The cache {path} cannot be used: {error}. If it is damaged, delete it.") from None
