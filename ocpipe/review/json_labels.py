"""Reads frames and events from JSON Lines: labelled passages, and the records of the `jsonl` format."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import cell_text
from ocpipe.pipeline.formats.tables.lines import read_lines
from ocpipe.pipeline.record import FORMAT_VERSION
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.version import check_format_version
from ocpipe.review.labels import Labels
from ocpipe.typesystem.finding_kinds import UNSTATED_KINDS
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, MODALITIES, FrameKind

_SUFFIXES = (".jsonl", ".ndjson", ".json")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,12})(?:\.0)?")  # 12, or 12.0 as pandas writes a column with gaps


def is_json_lines(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(_SUFFIXES)


def read_json_labels(path: Path, encoding: str | None, need_text: bool) -> Iterator[Labels]:
    """A line without a note_id is named by its file and number. Any fault stops the reading."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            try:
                yield from _labels(_parse(line), f"{path.stem}-{number}", need_text)
            except OcpipeError as error:
                raise OcpipeError(f"{path}, line {number}: {error}") from None


def _parse(line: str) -> dict[str, Any]:
    try:
        item = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        item = None
    if not isinstance(item, dict):
        raise OcpipeError("this is not a whole JSON object. Is the file cut short, or not JSON Lines?")
    return {key.lower(): value for key, value in item.items()}


def _labels(item: dict[str, Any], default_id: str, need_text: bool) -> Iterator[Labels]:
    check_format_version(item.get("format_version", FORMAT_VERSION), FORMAT_VERSION, "it")
    kinds = [kind for kind in FRAME_KINDS if item.get(kind.name) is not None]
    if not kinds:
        raise OcpipeError("'frames' is missing, and so is 'events'. Labelled text without a frame has \"frames\": [].")
    text = item.get("text", None if need_text else "")
    if not isinstance(text, str):
        raise OcpipeError("'text' must hold the labelled text.")
    begin = 0 if item.get("begin") is None else _offset(item, "begin")
    note_id, patient_id, note_type = (
        cell_text(item.get(key)).strip() for key in ("note_id", "patient_id", "note_type")
    )
    bare = Passage(note_id or default_id, patient_id or None, text, begin, note_type=note_type or None)
    if "text" in item and item.get("end") is not None and _offset(item, "end") != bare.end:
        raise OcpipeError("'end' is not 'begin' plus the length of 'text'. Offsets count code points.")
    within = bare if "text" in item else None
    pre_annotated = bool(item.get("pre_annotated"))
    for kind in kinds:
        frames = tuple(_frame(frame, kind, within) for frame in _objects(item, kind.name))
        # A mark that names no kinds in a record is older than events; in labels of one's own it holds for all.
        unstated = UNSTATED_KINDS if pre_annotated else [kind.name]
        marks = (mark for mark in _objects(item, "reviewed") if kind.name in (mark.get("kinds") or unstated))
        reviews = [(_span(mark, within), mark.get("basis")) for mark in marks]
        if "begin" in item and not (reviews or pre_annotated):  # a passage was cut out in order to be labelled
            reviews = [((begin, bare.end), None)]
        yield Labels.of(replace(bare, frames=frames, kind=kind), reviews, pre_annotated)


def _frame(item: dict[str, Any], kind: FrameKind, within: Passage | None) -> Frame:
    elements = tuple(Element(_name(e, "role"), *_span(e, within)) for e in _objects(item, "elements"))
    modality = _name(item, "modality").lower() if kind == EVENTS else None
    if modality and modality not in MODALITIES:
        raise OcpipeError(f"an event's 'modality' must be one of {', '.join(MODALITIES)}.")
    return Frame(_name(item, kind.label), *_span(item, within), elements, modality)


def _span(item: dict[str, Any], within: Passage | None) -> Span:
    begin, end = _offset(item, "begin"), _offset(item, "end")
    if begin >= end:
        raise OcpipeError(f"the span {begin}-{end} is empty.")
    if within is None:
        return begin, end
    if begin < within.begin or end > within.end:
        raise OcpipeError(
            f"the span {begin}-{end} lies outside the text at {within.begin}-{within.end}. "
            "Offsets count from the start of the note."
        )
    if item.get("text") not in (None, within.text[begin - within.begin : end - within.begin]):
        raise OcpipeError(f"the 'text' of the span {begin}-{end} is not what stands there. Offsets count code points.")
    return begin, end


def _offset(item: dict[str, Any], key: str) -> int:
    if not (whole := _WHOLE_NUMBER.fullmatch(str(item.get(key)))):
        raise OcpipeError(f"'{key}' must be a whole number, 0 or more.")
    return int(whole[1])


def _name(item: dict[str, Any], key: str) -> str:
    value = item.get(key)
    if not isinstance(value, str) or not value.strip():
        raise OcpipeError(f"a '{key}' is missing, or is not a name.")
    return value.strip()


def _objects(item: dict[str, Any], key: str) -> list[dict[str, Any]]:
    values = item.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
        raise OcpipeError(f"'{key}' must be a list of objects.")
    return values
