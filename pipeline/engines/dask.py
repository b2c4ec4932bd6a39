"""Runs batches on a Dask cluster. Only this process reads the input and writes the output."""

import threading
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

from ocpipe.pipeline.batch import BatchProcessor, Failure, Job, Outcome
from ocpipe.pipeline.engines import BATCHES_AHEAD
from ocpipe.pipeline.engines.worker import exit_after
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.typesystem.schema import FrameSchema

try:
    import distributed
except ImportError:
    raise OcpipeError("--engine dask needs Dask: install ocpipe with its extra [dask].") from None

# In a Dask worker: the pipeline of the latest run. A new run loads afresh, since a model may have changed.
_loaded: dict[str, BatchProcessor] = {}
_lock = threading.Lock()  # annotators are not thread-safe


@dataclass(repr=False)
class _Task:
    """One opaque callable, since Dask's logs show the arguments of a task that fails."""

    job: Job
    run_id: str
    notes: list[Note] = field(default_factory=list)

    def __call__(self) -> FrameSchema | list[Outcome]:
        with _lock:
            if self.run_id not in _loaded:
                _loaded.clear()
                _loaded[self.run_id] = BatchProcessor(self.job)
            process = _loaded[self.run_id]
            if not self.notes:
                return process.schema
            with exit_after(self.job.time_limit(self.notes)):
                return process(self.notes)


class DaskEngine:
    def __init__(self, address: str) -> None:
        try:
            self._client: Any = distributed.Client(address, timeout=15)
        except (OSError, ValueError):
            raise OcpipeError(f"No Dask scheduler answers at {address}.") from None
        self._run_id = uuid.uuid4().hex

    def start(self, job: Job, batches: int | None) -> FrameSchema:
        self._job = job
        schema: FrameSchema | None = self._result(self._submit([]))
        if schema is None:
            raise OcpipeError("Dask's workers die before they have loaded the pipeline. Give each more memory.")
        return schema

    def run(self, batches: Iterable[list[Note]]) -> Iterator[list[Outcome]]:
        running: deque[tuple[list[Note], Any]] = deque()
        for notes in batches:
            running.append((notes, self._submit(notes)))
            # Asked each time, because a SLURM cluster grows as its jobs start.
            while len(running) > BATCHES_AHEAD * len(self._client.nthreads()):
                yield self._first_outcomes(running)
        while running:
            yield self._first_outcomes(running)

    def close(self) -> None:
        self._client.close()

    def _first_outcomes(self, running: deque[tuple[list[Note], Any]]) -> list[Outcome]:
        notes, future = running.popleft()
        if outcomes := self._result(future):
            return list(outcomes)
        # Dask blames every task that a dying worker held, so the suspects are tried with nothing else running.
        distributed.wait([future for _, future in running])
        return self._isolate(notes)

    def _isolate(self, notes: list[Note]) -> list[Outcome]:
        killer = Outcome(failure=Failure("unknown", "The note crashed or hung its Dask worker on every try."))
        return [(self._result(self._submit([note])) or [killer])[0] for note in notes]

    def _submit(self, notes: list[Note]) -> Any:
        return self._client.submit(_Task(self._job, self._run_id, notes), key=f"ocpipe-{uuid.uuid4().hex}")

    def _result(self, future: Any) -> Any:
        """Returns the task's result, or None if the task killed its workers."""
        try:
            return future.result()
        except distributed.KilledWorker:
            return None
        except (CancelledError, ConnectionError):
            raise OcpipeError("The Dask scheduler was lost. Run the same command again to go on.") from None
