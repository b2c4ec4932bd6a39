"""Worker processes on this machine.

The standard library's pools give up on all tasks when one worker dies, and cannot say which task it held.
"""

import multiprocessing
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from types import ModuleType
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
    outcomes: dict[int, Outcome] = field(default_factory=dict)  # by the note's position

    @property
    def answered(self) -> bool:
        return len(self.outcomes) == self.size


class _Task(NamedTuple):
    """A whole batch, or one of its notes on a second try after the batch took a worker down."""

    batch: _Batch
    notes: list[Note]
    first: int = 0
    last_try: bool = False


@contextmanager
def _without_main_script(job: Job) -> Iterator[None]:
    """Keeps a new worker from running the main script again, which fails on stdin and loops without a guard.

    A worker needs the script only where an annotator is defined in it.
    """
    main = sys.modules["__main__"]
    if not any(step.reference.startswith("__main__:") for step in job.descriptor.steps):
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


class _Worker:
    def __init__(self, job: Job) -> None:
        self.connection, theirs = _CONTEXT.Pipe()
        self.stage = _CONTEXT.RawArray("c", 128)
        self.process = _CONTEXT.Process(target=serve, args=(theirs, self.stage))
        with _without_main_script(job):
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

    def failure(self, time_limit: float) -> Failure:
        """Returns why the worker died of its task."""
        if time.monotonic() - self.since >= time_limit:
            cause = f"The note took longer than {time_limit:.0f} seconds. Raise --timeout if that is to be expected."
        else:
            cause = f"The note ended its worker process (exit code {self.process.exitcode})."
        return Failure(self.stage.value.decode(errors="replace"), cause)

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # a death is dealt with when the answer is awaited
            self.connection.send(message)


class LocalEngine:
    def __init__(self, workers: int) -> None:
        self._most_workers = workers
        self._workers: list[_Worker] = []
        self._waiting: deque[_Task] = deque()
        self._schema: FrameSchema | None = None
        self._failed_starts = 0

    def start(self, job: Job, batches: int | None) -> FrameSchema:
        self._job = job
        needed = self._most_workers if batches is None else max(1, batches)
        for _ in range(min(self._most_workers, needed)):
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
            elif unanswered[0].answered:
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
                'A script that defines an annotator must be a file, with its work under `if __name__ == "__main__":`.'
            )
        self._workers[self._workers.index(worker)] = _Worker(self._job)
        task = worker.task
        if task and task.last_try:
            task.batch.outcomes[task.first] = Outcome(failure=worker.failure(self._job.time_limit(task.notes)))
        elif task:
            singles = [_Task(task.batch, [note], number, last_try=True) for number, note in enumerate(task.notes)]
            self._waiting.extendleft(reversed(singles))
