"""What a command costs in time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

OCPIPE = [sys.executable, "-m", "ocpipe"]

Result = TypeVar("Result")


class Cost(NamedTuple):
    """CPU time is that of all the command's processes, and memory the peak of the largest."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: str


def measure(command: Sequence[object], folder: Path) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}\n{printed}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed)


def in_child(work: Callable[..., Result], *arguments: object) -> Result:
    """For work that takes much memory: the peak of a measured command starts from this process's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()
