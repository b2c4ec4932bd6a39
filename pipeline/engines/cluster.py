"""Keeps a loaded pipeline in the worker process of a cluster, from one task to the next."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ocpipe.pipeline.batch import BatchProcessor, Job

_lock = threading.Lock()  # annotators are not thread-safe
_loaded: dict[str, BatchProcessor] = {}


@contextmanager
def processor_for(job: Job, run_id: str) -> Iterator[BatchProcessor]:
    """A new run loads afresh, since a model may have changed under its path."""
    with _lock:
        if run_id not in _loaded:
            _loaded.clear()
            _loaded[run_id] = BatchProcessor(job)
        yield _loaded[run_id]
