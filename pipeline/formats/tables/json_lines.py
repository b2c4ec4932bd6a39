"""Reads JSON Lines."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import HEADER_WITHIN, Columns, Row, bad_row
from ocpipe.pipeline.formats.tables.lines import read_lines
from ocpipe.pipeline.record import FORMAT_VERSION
from ocpipe.pipeline.text_files import encodable
from ocpipe.pipeline.version import check_format_version

_IDENTITY_AND_TEXT = ("note_id", "patient_id", "date", "note_type", "text")
_NO_OBJECT = "this is not a JSON object. JSON Lines has one whole object on each line, with no [ ] around them."

# Unlike orjson, this keeps every digit of a long id, and accepts the NaN that pandas writes.
_DECODER = json.JSONDecoder(strict=False)


def read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row]:
    source = str(path)
    lines = enumerate(read_lines(path, encoding, errors="surrogateescape"), 1)
    objects = ((f"{source}, line {number}", _parse(line)) for number, line in lines if line.strip())
    head = list(islice(objects, HEADER_WITHIN))
    if not head:
        raise OcpipeError(f"{path} is empty.")
    if all(item is None for _, item in head):
        raise OcpipeError(f"{head[0][0]}: {_NO_OBJECT}")
    columns.check(source, list(dict.fromkeys(key for _, item in head for key in map(encodable, item or ()))))
    for place, item in chain(head, objects):
        yield bad_row(place, _NO_OBJECT) if item is None else _row(source, place, item, columns, encoding)


def _parse(line: str) -> dict[str, Any] | None:
    try:
        item = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return item if isinstance(item, dict) else None


def _row(source: str, place: str, item: dict[str, Any], columns: Columns, encoding: str | None) -> Row:
    if "format_version" in item and "pre_annotated" in item:
        check_format_version(item["format_version"], FORMAT_VERSION, place)
        item = {key: item.get(key) for key in _IDENTITY_AND_TEXT}
    return columns.layout(source, tuple(map(encodable, item))).typed_row(place, list(item.values()), encoding)
