"""What a document holds beside its CAS, as the features of an `own.NOTE`."""

from typing import Any

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.markup import ILLEGAL, illegal_characters
from ocpipe.pipeline.offsets import Utf16Offsets
from ocpipe.pipeline.version import check_format_version
from ocpipe.typesystem.finding_kinds import kinds_feature

FORMAT_VERSION = 1
_DAY_FIRST = {"dmy": True, "mdy": False}
_DATE_ORDERS = {day_first: order for order, day_first in _DAY_FIRST.items()}
_CHANGED = "Its text has changed since ocpipe wrote it, so its offsets no longer fit."


def identity_of(document: Document) -> dict[str, Any]:
    replaced = illegal_characters(document.text)
    offsets = Utf16Offsets(document.text)
    return {
        "formatVersion": FORMAT_VERSION,
        "noteId": document.note_id,
        "patientId": document.patient_id,
        "date": document.date,
        "noteType": document.note_type,
        "preAnnotated": document.pre_annotated,
        "soughtKinds": kinds_feature(document.sought_kinds) or None,
        "dateOrder": None if document.day_first is None else _DATE_ORDERS[document.day_first],
        "textLength": len(document.text),
        "replacedOffsets": [offsets.python_to_external(match.start()) for match in replaced] or None,
        "replacedCodes": [ord(match[0]) for match in replaced] or None,
    }


def restore_identity(document: Document, identity: dict[str, Any]) -> None:
    check_format_version(identity.get("formatVersion"), FORMAT_VERSION, "It")
    if identity.get("textLength") not in (None, len(document.text)):
        raise OcpipeError(_CHANGED)
    document.note_id = identity.get("noteId") or document.note_id
    document.patient_id = identity.get("patientId")
    document.date = identity.get("date")
    document.note_type = identity.get("noteType")
    document.pre_annotated = bool(identity.get("preAnnotated"))
    document.sought_kinds = set((identity.get("soughtKinds") or "").split())
    document.day_first = _DAY_FIRST.get(identity.get("dateOrder") or "")
    if identity.get("replacedOffsets"):
        characters, offsets = list(document.text), Utf16Offsets(document.text)
        for offset, code in zip(identity["replacedOffsets"], identity["replacedCodes"], strict=True):
            place = offsets.external_to_python(offset)
            if characters[place] != " " or not ILLEGAL.match(chr(code)):
                raise OcpipeError(_CHANGED)
            characters[place] = chr(code)
        document.text = document.cas.sofa_string = "".join(characters)
