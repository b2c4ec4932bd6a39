"""Reads what hospitals send: HL7 v2, FHIR, CDA, PDF, Word and HTML. Each is known by its content."""

import importlib
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ocpipe.pipeline.formats.documents.kinds import HEAD_BYTES, Kind, kind_of
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.note import Note

# A file with such a name is claimed even if its start is damaged, so that it fails and is not passed over.
_KIND_OF_EXTENSION = {".hl7": Kind.HL7, ".pdf": Kind.PDF, ".docx": Kind.WORD, ".html": Kind.HTML, ".htm": Kind.HTML}
_MODULES = {Kind.HL7: "hl7_notes", Kind.FHIR: "fhir_notes"}
_GZIP = b"\x1f\x8b"


class HospitalReader(Reader):
    rank = 4  # before the tables, since FHIR comes as .ndjson

    def claims(self, path: Path) -> bool:
        if path.suffix.lower() in (".xmi", ".ann") or kind_of_file(path) is None:
            return False
        return not (path.suffix == ".txt" and path.with_suffix(".ann").exists())  # brat's, whatever it looks like

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        kind = kind_of_file(path)
        assert kind is not None
        module = importlib.import_module(f"{__package__}.hospital.{_MODULES.get(kind, 'document_files')}")
        notes: Iterator[Note] = module.read(self, path, path_id, kind)
        return notes


def kind_of_file(path: Path) -> Kind | None:
    with path.open("rb", buffering=0) as file:
        head = file.read(HEAD_BYTES)
    if head.startswith(_GZIP):
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, HEAD_BYTES)
    kind = kind_of(head)
    if kind is Kind.IMAGE or (kind is Kind.FHIR and _is_row_of_notes(head)):
        kind = None
    return kind or _KIND_OF_EXTENSION.get(path.suffix.lower())


def _is_row_of_notes(head: bytes) -> bool:
    """Tells a row of notes that kept the column resourceType from a resource, whose `text` is no string."""
    try:
        row = json.loads(head.partition(b"\n")[0])
    except (ValueError, RecursionError):
        return False
    return isinstance(row, dict) and any(isinstance(row.get(column), str) for column in ("text", "note_text"))


READER = HospitalReader
