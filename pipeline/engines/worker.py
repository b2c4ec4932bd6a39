"""The life of a local worker process."""

import contextlib
import gc
import os
import signal
from multiprocessing.connection import Connection
from typing import Any

from ocpipe.pipeline.errors import OcpipeError

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def serve(connection: Connection, stage: Any) -> None:
    """Receives a job and answers with its schema or an error; then answers each batch with its outcomes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process decides when to stop
    # A worker is one core's worth. NumPy and torch read these when they are imported, which is later.
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    # oneDNN would keep a kernel for each of 1,024 batch shapes: over 100 MB, for no gain in speed.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
    with contextlib.suppress(EOFError, ConnectionError):  # the main process has gone
        _serve(connection, stage)


def _serve(connection: Connection, stage: Any) -> None:
    from ocpipe.pipeline.batch import BatchProcessor, exit_after

    def show_stage(name: str) -> None:
        stage.value = name.encode()[: len(stage) - 1]

    gc.disable()
    job = connection.recv()
    try:
        process = BatchProcessor(job, show_stage)
    except OcpipeError as error:
        return connection.send(error)
    except Exception as error:  # no note has been seen yet, so the message is safe to show
        return connection.send(OcpipeError(f"The pipeline could not be loaded: {type(error).__name__}: {error}"))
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
