"""Which drugs were given together: those that a note names in one breath, and those of which that was a course."""

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from operator import attrgetter

from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.drug_course import Course, drugs_of, only_stops
from ocpipe.patients.course.events import Event, qualifiers_of
from ocpipe.typesystem.frame_kinds import FACT

_JOIN_REACH = 300  # characters
_STARTED_TOGETHER_DAYS = 21
_STEM = 5  # letters


def find_phrases(
    named: list[Event], given: set[str], first_days: dict[str, int], decisions: Decisions
) -> Iterator[Course]:
    """Each run of drugs that a note tells as one combination: "carboplatin and paclitaxel", "FOLFOX + bevacizumab"."""
    run: list[Event] = []
    for event in [*sorted(named, key=lambda event: event.evidence.position), None]:
        if run and not (event and _joins(run, event, first_days, decisions)):
            yield Course(tuple(drug for drug in _drugs_in(run) if drug in given), sorted(run, key=attrgetter("order")))
            run = []
        run += [event] if event else []


def _drugs_in(events: Iterable[Event]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(drug for event in events for drug in drugs_of(event)))


def _joins(run: list[Event], event: Event, first_days: dict[str, int], decisions: Decisions) -> bool:
    last = run[-1]
    if last.note is not event.note or event.evidence.begin - last.evidence.end > _JOIN_REACH:
        return False
    drugs, own = _drugs_in(run), drugs_of(event)
    if set(own) <= set(drugs):
        return last.shares_sentence(event) and event.qualifiers.isdisjoint(("after_sequence", "after_switch", "alone"))
    features = [*_of_pair(run, event), *_days_apart((*drugs_of(last), *own), first_days)]
    return decisions.chance("together", features, {*drugs, *own}) >= 0.5


def _days_apart(drugs: Iterable[str], first_days: dict[str, int]) -> list[str]:
    """How far apart the chart first tells of the drugs. A list of past treatments names drugs of different years."""
    days = [first_days[drug] for drug in drugs if drug in first_days]
    return at_least("days_apart", max(days) - min(days), (0, 10, 60, 300)) if len(days) > 1 else []


def _of_pair(run: list[Event], event: Event) -> Iterator[str]:
    last = run[-1]
    place = "sentence" if last.shares_sentence(event) else "apart"
    yield place
    yield from prefixed(place, event.qualifiers)
    yield from prefixed("last", (each for each in last.qualifiers if not each.startswith("after_")))
    yield from at_least("gap", event.evidence.begin - last.evidence.end, (2, 4, 8, 20, 40, 80, 160))
    yield from at_least("drugs", len({*_drugs_in(run), *drugs_of(event)}), (3, 4, 5, 6))
    yield from (f"pair:{'+'.join(sorted((one, other)))}" for one in drugs_of(last) for other in drugs_of(event))
    yield f"{last.meaning.category}>{event.meaning.category}"
    for role in ("START", "STOP", "DATE", "END", "WHY"):
        one, other = last.roles.get(role), event.roles.get(role)
        if one or other:
            yield f"{role}:{'same' if one == other else 'differs' if one and other else 'first' if one else 'second'}"
    yield from that_hold(
        other_modality=last.modality != event.modality,
        other_date=last.start and event.start and last.start.date != event.start.date,
        alike=_has_alike((*drugs_of(last), *drugs_of(event))),
        overlaps=not set(_drugs_in(run)).isdisjoint(drugs_of(event)),
    )


def _has_alike(drugs: Iterable[str]) -> bool:
    """Whether two generic names end in one stem, as two drugs of a class do. One replaces the other, as a rule."""
    names = set(drugs)
    return len({name[-_STEM:] for name in names}) < len(names)


def find_combinations(phrases: list[Course], first_days: dict[str, int], decisions: Decisions) -> list[tuple[str, ...]]:
    """The combinations that were courses. Each drug is in one at least."""
    candidates: dict[frozenset[str], Course] = {}
    for phrase in [*phrases, *_unions(phrases)]:
        same = candidates.setdefault(frozenset(phrase.drugs), Course(phrase.drugs, []))
        same.events += phrase.events
        same.others += phrase.others
    for candidate in candidates.values():
        candidate.events.sort(key=attrgetter("order"))
    chances = {
        drugs: decisions.chance("course", [*_of_candidate(drugs, candidates), *_days_apart(drugs, first_days)], drugs)
        for drugs in candidates
    }
    accepted: list[frozenset[str]] = []
    for drugs in sorted(chances, key=chances.__getitem__, reverse=True):
        if chances[drugs] >= 0.5 or not drugs.issubset(frozenset().union(*accepted)):
            accepted.append(drugs)
    return [candidates[drugs].drugs for drugs in accepted]


def _unions(phrases: list[Course]) -> Iterator[Course]:
    """Combinations that no note spells out: a drug was added or swapped, or went on beside a new one.

    Their `others` hold the events of the earlier part.
    """
    in_time = sorted(phrases, key=attrgetter("order"))
    given = [event for phrase in in_time for event in phrase.events if event.modality == FACT]
    last_current = {drug: event for event in given if _is_current(event) for drug in drugs_of(event)}
    seen: dict[str, None] = {}
    for earlier, later in pairwise(in_time):
        seen |= dict.fromkeys(earlier.drugs)
        if set(earlier.drugs).isdisjoint(later.drugs) and _may_overlap(earlier, later):
            yield Course(earlier.drugs + later.drugs, later.events, earlier.events)
        elif later.first.note.date and not seen.keys() >= set(later.drugs):
            going_on = [
                d for d in seen if d not in later.drugs and d in last_current and last_current[d].order > later.order
            ]
            if going_on:
                yield Course((*going_on, *later.drugs), later.events, [last_current[drug] for drug in going_on])


def _is_current(event: Event) -> bool:
    return "ongoing" in event.qualifiers and "STOP" not in event.roles and "recalled" not in event.qualifiers


def _may_overlap(earlier: Course, later: Course) -> bool:
    return "added" in qualifiers_of(later.events) or _started_together(earlier, later)


def _started_together(one: Course, other: Course) -> bool:
    first, second = one.start, other.start
    if (
        not (first and second)
        or first.is_bound
        or second.is_bound
        or 1 in (first.date.precision, second.date.precision)
    ):
        return False
    return abs(first.date.days_until(second.date)) <= _STARTED_TOGETHER_DAYS


def _of_candidate(drugs: frozenset[str], candidates: dict[frozenset[str], Course]) -> Iterator[str]:
    own = candidates[drugs]
    wider = [other for each, other in candidates.items() if each > drugs]
    case = "part" if wider else "whole"
    yield case
    yield from prefixed(case, _of_course(own))
    yield from prefixed("chart" if own.first.note.date else "story", [case, *prefixed(case, _of_course(own))])
    yield from (f"pair:{'+'.join(pair)}" for pair in combinations(sorted(drugs), 2))
    yield from (f"only:{drug}" for drug in drugs if len(drugs) == 1)
    for other in wider:
        yield from prefixed("wider", _relation(own, other))
    for other in (other for each, other in candidates.items() if each < drugs):
        yield from prefixed("narrower", _relation(own, other))
    narrower = [each for each in candidates if each < drugs]
    yield from that_hold(
        alike=_has_alike(drugs),
        sum_of_parts=narrower and frozenset().union(*narrower) == drugs,
        own_drug=drugs.difference(*(each for each in candidates if each != drugs)),
    )
    yield from that_hold(overlapped=any(each & drugs and not (each >= drugs or each < drugs) for each in candidates))


def _of_course(course: Course) -> Iterator[str]:
    facts = [event for event in course.events if event.modality == FACT]
    yield from at_least("facts", len({(event.note, event.evidence.sentence_span) for event in facts}))
    yield from at_least("drugs", len(course.drugs), (2, 3, 4, 5, 6))
    yield from qualifiers_of(course.events)
    yield from (role for event in facts for role in event.roles)
    yield from that_hold(
        union=course.others,
        with_ongoing=any(map(_is_current, course.others)),
        started_on_a_date=any(event.start and "START" in event.roles for event in facts),
        only_stops=all(map(only_stops, course.events)),
        one_note=len({event.note for event in course.events}) == 1 and course.events[0].note.date,
        regimen=any(event.meaning.category == "regimen" for event in course.events),
        dated_note=course.events[0].note.date,
    )


def _relation(own: Course, other: Course) -> Iterator[str]:
    side = "later" if other.order > own.order else "earlier"
    yield side
    yield from prefixed(side, qualifiers_of(other.events) & {"added", "switched_to", "later_line", "maintenance"})
    yield from prefixed(side, (role for event in other.events for role in event.roles))
    yield from prefixed(side, at_least("events", len(other.events) / len(other.drugs), (2, 3)))
    yield from prefixed(
        side,
        that_hold(
            union=other.others,
            ended_between=any(
                event.end or "STOP" in event.roles for event in (own if side == "later" else other).events
            ),
            planned=all(event.modality != FACT for event in other.events),
            together=_started_together(own, other),
            dated_apart=all(c.start and not c.start.is_bound for c in (own, other))
            and not _started_together(own, other),
            same_sentence=own.events[0].shares_sentence(other.events[0]),
            other_note=own.events[0].note is not other.events[0].note,
        ),
    )
