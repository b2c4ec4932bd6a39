"""Tells a pathology report from a radiology report and from a clinician's note."""

from ocpipe.components.diagnoses.findings import Findings
from ocpipe.components.diagnoses.parts import find_parts
from ocpipe.typesystem import ctakes, own

_PATHOLOGY_SECTIONS = {"gross", "microscopic", "synoptic", "frozen_section"}
_RADIOLOGY_SECTIONS = {"technique", "comparison", "findings", "impression"}
_CLINIC_SECTIONS = {
    *("chief_complaint", "present_illness", "oncologic_history", "social_history", "medications", "allergies"),
    *("review_of_systems", "physical_exam", "assessment", "assessment_and_plan", "plan"),
    *("hospital_course", "operative_details"),
}


def note_kind(note: Findings) -> str:
    """Decides by the note's type, or else by its sections, or else by its words."""
    note_type = (note.document.note_type or "").lower().replace("_", " ")
    sections = {section.id for section in note.sections.all}
    if note.words["pathology_types"].search(note_type):
        return own.PATHOLOGY
    if note.words["radiology_types"].search(note_type):
        return own.RADIOLOGY
    if len(sections & _PATHOLOGY_SECTIONS) > 1 + len(sections & _CLINIC_SECTIONS):
        return own.PATHOLOGY
    if _reads_as_pathology(note, sections):
        return own.PATHOLOGY
    return own.RADIOLOGY if len(sections & _RADIOLOGY_SECTIONS) > 1 else own.CLINIC


def _reads_as_pathology(note: Findings, sections: set[str]) -> bool:
    clinic, pathology = (
        len(note.layout.starts(note.words[key].anchors)) for key in ("clinic_words", "pathology_words")
    )
    is_visit = len(sections & _CLINIC_SECTIONS) > len(sections & _PATHOLOGY_SECTIONS)
    if clinic > 2 * pathology + 3 or (is_visit and (clinic or not pathology)):
        return False
    # A note whose type does not say pathology needs more to be taken for it.
    if sections & _PATHOLOGY_SECTIONS or pathology > 2 * clinic + bool(note.document.note_type):
        return True
    if "diagnosis" in sections and ("final" in note.low or find_parts(note)):
        return True
    if clinic or note.document.note_type:
        return False
    is_staged = any(
        (value.value or "").startswith(("pT", "ypT")) and value.polarity != ctakes.NEGATED for value in note.values
    )
    return is_staged or "addendum" in sections or bool(find_parts(note))
