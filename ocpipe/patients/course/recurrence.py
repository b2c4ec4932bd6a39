"""Recurrence as a registrar means it: the cancer came back after treatment had left none known, by any word or none."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from ocpipe.patients.course.dating import SAME_OCCASION_DAYS, first_date
from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.events import Event, Events, between, evidence_of, predates, qualifiers_of
from ocpipe.patients.course.metastasis import is_blood_cancer, is_distant
from ocpipe.patients.course.onset import dated
from ocpipe.patients.course.support import Finding, at_least_likely, support
from ocpipe.patients.model import Cell, Patient, When
from ocpipe.typesystem.frame_kinds import FACT, SUSPECTED

_GAP_STEPS = (1, 60, 150, 365, 730)
_WORK_UP_DAYS = 120
_OPENING = 400  # the characters of a story in which it recalls the past
_WITHOUT_CANCER = 0.3  # the most that a "recurrence" is one of cancer, where the notes name none
_INTENTS = {"adjuvant", "neoadjuvant", "first_line", "later_line", "complete", "partial", "completed", "maintenance"}
_AGAIN = ("later", "new", "as_before")
_PARAGRAPH = 400  # characters
_TYPES = ("distant", "regional", "local", "biochemical")


def find_recurrence(patient: Patient, events: Events, metastasis: Finding, decisions: Decisions) -> Finding:
    named = [event for event in events.of("recurrence") if not predates(event, event.tumour)]
    returned = _returned(events, metastasis)
    features = list(support(named, events, patient.notes, "recurrence"))
    case = "named" if named else "unnamed"
    late = decisions.chance("late", _history(returned, events, metastasis)) if returned else 0.0
    features += prefixed(case, at_least("late", late, (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)))
    features += prefixed(case, {event.type for event in returned[:1]})
    features += prefixed(case, at_least("metastasis", metastasis.chance, (0.2, 0.5, 0.8)))
    features += prefixed(case, _history(named, events, metastasis) if named or not returned else ())
    features += prefixed(
        case, that_hold(blood=is_blood_cancer(events), cleared=first_clearance(events), returned=returned)
    )
    chance = at_least_likely(decisions.chance("recurrence", features), named, events, patient.notes)
    if not (patient.tumours or events.of("cancer", "metastasis") or any(event.sites for event in named)):
        return Finding(min(chance, _WITHOUT_CANCER), [])
    claims = sorted(named + returned, key=attrgetter("order")) if late >= 0.5 else named or returned
    claims = claims or metastasis.events or events.of("recurrence", modality=SUSPECTED)
    return dated(Finding.weighed(chance, claims), "recurrence", events, decisions)


def first_clearance(events: Events) -> Event | None:
    """The first treatment or finding that may have left no known cancer."""
    return next((event for event in events.all if event.clears and event.modality == FACT), None)


def _returned(events: Events, metastasis: Finding) -> list[Event]:
    """The signs of a tumour that come after it was cleared, but for those that belong to its first work-up."""
    past = [event for event in events.of("cancer") if not event.qualifiers.isdisjoint(("recalled", "long_ago"))]
    clearances = [event for event in events.all if event.clears and event.modality == FACT]
    # A note that tells of "colon cancer ten years ago" need not tell how it was treated.
    cleared = {event.tumour: event for event in (*reversed(past), *reversed(clearances))}
    signs = [event for event in metastasis.events if event.type != "recurrence"]
    signs += events.of("recurrence", modality=SUSPECTED)
    signs += [e for e in events.of("nodal_spread", "progression", "cancer") if not e.qualifiers.isdisjoint(_AGAIN)]
    return sorted((sign for sign in signs if _is_after(sign, cleared.get(sign.tumour))), key=attrgetter("order"))


def _is_after(sign: Event, cleared: Event | None) -> bool:
    if cleared is None or sign.order <= cleared.order:
        return False
    gap = _days_between(cleared, sign)
    return gap is None or gap >= SAME_OCCASION_DAYS


def _days_between(first: Event, second: Event) -> int | None:
    """None where nothing shows how far apart they are."""
    if (
        first.note is second.note
        and first.is_reported
        and second.is_reported
        and not (first.start or "recalled" in first.qualifiers)
    ):
        return 0
    if second.start and (first.start or (first.when and first.note is not second.note)):
        return second.order.day - first.order.day
    if second.days_after is not None:
        return second.days_after + second.order.day - first.order.day
    is_dated_by_note = second.when and first.when and second.note is not first.note
    return second.order.day - first.order.day if is_dated_by_note else None


def _history(claims: list[Event], events: Events, metastasis: Finding) -> Iterator[str]:
    """What came before the first sign of a recurrence, and how long before."""
    yield from prefixed("cancer", qualifiers_of(events.of("cancer")))
    if metastasis.events:
        first = metastasis.events[0]
        yield from prefixed("metastasis", ["any", *first.qualifiers])
        yield from prefixed("with_metastasis", qualifiers_of(events.of("cancer", "surgery")))
    if not claims:
        return
    first = claims[0]
    before = [event for event in between(events.all, last=first.order) if event.tumour is first.tumour]
    treatments = [event for event in before if event.modality == FACT and event.type in ("surgery", "radiation")]
    yield from prefixed(first.type, ["first", *first.qualifiers, *that_hold(dated="DATE" in first.roles)])
    yield from prefixed("before", (f"{event.type}:{event.modality}" for event in before))
    yield from prefixed("just_before", (f"{event.type}:{event.modality}" for event in before[-2:]))
    yield from prefixed("treated", qualifiers_of(treatments))
    yield from prefixed("drugs", qualifiers_of(between(events.of("drug", "response"), last=first.order)) & _INTENTS)
    yield from at_least("signs", len(claims))
    yield from [f"of:{first.tumour.value('site')}"] if first.tumour else []
    yield from that_hold(opens=treatments and treatments[0].evidence.begin < _OPENING and not first.note.date)
    yield from (f"stage:{value}" for value in _stages(first))
    yield from prefixed("sign", (f"{claim.type}:{each}" for claim in claims for each in ("any", *claim.qualifiers)))
    yield from prefixed("then", (f"{event.type}:{event.modality}" for event in between(events.all, first.order)[1:4]))
    yield from (f"site:{site.organ.name}" for site, _ in first.sites)
    if cancers := between(events.of("cancer"), last=first.order):
        yield from at_least("days_known", _days_between(cancers[0], first) or 0, _GAP_STEPS)
    if first.note.date and metastasis.when and treatments and (treated := treatments[0].when):
        yield from at_least("days_to_metastasis", treated.date.days_until(metastasis.when.date), _GAP_STEPS)
    if treatments:
        yield from at_least("days", _days_between(treatments[0], first) or 0, _GAP_STEPS)
        yield from that_hold(same_sentence=treatments[-1].shares_sentence(first))
    yield from that_hold(spread_before=between(metastasis.events, last=first.order), untreated=not treatments)


def _stages(event: Event) -> Iterator[str]:
    """Whether its tumour was staged as metastatic from the start."""
    for column in ("stage", "pM", "cM"):
        if event.tumour and (value := str(event.tumour.value(column) or "")):
            yield "advanced" if "M1" in value or value.startswith("IV") else "early"


def recurrence_type(recurrence: Finding, metastasis: Finding) -> Cell | None:
    """Where the first recurrence was: the farthest place that is named at its time."""
    first = recurrence.events[0]
    at_the_time = [e for e in recurrence.events if e is first or _is_same_occasion(first, e)]
    for events in (at_the_time, recurrence.events):
        by_type = Counter(kind for event in events for kind in _types(event, metastasis))
        if kind := next((each for each in _TYPES if by_type[each]), None):
            return Cell(kind, evidence_of(event for event in events if kind in _types(event, metastasis)))
    return None


def _is_same_occasion(first: Event, other: Event) -> bool:
    gap = _days_between(first, other)
    return other.evidence.begin - first.evidence.begin < _PARAGRAPH if gap is None else gap < _WORK_UP_DAYS


def _types(event: Event, metastasis: Finding) -> Iterator[str]:
    organs = event.organs
    is_spread = bool(metastasis.events) and (event.type == "metastasis" or is_distant(event))
    yield from that_hold(
        distant=is_spread,
        regional=event.type == "nodal_spread" or "lymph node" in organs or "regional" in event.qualifiers,
        local="local" in event.qualifiers or (not is_spread and organs - {"lymph node"}),
        biochemical="biochemical" in event.qualifiers,
    )


def first_suspected(recurrence: Finding, events: Events) -> When | None:
    """The first suspicion that no later note laid to rest, or else the date on which it was established."""
    first = recurrence.events[0]
    since = max((event.order for event in between(events.all_clear, last=first.order)), default=None)
    suspicions = events.of("recurrence", "metastasis", "nodal_spread", modality=SUSPECTED)
    cleared = first_clearance(events)
    since = since or (cleared.order if cleared else first.order)
    dates = filter(None, (first_date([*between(suspicions, since, first.order), first]), recurrence.when))
    return min(dates, key=lambda when: when.date.last, default=None)


def last_disease_free(recurrence: Finding, events: Events, suspected: When | None) -> When | None:
    """The last day before any recurrence on which a note found no cancer.

    Each visit may say so in the same words. Once a recurrence is `suspected`, those words are stale.
    """
    found = between(events.all_clear, last=recurrence.events[0].order if recurrence.events else None)
    dates = [event.when._replace(is_bound=False) for event in found if event.when]
    copies = (each for event in found if "DATE" not in event.roles for each in event.retold)
    dates += [When(each.note.date, each) for each in copies if each.note.date and (suspected or not recurrence.events)]
    before = [when for when in dates if not suspected or when.date < suspected.date]
    return max(before, key=attrgetter("date"), default=None)
