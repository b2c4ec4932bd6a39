"""Makes a document from the bytes of an XMI file."""

import datetime
from contextlib import suppress

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.core_form import from_core
from ocpipe.pipeline.formats.xmi.elements import SOFA, VIEW, Element, parse_elements
from ocpipe.pipeline.formats.xmi.identity import restore_identity
from ocpipe.pipeline.formats.xmi.inference import choose_typesystem
from ocpipe.pipeline.formats.xmi.layout import MISFIT
from ocpipe.pipeline.formats.xmi.loader import load_cas
from ocpipe.pipeline.formats.xmi.types import INFERRED, xml_name
from ocpipe.pipeline.note import Note
from ocpipe.typesystem import ctakes, own


def load_document(note: Note, given: tuple[bytes, ...] = (), patient_from_ctakes: bool = False) -> Document:
    """Makes the document. `given` are the packed types of the user's type system files."""
    try:
        elements = parse_elements(note.payload)
        cas = load_cas(elements, choose_typesystem(elements, given))
        document = Document(cas.sofa_string, cas=cas)
        _restore_own(document)
    except OcpipeError as error:
        raise OcpipeError(f"{note.origin}: {error}") from None
    _take_metadata(document, patient_from_ctakes)
    document.notices += _inferred(document, elements)
    return document


def _restore_own(document: Document) -> None:
    try:
        from_core(document)
        for note in document.select(own.NOTE):
            values = {feature.name: getattr(note, feature.name) for feature in note.type.features}
            restore_identity(document, {name: getattr(value, "elements", value) for name, value in values.items()})
            document.cas.remove(note)
    except (*MISFIT, IndexError, RecursionError):
        raise OcpipeError("What ocpipe once recorded in it is damaged.") from None


def _take_metadata(document: Document, patient_from_ctakes: bool) -> None:
    for metadata in document.select(ctakes.METADATA):
        if patient_from_ctakes:
            number = str(metadata.patientID) if (metadata.patientID or 0) > 0 else None
            document.patient_id = document.patient_id or metadata.patientIdentifier or number
        document.note_type = document.note_type or getattr(metadata.sourceData, "noteTypeCode", None) or None
        # Not sourceRevisionDate: cTAKES fills that with the time when the file was last saved.
        written = getattr(metadata.sourceData, "sourceOriginalDate", None) or ""
        with suppress(ValueError):
            document.date = document.date or datetime.date.fromisoformat(written[:10]).isoformat()


def _inferred(document: Document, elements: list[Element]) -> list[str]:
    names = []
    for name in sorted({element.type_name for element in elements} - {SOFA, VIEW}):
        uima_type = document.cas.typesystem.get_type(name)
        if uima_type.description == INFERRED:
            names.append(name)
        else:
            names += [f"{name}:{xml_name(each)}" for each in uima_type.features if each.description == INFERRED]
    return [f"Kept without a declaration, with its values as strings (see --typesystem): {name}" for name in names]
