"""Reads CSV and TSV."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, Columns, Layout, Row, bad_row, undecoded
from ocpipe.pipeline.formats.tables.csv_records import BROKEN_QUOTE, QUOTING, Header, Record, Records, is_blank
from ocpipe.pipeline.formats.tables.lines import MAX_ROW_CHARACTERS, read_lines
from ocpipe.pipeline.text_files import is_encodable, wrong_encoding

SEPARATORS = ",\t;|"

_MAX_ID_CHARACTERS = 200


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines = read_lines(path, encoding, errors="surrogateescape")
    head = list(islice(lines, HEADER_WITHIN))
    if not any(line.strip() for line in head):
        raise OcpipeError(f"{path} is empty.")
    separators = "\t" + SEPARATORS if ".tsv" in path.name.lower() else SEPARATORS
    candidates = (_find_header(head, separator, columns) for separator in separators)
    header = max(candidates, key=lambda header: (header.fields_found, len(header.names)))
    if not all(map(is_encodable, header.names)):
        raise OcpipeError(f"{path}: {wrong_encoding(encoding or 'utf-8')}")
    layout = columns.layout_of_first_row(str(path), header.names)
    records = Records(str(path), chain(head[header.last_line :], lines), header, layout)
    yield from _Rows(records, layout, encoding)


def _find_header(head: Sequence[str], separator: str, columns: Columns) -> Header:
    # Lines are cut, since four separators are tried and a note may be megabytes long.
    reader = csv.reader((line[:100_000] for line in head), delimiter=separator)
    rows = [(cells, reader.line_num) for cells in reader]
    # No name has a tab inside it: such a line is a row of a tab-separated file, split at its note's commas.
    candidates = [[] if any("\t" in cell.strip() for cell in cells) else cells for cells, _ in rows]
    found, index = columns.find_header(candidates)
    return Header(found, candidates[index], separator, rows[index][1])


class _Rows:
    """Turns records into rows.

    A note that has line breaks and no quotes around it falls into several records. None of them may become a note.
    """

    def __init__(self, records: Records, layout: Layout, encoding: str | None) -> None:
        self._records = records
        self._layout = layout
        self._encoding = encoding
        self._header = records.header
        self._named = max(at for at, name in enumerate(self._header.names, 1) if name.strip())
        self._widths = {self._named, len(self._header.names)}
        self._last_id: str | None = None

    def __iter__(self) -> Iterator[Row]:
        """Holds each row back until the next record shows that the note ends there."""
        held: tuple[Row, Record] | None = None
        follows_a_piece = False
        try:
            for record in self._records:
                is_piece = self._is_piece(record)
                row = self._row(record, is_piece)
                if follows_a_piece and self._records.text_at == 0 and not record.lines[0].startswith('"'):
                    row = _fragment(row, "begins above")
                if held:
                    yield _fragment(held[0], "goes on below") if is_piece and self._is_open(held[1]) else held[0]
                held, follows_a_piece = (row, record), is_piece
        except OcpipeError:
            yield from held[:1] if held else ()
            raise
        yield from held[:1] if held else ()

    def _row(self, record: Record, is_piece: bool) -> Row:
        place, cells = f"{self._records.source}, line {record.number}", record.cells
        if cells is None:
            return self._bad_row(place, f"{BROKEN_QUOTE}. {QUOTING}", record)
        has_no_more = is_blank(cells[len(self._header.names) :])
        if self._last_id is None and len(cells) > self._named and has_no_more:
            self._widths.add(len(cells))  # some programs end every row with one more separator
        if len(cells) not in self._widths or not has_no_more:
            cause = f"the header has {self._named} columns, but this row has {len(cells)}."
            return self._bad_row(place, f"{cause} {QUOTING}", record)
        if is_piece:
            return self._bad_row(place, f"this is a line of a note's text, and not a row. {QUOTING}", record)
        self._last_id = self._id_of(cells) or self._last_id or ""
        row = self._layout.row(place, cells)
        return row if all(map(is_encodable, cells)) else undecoded(row, self._encoding)

    def _bad_row(self, place: str, cause: str, record: Record) -> Row:
        cells = (cell.strip(' "\r\n') for cell in "".join(record.lines).split(self._header.separator))
        return bad_row(place, cause)._replace(loose_cells=tuple(c for c in cells if len(c) < _MAX_ID_CHARACTERS))

    def _is_piece(self, record: Record) -> bool:
        """Tells whether the record is a line of running text: it has words where the rows above it have an id."""
        cells, last_id = record.cells, self._last_id
        if cells is None or self._records.text_at is None or self._records.id_at is None:
            return False
        if len(cells) == 1 or len(cells) <= self._records.id_at:
            return True
        if not last_id:
            return False
        own_id = self._id_of(cells)
        has_words = " " in own_id and " " not in last_id
        is_unlike = has_words or (_has_digit(last_id) and not _has_digit(own_id))
        if len(cells) not in self._widths:
            return is_unlike
        if not self._header.is_spaced and all(cell.startswith(" ") for cell in cells[1:]):  # as after a comma in prose
            return is_unlike or len(cells) > 2
        return has_words and own_id.count(" ") > 1

    def _is_open(self, record: Record) -> bool:
        """Tells whether the record ends in its text, with no quote to close it."""
        return self._records.text_at == self._named - 1 and not record.lines[-1].rstrip().endswith('"')

    def _id_of(self, cells: list[str]) -> str:
        return "" if self._records.id_at is None else cells[self._records.id_at].strip()


def _fragment(row: Row, where: str) -> Row:
    return row._replace(problem=row.problem or f"{row.place}: the note's text {where} this row. {QUOTING}")


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
