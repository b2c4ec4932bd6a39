"""The names of the built-in sections, against which settings that name a section are checked."""

_NAMES = """
    chief_complaint present_illness oncologic_history treatment past_medical_history past_surgical_history
    problem_list family_history family_and_social_history social_history medications allergies immunizations
    review_of_systems physical_exam labs imaging pathology assessment assessment_and_plan plan hospital_course procedure
    operative_details complications clinical_history clinical_diagnosis postoperative_diagnosis diagnosis synoptic
    specimen gross microscopic frozen_section ancillary_studies comment addendum technique comparison findings
    impression other
"""
SECTIONS = frozenset(_NAMES.split())
