"""Annotates notes into records, with no run folder: for studies and for Python callers."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, tee

import orjson

from ocpipe.pipeline.batch import RECORDS, BatchProcessor, Job, Outcome, unpack
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.engines import count_if_few
from ocpipe.pipeline.engines.local import LocalEngine
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import batched
from ocpipe.pipeline.record import Record


def annotate(descriptor: Descriptor, notes: Iterable[Note], workers: int = 1) -> Iterator[Record]:
    """Yields each note's record with its `columns`, in order. A note that fails raises OcpipeError."""
    notes, sent = tee(notes)
    for outcome, note in zip(_outcomes(Job(descriptor, (RECORDS,)), sent, workers), notes, strict=True):
        if outcome.failure:
            raise OcpipeError(outcome.failure.of_note(note.note_id))
        yield orjson.loads(unpack(outcome.rendered[RECORDS].entry or b""))


def _outcomes(job: Job, notes: Iterable[Note], workers: int) -> Iterator[Outcome]:
    if workers == 1:
        yield from chain.from_iterable(map(BatchProcessor(job), batched(notes)))
        return
    count, batches = count_if_few(batched(notes))
    with closing(LocalEngine(workers)) as engine:
        engine.start(job, count)
        yield from chain.from_iterable(engine.run(batches))
