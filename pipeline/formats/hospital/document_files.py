"""Reads a file that holds one document: CDA, an SDC form, PDF, Word or HTML."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import Kind
from ocpipe.pipeline.formats.documents.xml import parse_document
from ocpipe.pipeline.formats.hospital.cda import Cda
from ocpipe.pipeline.formats.hospital.content import MOST_BYTES, Content
from ocpipe.pipeline.formats.hospital.versions import FOR_GOOD, while_it_stands, withdrawal
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.formats.tables.lines import open_bytes
from ocpipe.pipeline.note import Link, Note


def read(reader: Reader, path: Path, path_id: str, kind: Kind) -> Iterator[Note]:
    if kind is Kind.OTHER_XML:
        raise OcpipeError(f"{path} is {kind.value}. Export FHIR as JSON, and HL7 v2 in its usual form, with bars.")
    with open_bytes(path) as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise OcpipeError(f"{path} is larger than the limit of {MOST_BYTES / 1e6:g} MB.")
    note, content = Note(path_id, origin=str(path)), Content(reader.options.encoding)
    try:
        if kind is Kind.CDA:
            cda = Cda(parse_document(data))
            if cda.is_withdrawn():
                revokes = tuple(Link(name, FOR_GOOD) for name in (cda.note_id(), cda.document_id()) if name)
                yield replace(withdrawal(cda.note_id() or path_id, note.origin), revokes=revokes)
                return
            yield from (withdrawal(note_id, note.origin) for note_id in cda.replaced_ids())
            _describe(note, cda)
            content.add_cda(cda)
        else:
            content.add_document(data, named=kind)
        content.fill(note)
    except OcpipeError as error:
        note.problem = f"{path}: {error}"
    yield note


def _describe(note: Note, cda: Cda) -> None:
    if note_id := cda.note_id():
        note.note_id, note.version = note_id, cda.version()
    note.patient_id, note.note_type = cda.patient_id(), cda.note_type()
    note.depends_on = while_it_stands(cda.appended_id())
    note.date = cda.date()
