"""Reads notes from the rows of CSV, TSV, JSON Lines, Parquet and Excel files."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.formats.tables.notes import note_columns, notes_of_rows
from ocpipe.pipeline.formats.tables.rows import is_table, read_rows
from ocpipe.pipeline.note import Note


class TableReader(Reader):
    rank = 5  # before the readers that look inside a file, since a cell may hold anything

    def claims(self, path: Path) -> bool:
        return is_table(path)

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        table_id = path_id.rpartition(".")[0] if path.suffix.lower() == ".gz" else path_id
        read = partial(read_rows, path, note_columns(self.options), self.options.encoding)
        return notes_of_rows(read, table_id, self.options, self.notices)


READER = TableReader
