"""Reads Excel workbooks: every visible sheet."""

import tempfile
import warnings
from array import array
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, TEXT, Columns, MissingColumnError, Row, cell_text
from ocpipe.pipeline.formats.tables.lines import open_bytes

_STRING, _RUN, _RUN_TEXT = (f"{{{SHEET_MAIN_NS}}}{name}" for name in ("si", "r", "t"))


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    with open_bytes(path) as file, tempfile.TemporaryFile() as spool:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
                reader = _SpoolingReader(file, spool)
                reader.read()
            yield from _read_sheets(path, reader.wb.worksheets, columns)
        # lxml's and ElementTree's errors are SyntaxErrors.
        except (BadZipFile, LookupError, ValueError, SyntaxError):
            raise OcpipeError(f"{path} is no .xlsx workbook, or is damaged or locked with a password.") from None


def _read_sheets(path: Path, sheets: list[Any], columns: Columns) -> Iterator[Row]:
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    unread: dict[Any, MissingColumnError] = {}
    for sheet in visible:
        try:
            yield from _read_sheet(f"{path}, sheet '{sheet.title}'", sheet, columns)
        except MissingColumnError as error:
            unread[sheet] = error
    if (errors := list(unread.values())) and len(errors) == len(visible):
        raise MissingColumnError(" ".join(map(str, errors[:5])), errors[0].field)
    if TEXT in columns.required:
        for sheet in sheets:
            if sheet in unread or sheet not in visible:
                yield from _name_unread(f"{path}, sheet '{sheet.title}'", sheet, unread.get(sheet))


def _name_unread(source: str, sheet: Any, error: MissingColumnError | None) -> Iterator[Row]:
    """Fails a visible sheet with a table of words, which may be notes. Any other with content gives a notice."""
    rows = ([text for cell in row if (text := _text(cell).strip())] for row in sheet.iter_rows())
    filled = list(islice(filter(None, rows), HEADER_WITHIN))
    if error and any(len(cells) > 1 and any(" " in cell for cell in cells) for cells in filled):
        yield Row(source, {}, {}, f"{error} Give it the header of the other sheets, or hide it if it holds no notes.")
    elif filled:
        kind = "sheet without notes" if error else "hidden sheet"
        yield Row(source, {}, {}, notice=f"Left out: the {kind} '{sheet.title}'")


class _SpooledStrings:
    """A list of strings in a file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets = array("Q", [0])

    def append(self, text: str) -> None:
        self._offsets.append(self._offsets[-1] + self._file.write(text.encode()))

    def __getitem__(self, index: int) -> str:
        self._file.seek(self._offsets[index])
        return self._file.read(self._offsets[index + 1] - self._offsets[index]).decode()


class _SpoolingReader(ExcelReader):
    """A workbook keeps all its text in one table of strings, which openpyxl would hold in memory."""

    def __init__(self, file: IO[bytes], spool: IO[bytes]) -> None:
        super().__init__(file, read_only=True, data_only=True)
        self.shared_strings: Any = _SpooledStrings(spool)

    def read_strings(self) -> None:
        if (part := self.package.find(SHARED_STRINGS)) is None:  # type: ignore[no-untyped-call]
            return
        with self.archive.open(part.PartName.removeprefix("/")) as source:
            for _, node in iterparse(source):
                if node.tag == _STRING:
                    runs = (node, *node.findall(_RUN))  # a string with several fonts is made of runs
                    self.shared_strings.append("".join(run.findtext(_RUN_TEXT, "") for run in runs))
                    node.clear()


def _read_sheet(source: str, sheet: Any, columns: Columns) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows beyond it would be lost
    rows = ([_text(cell) for cell in row] for row in sheet.iter_rows())
    head = list(islice(rows, HEADER_WITHIN)) or [[]]
    _, index = columns.find_header(head)
    header = head[index]
    layout = columns.layout_of_first_row(source, header)
    for number, cells in enumerate(chain(head[index + 1 :], rows), index + 2):
        if any(map(str.strip, cells)) and cells != header:
            yield layout.row(f"{source}, row {number}", cells + [""] * (len(header) - len(cells)))


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return unescape(value)  # a carriage return is stored as _x000D_
    if isinstance(value, int | float) and set(cell.number_format) == {"0"}:
        return cell_text(value).zfill(len(cell.number_format))  # an id shown as 00042
    return cell_text(value)
