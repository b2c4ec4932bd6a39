"""Completes a ledger of format version 1, which knew no patients, records or failures, from the run's own output."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from ocpipe.pipeline.batch import RECORDS, WHOLE_FORMATS, pack, unpack
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.writer import RecordWriter
from ocpipe.pipeline.note import Note, is_placeholder
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.run.failures import Failures, KnownFailure
from ocpipe.pipeline.run.ledger import Ledger, StoredNote
from ocpipe.pipeline.run.reading import record_format, xmi_record
from ocpipe.pipeline.run.report import ERRORS_FILE
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.schema import FrameSchema

_PLACE_IN_A_TABLE = re.compile(r", (?:line \d+|row \d+|sheet '.*)$")
_ROW_NUMBER = re.compile(r"-\d+$")


def upgrade(ledger: Ledger, folder: Path) -> None:
    """Does nothing to a ledger that is up to date. It commits once, so an upgrade that is stopped leaves no trace."""
    if ledger.version != 1 or not (settings := ledger.settings()):
        return
    formats, schema = settings["formats"], load_schema()
    for stored in _finished(ledger):
        record = _record(ledger, stored, folder, formats)
        if record is None:
            ledger.set_entries(stored.id, {}, done=False)
            continue
        schema = _widened(schema, record)
        _import_note(ledger, stored, record, formats)
    _render_again(ledger, formats, schema)
    _import_failures(ledger, folder)
    ledger.set_settings(settings, schema.to_data())


def _finished(ledger: Ledger) -> Iterator[StoredNote]:
    for (number,) in ledger.run("SELECT id FROM notes WHERE done").fetchall():
        yield from list(ledger.notes("id = ?", number))


def _record(ledger: Ledger, stored: StoredNote, folder: Path, formats: list[str]) -> Record | None:
    if entry := ledger.entry(stored.id, RECORDS) or ledger.entry(stored.id, "jsonl"):
        record: Record = orjson.loads(unpack(entry))
        return record
    for name in filter(formats.__contains__, WHOLE_FORMATS):
        with suppress(OcpipeError):
            return xmi_record(folder / name / f"{stored.stem}.xmi") | {"note_id": stored.note_id}
    return None


def _widened(schema: FrameSchema, record: Record) -> FrameSchema:
    """Adds the record's frames and roles to the schema, since the old ledger does not name a site's own."""
    for frame in record["frames"]:
        known = schema.frames.get(frame["frame"], ())
        roles = tuple(dict.fromkeys((*known, *(element["role"] for element in frame["elements"]))))
        if roles != schema.frames.get(frame["frame"]):
            schema = FrameSchema(schema.frames | {frame["frame"]: roles}, schema.lexical_units)
    return schema


def _import_note(ledger: Ledger, stored: StoredNote, record: Record, formats: list[str]) -> None:
    facts = stored.facts._replace(
        content=Note(stored.note_id, record["text"]).content_digest(),
        patient_id=record["patient_id"],
        date=None if is_placeholder(record["date"]) else record["date"],
        id_basis="position" if _ROW_NUMBER.search(stored.note_id) else "given",
    )
    ledger.set_facts(stored.id, facts, done=True)
    if record_format(formats) == RECORDS:
        ledger.run("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", stored.id, RECORDS, pack(orjson.dumps(record)))


def _render_again(ledger: Ledger, formats: list[str], schema: FrameSchema) -> None:
    """Renders the tables' entries again, since the tables have gained columns and all entries must agree."""
    kinds = {name: find_writer(name) for name in formats if name not in WHOLE_FORMATS}
    writers = {name: kind(schema) for name, kind in kinds.items() if issubclass(kind, RecordWriter)}
    for stored in _finished(ledger) if writers else ():
        record = orjson.loads(unpack(ledger.entry(stored.id, record_format(formats)) or b""))
        for name, writer in writers.items():
            entry = pack(writer.render_record(record).entry or b"")
            ledger.run("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", stored.id, name, entry)


def _import_failures(ledger: Ledger, folder: Path) -> None:
    """Imports errors.jsonl. It does not identify the notes, so each failure lasts until its file is read again."""
    failures = Failures(ledger)
    lines = (folder / ERRORS_FILE).read_bytes().splitlines() if (folder / ERRORS_FILE).is_file() else []
    for position, line in enumerate(lines, -len(lines)):
        with suppress(ValueError, KeyError):  # a killed run may have left half a line
            old = json.loads(line)
            file = _PLACE_IN_A_TABLE.sub("", old["origin"])
            source = file if "://" in file else str(Path(file).resolve())
            described = (old["annotator"], old["cause"], old["origin"])
            failures.put(KnownFailure(position, old["note_id"], None, *described, source, "position"))
