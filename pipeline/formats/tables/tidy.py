"""The tidy tables of the `csv` and `parquet` formats: a row for each mention, frame, element, value and label."""

from collections import defaultdict
from collections.abc import Iterator

from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.record import Record
from ocpipe.typesystem.schema import FrameSchema

FORMAT_VERSION = 1
TABLE_SEPARATOR = b"\xff"  # between the tables of a note's entry: UTF-8 never holds it

_NOTE = {"note_id": str, "patient_id": str, "date": str, "note_type": str}
_SPAN = {"begin": int, "end": int, "text": str}
_ASSERTION = {"negated": bool, "uncertain": bool, "historical": bool, "conditional": bool, "subject": str}
_FINDING = {"section": str, **_SPAN, **_ASSERTION}


class TidyTables:
    """`columns` gives each table's columns with their types."""

    def __init__(self, schema: FrameSchema) -> None:
        concept = dict.fromkeys(("cui", "other_cuis", "tui", "name", "code", "type"), str)
        roles = dict.fromkeys(map(_role_column, schema.roles), str)
        value = {"kind": str, "value": str, "number": float, "detail": str, "part": str, "frame_number": int}
        frame = {"frame_number": int, "frame": str}
        self.columns: dict[str, dict[str, type]] = {
            "mentions": {**_NOTE, **_FINDING, **concept, "sentence": str},
            "frames": {**_NOTE, **frame, **_FINDING, "confidence": float, **roles, "sentence": str},
            "elements": {**_NOTE, **frame, "role": str, **_SPAN},
            "values": {**_NOTE, **value, **_FINDING, "sentence": str},
            "labels": {**_NOTE, "name": str, "value": str, "score": float},
        }

    def rows(self, record: Record) -> Iterator[list[list[object]]]:
        """The rows of each table in turn."""
        note, context = {name: record[name] for name in _NOTE}, Context(record)

        def placed(finding: Record) -> Record:
            return {**finding, "section": context.section(finding), "sentence": context.sentence(finding)}

        frames = [{**frame, "frame_number": number} for number, frame in enumerate(record["frames"])]
        tables = {
            "mentions": (placed(mention) | _other_cuis(mention) for mention in record["mentions"]),
            "frames": (placed(frame) | _roles(frame) for frame in frames),
            "elements": (frame | element for frame in frames for element in frame["elements"]),
            "values": (placed(value) | _content(value) for value in record["values"]),
            "labels": record["labels"],
        }
        for table, columns in self.columns.items():
            yield [list(map((row | note).get, columns)) for row in tables[table]]


def _other_cuis(mention: Record) -> Record:
    return {"other_cuis": " ".join(mention.get("other_cuis", ())) or None}


def _role_column(role: str) -> str:
    return f"role_{role}".lower()


def _roles(frame: Record) -> Record:
    texts = defaultdict(list)
    for element in frame["elements"]:
        texts[_role_column(element["role"])].append(element["text"])
    return {column: " | ".join(found) for column, found in texts.items()}


def _content(value: Record) -> Record:
    content = value["value"]
    return {
        "value": None if content is None else str(content),
        "number": None if isinstance(content, str) else content,
        "frame_number": value["frame"],
    }
