"""The cells of patients.csv that tell the course."""

from collections.abc import Iterator

from ocpipe.patients.chart import Evidence
from ocpipe.patients.course.dating import date_cells, first_date
from ocpipe.patients.course.events import Events, between, evidence_of
from ocpipe.patients.course.metastasis import sites_of
from ocpipe.patients.course.recurrence import first_clearance, first_suspected, last_disease_free
from ocpipe.patients.course.support import Findings
from ocpipe.patients.model import Cell, Patient, TimelineEntry, When
from ocpipe.typesystem.frame_kinds import DENIED

FOLLOW_UP_DAYS = 180
_QUOTES = 3
_LOCAL_TREATMENTS = ("surgery", "radiation", "ablation", "transplant")


def course_cells(patient: Patient, events: Events, found: Findings, treatment_change: Cell) -> dict[str, Cell]:
    sites = [Cell(site.organ, site.evidence) for site in sites_of(found.metastasis)]
    death = _first(patient, "death")
    cells = {
        "recurrence": found.recurrence.flag(events.of("recurrence", modality=DENIED) or events.of("disease_free")),
        "distant_metastasis": found.metastasis.flag(events.of("metastasis", modality=DENIED)),
        "progression": found.progression.flag(events.of("progression", modality=DENIED)),
        "treatment_change": treatment_change,
        "death": Cell(int(death is not None), death.evidence if death else []),
        **({"metastasis_sites": Cell.listing(sites)} if sites else {}),
        **date_cells("distant_metastasis_date", found.metastasis.when),
        **date_cells("progression_date", first_date(found.progression.events)),
        **date_cells("death_date", death.when if death else None, death.conflicts if death else []),
        **_recurrence_cells(patient, events, found),
    }
    if patient.tumours or found.recurrence.events or found.metastasis.events:
        cells["never_disease_free"] = _never_disease_free(events, found)
        is_open = not (found.recurrence.events or cells["never_disease_free"].value)
        cells["too_little_follow_up"] = Cell(int(is_open and not _was_followed(patient, events)))
    return cells


def _first(patient: Patient, entry_type: str) -> TimelineEntry | None:
    return next((entry for entry in patient.timeline if entry.type == entry_type), None)


def _recurrence_cells(patient: Patient, events: Events, found: Findings) -> dict[str, Cell]:
    entry = _first(patient, "recurrence")
    cells = date_cells("recurrence_date", found.recurrence.when)
    if entry and entry.detail:
        cells["recurrence_type"] = Cell(entry.detail, entry.evidence[:_QUOTES])
    if suspected := first_suspected(found.recurrence, events) if entry else None:
        cells["recurrence_first_suspected"] = suspected.cell
    if free := last_disease_free(found.recurrence, events, suspected):
        cells["last_disease_free_date"] = free.cell
    return cells


def _never_disease_free(events: Events, found: Findings) -> Cell:
    """The cancer had spread from the start or grew under treatment, and no note says that it was ever gone."""
    signs = found.metastasis if found.metastasis.events else found.progression
    gone = [event for event in events.of("disease_free", "response") if event.clears]
    gone += events.of("recurrence", modality=DENIED)
    gone = [event for event in gone if signs.events and event.order > signs.events[0].order]
    never = bool(signs.events and not found.recurrence.events and not gone)
    confidence = found.recurrence.confidence * (1 if found.recurrence.events else signs.confidence)
    return Cell(int(never), evidence_of(signs.events[:_QUOTES] if never else gone[:1]), confidence=confidence)


def _was_followed(patient: Patient, events: Events) -> bool:
    """Whether anything is known of the patient from half a year after the first treatment, or else the diagnosis."""
    cleared = first_clearance(events)
    began = [when.date for entry in patient.timeline if (when := entry.when)]
    start = cleared.when.date if cleared and cleared.when else min(began, default=None)
    last = max([*began, *(note.date for note in patient.notes if note.date)], default=None)
    if start and last and start.days_until(last) >= FOLLOW_UP_DAYS:
        return True
    later = between(events.all, cleared.order) if cleared else []
    return any((event.days_after or 0) >= FOLLOW_UP_DAYS for event in later)


def treatments_cell(timeline: list[TimelineEntry]) -> dict[str, Cell]:
    """Operations, radiation, and each drug or regimen once, in the order of the timeline."""
    items: dict[tuple[str, When | None], Cell] = {}
    for entry in timeline:
        for name, evidence in _treatments(entry):
            item = Cell(f"{name} ({entry.when})" if entry.when else name, evidence[:_QUOTES])
            items.setdefault((name, None if entry.therapy else entry.when), item)
    return {"treatments": Cell.listing(list(items.values()))} if items else {}


def _treatments(entry: TimelineEntry) -> Iterator[tuple[str, list[Evidence]]]:
    """A regimen stands for its drugs."""
    if entry.type in _LOCAL_TREATMENTS:
        yield str(entry.detail), entry.evidence
    if therapy := entry.therapy:
        in_regimen = set(therapy.evidence if therapy.regimen else ())
        yield from [(therapy.regimen, therapy.evidence)] if therapy.regimen else ()
        yield from ((drug, own) for drug, own in therapy.drugs.items() if in_regimen.isdisjoint(own))
