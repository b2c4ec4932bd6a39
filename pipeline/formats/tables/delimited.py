"""Reads CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, TEXT, Columns, Layout, Row, bad_row
from ocpipe.pipeline.formats.tables.lines import MAX_ROW_CHARACTERS, read_lines

SEPARATORS = ",\t;|"

_QUOTING = 'Put a cell that holds a separator, a quote or a line break in quotes, and write a quote inside it as "".'
_BROKEN_QUOTE = "a quote is not closed, or stands alone inside a quoted cell"
# What SQL clients print below a result: "(12 rows affected)", "12 rows selected.", "Completion time: 2021-…"
_FOOTER = re.compile(r"\(\d+ rows?(?:\(s\))?(?: affected)?\)|\d+ rows? selected\.|Completion time: \S+")
_NUMBER, _WORD = re.compile(r"\d+"), re.compile(r"[^\W_]+")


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
    separators = "\t" + SEPARATORS if ".tsv" in path.name.lower() else SEPARATORS
    candidates = (_find_header(head, separator, columns) for separator in separators)
    header = max(candidates, key=lambda header: (header.fields_found, len(header.names)))
    source, names = str(path), header.names
    layout = columns.layout_of_first_row(source, names)
    named = max(at for at, name in enumerate(names, 1) if name.strip())
    # Some programs end the header, or every row, with one more separator. The first row shows it.
    widths = {named, len(names)}
    records = _Records(source, chain(head[header.last_line :], lines), header, layout)
    for count, (line, cells) in enumerate(records):
        place = f"{source}, line {line}"
        if cells is None:
            yield bad_row(place, f"{_BROKEN_QUOTE}. {_QUOTING}")
            continue
        if count == 0 and len(cells) > named and _is_blank(cells[len(names) :]):
            widths.add(len(cells))
        if len(cells) in widths and _is_blank(cells[len(names) :]):
            yield layout.row(place, cells)
        else:
            cut = " If it is the rest of the row above, that row is cut short." if len(cells) < named else ""
            yield bad_row(place, f"the header has {named} columns, but this row has {len(cells)}.{cut} {_QUOTING}")


def _is_blank(cells: Sequence[str]) -> bool:
    return not any(cell and not cell.isspace() for cell in cells)


def _find_header(head: Sequence[str], separator: str, columns: Columns) -> _Header:
    # Lines are cut, since four separators are tried and a note may be megabytes long.
    reader = csv.reader((line[:100_000] for line in head), delimiter=separator)
    rows = [(cells, reader.line_num) for cells in reader]
    found, index = columns.find_header([cells for cells, _ in rows])
    return _Header(found, rows[index][0], separator, rows[index][1])


class _Records:
    """Yields each row of data with its first line's number, and None for a row whose quotes are broken."""

    def __init__(self, source: str, lines: Iterator[str], header: _Header, layout: Layout) -> None:
        self.source = source
        self.lines = lines
        self.header = header
        self.text_at = layout.fields.get(TEXT)
        others = (at for at in range(len(header.names)) if at != self.text_at)
        self.id_at = layout.fields.get("note_id", next(others, None))
        self.taken: list[str] = []  # the lines of the row being read
        self.put_back: deque[str] = deque()

    def __iter__(self) -> Iterator[tuple[int, list[str] | None]]:
        names, separator, line = self.header.names, self.header.separator, self.header.last_line + 1
        # A note keeps its leading spaces, unless the header shows that a space follows every separator.
        spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        while True:
            try:
                for cells in csv.reader(self._feed(), delimiter=separator, skipinitialspace=spaced, strict=True):
                    if self._has_swallowed_rows(cells):
                        break
                    if self._is_data(cells):
                        yield line, cells
                    line += len(self.taken)
                    self.taken.clear()
                else:
                    return
            except csv.Error:
                pass
            yield line, self._recover(line)
            line += 1

    def _feed(self) -> Iterator[str]:
        while self.put_back:
            self.taken.append(self.put_back.popleft())
            yield self.taken[-1]
        for line in self.lines:
            self.taken.append(line)
            yield line

    def _is_data(self, cells: list[str]) -> bool:
        """Not an empty row, the header again, a rule of dashes below it, or a count of the rows."""
        if _is_blank(cells) or cells == self.header.names:
            return False
        if len(cells) == 1:
            return not _FOOTER.fullmatch(cells[0].strip())
        return any(cell.strip("- ") for cell in cells)

    def _has_swallowed_rows(self, cells: list[str]) -> bool:
        """A stray quote that starts a cell and one that ends a later row's are valid CSV, and make the rows one.

        That shows in the lines between them: every one has all the columns, and another id of the same form.
        """
        width = len(self.header.names)
        if len(self.taken) == 1 or self.id_at is None or self.text_at is None or len(cells) != width:
            return False
        # The row has its own id from its first line, or from its last if the id comes after the text.
        other_lines = self.taken[1:] if self.id_at < self.text_at else self.taken[:-1]
        for line in filter(str.strip, other_lines):
            inner = line.rstrip("\r\n").split(self.header.separator)
            if len(inner) != width or not _is_sibling_id(inner[self.id_at], cells[self.id_at]):
                return False
            # With one separator in the line, "5,000 units" and "2, left breast" are likelier than a row.
            if width == 2 and not inner[self.text_at].lstrip('"')[:1].isalpha():
                return False
        return True

    def _recover(self, line: int) -> list[str] | None:
        """Reading goes on only if the lines that the broken cell swallowed are plainly whole rows."""
        first, *swallowed = self.taken
        self.taken.clear()
        separator, width = self.header.separator, len(self.header.names)
        if any(len(next(csv.reader([text], delimiter=separator))) != width for text in swallowed if text.strip()):
            cause = f"{_BROKEN_QUOTE}, so the rest of the file was not read"
            raise OcpipeError(f"{self.source}, line {line}: {cause}. {_QUOTING}")
        self.put_back.extendleft(reversed(swallowed))
        # Many programs write TSV without quoting: there a quote is a character like any other.
        literal = first.rstrip("\r\n").split("\t")
        unquoted = separator == "\t" and len(literal) == width and all(cell.count('"') != 1 for cell in literal)
        return literal if unquoted else None


def _is_sibling_id(one: str, other: str) -> bool:
    """Such as "S21-9" and "S21-10". Long ids, such as hashes, may differ in their letters too."""
    varying = _WORD if len(other) >= 12 and _NUMBER.search(one) else _NUMBER
    return one != other and abs(len(one) - len(other)) <= 1 and varying.sub("0", one) == varying.sub("0", other)
