"""Reads Parquet."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow
import pyarrow.parquet

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row
from ocpipe.pipeline.formats.tables.lines import open_bytes

_PARTITION = re.compile(r"(\w+)=(.*)")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    source, number = str(path), 0
    with open_bytes(path) as file:
        try:
            # Without a buffer size, a whole row group is read at once, and that may be the whole file.
            table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            names = table.schema_arrow.names
            partitions = {name: value for name, value in _partitions(path).items() if name not in names}
            columns.check(source, [*names, *partitions])
            layout = columns.layout(source, (*names, *partitions))
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                for values in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    yield layout.typed_row(f"{source}, row {number}", (*values, *partitions.values()), encoding)
        except (pyarrow.ArrowException, OSError, OverflowError, ValueError):
            raise OcpipeError(f"{path} is not Parquet, or is cut short or damaged after row {number}.") from None


def _partitions(path: Path) -> dict[str, str]:
    """Returns the columns that Spark and Arrow move into the names of folders, as in patient_id=42/part-0.parquet."""
    folders = takewhile(bool, (_PARTITION.fullmatch(folder.name) for folder in path.absolute().parents))
    return {found[1]: unquote(found[2]).replace(_NULL_PARTITION, "") for found in folders if found}


def _values(column: pyarrow.Array) -> list[object]:
    # Python has neither nanoseconds nor the years beyond 9999 that stand for "never".
    if pyarrow.types.is_temporal(column.type):
        column = column.cast(pyarrow.string())
    values: list[Any] = column.to_pylist()
    if pyarrow.types.is_float32(column.type):  # an id of eight digits has been rounded, and must not look whole
        return [f"{value:.7e}" if value and abs(value) >= 2**24 else value for value in values]
    return values
