"""Keeps training and prediction to one thread.

The matrices of a classifier are small, so more threads gain little on idle cores. On busy cores they wait for each
other at every step, which makes training many times slower. Studies run in parallel by splits instead.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import sklearn.ensemble  # noqa: F401  # loads the BLAS and OpenMP libraries that the controller must find
from threadpoolctl import ThreadpoolController

_POOLS = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limits BLAS, OpenMP and, if it is loaded, torch. The caller's limits are restored afterwards."""
    with ExitStack() as restore:
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        restore.enter_context(_POOLS.limit(limits=1))
        yield
