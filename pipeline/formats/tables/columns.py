"""Finds the wanted columns of a table, whatever kind of file holds it."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import encodable, is_encodable, stated_encoding, wrong_encoding

HEADER_WITHIN = 50  # rows
TEXT = "text"

_NOT_IN_A_KEY = re.compile(r"[\W_]+")
# A row of names such as "DOC_ID" and "Service Date" is a header, though we know none of them.
_NAME = re.compile(r"\s*(?:[A-Za-z]\w{0,39}(?: [\w#]{1,15}){0,2}\s*)?")
_HEADER_WORD = re.compile(r"(?:_(?i:id|date|text|number)|(?:\w |[a-z])(?:I[Dd]|Date|DATE|Text|TEXT|Number)|MRN)\s*$")
_PROSE = re.compile(r"^ | [a-z]", re.MULTILINE)


class MissingColumnError(OcpipeError):
    """The table is readable, but is not the table that was asked for."""

    def __init__(self, message: str, field: str = "") -> None:  # pickle passes only the message
        super().__init__(message)
        self.field = field


class Row(NamedTuple):
    """`fields` holds the wanted columns that the table has, and `others` the rest, under the table's own names.

    Cells are trimmed, except the field "text". `place` is such as "notes.csv, line 7". A row with a `problem`, a
    whole message, may have no cells, or only `loose_cells`, whose columns are unknown. A row with a `notice` stands
    for a part of the file that was left out.
    """

    place: str
    fields: dict[str, str]
    others: dict[str, str]
    problem: str | None = None
    loose_cells: Sequence[str] = ()
    notice: str | None = None


def bad_row(place: str, cause: str) -> Row:
    return Row(place, {}, {}, f"{place}: {cause}")


def undecoded(row: Row, encoding: str | None) -> Row:
    """Fails a row that has bytes of another encoding. Its sound cells stay, to tell whose note is missing."""
    fields, others = ({name: cell if is_encodable(cell) else "" for name, cell in part.items()} for part in row[1:3])
    return Row(row.place, fields, others, f"{row.place}: {wrong_encoding(encoding or 'utf-8')}")


def is_column_name(cell: str) -> bool:
    """Tells whether the cell looks like a column's name. No message may quote any other."""
    return _NAME.fullmatch(cell) is not None


def column_key(name: str) -> str:
    """Returns a key that is the same for "Note ID", "NOTE_ID" and "noteId"."""
    return _NOT_IN_A_KEY.sub("", unicodedata.normalize("NFKC", name).casefold())


def cell_text(value: object, encoding: str | None = None) -> str:
    """Returns a typed cell as a person would write it. Bytes that cannot be decoded become a lone surrogate."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() | Decimal() if value != value:
            return ""
        # A column of ids with a gap becomes floats. Those above 2**53 have lost digits, and must not look whole.
        case float() if value.is_integer():
            return str(int(value)) if abs(value) < 2**53 else f"{value:.16e}"
        # Oracle and Spark give every number ten decimals.
        case Decimal() if value.is_finite() and value == value.to_integral_value():
            return f"{value.to_integral_value():f}"
        case date():
            return value.isoformat().removesuffix("T00:00:00")
        case bytes() | memoryview():
            return _bytes_text(bytes(value), encoding)
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _bytes_text(data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(stated_encoding(data, encoding))
    except UnicodeError:
        return "\udcff"


class Layout(NamedTuple):
    """Where the fields and the other columns are in a row."""

    fields: dict[str, int]
    others: dict[str, int]
    required: tuple[str, ...]

    def typed_row(self, place: str, values: Sequence[object], encoding: str | None) -> Row:
        for field in self.required:
            if field not in self.fields:
                return bad_row(place, f"the row has no {field}.")
            if isinstance(values[self.fields[field]], list | dict):
                return bad_row(place, f"the {field} is a list or an object, not a string.")
        cells = [cell_text(value, encoding) for value in values]
        for at in self.others.values():  # such a column may hold binary data, which is no fault of the note
            cells[at] = encodable(cells[at])
        row = self.row(place, cells)
        return row if all(map(is_encodable, row.fields.values())) else undecoded(row, encoding)

    def row(self, place: str, cells: Sequence[str]) -> Row:
        fields = {name: cells[at] if name == TEXT else _trimmed(cells[at]) for name, at in self.fields.items()}
        return Row(place, fields, {name: _trimmed(cells[at]) for name, at in self.others.items()})


def _trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.rstrip("\0").strip())  # fixed-width exports pad with NUL


class Columns:
    """Each field with the names that its column may have, the preferred one first."""

    def __init__(self, names: Mapping[str, Sequence[str]], required: Iterable[str]) -> None:
        self.names = names
        self.required = tuple(required)
        self._keys = {field: [column_key(name) for name in spellings] for field, spellings in names.items()}
        self.layout = lru_cache(maxsize=256)(self._layout)

    def found_in(self, header: Iterable[str]) -> list[str]:
        keys = {column_key(name) for name in header if len(name) < 200}
        return [field for field, wanted in self._keys.items() if keys.intersection(wanted)]

    def find_header(self, rows: Sequence[Sequence[str]]) -> tuple[int, int]:
        """Returns the number of fields in the likeliest header, and its index. Titles may stand above it."""
        best, above = (0, 0), 0
        for index, cells in enumerate(rows):
            count, filled = len(self.found_in(cells)), sum(bool(cell.strip()) for cell in cells)
            # One cell that reads "text", right below a row as wide, is a value.
            if count > best[0] and (count > 1 or filled > above):
                best = count, index
            above = filled
        return best

    def layout_of_first_row(self, source: str, cells: Sequence[str]) -> Layout:
        """Checks the first row of a file that may lack a header. It is then data, which no message may quote."""
        names = [cell for cell in cells if is_column_name(cell)]
        signs = sum(bool(self.found_in([name]) or _HEADER_WORD.search(name)) for name in names)
        is_header = signs > 1 or (signs == 1 and len(names) == len(cells) and not _PROSE.search("\n".join(names)))
        self.check(source, cells, shown=names if is_header else ())
        return self.layout(source, tuple(cells))

    def check(self, source: str, header: Sequence[str], shown: Sequence[str] | None = None) -> None:
        found = self.found_in(header)
        for field in self.required:
            if field not in found:
                wanted = " or ".join(f"'{name}'" for name in self.names[field])
                names = header if shown is None else shown
                listed = ", ".join(name.strip()[:60] for name in names[:60] if name.strip())
                has = f"Its columns are: {listed}." if listed else "A header row must name the columns."
                raise MissingColumnError(f"{source} has no column {wanted}. {has}", field)

    def _layout(self, source: str, header: tuple[str, ...]) -> Layout:
        keys = [column_key(name) for name in header]
        fields = {}
        for field, wanted in self._keys.items():
            if key := next((key for key in wanted if key in keys), None):
                if keys.count(key) > 1:
                    name = header[keys.index(key)].strip()
                    raise OcpipeError(f"{source} has two columns named like '{name}'. Rename or remove one.")
                fields[field] = keys.index(key)
        others: dict[str, int] = {}
        for at, name in enumerate(map(_trimmed, header)):
            if name and at not in fields.values():
                others[f"{name}.{at + 1}" if name in others else name] = at
        return Layout(fields, others, self.required)
