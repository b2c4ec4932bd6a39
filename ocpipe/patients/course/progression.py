"""Progression: known cancer grew or spread during or after its treatment. A first recurrence alone is none."""

from collections.abc import Iterator

from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.events import TREATMENTS, Event, Events, between, qualifiers_of
from ocpipe.patients.course.support import Finding, support
from ocpipe.patients.model import Patient


def find_progression(
    patient: Patient, events: Events, recurrence: Finding, metastasis: Finding, decisions: Decisions
) -> Finding:
    treatments = events.of(*TREATMENTS)
    claims = between(events.of("progression"), treatments[0].order) if treatments else []
    spread = _further_spread(events, recurrence, metastasis)
    changed = [event for event in events.of("drug") if "for_progression" in event.qualifiers]
    features = list(support(claims, events, patient.notes, "progression"))
    case = "named" if claims else "unnamed"
    features += prefixed(case, _context(claims or spread, events, recurrence, metastasis))
    features += prefixed(case, prefixed("spread", qualifiers_of(spread)))
    features += prefixed(case, at_least("spread", len(spread)))
    features += prefixed(case, that_hold(changed=changed, untimely=len(events.of("progression")) > len(claims)))
    features += prefixed("untreated", qualifiers_of(events.of("progression")) if not claims else ())
    features += at_least("courses", len(patient.therapies))
    found = claims or events.of("progression") or spread or changed
    return Finding.weighed(decisions.chance("progression", features), found)


def _further_spread(events: Events, recurrence: Finding, metastasis: Finding) -> list[Event]:
    """Metastases in new organs, and further recurrences, once known disease has been treated."""
    known = [finding.events[0].order for finding in (recurrence, metastasis) if finding.events]
    treated = between(events.of(*TREATMENTS), min(known)) if known else []
    treated = treated or ([] if recurrence.events else events.of("drug", "radiation"))
    if not treated:
        return []
    seen: set[str] = set()
    spread = []
    for event in events.of("metastasis", "recurrence", "nodal_spread"):
        is_new = event.organs - seen or "new" in event.qualifiers or "DATE" in event.roles
        if event.order > treated[0].order and is_new:
            spread.append(event)
        seen |= event.organs
    return spread


def _context(claims: list[Event], events: Events, recurrence: Finding, metastasis: Finding) -> Iterator[str]:
    yield from that_hold(
        recurred=recurrence.events,
        metastatic=metastasis.events,
        died=events.of("death"),
        died_metastatic=events.of("death") and metastasis.events,
        free_at_last=any(event.type == "disease_free" for event in events.all[-3:]),
        later_line="later_line" in qualifiers_of(events.of("drug")),
    )
    if claims:
        before = between(events.all, last=claims[-1].order)
        yield from prefixed("before", {event.type for event in before if event.modality == "fact"})
        yield from (f"is:{claim.type}" for claim in claims)
        yield from that_hold(
            after_recurrence=between(recurrence.events, last=claims[-1].order),
            drug_after=between(events.of("drug"), claims[0].order),
        )
