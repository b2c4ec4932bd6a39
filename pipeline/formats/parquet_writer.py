"""Writes the tidy tables as Parquet."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from ocpipe.pipeline.formats.tables.tidy import FORMAT_VERSION, TABLE_SEPARATOR, TidyTables
from ocpipe.pipeline.formats.writer import Entry, RecordWriter, Rendered
from ocpipe.pipeline.record import Record

_ROW_GROUP_BYTES = 16_000_000
_ARROW_TYPES = {str: "string", int: "int64", float: "double", bool: "bool"}


class ParquetWriter(RecordWriter):
    """Workers write CSV and need no pyarrow. The main process hands it to Arrow without looking at it."""

    @cached_property
    def tables(self) -> TidyTables:
        return TidyTables(self.schema)

    def render_record(self, record: Record) -> Rendered:
        tables = ("".join(map(_line, rows)).encode() for rows in self.tables.rows(record))
        return Rendered(entry=TABLE_SEPARATOR.join(tables))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        with ExitStack() as stack:
            files = [
                stack.enter_context(closing(_File(folder / f"{name}.parquet", columns)))
                for name, columns in self.tables.columns.items()
            ]
            for entry in entries:
                for file, lines in zip(files, entry.content.split(TABLE_SEPARATOR), strict=True):
                    file.add(lines)


def _line(cells: list[object]) -> str:
    return ",".join(map(_cell, cells)) + "\n"


def _cell(value: object) -> str:
    """Returns a cell of CSV. Every string is quoted, which tells an empty one from a null."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else str(value)


class _File:
    def __init__(self, path: Path, columns: dict[str, type]) -> None:
        import pyarrow.parquet

        fields = [(name, _ARROW_TYPES[kind]) for name, kind in columns.items()]
        self._schema = pyarrow.schema(fields, metadata={"ocpipe_format_version": str(FORMAT_VERSION)})
        self._writer = pyarrow.parquet.ParquetWriter(path, self._schema, compression="zstd")
        self._lines = bytearray()

    def add(self, lines: bytes) -> None:
        self._lines += lines
        if len(self._lines) >= _ROW_GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        import pyarrow
        from pyarrow import csv

        lines, self._lines = self._lines, bytearray()
        if lines:
            table = csv.read_csv(
                pyarrow.BufferReader(lines),
                # One block, since a row may be of any length and must not straddle two.
                csv.ReadOptions(column_names=self._schema.names, block_size=len(lines) + 1, use_threads=False),
                csv.ParseOptions(newlines_in_values=True),
                csv.ConvertOptions(
                    column_types=self._schema, strings_can_be_null=True, quoted_strings_can_be_null=False
                ),
            )
            self._writer.write_table(table)


WRITER = ParquetWriter
