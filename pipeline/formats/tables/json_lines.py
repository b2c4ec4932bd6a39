"""Reads JSON Lines."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, Columns, Row, bad_row, cell_text
from ocpipe.pipeline.formats.tables.lines import read_lines
from ocpipe.pipeline.record import FORMAT_VERSION
from ocpipe.pipeline.text_files import encodable

_IDENTITY_AND_TEXT = ("note_id", "patient_id", "date", "note_type", "text")
_NO_OBJECT = "this is not a JSON object. JSON Lines has one whole object on each line, with no [ ] around them."

# Unlike orjson, this keeps every digit of a long id, and accepts the NaN that pandas writes.
_DECODER = json.JSONDecoder(strict=False)


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    source = str(path)
    lines = enumerate(read_lines(path, encoding), 1)
    objects = ((f"{source}, line {number}", _parse(line)) for number, line in lines if line.strip())
    head = list(islice(objects, HEADER_WITHIN))
    if not head:
        raise OcpipeError(f"{path} is empty.")
    if all(item is None for _, item in head):
        raise OcpipeError(f"{head[0][0]}: {_NO_OBJECT}")
    columns.check(source, list(dict.fromkeys(key for _, item in head for key in item or ())))
    for place, item in chain(head, objects):
        yield bad_row(place, _NO_OBJECT) if item is None else _row(source, place, item, columns)


def _parse(line: str) -> dict[str, Any] | None:
    try:
        item = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return item if isinstance(item, dict) else None


def _row(source: str, place: str, item: dict[str, Any], columns: Columns) -> Row:
    if "format_version" in item and "pre_annotated" in item:
        if item["format_version"] != FORMAT_VERSION:
            raise OcpipeError(f"{place} is in a format that this version of ocpipe does not know. Upgrade ocpipe.")
        item = {key: item.get(key) for key in _IDENTITY_AND_TEXT}
    layout, values = columns.layout(source, tuple(item)), list(item.values())
    for field, at in layout.fields.items():
        if field in columns.required and isinstance(values[at], list | dict):
            return bad_row(place, f"'{columns.names[field][0]}' holds a list or an object, not a string.")
    if missing := [field for field in columns.required if field not in layout.fields]:
        return bad_row(place, f"the key '{columns.names[missing[0]][0]}' is missing.")
    return layout.row(place, [_whole_characters(cell_text(value)) for value in values])


def _whole_characters(cell: str) -> str:
    """An emoji that was cut in half can be written to no output. Its stand-in keeps the offsets."""
    return encodable(cell)
