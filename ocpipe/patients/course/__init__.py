"""The course of a patient's cancer, from the events of their notes: therapies, recurrence, spread and the timeline."""

from ocpipe.patients.course.cells import course_cells, treatments_cell
from ocpipe.patients.course.decisions import Decisions, shipped_decisions
from ocpipe.patients.course.doubts import apply_doubts
from ocpipe.patients.course.end_reasons import endings_of
from ocpipe.patients.course.entries import therapies_of, timeline_of
from ocpipe.patients.course.events import Events, assign_tumours, read_events
from ocpipe.patients.course.implied import implied_events
from ocpipe.patients.course.metastasis import find_metastasis
from ocpipe.patients.course.progression import find_progression
from ocpipe.patients.course.recurrence import find_recurrence
from ocpipe.patients.course.support import Findings, not_counted
from ocpipe.patients.course.therapies import find_courses
from ocpipe.patients.model import Patient


def trace_course(patient: Patient, decisions: Decisions | None = None) -> None:
    """Gives a patient, whose tumours are known, their therapies, their timeline and the cells of their course."""
    decisions = decisions or shipped_decisions()
    told = read_events(patient.notes)
    assign_tumours(told, patient.tumours)
    told = apply_doubts(told, patient.tumours)
    events = Events([*told, *implied_events(told, patient.tumours, patient.notes)])
    courses = find_courses(events, decisions)
    endings, treatment_change = endings_of(courses, events, decisions)
    metastasis = find_metastasis(patient, events, decisions)
    recurrence = find_recurrence(patient, events, metastasis, decisions)
    patient.therapies = therapies_of(endings, events)
    found = Findings(metastasis, recurrence, find_progression(patient, events, recurrence, metastasis, decisions))
    patient.timeline = timeline_of(patient, courses, events, found)
    patient.cells |= course_cells(patient, events, found, treatment_change) | treatments_cell(patient.timeline)
    patient.not_counted += not_counted(
        found, (event for course in courses for event in course.events + course.others), events
    )
