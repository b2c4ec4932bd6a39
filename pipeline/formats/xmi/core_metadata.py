"""A note's id, patient, date and type, in the structures where cTAKES looks for them."""

import re
from typing import Any

from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.formats.xmi.ctakes_types import core_typesystem
from ocpipe.pipeline.run.stems import stem_of
from ocpipe.typesystem import ctakes

_LONG = re.compile("[1-9][0-9]{0,17}")
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def metadata_of(document: Document) -> list[Annotation]:
    """Returns a DocumentID, and as far as they are known a DocumentIdPrefix and a Metadata.

    What came from cTAKES is kept where the note has nothing to put in its place.
    """
    patient = document.patient_id
    found = [core_typesystem().get_type(ctakes.DOCUMENT_ID)(documentID=document.note_id)]
    # cTAKES takes the prefix for the patient, and its writers also make a folder of it.
    found.append(_updated(document, ctakes.DOCUMENT_ID_PREFIX, documentIdPrefix=stem_of(patient) if patient else None))
    earlier = next((metadata.sourceData for metadata in document.select(ctakes.METADATA)), None)
    # Java's Timestamp needs a day and a time.
    date = f"{document.date} 00:00:00" if _WHOLE_DATE.fullmatch(document.date or "") else None
    source = _copy(ctakes.SOURCE_DATA, earlier, sourceOriginalDate=date, noteTypeCode=document.note_type)
    number = int(patient) if patient and _LONG.fullmatch(patient) else None
    found.append(_updated(document, ctakes.METADATA, patientID=number, sourceData=source))
    return [structure for structure in found if structure is not None]


def _updated(document: Document, type_name: str, **features: Any) -> Annotation | None:
    return _copy(type_name, next(iter(document.select(type_name)), None), **features)


def _copy(type_name: str, earlier: Annotation | None, **features: Any) -> Annotation | None:
    """Returns a core structure with the features that are not None, and the others of `earlier`; None if empty."""
    core_type = core_typesystem().get_type(type_name)
    names = (feature.name for feature in core_type.all_features)
    values = {name: getattr(earlier, name, None) if features.get(name) is None else features[name] for name in names}
    return core_type(**values) if any(value is not None for value in values.values()) else None
