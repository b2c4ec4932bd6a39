"""Joins the rows of a note that a warehouse such as Epic's Clarity has split over numbered lines."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ocpipe.pipeline.formats.tables.columns import TEXT, Row, column_key

_LINE_COLUMNS = ("line", "linenumber", "linenum", "lineno", "noteline")
_LONGEST_LINE = 1000  # a longer row is a stretch of running text


def join_split_notes(rows: Iterator[Row], notices: Counter[str]) -> Iterator[Row]:
    """Neighbours with one note_id become one row, if they have a line number. Other rows pass as they are."""
    pieces: list[tuple[int, Row]] = []
    for row in rows:
        number = _line_number(row)
        if pieces and (number is None or row.fields["note_id"] != pieces[0][1].fields["note_id"]):
            yield _joined(pieces, notices)
            pieces = []
        if number is None:
            yield row
        else:
            pieces.append((number, row))
    if pieces:
        yield _joined(pieces, notices)


def _line_number(row: Row) -> int | None:
    column = _line_column(tuple(row.others))
    cell = row.others[column] if column and row.fields.get("note_id") else ""
    return int(cell) if cell.isdecimal() and len(cell) < 10 else None


@lru_cache(maxsize=256)
def _line_column(names: tuple[str, ...]) -> str | None:
    return next((name for name in names if column_key(name) in _LINE_COLUMNS), None)


def _joined(pieces: list[tuple[int, Row]], notices: Counter[str]) -> Row:
    first = pieces[0][1]
    # A join in the export's query may have repeated a line.
    lines = sorted({(number, row.fields.get(TEXT, "")) for number, row in pieces})
    numbers = [number for number, _ in lines]
    if len(lines) == 1:
        return first
    if numbers not in (list(range(len(lines))), list(range(1, len(lines) + 1))):
        cause = (
            "the lines of this note have a gap, or two texts for one number. "
            "Export every line of one version of each note, sorted by note id and line."
        )
        return first._replace(problem=f"{first.place}: {cause}")
    if len({(row.fields.get("patient_id"), row.fields.get("date")) for _, row in pieces}) > 1:
        cause = "the lines of this note have different patients or dates. Give each note its own id."
        return first._replace(problem=f"{first.place}: {cause}")
    notices["Notes that were joined from their numbered lines"] += 1
    return first._replace(fields=first.fields | {TEXT: _whole_text([text for _, text in lines])})


def _whole_text(texts: list[str]) -> str:
    """No export says what stood between two rows, but their lengths tell how the note was cut."""
    widths = {len(text) for text in texts[:-1]}
    width = max(widths)
    is_round = width % 50 == 0 or width % 256 in (0, 255)
    if len(widths) == 1 and width >= 100 and (is_round or len(texts) > 4):  # at a column's width, even within a word
        return "".join(texts)
    lost = " " if width > _LONGEST_LINE else "\n"
    return "".join(text if text.endswith((lost, "\n")) else text + lost for text in texts[:-1]) + texts[-1]
