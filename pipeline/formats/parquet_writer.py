"""Writes the tidy tables as Parquet."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

import orjson

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.tables.tidy import FORMAT_VERSION, TABLE_SEPARATOR, TidyTables
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem.schema import FrameSchema

_ROW_GROUP_BYTES = 16_000_000
_ARROW_TYPES = {str: "string", int: "int64", float: "double", bool: "bool"}


class ParquetWriter(Writer):
    """Workers write JSON Lines and need no pyarrow. The main process hands those to Arrow without looking at them."""

    def __init__(self, schema: FrameSchema) -> None:
        super().__init__(schema)
        self.tables = TidyTables(schema)

    def render(self, document: Document) -> Rendered:
        tables = (
            b"".join(orjson.dumps(dict(zip(columns, row, strict=True))) + b"\n" for row in rows)
            for columns, rows in zip(self.tables.columns.values(), self.tables.rows(to_record(document)), strict=True)
        )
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


class _File:
    def __init__(self, path: Path, columns: dict[str, type]) -> None:
        import pyarrow.parquet

        fields = [(name, _ARROW_TYPES[kind]) for name, kind in columns.items()]
        self._schema = pyarrow.schema(fields, metadata={"ocpipe_format_version": str(FORMAT_VERSION)})
        self._writer = pyarrow.parquet.ParquetWriter(path, self._schema, compression="zstd")
        self._lines = bytearray()
        self._block_bytes = 1 << 20

    def add(self, lines: bytes) -> None:
        # Arrow parses blocks on all cores, and needs each row to fit in one.
        self._block_bytes = max(self._block_bytes, len(lines))
        self._lines += lines
        if len(self._lines) >= _ROW_GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        import pyarrow.json

        lines, self._lines = self._lines, bytearray()
        if lines:
            reading = pyarrow.json.ReadOptions(block_size=self._block_bytes)
            parsing = pyarrow.json.ParseOptions(explicit_schema=self._schema)
            self._writer.write_table(pyarrow.json.read_json(pyarrow.BufferReader(lines), reading, parsing))


WRITER = ParquetWriter
