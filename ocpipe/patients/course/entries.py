"""Makes the patient's therapies and timeline out of the courses and the findings."""

from collections import Counter
from collections.abc import Iterator

from ocpipe.patients.course import timeline
from ocpipe.patients.course.dating import first_date
from ocpipe.patients.course.drug_course import Course, drugs_of
from ocpipe.patients.course.end_reasons import Ending
from ocpipe.patients.course.events import Event, Events, between, evidence_of, qualifiers_of
from ocpipe.patients.course.metastasis import sites_of
from ocpipe.patients.course.recurrence import recurrence_type
from ocpipe.patients.course.support import Finding, Findings
from ocpipe.patients.course.timeline import Placed, entry_of, occasions
from ocpipe.patients.model import Patient, Therapy, TimelineEntry, Tumour, When

_NEXT_RECURRENCE_DAYS = 150
_LAST_PAPERS_DAYS = 90  # Reports and letters are still filed for a while after a death.


def therapies_of(endings: list[Ending], events: Events) -> list[Therapy]:
    lines: Counter[Tumour | None] = Counter()
    therapies = []
    for course, reason, evidence in endings:
        lines[course.tumour] += 1
        by_drug = {drug: evidence_of(e for e in course.told if drug in drugs_of(e)) for drug in course.drugs}
        named = [event for event in course.told if _names_regimen(event) or not course.drugs]
        therapies.append(
            Therapy(
                by_drug,
                evidence_of(named or course.told),
                _regimen(named),
                course.tumour,
                lines[course.tumour],
                _start(course, events),
                course.end,
                reason,
                evidence,
            )
        )
    return therapies


def _names_regimen(event: Event) -> bool:
    """Whether its name says more than its generic drugs do, as FOLFOX and nab-paclitaxel do."""
    return (event.name.lower(),) != drugs_of(event)


def _regimen(named: list[Event]) -> str | None:
    best = max(named, key=lambda event: (len(drugs_of(event)), bool(event.meaning.category)), default=None)
    return best.name if best else None


def _start(course: Course, events: Events) -> When | None:
    """Neoadjuvant treatment began no later than the operation."""
    start = course.start
    if start and start.is_bound and "neoadjuvant" in qualifiers_of(course.events + course.others):
        operations = [event.when for event in events.of("surgery") if event.when and event.tumour is course.tumour]
        return min((start, *operations), key=lambda when: when.date.last)._replace(is_bound=True)
    return start


def timeline_of(patient: Patient, courses: list[Course], events: Events, found: Findings) -> list[TimelineEntry]:
    starts = [course.first for course in courses]
    placed = [
        *timeline.diagnoses(patient.tumours, events.all),
        *_treatments(patient, courses, events, found),
        *_recurrences(found, events),
        *_metastases(found.metastasis),
        *(entry_of(group, entry_type="progression") for group in occasions(found.progression.events, starts)),
        *(entry_of(group, _extent(group)) for group in occasions(events.of("response"), starts)),
        *map(entry_of, occasions(events.of("stable"), starts)),
        *map(entry_of, occasions(_unrefuted(events, found), found.recurrence.events)),
        *map(entry_of, occasions(_deaths(events), [])),
    ]
    return timeline.in_order(placed)


def _extent(responses: list[Event]) -> str | None:
    if any(event.clears for event in responses):
        return "complete"
    return "partial" if "partial" in qualifiers_of(responses) else None


def _treatments(patient: Patient, courses: list[Course], events: Events, found: Findings) -> Iterator[Placed]:
    setbacks = sorted(found.recurrence.events + found.progression.events, key=lambda event: event.order)
    for group in occasions(events.of("surgery"), setbacks):
        yield entry_of(group, timeline.operation_name(group))
    for group in occasions(events.of("radiation"), setbacks):
        yield entry_of(group, timeline.radiation_name(group), "ablation" if "ablation" in group[0].qualifiers else None)
    for group in occasions(events.of("transplant"), setbacks):
        yield entry_of(group, max((event.name for event in group), key=len))
    for course, therapy in zip(courses, patient.therapies, strict=True):
        detail = "; ".join(therapy.drugs) or therapy.regimen
        entry = TimelineEntry("drug", detail, therapy.start, therapy.evidence, therapy.tumour, therapy=therapy)
        yield Placed(course.order, entry)


def _recurrences(found: Findings, events: Events) -> Iterator[Placed]:
    """The first has the patient's date of recurrence. A further one needs the word, and a clearance in between."""
    if not found.recurrence.events:
        return
    clearances = [event for event in events.of("surgery", "radiation", "disease_free", "response") if event.clears]
    groups = [found.recurrence.events[:1]]
    for event in found.recurrence.events[1:]:
        is_news = "DATE" in event.roles or event.is_reported or "new" in event.qualifiers
        is_later = not event.note.date or event.order.day - groups[-1][0].order.day > _NEXT_RECURRENCE_DAYS
        if (
            event.type == "recurrence"
            and is_news
            and is_later
            and between(clearances, groups[-1][0].order, event.order)
        ):
            groups.append([])
        groups[-1].append(event)
    for group in groups:
        own = Finding(found.recurrence.chance, group)
        kind = recurrence_type(own, found.metastasis)
        entry = TimelineEntry(
            "recurrence",
            str(kind.value) if kind else None,
            found.recurrence.when if group is groups[0] else first_date(group),
            evidence_of(group),
            group[0].tumour,
        )
        yield Placed(group[0].order, entry)


def _metastases(metastasis: Finding) -> Iterator[Placed]:
    sites = sites_of(metastasis)
    for site in sites:
        placed = entry_of(site.events, site.organ, "metastasis")
        if site.events[0].order.day <= metastasis.events[0].order.day and not site.events[0].start:
            placed.entry.when = metastasis.when
        yield placed
    if metastasis.events and not sites:
        yield entry_of(metastasis.events, None, "metastasis")


def _unrefuted(events: Events, found: Findings) -> list[Event]:
    """After a recurrence, "no evidence of disease" is stale unless the recurrence was treated first."""
    if not found.recurrence.events:
        return events.of("disease_free")
    recurred = found.recurrence.events[0].order
    treatments = events.of("surgery", "radiation", "drug", "response")
    return [e for e in events.of("disease_free") if e.order < recurred or between(treatments, recurred, e.order)]


def _deaths(events: Events) -> list[Event]:
    """A patient who was seen months later had not died."""
    last_told = max(
        (event.note.date for event in events.all if event.note.date and event.type != "death"), default=None
    )
    return [
        event
        for event in events.of("death")
        if not (last_told and event.note.date and event.note.date.gap_until(last_told) > _LAST_PAPERS_DAYS)
    ]
