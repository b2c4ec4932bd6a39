"""Writes the files that all notes of a run share, from the entries in its ledger."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ocpipe.pipeline.batch import unpack
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.writer import Entry
from ocpipe.pipeline.run.ledger import Ledger
from ocpipe.typesystem.schema import FrameSchema


@dataclass
class Entries:
    """A format's entries, which a writer may go through more than once."""

    ledger: Ledger
    format_name: str

    def __iter__(self) -> Iterator[Entry]:
        return (Entry(stem, unpack(content)) for stem, content in self.ledger.entries(self.format_name))


def write_shared_files(ledger: Ledger, formats: Iterable[str], schema: FrameSchema, staging: Path) -> None:
    for name in formats:
        (staging / name).mkdir()
        find_writer(name)(schema).finish(Entries(ledger, name), staging / name)
