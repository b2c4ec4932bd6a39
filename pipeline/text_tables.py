"""Tables in a note's text, whose cells are parted by bars, tabs or runs of spaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.spans import Span


class Table(NamedTuple):
    """Each row has a cell for each cell of the header. Spans are those of the note's layout."""

    header: list[Span]
    rows: list[list[Span]]
    has_row_names: bool


_LONGEST_LINE = 200
_LONGEST_HEADER_CELL = 40
# From a gap between two cells to the end of its line. Each pattern starts with a literal, which `re` finds quickly.
_PARTINGS = [re.compile(rf"{gap}[ \t|]*+[^\s|].*") for gap in (r"  (?<=\S  )", r"\t(?<!\n\t)(?<!\t\t)", r"\|")]
_RULES = re.compile(r"[\s|+:]*+(?:[\-=_]{3}[\s|+:\-=_]*+)?").fullmatch
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_ANSWER = re.compile(
    r"[<>(]?\d|[+\-(]+$|(?:pos|neg|positive|negative|present|absent|yes|no|not|none|nil|pending|equivocal|involved"
    r"|uninvolved|clear|free|intact|lost|y?[pc][tnm][\dx]\w*)\b"
).match
_ENDS_TEXT = re.compile(r":|\w{3}\.\Z").search
_COUNTS = re.compile(r"total|examined|number|removed|nodes").search


def find_tables(layout: Layout) -> Iterator[Table]:
    """The tables that have a header. Rows of names and answers without one are ordinary fields."""
    for block in _blocks(layout.spaced):
        if len(block) > 1 and (table := _table(layout, block)):
            yield table


def _blocks(text: str) -> Iterator[list[list[Span]]]:
    """The cells of each run of lines that have equally many. A header may lack the cell above the rows' names."""
    block: list[list[Span]] = []
    done = 0
    for begin, end in _parted_lines(text):
        cells = _cells(text[begin:end], begin)
        follows = begin == done + 1 or (len(block) == 1 and _RULES(text, done, begin))
        if len(block) == 1 and len(cells) == len(block[0]) + 1 and _is_indented(text, block[0][0][0]):
            block[0].insert(0, (block[0][0][0], block[0][0][0]))
        if block and not (follows and len(cells) == len(block[0])):
            yield block
            block = []
        if block or not _is_text(text, cells):
            block.append(cells)
        done = end
    yield block


def _parted_lines(text: str) -> list[Span]:
    """The short lines that have several cells."""
    lines = set()
    for pattern in _PARTINGS if "\n" in text else ():
        for parting in pattern.finditer(text):
            lines.add((text.rfind("\n", 0, parting.start()) + 1, parting.end()))
    return sorted(line for line in lines if line[1] - line[0] <= _LONGEST_LINE and not _RULES(text, *line))


def _is_text(text: str, cells: list[Span]) -> bool:
    """Whether a line holds fields or sentences, and so is no header."""
    return any(end - begin > _LONGEST_HEADER_CELL or _ENDS_TEXT(text, begin, end) for begin, end in cells)


def _is_indented(text: str, position: int) -> bool:
    return text.endswith(("  ", "\t"), 0, position)


def _cells(line: str, offset: int) -> list[Span]:
    """Bars and tabs keep the place of an empty cell, and spaces do not."""
    mark = "|" if "|" in line else "\t" if "\t" in line.strip() else None
    if mark is None:
        return [(offset + cell.start(), offset + cell.end()) for cell in _SPACED_CELL.finditer(line)]
    cells = []
    for cell in line.split(mark):
        begin = offset + len(cell) - len(cell.lstrip())
        cells.append((begin, begin + len(cell.strip())))
        offset += len(cell) + 1
    return cells[line.lstrip().startswith("|") : len(cells) - line.rstrip().endswith("|")]


def _table(layout: Layout, block: list[list[Span]]) -> Table | None:
    """The first line is a header if it holds only names. "Positive" is one only above a count."""
    names = [layout.spaced[begin:end].lower() for begin, end in block[0]]
    if len(names) < 2:
        return None
    answers = [name for name in names if _ANSWER(name)]
    if answers and not (all(name[0].isalpha() for name in answers) and len(names) > 2 and _COUNTS(" ".join(names))):
        return None
    header, *rows = [[(layout.from_note(begin), layout.from_note(end)) for begin, end in row] for row in block]
    return Table(header, rows, not names[0] or not _ANSWER(layout.low[slice(*rows[0][0])]))
