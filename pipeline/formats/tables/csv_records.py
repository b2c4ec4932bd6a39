"""Splits the lines of a CSV file into records, and finds those that wrong quoting has broken or merged."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import TEXT, Layout

QUOTING = 'Put a cell that holds a separator, a quote or a line break in quotes, and write a quote inside it as "".'
BROKEN_QUOTE = "a quote is not closed, or stands alone inside a quoted cell"
# What SQL clients print below a result: "(12 rows affected)", "12 rows selected.", "Completion time: 2021-…"
_FOOTER = re.compile(r"\(\d+ rows?(?:\(s\))?(?: affected)?\)|\d+ rows? selected\.|Completion time: \S+")
_NUMBER, _WORD = re.compile(r"\d+"), re.compile(r"[^\W_]+")
_CODE = re.compile(r"[^\s\d]*+\d\S*")


class Header(NamedTuple):
    fields_found: int
    names: list[str]
    separator: str
    last_line: int

    @property
    def is_spaced(self) -> bool:
        """Tells whether a space follows every separator."""
        return len(self.names) > 1 and all(name.startswith(" ") for name in self.names[1:])


class Record(NamedTuple):
    """`cells` is None where the quotes are broken. `lines` are as the file has them, and begin at line `number`."""

    number: int
    cells: list[str] | None
    lines: tuple[str, ...]


def is_blank(cells: Sequence[str]) -> bool:
    return not any(cell and not cell.isspace() for cell in cells)


class Records:
    """Yields each record of data. `id_at` is the column of ids, or else the first one that is not the text."""

    def __init__(self, source: str, lines: Iterator[str], header: Header, layout: Layout) -> None:
        self.source = source
        self.lines = lines
        self.header = header
        self.text_at = layout.fields.get(TEXT)
        others = (at for at in range(len(header.names)) if at != self.text_at)
        self.id_at = layout.fields.get("note_id", next(others, None))
        self.taken: list[str] = []  # the lines of the record being read
        self.put_back: deque[str] = deque()

    def __iter__(self) -> Iterator[Record]:
        separator, line = self.header.separator, self.header.last_line + 1
        while True:
            reader = csv.reader(self._feed(), delimiter=separator, skipinitialspace=self.header.is_spaced, strict=True)
            try:
                for cells in reader:
                    if self._has_swallowed_rows(cells):
                        break
                    if self._is_data(cells):
                        yield Record(line, cells, tuple(self.taken))
                    line += len(self.taken)
                    self.taken.clear()
                else:
                    return
            except csv.Error:
                pass
            yield self._recover(line)
            line += 1

    def _feed(self) -> Iterator[str]:
        while self.put_back:
            self.taken.append(self.put_back.popleft())
            yield self.taken[-1]
        for line in self.lines:
            self.taken.append(line)
            yield line

    def _is_data(self, cells: list[str]) -> bool:
        """Tells data from empty rows, a repeated header, a rule of dashes and a count of the rows."""
        if is_blank(cells) or cells == self.header.names:
            return False
        if len(cells) == 1:
            return not _FOOTER.fullmatch(cells[0].strip())
        return any(cell.strip("- ") for cell in cells)

    def _has_swallowed_rows(self, cells: list[str]) -> bool:
        """Tells whether two stray quotes have made several rows into one cell, which is valid CSV.

        That shows in the lines between them: every one has all the columns, and an id in its place.
        """
        width = len(self.header.names)
        if len(self.taken) == 1 or self.id_at is None or self.text_at is None or len(cells) != width:
            return False
        # The row has its own id from its first line, or from its last if the id comes after the text.
        other_lines = self.taken[1:] if self.id_at < self.text_at else self.taken[:-1]
        for line in filter(str.strip, other_lines):
            inner = line.rstrip("\r\n").split(self.header.separator)
            has_long_text = len(inner) > width > 2 and self.text_at == width - 1  # with separators of its own
            if len(inner) != width and not has_long_text:
                return False
            is_code = (
                len(inner) == width > 2 and _CODE.fullmatch(inner[self.id_at]) and _CODE.fullmatch(cells[self.id_at])
            )
            if not (is_code or _is_sibling_id(inner[self.id_at], cells[self.id_at])):
                return False
            # With one separator in the line, "5,000 units" and "2, left breast" are likelier than a row.
            if width == 2 and not inner[self.text_at].lstrip('"')[:1].isalpha():
                return False
        return True

    def _recover(self, line: int) -> Record:
        """Returns the record with a broken quote. Reading goes on only if the lines after it are plainly whole rows."""
        first, *swallowed = self.taken
        self.taken.clear()
        separator, width = self.header.separator, len(self.header.names)
        if any(len(next(csv.reader([text], delimiter=separator))) != width for text in swallowed if text.strip()):
            cause = f"{BROKEN_QUOTE}, so the rest of the file was not read"
            raise OcpipeError(f"{self.source}, line {line}: {cause}. {QUOTING}")
        self.put_back.extendleft(reversed(swallowed))
        # Many programs write TSV without quoting: there a quote is a character like any other.
        literal = first.rstrip("\r\n").split("\t")
        unquoted = separator == "\t" and len(literal) == width and all(cell.count('"') != 1 for cell in literal)
        return Record(line, literal if unquoted else None, (first,))


def _is_sibling_id(one: str, other: str) -> bool:
    """Tells whether two ids have one form, as "S21-9" and "S21-10" do. Long ones may differ in letters too."""
    varying = _WORD if len(other) >= 12 and _NUMBER.search(one) else _NUMBER
    return one != other and abs(len(one) - len(other)) <= 1 and varying.sub("0", one) == varying.sub("0", other)
