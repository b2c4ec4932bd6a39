"""95% intervals from resampling patients, whose notes are not independent of each other."""

import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

_DRAWS_AT_ONCE = 100


def draw_patients(patients: int, draws: int, seed: int) -> Iterator[NDArray[np.int64]]:
    """How many times each patient (a column) is in each draw (a row), some draws at a time."""
    random = np.random.default_rng(seed)
    for done in range(0, draws, _DRAWS_AT_ONCE):
        yield random.multinomial(patients, np.full(patients, 1 / patients), min(_DRAWS_AT_ONCE, draws - done))


def interval(drawn: NDArray[np.floating]) -> NDArray[np.float64]:
    """The low and the high ends, over the first axis. A draw that leaves a measure undefined (NaN) is passed over."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # where every draw does, the ends are NaN
        return np.asarray(np.nanpercentile(drawn, (2.5, 97.5), axis=0), np.float64)
