"""The tidy tables of the `csv` and `parquet` formats: a row for each mention, frame, event, element, value or label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_frames import frames_in, mention_under
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, FRAMES
from ocpipe.typesystem.schema import FrameSchema

FORMAT_VERSION = 1
TABLE_SEPARATOR = b"\xff"  # between the tables of a note's entry: UTF-8 never holds it

_NOTE = {"note_id": str, "patient_id": str, "date": str, "note_type": str}
_SPAN = {"begin": int, "end": int, "text": str}
_ASSERTION = {"negated": bool, "uncertain": bool, "historical": bool, "conditional": bool, "subject": str}
_FINDING = {"section": str, **_SPAN, **_ASSERTION}
_CONCEPT = {"cui": str, "name": str, "code": str}
_DATING = {"event_date": str, "end_date": str, "after_event": int, "days_after": int}
# For each kind of frame, the table of its elements and the column that joins the two.
_ELEMENT_TABLES = {FRAMES: ("elements", "frame_number"), EVENTS: ("event_elements", "event_number")}


class TidyTables:
    """`columns` gives each table's columns with their types."""

    def __init__(self, schema: FrameSchema) -> None:
        concept = dict.fromkeys(("cui", "other_cuis", "tui", "name", "code", "type"), str)
        value = {"kind": str, "value": str, "number": float, "detail": str, "part": str, "frame_number": int}
        frame = {"frame_number": int, "frame": str}
        event = {"event_number": int, "type": str, "modality": str}
        event_details = {**_CONCEPT, **_DATING, "qualifiers": str, **_role_columns(load_schema(EVENTS.built_in_schema))}
        self.columns: dict[str, dict[str, type]] = {
            "mentions": {**_NOTE, **_FINDING, **concept, "sentence": str},
            "frames": {**_NOTE, **frame, **_FINDING, "confidence": float, **_role_columns(schema), "sentence": str},
            "elements": {**_NOTE, **frame, "role": str, **_SPAN},
            "values": {**_NOTE, **value, **_FINDING, "sentence": str},
            "labels": {**_NOTE, "name": str, "value": str, "score": float},
            "events": {
                **_NOTE,
                **event,
                "section": str,
                **_SPAN,
                "confidence": float,
                **event_details,
                "sentence": str,
            },
            "event_elements": {**_NOTE, **event, "role": str, **_SPAN, **_CONCEPT},
        }

    def rows(self, record: Record) -> Iterator[list[list[object]]]:
        """Yields the rows of each table in turn."""
        note, context = {name: record[name] for name in _NOTE}, Context(record)

        def placed(finding: Record) -> Record:
            return {**finding, "section": context.section(finding), "sentence": context.sentence(finding)}

        tables: dict[str, Iterable[Record]] = {
            "mentions": (placed(mention) | _other_cuis(mention) for mention in record["mentions"]),
            "values": (placed(value) | _content(value) for value in record["values"]),
            "labels": record["labels"],
        }
        for kind in FRAME_KINDS:
            element_table, key = _ELEMENT_TABLES[kind]
            frames = [{**frame, key: number} for number, frame in enumerate(frames_in(record, kind))]
            tables[kind.name] = [placed(frame) | _roles(frame) | _links(frame, record) for frame in frames]
            tables[element_table] = [
                frame | element | _concept(element, record) for frame in frames for element in frame["elements"]
            ]
        for table, columns in self.columns.items():
            yield [list(map((row | note).get, columns)) for row in tables[table]]


def _other_cuis(mention: Record) -> Record:
    return {"other_cuis": " ".join(mention.get("other_cuis", ())) or None}


def _role_column(role: str) -> str:
    return f"role_{role}".lower()


def _role_columns(schema: FrameSchema) -> dict[str, type]:
    return dict.fromkeys(map(_role_column, schema.roles), str)


def _roles(frame: Record) -> Record:
    texts = defaultdict(list)
    for element in frame["elements"]:
        texts[_role_column(element["role"])].append(element["text"])
    return {column: " | ".join(found) for column, found in texts.items()}


def _concept(finding: Record, record: Record) -> Record:
    mention = mention_under(finding, record)
    return {column: mention[column] for column in _CONCEPT} if mention else {}


def _links(frame: Record, record: Record) -> Record:
    """Returns the cells for the concept and the date that an event points to. A frame has none."""
    qualifiers = " ".join(frame.get("qualifiers", ())) or None
    dating = {"event_date": frame.get("date"), "after_event": frame.get("after")}
    return _concept(frame, record) | dating | {"qualifiers": qualifiers}


def _content(value: Record) -> Record:
    content = value["value"]
    return {
        "value": None if content is None else f"{value.get('bound', '')}{content}",
        "number": None if isinstance(content, str) else content,
        "frame_number": value["frame"],
    }
