"""Finds the lines, rows and paragraphs of a PDF's page, which only says where each word is drawn.

Words are joined into pieces, and pieces that are drawn one below the other into stacks: a paragraph, a wrapped cell
or a column. Stacks are then set into rows from left to right.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from ocpipe.pipeline.formats.documents.rows import row_text

_CELL_GAP = 1.25  # in heights of a line: more than two spaces of a typewriter's font
_RUNS_ON = re.compile(r"[a-z]{2,}\b|\((?!\w\))")  # starts the next line of a wrapped cell: "invasion", but not "pT1"
_PAGE_NUMBER = re.compile(r"\bpage \d+(?: of \d+)?|(?:^|\t)[- ]{0,2}\d+(?: ?(?:/|of) ?\d+)?[- ]{0,2}$", re.IGNORECASE)


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def joined(self, other: "Box") -> "Box":
        left, bottom, right, top = other
        return Box(min(self.left, left), min(self.bottom, bottom), max(self.right, right), max(self.top, top))

    def turned(self, quarters: int) -> "Box":
        """Returns the box as it lies once the page is turned anticlockwise."""
        return Box(-self.top, self.left, -self.bottom, self.right).turned(quarters - 1) if quarters else self

    def shared_height(self, other: "Box") -> float:
        """Returns the share of the lower box's height that both cover. It is negative for boxes apart."""
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared / max(min(self.height, other.height), 0.1)

    def lines_up_with(self, other: "Box") -> bool:
        return abs(self.left - other.left) < 0.1 and abs(self.top - other.top) < 3 * self.height

    def runs_through(self, word: "Box") -> bool:
        """Tells whether this line strikes the word through. An underline or a table's rule passes lower or higher."""
        above_bottom = (self.bottom + self.top) / 2 - word.bottom
        is_midway = 0.33 * word.height < above_bottom < 0.7 * word.height
        return is_midway and self.left < word.right and word.left < self.right


class Piece(NamedTuple):
    """A word, or the words of one line in one cell."""

    text: str
    box: Box


@dataclass
class _Row:
    """`stack` numbers the stack that gave its last cell."""

    cells: list[str]
    box: Box
    stack: int


def lay_out(words: list[Piece]) -> str:
    """Returns the page's text. The words come in the order of their drawing; a struck one has no text."""
    pieces = _pieces(words)
    if columns := [box for (_, left), (_, box) in pairwise(pieces) if left.right < box.left and left.bottom < box.top]:
        pieces = _pieces(words, columns)
    stacks = _stacks(pieces)
    return _text(_rows_as_drawn(pieces) if _has_columns_of_prose(stacks) else _rows_by_place(stacks))


def join_pages(pages: list[str]) -> str:
    """Joins the pages, without the running footer and header where these interrupt a sentence."""
    split = [page.split("\n") for page in pages if page]
    edges = Counter(key for lines in split for key in {_unnumbered(line) for line in (*lines[:8], *lines[-8:])})

    def is_body(line: str) -> bool:
        return _unnumbered(line) != "" and edges[_unnumbered(line)] < 2

    joined = split[0] if split else []
    for lines in split[1:]:
        end = next((at for at in range(-1, -min(len(joined), 9) - 1, -1) if is_body(joined[at])), None)
        start = next((at for at, line in enumerate(lines) if is_body(line)), None)
        if end is not None and start is not None and _RUNS_ON.match(lines[start]) and joined[end][-1] not in ".:":
            joined[len(joined) + end + 1 :] = lines[start:]
        else:
            joined += ["", *lines]
    return "\n".join(joined)


def _unnumbered(line: str) -> str:
    return _PAGE_NUMBER.sub("", line).strip()


def _pieces(words: list[Piece], columns: Sequence[Box] = ()) -> list[Piece]:
    """Joins words into pieces. After a full cell, only its place under the `columns` shows where the next begins."""
    pieces = words[:1]
    for word in words[1:]:
        text, box = pieces[-1]
        gap = (word.box.left - box.right) / max(box.height, 0.1)
        is_typed_space = 0.45 < gap < 0.75  # in a typewriter's font, words line up by chance
        starts_cell = gap >= _CELL_GAP or (not is_typed_space and any(map(word.box.lines_up_with, columns)))
        if box.shared_height(word.box) > 0.6 and gap > -1 and not starts_cell:
            pieces[-1] = Piece(f"{text} {word.text}".strip(), box.joined(word.box))
        else:
            pieces.append(word)
    return pieces


def _stacks(pieces: list[Piece]) -> list[list[Piece]]:
    stacks = [[piece] for piece in pieces[:1]]
    for (_, upper), piece in pairwise(pieces):
        lower = piece.box
        is_aligned = min(abs(upper.left - lower.left), abs(upper.centre - lower.centre)) < 1.5 * lower.height
        if is_aligned and -0.5 < (upper.bottom - lower.top) / max(lower.height, 0.1) < 0.7:
            stacks[-1].append(piece)
        else:
            stacks.append([piece])
    return stacks


def _extent(stack: list[Piece]) -> Box:
    lefts, bottoms, rights, tops = zip(*(piece.box for piece in stack), strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def _has_columns_of_prose(stacks: list[list[Piece]]) -> bool:
    def is_prose(stack: list[Piece]) -> bool:
        is_wide = sum(len(piece.text) for piece in stack) >= 25 * len(stack)
        return len(stack) >= 4 and is_wide and sum(bool(_RUNS_ON.match(piece.text)) for piece in stack) >= 2

    extents = [_extent(stack) for stack in stacks if is_prose(stack)]
    return any(one.shared_height(other) > 0.3 for one, other in combinations(extents, 2))


def _rows_as_drawn(pieces: list[Piece]) -> list[_Row]:
    rows: list[_Row] = []
    for text, box in pieces:
        if rows and rows[-1].box.shared_height(box) > 0.5 and box.left > rows[-1].box.left:
            rows[-1].cells.append(text)
        else:
            rows.append(_Row([text], box, 0))
    return rows


def _rows_by_place(stacks: list[list[Piece]]) -> list[_Row]:
    rows: list[_Row] = []
    for number, (extent, stack) in enumerate(sorted((_extent(stack), stack) for stack in stacks)):
        beside = [row for row in rows if row.box.shared_height(extent) > 0.3 and row.box.right < extent.centre]
        if beside:
            stacks_beside = {row.stack for row in beside}
            _unwrap([row for row in rows if row.stack in stacks_beside and len(row.cells) == 1], stack)
            rows = [row for row in rows if row.cells]
            beside = [row for row in rows if row.box.shared_height(extent) > 0.3 and row.box.right < extent.centre]
        for piece in stack:
            if beside:
                _add_to_row(max(beside, key=lambda row: row.box.shared_height(piece.box)), piece, number)
            else:
                rows.append(_Row([piece.text], piece.box, number))
    return sorted(rows, key=lambda row: -row.box.top)


def _unwrap(labels: list[_Row], answers: list[Piece]) -> None:
    """Joins the lines of a cell that was wrapped to make room for `answers`. A line joined to another is emptied."""
    edge = answers[0].box.left
    runs_on = [bool(_RUNS_ON.match(answer.text)) for answer in answers]
    is_one_answer = 1 < len(answers) <= 3 and not runs_on[0] and all(runs_on[1:])  # "Not" above "identified"
    for upper, lower in reversed(list(pairwise(labels))):
        text = lower.cells[0]
        first_line = text.partition("\n")[0]
        size = upper.box.height
        first_word = lower.box.width * (len(first_line.partition(" ")[0]) + 1) / max(len(first_line), 1)
        is_full = max(upper.box.right, lower.box.right) < edge < upper.box.right + first_word + 1.5 * size
        answered = (any(row.box.shared_height(answer.box) > 0.8 for answer in answers) for row in (upper, lower))
        may_run_on = is_one_answer or _RUNS_ON.match(text) or not all(answered)
        if upper.stack == lower.stack and is_full and may_run_on and not upper.cells[0].endswith((":", ".")):
            upper.cells, upper.box = [f"{upper.cells[0]}\n{text}"], upper.box.joined(lower.box)
            lower.cells = []


def _add_to_row(row: _Row, piece: Piece, stack: int) -> None:
    if row.stack == stack:
        row.cells[-1] += (" " if _RUNS_ON.match(piece.text) else "\n") + piece.text
    elif piece.box.left - row.box.right < 0.5 * piece.box.height and _RUNS_ON.match(piece.text):
        row.cells[-1] += " " + piece.text  # one sentence, whose fonts are drawn one after the other
    else:
        row.cells.append(piece.text)
    row.box, row.stack = row.box.joined(piece.box), stack


def _text(rows: list[_Row]) -> str:
    """Returns the rows as text. A gap that is wider than the usual one between lines parts two paragraphs."""
    gaps = [upper.box.bottom - lower.box.top for upper, lower in pairwise(rows)]
    line = min((row.box.height for row in rows), default=0)
    usual = min(max(sorted(gaps)[len(gaps) // 4], 0), 1.2 * line) if gaps else 0
    parts = [row_text(row.cells) for row in rows[:1]]
    for gap, (upper, row) in zip(gaps, pairwise(rows), strict=True):
        is_table = len(upper.cells) > 1 and len(row.cells) > 1
        if text := row_text(row.cells):
            parts += ["\n\n" if gap > usual + 0.5 * line and not is_table else "\n", text]
    return "".join(parts)
