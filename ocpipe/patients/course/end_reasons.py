"""Why each course of drugs ended. A change for progression, toxicity or a molecular result is a treatment change."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple, get_args

from ocpipe.patients.chart import Evidence
from ocpipe.patients.course.dating import SAME_OCCASION_DAYS
from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.drug_course import Course
from ocpipe.patients.course.events import Event, Events, between, qualifiers_of
from ocpipe.patients.model import Cell, EndReason
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.typesystem.frame_kinds import FACT

CHANGES: tuple[EndReason, ...] = ("progression", "toxicity", "molecular")
_CHANCE_STEPS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_COMPLAINT_REACH = 250  # characters
_OF_FIXED_LENGTH = ("completed", "counted", "adjuvant", "neoadjuvant", "with_radiation")
_STOPPED_AT_SETBACK = 0.8
_SETBACKS = ("progression", "recurrence", "metastasis")
_STATED: dict[str, EndReason] = {"for_progression": "progression", "for_molecular": "molecular", "for_other": "other"}


class Ending(NamedTuple):
    course: Course
    reason: EndReason | None
    evidence: list[Evidence]


class _Weighed(NamedTuple):
    """A course with the one after it, what happened until then, and the chance of each reason for its end."""

    course: Course
    following: Course | None
    during: list[Event]
    chances: dict[EndReason | None, float]

    @property
    def change(self) -> float:
        return sum(self.chances[reason] for reason in CHANGES) / sum(self.chances.values())


def endings_of(courses: list[Course], events: Events, decisions: Decisions) -> tuple[list[Ending], Cell]:
    """Each course's ending, and the flag for a treatment change, which is decided first so that they agree."""
    weighed = [_weigh(course, following, events, decisions) for course, following in zip_longest(courses, courses[1:])]
    chance = decisions.chance("change", _of_patient(weighed, events))
    if any(_is_stopped_at_setback(each.course, each.during) for each in weighed):
        chance = max(chance, _STOPPED_AT_SETBACK)
    least = min(0.5, max(each.change for each in weighed)) if weighed and chance >= 0.5 else math.inf
    endings = [_ending(each, each.change >= least) for each in weighed]
    changes = [ending for ending in endings if ending.reason in CHANGES]
    evidence = [each for ending in changes for each in ending.evidence]
    return endings, Cell(int(bool(changes)), evidence, confidence=chance if changes else 1 - chance)


def _weigh(course: Course, following: Course | None, events: Events, decisions: Decisions) -> _Weighed:
    during = _during(course, following, events)
    features = set(_features(course, following, during))
    reasons: tuple[EndReason | None, ...] = (*get_args(EndReason), None)
    chances = {reason: decisions.chance(f"end_{reason or 'untold'}", features, course) for reason in reasons}
    if _is_stopped_at_setback(course, during):
        chances["progression"] = sum(chances.values())
    return _Weighed(course, following, during, chances)


def _is_stopped_at_setback(course: Course, during: list[Event]) -> bool:
    """Whether a visit stops it, with no reason given, just after the cancer came back or grew."""
    stop = course.final_stop
    if not (stop and stop.note.date) or "WHY" in stop.roles or "completed" in stop.qualifiers or stop.start or stop.end:
        return False
    setbacks = (each for each in during if each.type in ("recurrence", "progression") and each.modality == FACT)
    is_long_given = stop.order.day - course.order.day > SAME_OCCASION_DAYS
    return is_long_given and any(0 <= stop.order.day - each.order.day <= SAME_OCCASION_DAYS for each in setbacks)


def _ending(weighed: _Weighed, is_change: bool) -> Ending:
    """The reason that a note states for the last stop wins over the likeliest one."""
    course, following, during, chances = weighed
    allowed = [reason for reason in chances if (reason in CHANGES) == is_change]
    if qualifiers_of(course.events + course.others).isdisjoint(_OF_FIXED_LENGTH) and (
        not course.end or course.end.is_bound
    ):
        allowed = [reason for reason in allowed if reason != "completed"]
    last = _stops(course)[-1:]
    stated = [_stated_reason(stop) or ("completed" if "completed" in stop.qualifiers else None) for stop in last]
    reason = next((each for each in stated if each and each in allowed), None) or max(allowed, key=chances.__getitem__)
    return Ending(course, reason, _evidence(reason, course, following, during) if reason else [])


def _of_patient(weighed: list[_Weighed], events: Events) -> Iterator[str]:
    chances = sorted((each.change for each in weighed), reverse=True)
    drugs = events.of("drug")
    for name, chance in zip(("likeliest", "second"), chances, strict=False):
        yield from at_least(name, chance, _CHANCE_STEPS)
    yield from at_least("courses", sum(bool(each.course.drugs) for each in weighed), (1, 2, 3, 4))
    yield from (f"why:{_stated_reason(event)}" for event in drugs)
    yield from (f"stop:{each}" for event in drugs if "STOP" in event.roles for each in ("any", *event.qualifiers))
    yield from qualifiers_of(drugs) & {"later_line", "switched_to", "adverse", "first_line", "resumed", "adjuvant"}
    if drugs:
        for event in between(events.of(*_SETBACKS), drugs[0].order):
            yield f"{event.type}:{'then_drug' if event.order < drugs[-1].order else 'last'}"


def _during(course: Course, following: Course | None, events: Events) -> list[Event]:
    """What happened from its start to that of the next course, with what the next one's first sentence tells."""
    found = between(events.all, course.order, following.order if following else None)
    if following:
        first = following.events[0]
        found += [event for event in between(events.all, following.order)[:8] if event.shares_sentence(first)]
    return [event for event in found if event.type != "drug"]


def _stated_reason(event: Event) -> EndReason | None:
    """A reason that is of no other kind is a side effect: there are too many of those to list.

    A stop without a reason that is told in one sentence with a molecular test follows from that test.
    """
    if "WHY" not in event.roles:
        is_changed = "STOP" in event.roles and "completed" not in event.qualifiers
        return "molecular" if is_changed and "molecular_test" in event.qualifiers else None
    return next((reason for name, reason in _STATED.items() if name in event.qualifiers), "toxicity")


def _stops(course: Course) -> list[Event]:
    own = sorted(course.events + course.others, key=lambda event: event.order)
    return [event for event in own if "STOP" in event.roles or ("WHY" in event.roles and "START" not in event.roles)]


def _starts(course: Course | None) -> list[Event]:
    return [event for event in course.events + course.others if "STOP" not in event.roles] if course else []


def _features(course: Course, following: Course | None, during: list[Event]) -> Iterator[str]:
    place = "followed" if following else "last"
    own, stops = course.events + course.others, _stops(course)
    yield place
    yield from prefixed(place, (each for each in qualifiers_of(own) if not each.startswith(("after_", "for_"))))
    yield from (f"drug:{drug}" for drug in course.drugs)
    yield from (f"stop:{_stated_reason(event)}" for event in stops)
    for stop in stops[-1:]:
        yield f"last_stop:{_stated_reason(stop)}:{place}"
        yield from prefixed("last_stop", stop.qualifiers)
        yield from that_hold(resumed_after=any("resumed" in e.qualifiers and e.order > stop.order for e in own))
    yield from prefixed(place, _complaints(stops[-1] if stops else following.first if following else own[-1]))
    facts = [event for event in during if event.modality == FACT]
    yield from (f"{place}:during:{event.type}:{event.modality}" for event in during)
    yield from (f"{place}:first:{event.type}" for event in facts[:1])
    yield from (f"{place}:final:{event.type}" for event in facts[-1:])
    for setback in [event for event in facts if event.type in _SETBACKS][-1:]:
        yield from prefixed(f"setback:{setback.type}", setback.qualifiers)
        yield from (
            f"stop_after_setback:{'completed' in stop.qualifiers}" for stop in stops if stop.order > setback.order
        )
        yield from that_hold(
            completed_before=any("completed" in s.qualifiers and s.order < setback.order for s in stops)
        )
        yield from that_hold(told_after=any(event.order > setback.order and "STOP" not in event.roles for event in own))
    yield from that_hold(unnamed=not course.drugs, ended=course.end, dated_note=course.events[0].note.date)
    yield from at_least("days", course.events[-1].order.day - course.order.day, (200, 700))
    if following:
        yield from (f"next:{_stated_reason(event)}" for event in _starts(following))
        yield from prefixed("next", following.events[0].qualifiers)
        yield from that_hold(
            next_keeps_all=course.drugs and set(course.drugs) <= set(following.drugs),
            next_keeps_some=not set(course.drugs).isdisjoint(following.drugs),
            next_at_once=following.events[0].shares_sentence(course.events[0]),
        )


def _complaints(event: Event) -> Iterator[str]:
    """The kinds of trouble that are told just before a drug is stopped or changed."""
    first, last = event.evidence.begin - _COMPLAINT_REACH, event.evidence.sentence_span[1]
    meanings = Meanings.of_record(event.note.record)
    near = (each for each in event.note.findings("mentions") if first <= each["begin"] < last and not each["negated"])
    for category, count in Counter(meanings.of_mention(mention).category for mention in near).items():
        yield from at_least(f"near:{category}", count, (1, 3))


def _evidence(reason: EndReason, course: Course, following: Course | None, during: list[Event]) -> list[Evidence]:
    stops = _stops(course)
    told = (event for event in stops + _starts(following) if _stated_reason(event) == reason)
    stated = [event.roles["WHY"] for event in told if "WHY" in event.roles]
    setbacks = [event for event in during if event.modality == FACT and event.type in _SETBACKS]
    shown = [event.evidence for event in setbacks if event.type == "progression"] or [e.evidence for e in setbacks[-1:]]
    stopped = [event.roles.get("STOP", event.evidence) for event in stops[-1:]]
    return stated + (shown if reason == "progression" else []) + stopped or [course.events[-1].evidence]
