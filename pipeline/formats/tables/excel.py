"""Reads Excel workbooks: every visible sheet that has the wanted columns."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, Columns, MissingColumnError, Row, bad_row, cell_text
from ocpipe.pipeline.formats.tables.lines import open_bytes

_CELL_LIMIT = 32_767


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    with open_bytes(path) as file:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            missing = []
            for sheet in sheets:
                try:
                    yield from _read_sheet(f"{path}, sheet '{sheet.title}'", sheet, columns)
                except MissingColumnError as error:
                    missing.append(error)
        # lxml's and ElementTree's errors are SyntaxErrors.
        except (BadZipFile, KeyError, ValueError, SyntaxError):
            raise OcpipeError(f"{path} is no .xlsx workbook, or is damaged or locked with a password.") from None
    if missing and len(missing) == len(sheets):
        raise MissingColumnError(" ".join(map(str, missing[:5])), missing[0].field)


def _read_sheet(source: str, sheet: Any, columns: Columns) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows beyond it would be lost
    rows = ([_text(cell) for cell in row] for row in sheet.iter_rows())
    head = list(islice(rows, HEADER_WITHIN))
    found, index = columns.find_header(head)
    columns.check(source, head[index] if found else ())
    layout = columns.layout(source, tuple(head[index]))
    for number, cells in enumerate(chain(head[index + 1 :], rows), index + 2):
        place = f"{source}, row {number}"
        if any(len(cells[at]) == _CELL_LIMIT for at in layout.fields.values() if at < len(cells)):
            yield bad_row(place, f"Excel has cut a cell at {_CELL_LIMIT:,} characters. Export the table as CSV.")
        elif any(map(str.strip, cells)):
            yield layout.row(place, cells + [""] * (len(head[index]) - len(cells)))


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return unescape(value)  # a carriage return is stored as _x000D_
    if isinstance(value, int | float) and set(cell.number_format) == {"0"}:
        return cell_text(value).zfill(len(cell.number_format))  # an id shown as 00042
    return cell_text(value)
