"""Writes the tidy tables as CSV."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.formats.tables.tidy import TABLE_SEPARATOR, TidyTables
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem.schema import FrameSchema


class CsvWriter(Writer):
    def __init__(self, schema: FrameSchema) -> None:
        super().__init__(schema)
        self.tables = TidyTables(schema)

    def render(self, document: Document) -> Rendered:
        tables = ("".join(map(csv_line, rows)).encode() for rows in self.tables.rows(to_record(document)))
        return Rendered(entry=TABLE_SEPARATOR.join(tables))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        with ExitStack() as stack:
            files = [stack.enter_context((folder / f"{name}.csv").open("wb")) for name in self.tables.columns]
            for file, columns in zip(files, self.tables.columns.values(), strict=True):
                file.write(csv_line(columns).encode())
            for entry in entries:
                for file, lines in zip(files, entry.content.split(TABLE_SEPARATOR), strict=True):
                    file.write(lines)


WRITER = CsvWriter
