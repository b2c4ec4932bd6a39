"""Courses of anticancer drugs: which drugs were given, which of them together, and when."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from operator import attrgetter

from ocpipe.patients.course.dating import agreed_date, earliest
from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.events import Event, Events, Order, between, qualifiers_of
from ocpipe.patients.course.support import CONFIDENCE_STEPS
from ocpipe.patients.model import Tumour, When
from ocpipe.typesystem.frame_kinds import FACT, OTHER_PERSON, UNREAL

_JOIN_REACH = 300  # characters
_UNNAMED_REACH = 400  # characters from "chemotherapy" to the drugs that it stands for
_STARTED_TOGETHER_DAYS = 21
_STEM = 5  # letters
_PAUSE_DAYS = 180
_CYCLES_DAYS = 200


@dataclass(eq=False)
class Course:
    """`events` are those of its drugs in order of time, and `others` those that call it "chemotherapy" or the like."""

    drugs: tuple[str, ...]
    events: list[Event]
    others: list[Event] = field(default_factory=list)

    @property
    def told(self) -> list[Event]:
        """The events that say that it was given, or else those that plan it."""
        return [event for event in self.events if event.modality == FACT] or self.events

    @property
    def first(self) -> Event:
        return next((event for event in self.events if event.modality == FACT), self.events[0])

    @property
    def order(self) -> Order:
        return self.first.order

    @property
    def tumour(self) -> Tumour | None:
        return self.first.tumour

    @property
    def start(self) -> When | None:
        """A date on which a note says that it started wins over one on which it was merely given."""
        given = [event for event in self.events + self.others if event.modality == FACT]
        dated = [event for event in given if event.start and not _only_stops(event)]
        if not dated:
            bounds = [event.when._replace(is_bound=True) for event in given if event.when]
            return earliest(bounds) if bounds else None
        first = earliest([event.start for event in dated if event.start])
        starts = [e.start for e in dated if e.start and "START" in e.roles and "resumed" not in e.qualifiers]
        near = [when for when in starts if first.date.days_until(when.date) < _CYCLES_DAYS]
        return agreed_date(near)[0] if near else first

    @property
    def end(self) -> When | None:
        ends = [event.end or event.start for event in self.events + self.others if event.end or _only_stops(event)]
        return max(filter(None, ends), key=lambda when: when.date.first, default=None)


def find_courses(events: Events, decisions: Decisions) -> list[Course]:
    """In order of time."""
    told = [event for event in events.all if event.type == "drug" and event.modality != OTHER_PERSON]
    given = _given_drugs(told, events, decisions)
    named = [e for e in told if e.modality in (FACT, UNREAL) and not given.isdisjoint(drugs_of(e))]
    first_days = {drug: e.order.day for e in reversed(named) if e.modality == FACT and e.when for drug in drugs_of(e)}
    phrases = list(_phrases(named, given, first_days, decisions))
    combinations_given = _accepted(phrases, first_days, decisions)
    courses = _gathered(phrases, combinations_given, events)
    unnamed = [event for event in events.of("drug") if not drugs_of(event) and event.meaning.category != "drug"]
    return sorted(
        _with_unnamed(courses, unnamed, events.of("progression", "recurrence", "metastasis", "surgery")),
        key=attrgetter("order"),
    )


def drugs_of(event: Event) -> tuple[str, ...]:
    """Generic names. A drug that the lexicon lacks keeps the name that the note gives it."""
    if event.meaning.category or "drug_name" not in event.qualifiers:
        return event.meaning.anticancer_drugs
    return (event.name.lower(),)


def _only_stops(event: Event) -> bool:
    return "STOP" in event.roles and "START" not in event.roles and not event.end


def _given_drugs(told: list[Event], events: Events, decisions: Decisions) -> set[str]:
    by_drug = defaultdict(list)
    for event in told:
        for drug in drugs_of(event):
            by_drug[drug].append(event)
    given = {
        name for name, own in by_drug.items() if decisions.chance("given", _of_drug(name, own, events), name) >= 0.5
    }
    # A regimen is given whole, if it is given at all.
    regimens = (drugs_of(event) for event in told if event.modality == FACT)
    return given.union(*(drugs for drugs in regimens if 2 * len(given.intersection(drugs)) > len(drugs)))


def _of_drug(drug: str, own: list[Event], events: Events) -> Iterator[str]:
    facts = [event for event in own if event.modality == FACT]
    case = "fact" if facts else "no_fact"
    yield from (f"drug:{drug}", case, f"{case}:last:{own[-1].modality}")
    yield from prefixed(case, {event.modality for event in own} | {event.meaning.category for event in own})
    yield from at_least("facts", len(facts))
    yield from prefixed(case, at_least("sure", max(event.confidence for event in facts or own), CONFIDENCE_STEPS))
    yield from prefixed(case, (each for each in qualifiers_of(facts or own) if not each.startswith("after_")))
    yield from prefixed(case, (role for event in facts or own for role in event.roles))
    yield from prefixed(case, that_hold(no_cancer=not events.of("cancer"), dated_note=own[0].note.date))
    if not facts:
        after = between(events.all, own[-1].order)[1:]
        own_note = [event for event in after if event.note is own[-1].note and not event.shares_sentence(own[-1])]
        yield from (f"then:{e.type}:{e.modality}:{bool(drugs_of(e))}" for e in own_note[:2])
        yield from that_hold(beside_given=any(e.shares_sentence(own[-1]) for e in events.of("drug")))
        yield from at_least("later_events", len(own_note), (1, 3))


def _phrases(named: list[Event], given: set[str], first_days: dict[str, int], decisions: Decisions) -> Iterator[Course]:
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


def _accepted(phrases: list[Course], first_days: dict[str, int], decisions: Decisions) -> list[tuple[str, ...]]:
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
        only_stops=all(map(_only_stops, course.events)),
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


def _gathered(phrases: list[Course], accepted: list[tuple[str, ...]], events: Events) -> list[Course]:
    """Gives each phrase to its course. A combination that is taken up again after a relapse is a new course."""
    courses: list[Course] = []
    setbacks = events.of("progression", "recurrence")
    exact = {frozenset(drugs): drugs for drugs in accepted}
    for phrase in sorted(phrases, key=attrgetter("order")):
        drugs = exact.get(frozenset(phrase.drugs)) or _likeliest(phrase, courses, accepted)
        same = next((course for course in reversed(courses) if course.drugs == drugs), None)
        if same is None or (drugs == phrase.drugs and _starts_again(phrase, same, setbacks)):
            courses.append(same := Course(drugs, []))
        same.events += phrase.events
    for drugs in (each for each in accepted if all(course.drugs != each for course in courses)):
        parts = [phrase for phrase in phrases if not set(drugs).isdisjoint(phrase.drugs)]
        last = max(parts, key=lambda phrase: ("added" in qualifiers_of(phrase.events), phrase.drugs[-1] == drugs[-1]))
        courses.append(Course(drugs, list(last.events)))
    return courses


def _likeliest(phrase: Course, courses: list[Course], accepted: list[tuple[str, ...]]) -> tuple[str, ...]:
    """For a phrase that names part of a course, the latest such course, unless the phrase starts one."""
    begun = [course.drugs for course in reversed(courses)]
    waiting = [drugs for drugs in accepted if drugs not in begun]
    is_start = any("START" in event.roles and "resumed" not in event.qualifiers for event in phrase.events)
    return max(waiting + begun if is_start else begun + waiting, key=lambda own: len(set(own) & set(phrase.drugs)))


def _starts_again(phrase: Course, course: Course, setbacks: list[Event]) -> bool:
    starts = [event for event in phrase.events if event.modality == FACT and "START" in event.roles]
    if not starts or not between(setbacks, course.order, starts[0].order):
        return False
    was, now = course.start, starts[0].start
    if was and now:
        return was.date.gap_until(now.date) > _PAUSE_DAYS
    return "resumed" in starts[0].qualifiers and not starts[0].note.date


def _with_unnamed(courses: list[Course], unnamed: list[Event], setbacks: list[Event]) -> list[Course]:
    """A word such as "chemotherapy" stands for the course that is named beside it, the last one, or a new one."""
    in_notes = defaultdict(list)
    for course in courses:
        for event in course.events:
            in_notes[event.note].append((event, course))
    named = list(courses)
    for event in unnamed:
        beside = [(_distance(event, other), course) for other, course in in_notes[event.note]]
        distance, nearest = min(beside, key=lambda each: each[0], default=(_UNNAMED_REACH, None))
        earlier = max((c for c in courses if c.order < event.order), key=attrgetter("order"), default=None)
        is_new = "START" in event.roles or not event.qualifiers.isdisjoint(("later_line", "adjuvant", "first_line"))
        if (
            "STOP" in event.roles
            and earlier
            and not (nearest and distance < 0 and not is_new and nearest.order < event.order)
        ):
            earlier.others.append(event)
        elif nearest and distance < (
            0 if "recalled" in event.qualifiers and earlier else _UNNAMED_REACH / (1 + is_new)
        ):
            nearest.others.append(event)
        elif earlier and (
            not is_new or event.note.date or not (earlier.drugs or between(setbacks, earlier.order, event.order))
        ):
            earlier.others.append(event)
        elif not (event.note.date and any(abs(c.order.day - event.order.day) < 365 for c in named)):
            courses.append(Course((), [event]))
    return courses


def _distance(event: Event, other: Event) -> int:
    """In characters, and below zero within a sentence. What follows is nearer than what went before."""
    gap = other.evidence.begin - event.evidence.begin
    return (gap if gap > 0 else -2 * gap) - 10_000 * event.shares_sentence(other)
