"""Converts PDF and Word documents in a process of their own, under a cap on memory and time.

A small file can unpack to gigabytes, or keep a parser busy for hours, and compiled code cannot be interrupted.
Each process that reads such documents keeps one converter, which ends with it.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import Kind

MOST_MEMORY_BYTES = 1_000_000_000
MOST_SECONDS = 10.0  # of CPU time, so that a busy machine fails no document
SECONDS_A_PAGE = 0.05
_OVER_THE_CAP = (
    f"The document is damaged, or needs more than the limit of {MOST_MEMORY_BYTES / 1e9:g} GB of memory or "
    f"{MOST_SECONDS:g} seconds to read. Save it anew, or split it."
)
_ONE_AT_A_TIME = threading.Lock()


def convert(kind: Kind, data: bytes) -> str:
    """Returns the text of a PDF or a Word document, or raises OcpipeError."""
    with _ONE_AT_A_TIME:
        if _converter(os.getpid()).poll() is not None:  # ended while idle, through no fault of this document
            _converter.cache_clear()
        converter = _converter(os.getpid())
        assert converter.stdin and converter.stdout
        try:
            pickle.dump((kind, data), converter.stdin)
            converter.stdin.flush()
            answer = pickle.load(converter.stdout)
        except BaseException as error:  # after Ctrl-C too, since its answer would be taken for the next document's
            _converter.cache_clear()
            _stop(converter)
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise OcpipeError(_OVER_THE_CAP) from None
            raise
    if isinstance(answer, OcpipeError):
        raise answer
    return str(answer)


@cache
def _converter(owner: int) -> "subprocess.Popen[bytes]":
    """Starts the converter. `owner` is this process's id, so that a forked process starts its own."""
    converter = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # Ctrl-C is for its owner to act on
        stderr=subprocess.DEVNULL,  # a library's message may quote the document
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )
    atexit.register(lambda: _stop(converter) if owner == os.getpid() else None)
    return converter


def _stop(converter: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), converter:
        converter.kill()


def serve() -> None:
    """Answers each document on standard input with its text or an error. Past a cap, the system ends the process."""
    _cap_memory()
    while True:
        kind, data = pickle.load(sys.stdin.buffer)
        try:
            answer: str | OcpipeError = _text(kind, data)
        except OcpipeError as error:
            answer = error
        except ImportError as error:
            answer = OcpipeError(f"The library {error.name} is missing or broken. Install ocpipe again.")
        _cap_time(0)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _text(kind: Kind, data: bytes) -> str:
    _cap_time(MOST_SECONDS)
    if kind is Kind.PDF:
        from ocpipe.pipeline.formats.documents.pdf import text_of_pdf

        return text_of_pdf(data, lambda pages: _cap_time(MOST_SECONDS + pages * SECONDS_A_PAGE))
    from ocpipe.pipeline.formats.documents.word import text_of_word

    return text_of_word(data)


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the document
        with suppress(ValueError):  # a lower cap is in force, or the system has none
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))


def _cap_time(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
