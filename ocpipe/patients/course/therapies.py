"""Courses of anticancer drugs: which drugs were given, which of them together, and when."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from ocpipe.patients.course.combinations import find_combinations, find_phrases
from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.drug_course import Course, drugs_of
from ocpipe.patients.course.events import Event, Events, between, qualifiers_of
from ocpipe.patients.course.support import CONFIDENCE_STEPS
from ocpipe.typesystem.frame_kinds import FACT, OTHER_PERSON, UNREAL

_UNNAMED_REACH = 400  # characters from "chemotherapy" to the drugs that it stands for
_PAUSE_DAYS = 180
_SAME_YEAR_DAYS = 365


def find_courses(events: Events, decisions: Decisions) -> list[Course]:
    """In order of time."""
    told = [event for event in events.all if event.type == "drug" and event.modality != OTHER_PERSON]
    given = _given_drugs(told, events, decisions)
    named = [e for e in told if e.modality in (FACT, UNREAL) and not given.isdisjoint(drugs_of(e))]
    first_days = {drug: e.order.day for e in reversed(named) if e.modality == FACT and e.when for drug in drugs_of(e)}
    phrases = list(find_phrases(named, given, first_days, decisions))
    combinations_given = find_combinations(phrases, first_days, decisions)
    courses = _gathered(phrases, combinations_given, events)
    unnamed = [event for event in events.of("drug") if not drugs_of(event) and event.meaning.category != "drug"]
    return sorted(
        _with_unnamed(courses, unnamed, events.of("progression", "recurrence", "metastasis", "surgery")),
        key=attrgetter("order"),
    )


def _given_drugs(told: list[Event], events: Events, decisions: Decisions) -> set[str]:
    by_drug = defaultdict(list)
    for event in told:
        for drug in drugs_of(event):
            by_drug[drug].append(event)
    given = {
        name for name, own in by_drug.items() if decisions.chance("given", _of_drug(name, own, events), name) >= 0.5
    }
    given.update(drug for event in told if "was_given" in event.qualifiers for drug in drugs_of(event))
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


def _with_unnamed(courses: list[Course], unnamed: list[Event], breaks: list[Event]) -> list[Course]:
    """A word such as "chemotherapy" stands for the course that is named beside it, the last one, or a new one."""
    in_notes = defaultdict(list)
    for course in courses:
        for event in course.events:
            in_notes[event.note].append((event, course))
    named_days = [course.order.day for course in courses]
    for event in unnamed:
        earlier = max((each for each in courses if each.order < event.order), key=attrgetter("order"), default=None)
        if meant := _named_beside(event, in_notes[event.note], earlier) or _goes_on(event, earlier, breaks):
            meant.others.append(event)
        elif not (event.note.date and any(abs(day - event.order.day) < _SAME_YEAR_DAYS for day in named_days)):
            courses.append(Course((), [event]))
    return courses


def _begins(event: Event) -> bool:
    return "START" in event.roles or not event.qualifiers.isdisjoint(("later_line", "adjuvant", "first_line"))


def _named_beside(event: Event, in_note: list[tuple[Event, Course]], earlier: Course | None) -> Course | None:
    """What follows the word is nearer than what went before. A word that stops or recalls a course looks back."""

    def distance(other: Event) -> int:
        gap = other.evidence.begin - event.evidence.begin
        return gap if gap > 0 else -2 * gap

    in_sentence = [each for each in in_note if event.shares_sentence(each[0])]
    other, nearest = min(in_sentence or in_note, key=lambda each: distance(each[0]), default=(event, None))
    if nearest and earlier and "STOP" in event.roles:
        return nearest if in_sentence and not _begins(event) and nearest.order < event.order else None
    if in_sentence or not (earlier and "recalled" in event.qualifiers):
        return nearest if in_sentence or distance(other) < _UNNAMED_REACH / (1 + _begins(event)) else None
    return None


def _goes_on(event: Event, earlier: Course | None, breaks: list[Event]) -> Course | None:
    """The earlier course, unless a story begins a new one here."""
    if earlier is None or "STOP" in event.roles or event.note.date or not _begins(event):
        return earlier
    return None if earlier.drugs or between(breaks, earlier.order, event.order) else earlier
