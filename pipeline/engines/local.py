"""Worker processes on this machine.

The standard library's pools give up on all tasks when one worker dies, and cannot say which task it held.
"""

import contextlib
import multiprocessing
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from typing import NamedTuple

from ocpipe.pipeline.batch import Failure, Job, Outcome
from ocpipe.pipeline.engines import BATCHES_AHEAD
from ocpipe.pipeline.engines.worker import serve
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.typesystem.schema import FrameSchema

# The one start method that every system has, and that is safe after threads have run.
_CONTEXT = multiprocessing.get_context("spawn")
_MOST_FAILED_STARTS = 3


@dataclass
class _Batch:
    size: int
    outcomes: dict[int, Outcome] = field(default_factory=dict)


class _Task(NamedTuple):
    """A whole batch, or one of its notes on a second try after the batch took a worker down."""

    batch: _Batch
    notes: list[Note]
    first: int = 0
    last_try: bool = False


class _Worker:
    def __init__(self, job: Job) -> None:
        self.connection, theirs = _CONTEXT.Pipe()
        self.stage = _CONTEXT.RawArray("c", 128)
        self.process = _CONTEXT.Process(target=serve, args=(theirs, self.stage))
        self.process.start()
        theirs.close()
        self.ready = False
        self.task: _Task | None = None
        self.since = 0.0
        self._send(job)

    def assign(self, task: _Task) -> None:
        self.task, self.since = task, time.monotonic()
        self._send(task.notes)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def _send(self, message: object) -> None:
        with contextlib.suppress(ConnectionError):  # a death is dealt with when the answer is awaited
            self.connection.send(message)


class LocalEngine:
    def __init__(self, workers: int) -> None:
        self._most_workers = workers
        self._workers: list[_Worker] = []
        self._waiting: deque[_Task] = deque()
        self._schema: FrameSchema | None = None
        self._failed_starts = 0

    def start(self, job: Job, batches: int) -> FrameSchema:
        self._job = job
        for _ in range(max(1, min(self._most_workers, batches))):
            self._workers.append(_Worker(job))
        while self._schema is None:
            self._listen(timeout=None)
        return self._schema

    def run(self, batches: Iterable[list[Note]]) -> Iterator[list[Outcome]]:
        source = iter(batches)
        unanswered: deque[_Batch] = deque()
        while True:
            self._assign()
            if len(unanswered) < BATCHES_AHEAD * len(self._workers) and (notes := next(source, None)):
                unanswered.append(_Batch(len(notes)))
                self._waiting.append(_Task(unanswered[-1], notes))
                self._listen(timeout=0)
            elif not unanswered:
                return
            elif len(unanswered[0].outcomes) == unanswered[0].size:
                yield [outcome for _, outcome in sorted(unanswered.popleft().outcomes.items())]
                self._listen(timeout=0)
            else:
                self._listen(timeout=None)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    def _assign(self) -> None:
        for worker in self._workers:
            if self._waiting and worker.ready and worker.task is None:
                worker.assign(self._waiting.popleft())

    def _listen(self, timeout: float | None) -> None:
        answered = wait([worker.connection for worker in self._workers], timeout)
        for worker in [worker for worker in self._workers if worker.connection in answered]:
            try:
                answer = worker.connection.recv()
            except (EOFError, OSError):
                self._replace(worker)
                continue
            if isinstance(answer, OcpipeError):
                raise answer
            if worker.task is None:
                worker.ready, self._schema, self._failed_starts = True, answer, 0
            else:
                worker.task.batch.outcomes.update(enumerate(answer, worker.task.first))
                worker.task = None

    def _replace(self, worker: _Worker) -> None:
        worker.stop()
        self._failed_starts += not worker.ready
        if self._failed_starts >= _MOST_FAILED_STARTS * len(self._workers):
            raise OcpipeError(
                "Workers die before they have loaded the pipeline. If memory is short, give fewer --workers. "
                'A Python script must be a file, with its work under `if __name__ == "__main__":`.'
            )
        self._workers[self._workers.index(worker)] = _Worker(self._job)
        task = worker.task
        if task and task.last_try:
            limit = self._job.time_limit(task.notes)
            if time.monotonic() - worker.since >= limit:
                cause = f"The note took longer than {limit:.0f} seconds. Raise --timeout if that is to be expected."
            else:
                cause = f"The note ended its worker process (exit code {worker.process.exitcode})."
            stage = worker.stage.value.decode(errors="replace")
            task.batch.outcomes[task.first] = Outcome(failure=Failure(stage, cause))
        elif task:
            singles = [_Task(task.batch, [note], number, last_try=True) for number, note in enumerate(task.notes)]
            self._waiting.extendleft(reversed(singles))
