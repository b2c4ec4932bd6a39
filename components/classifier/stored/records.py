"""Runs the pipeline over a study's notes, and keeps the records so that a study need not do so again."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from tqdm import tqdm
from zstandard import ZstdError

from ocpipe.components.classifier.stored.upstream import describe_pipeline
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.engines.records import annotate
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.folders import make_private_folder
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.record import FORMAT_VERSION, Record
from ocpipe.pipeline.record_store import RecordStore
from ocpipe.pipeline.version import __version__

COMMIT_EVERY = 256


def records_of(notes: Sequence[Note], descriptor: Descriptor, workers: int, cache: Path | None) -> Iterator[Record]:
    """Yields each note's record. With a `cache`, a note is annotated again only if it or the pipeline changed."""
    if not cache:
        yield from _annotate(notes, descriptor, workers)
        return
    pipeline = json.dumps([__version__, FORMAT_VERSION, describe_pipeline(descriptor)])
    keys = [hashlib.sha256(repr((pipeline, note.note_id, note.fingerprint())).encode()).hexdigest() for note in notes]
    make_private_folder(cache.parent)
    try:
        with closing(RecordStore(cache)) as store:
            stored = set(store.sorted_keys())
            store.remove(stored.difference(keys))
            missing = {key: note for key, note in zip(keys, notes, strict=True) if key not in stored}
            fresh = _annotate(list(missing.values()), descriptor, workers)
            for number, (key, record) in enumerate(zip(missing, fresh, strict=True), 1):
                store.add(key, record)
                if number % COMMIT_EVERY == 0:
                    store.commit()
            store.commit()
            yield from (store.get(key)[0] for key in keys)
    except (sqlite3.Error, ZstdError) as error:
        raise OcpipeError(f"The cache {cache} cannot be used: {error}. If it is damaged, delete it.") from None


def _annotate(notes: Sequence[Note], descriptor: Descriptor, workers: int) -> Iterator[Record]:
    if notes:
        records = annotate(descriptor, notes, workers)
        yield from tqdm(records, "Reading", len(notes), leave=False, unit=" notes", disable=None)
