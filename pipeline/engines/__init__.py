"""Engines run the batch function in other processes: on this machine, on Dask or on Spark."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from ocpipe.pipeline.batch import Job, Outcome
from ocpipe.pipeline.note import Note
from ocpipe.typesystem.schema import FrameSchema

BATCHES_AHEAD = 4  # for each worker; bounds the memory that waiting results take


class Engine(Protocol):
    def start(self, job: Job, batches: int) -> FrameSchema:
        """Loads the pipeline, or raises OcpipeError. `batches` are at least as many as there will be, or many."""

    def run(self, batches: Iterable[list[Note]]) -> Iterator[list[Outcome]]:
        """The outcomes of each batch, in order. A note that crashes or hangs its worker fails alone."""

    def close(self) -> None: ...
