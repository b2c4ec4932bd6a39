"""The life of a worker process."""

import faulthandler
import gc
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from ocpipe.pipeline.batch import BatchProcessor
from ocpipe.pipeline.errors import OcpipeError

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def serve(connection: Connection, stage: Any) -> None:
    """Receives a job and answers with its schema or an error; then answers each batch with its outcomes.

    `stage` is shared memory that names the running annotator, for the main process to read after a crash.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    # A worker is one core's worth. NumPy and torch read these when they are imported, which is later.
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    with suppress(EOFError, ConnectionError):  # the main process has gone
        _serve(connection, stage)


@contextmanager
def exit_after(seconds: float) -> Iterator[None]:
    """Ends this process if the block takes longer, even when it is stuck in compiled code."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _serve(connection: Connection, stage: Any) -> None:
    def show_stage(name: str) -> None:
        stage.value = name.encode()[: len(stage) - 1]

    gc.disable()
    job = connection.recv()
    try:
        process = BatchProcessor(job, show_stage)
    except OcpipeError as error:
        return connection.send(error)
    # Left alone, the collector would walk the loaded libraries and the growing batch again and again.
    gc.freeze()
    gc.set_threshold(100_000, 2, 2)
    gc.enable()
    connection.send(process.schema)
    while True:
        notes = connection.recv()
        with exit_after(job.time_limit(notes)):
            outcomes = process(notes)
        connection.send(outcomes)
