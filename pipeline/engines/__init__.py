"""Engines run the batch function in other processes: on this machine, on Dask or on Spark."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Protocol

from ocpipe.pipeline.batch import Job, Outcome
from ocpipe.pipeline.note import Note
from ocpipe.typesystem.schema import FrameSchema

BATCHES_AHEAD = 4  # for each worker; bounds the memory that waiting results take
_FEW_BATCHES = 32


class Engine(Protocol):
    def start(self, job: Job, batches: int | None) -> FrameSchema:
        """Loads the pipeline, or raises OcpipeError. It starts no more workers than `batches`, where that is known."""

    def run(self, batches: Iterable[list[Note]]) -> Iterator[list[Outcome]]:
        """Yields the outcomes of each batch, in order. A note that crashes or hangs its worker fails alone."""

    def close(self) -> None: ...


def count_if_few(batches: Iterator[list[Note]]) -> tuple[int | None, Iterator[list[Note]]]:
    """Reads ahead, and returns the number of batches, or None if there are many, with all the batches."""
    first = list(islice(batches, _FEW_BATCHES))
    count = len(first) if len(first) < _FEW_BATCHES else None
    return count, chain(iter(first), batches)  # unlike the list, its iterator lets go of them once they are used
