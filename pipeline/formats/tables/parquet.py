"""Reads Parquet."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row, cell_text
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
                    yield layout.row(f"{source}, row {number}", [cell_text(value, encoding) for value in values])
        except (pyarrow.ArrowException, OSError, UnicodeError):
            raise OcpipeError(f"{path} is not Parquet, or is cut short or damaged after row {number}.") from None


def _values(column: pyarrow.Array) -> list[object]:
    # Python has no nanoseconds.
    if pyarrow.types.is_timestamp(column.type) and column.type.unit == "ns":
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    values: list[object] = column.to_pylist()
    return values
