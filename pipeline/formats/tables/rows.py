"""Streams any table file as rows of strings."""

import importlib
from collections.abc import Iterator
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row

# The module that reads each kind. It is imported when needed, since pyarrow and openpyxl are slow to load.
_MODULES = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
    ".parquet": "parquet",
    ".xlsx": "excel",
    ".xlsm": "excel",
}
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods")


def is_table(path: Path) -> bool:
    return _kind(path) in _MODULES or _kind(path) in _OTHER_WORKBOOKS


def read_rows(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Row]:
    """Yields the rows that are not empty. A file with an unknown extension is read as CSV, with any separator.

    Raises MissingColumnError if a required column is absent, and OcpipeError where the rest cannot be read.
    """
    if _kind(path) in _OTHER_WORKBOOKS:
        raise OcpipeError(f"{path} is a kind of workbook that ocpipe does not read. Save it as .xlsx or CSV.")
    module = importlib.import_module(f"{__package__}.{_MODULES.get(_kind(path), 'delimited')}")
    rows: Iterator[Row] = module.read(path, columns, encoding)
    return rows


def _kind(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
