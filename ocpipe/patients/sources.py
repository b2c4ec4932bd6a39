"""Whether a note is a pathology report, and how far each section of a note is trusted."""

import re
from collections.abc import Callable
from enum import IntEnum

from ocpipe.patients.findings import is_affirmed
from ocpipe.pipeline.record import Record


class Rank(IntEnum):
    """Where sources disagree, the higher one is believed."""

    PROVISIONAL = 1
    HISTORY = 2
    CLINIC = 3
    GROSS = 4
    PATHOLOGY = 5
    FINAL = 6
    ADDENDUM = 7


_RANKS = {
    **dict.fromkeys(("clinical_diagnosis", "frozen_section"), Rank.PROVISIONAL),
    **dict.fromkeys(("clinical_history", "past_medical_history", "past_surgical_history"), Rank.HISTORY),
    "problem_list": Rank.HISTORY,
}
_RANKS_IN_A_REPORT = {
    **_RANKS,
    **dict.fromkeys(("present_illness", "postoperative_diagnosis"), Rank.HISTORY),
    **dict.fromkeys(("gross", "specimen"), Rank.GROSS),
    **dict.fromkeys(("diagnosis", "synoptic", "impression", "ancillary_studies"), Rank.FINAL),
    "addendum": Rank.ADDENDUM,
}
_REPORT_TYPE = re.compile(r"path|histo|cyto|^sp$", re.IGNORECASE)
_REPORT_SECTIONS = {"gross", "microscopic", "synoptic", "frozen_section"}
_VISIT_SECTIONS = {
    *("chief_complaint", "present_illness", "oncologic_history", "social_history", "medications", "allergies"),
    *("review_of_systems", "physical_exam", "assessment", "assessment_and_plan", "plan"),
    *("hospital_course", "operative_details"),
}
_REPORT_WORDS = re.compile(
    r"final (?:patholog\w+ )?diagnos|pathology report|histopatholog|specimen|checklist|resection material|microscop"
    r"|macroscop|formalin|histolog|classification|resectate|immunohisto|pathologist"
)
# "HER-2" is no pronoun.
_VISIT_WORDS = re.compile(
    r"\b(?:(?:she|he|her|his|we)\b(?![ \-/]*(?:2|neu))|y/?o\b|s/p\b|hx\b|now with\b)"
    r"|year[ \-]old|status post|follow[ \-]?up|the patient was|anesthesia"
)


def rank_of(section: str | None, in_report: bool) -> Rank:
    if in_report:
        return _RANKS_IN_A_REPORT.get(section or "", Rank.PATHOLOGY)
    return _RANKS.get(section or "", Rank.CLINIC)


def is_report(record: Record, low: str, has_parts: Callable[[], bool]) -> bool:
    """By its type, or else its sections, or else its words. Finding specimen parts is slow, and so comes last."""
    if _REPORT_TYPE.search(record["note_type"] or ""):
        return True
    sections = {section["name"] for section in record["sections"]}
    if len(sections & _VISIT_SECTIONS) > len(sections & _REPORT_SECTIONS):
        return False
    visit_words, report_words = len(_VISIT_WORDS.findall(low)), len(_REPORT_WORDS.findall(low))
    if visit_words > 2 * report_words + 3:
        return False
    if sections & _REPORT_SECTIONS or report_words > visit_words:
        return True
    if "diagnosis" in sections and ("final" in low or has_parts()):
        return True
    staged = any(str(value["value"]).startswith(("pT", "ypT")) and is_affirmed(value) for value in record["values"])
    return not visit_words and not record["note_type"] and (staged or "addendum" in sections or has_parts())
