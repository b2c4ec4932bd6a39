"""Reads Parquet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row
from ocpipe.pipeline.formats.tables.lines import open_bytes


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    source, number = str(path), 0
    with open_bytes(path) as file:
        try:
            # Without a buffer size, a whole row group is read at once, and that may be the whole file.
            table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            columns.check(source, table.schema_arrow.names)
            layout = columns.layout(source, tuple(table.schema_arrow.names))
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                for values in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    yield layout.typed_row(f"{source}, row {number}", values, encoding)
        except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
            raise OcpipeError(f"{path} is not Parquet, or is cut short or damaged after row {number}.") from None


def _values(column: pyarrow.Array) -> list[object]:
    # Python has neither nanoseconds nor the years beyond 9999 that stand for "never".
    if pyarrow.types.is_temporal(column.type):
        column = column.cast(pyarrow.string())
    values: list[Any] = column.to_pylist()
    if pyarrow.types.is_float32(column.type):  # an id of eight digits has been rounded, and must not look whole
        return [f"{value:.7e}" if value and abs(value) >= 2**24 else value for value in values]
    return values
