"""Reads CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, Columns, Row, bad_row
from ocpipe.pipeline.formats.tables.lines import MAX_ROW_CHARACTERS, read_lines

_SEPARATORS = ",\t;|"
_QUOTING = 'Put a cell that holds a separator, a quote or a line break in quotes, and write a quote inside it as "".'


class _Header(NamedTuple):
    fields_found: int
    names: list[str]
    separator: str
    last_line: int


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines = read_lines(path, encoding)
    head = list(islice(lines, HEADER_WITHIN))
    if not any(line.strip() for line in head):
        raise OcpipeError(f"{path} is empty.")
    separators = "\t" + _SEPARATORS if ".tsv" in path.name.lower() else _SEPARATORS
    candidates = (_find_header(head, separator, columns) for separator in separators)
    header = max(candidates, key=lambda header: (header.fields_found, len(header.names)))
    source, names = str(path), header.names
    columns.check(source, names if header.fields_found else ())
    layout = columns.layout(source, tuple(names))
    named = max(at for at, name in enumerate(names, 1) if name.strip())
    # Some programs end the header, or every row, with one more separator.
    widths = {named, len(names)}
    for count, (line, cells) in enumerate(_Records(source, chain(head[header.last_line :], lines), header)):
        place = f"{source}, line {line}"
        if cells is None:
            yield bad_row(place, f"a quote is not closed, or stands alone inside a quoted cell. {_QUOTING}")
        elif cells == names:
            continue
        elif ((count == 0 and len(cells) > named) or len(cells) in widths) and not "".join(cells[len(names) :]).strip():
            widths.add(len(cells))
            yield layout.row(place, cells)
        else:
            cut = " If it is the rest of the row above, that row is cut short." if len(cells) < named else ""
            yield bad_row(place, f"the header has {named} columns, but this row has {len(cells)}.{cut} {_QUOTING}")


def _find_header(head: Sequence[str], separator: str, columns: Columns) -> _Header:
    # Lines are cut, since four separators are tried and a note may be megabytes long.
    reader = csv.reader((line[:100_000] for line in head), delimiter=separator)
    rows = [(cells, reader.line_num) for cells in reader]
    found, index = columns.find_header([cells for cells, _ in rows])
    return _Header(found, rows[index][0], separator, rows[index][1])


class _Records:
    """Yields each row that is not empty with its first line's number, and None for a row whose quotes are broken."""

    def __init__(self, source: str, lines: Iterator[str], header: _Header) -> None:
        self.source = source
        self.lines = lines
        self.header = header
        self.taken: list[str] = []
        self.put_back: deque[str] = deque()

    def __iter__(self) -> Iterator[tuple[int, list[str] | None]]:
        names, line = self.header.names, self.header.last_line + 1
        # A note keeps its leading spaces, unless the header shows that a space follows every separator.
        spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        while True:
            try:
                for cells in csv.reader(
                    self._feed(), delimiter=self.header.separator, skipinitialspace=spaced, strict=True
                ):
                    if any(cell and not cell.isspace() for cell in cells):
                        yield line, cells
                    line += len(self.taken)
                    self.taken.clear()
                return
            except csv.Error:
                yield line, self._recover(line)
                line += 1

    def _feed(self) -> Iterator[str]:
        while self.put_back:
            self.taken.append(self.put_back.popleft())
            yield self.taken[-1]
        for line in self.lines:
            self.taken.append(line)
            yield line

    def _recover(self, line: int) -> list[str] | None:
        """Reading goes on only if the lines that the broken cell swallowed are plainly whole rows."""
        first, *swallowed = self.taken
        self.taken.clear()
        separator, width = self.header.separator, len(self.header.names)
        if any(len(next(csv.reader([text], delimiter=separator))) != width for text in swallowed if text.strip()):
            raise OcpipeError(
                f"{self.source}, line {line}: a quote is not closed, or stands alone inside a quoted cell, "
                f"so the rest of the file was not read. {_QUOTING}"
            )
        self.put_back.extendleft(reversed(swallowed))
        # Many programs write TSV without quoting: there a quote is a character like any other.
        literal = first.rstrip("\r\n").split("\t")
        unquoted = separator == "\t" and len(literal) == width and all(cell.count('"') != 1 for cell in literal)
        return literal if unquoted else None
