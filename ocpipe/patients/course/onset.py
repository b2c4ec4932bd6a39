"""When a recurrence or a metastasis was established. Notes give several dates, and some are those of other things."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.patients.course.dating import SAME_OCCASION_DAYS, earliest, found_on
from ocpipe.patients.course.decisions import Decisions, at_least, prefixed, that_hold
from ocpipe.patients.course.events import Event, Events, between, qualifiers_of
from ocpipe.patients.course.support import CONFIDENCE_STEPS, Finding, is_refuted
from ocpipe.patients.model import When
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem.frame_kinds import FACT

_STORY_REACH = 800  # characters within which a story's last date may still hold
_LEAST_CHANCE = 0.15
_MOST_CANDIDATES = 12
_WORK_UP_DAYS = 120


class _Candidate(NamedTuple):
    """A date, with the events that have it. It is `borrowed` where it only stands before them in a story."""

    when: When
    events: list[Event]
    borrowed: bool


def dated(finding: Finding, kind: str, events: Events, decisions: Decisions) -> Finding:
    """The finding with its date, and without the events that would put it much earlier. `kind` is a type of event."""
    candidates = _candidates(finding.events)
    chances = [
        decisions.chance("onset", _features(each, candidates, kind, events), (kind, each.when.date))
        for each in candidates
    ]
    if max(chances, default=0) < _LEAST_CHANCE:
        return finding._replace(when=next((each.when for each in candidates if not each.borrowed), None))
    best = candidates[chances.index(max(chances))]
    since = min(event.order.day for event in best.events) - _WORK_UP_DAYS
    own = [event for event in finding.events if event.order.day >= since or not event.when]
    return finding._replace(when=best.when, events=own)


def _candidates(claims: list[Event]) -> list[_Candidate]:
    by_date: defaultdict[tuple[PartialDate, bool], list[tuple[When, Event]]] = defaultdict(list)
    for claim in claims:
        if when := found_on(claim):
            by_date[when.date, False].append((when, claim))
        if not claim.start and (when := _date_in_story(claim)):
            by_date[when.date, True].append((when, claim))
    candidates = [
        _Candidate(earliest([when for when, _ in own]), [claim for _, claim in own], borrowed)
        for (_, borrowed), own in by_date.items()
    ]
    return sorted(candidates, key=lambda each: (each.when.date.middle, each.borrowed))[:_MOST_CANDIDATES]


def _date_in_story(event: Event) -> When | None:
    """In "She came back in May 2019. A scan showed metastases", the date stands in an earlier sentence."""
    note, begin, _ = event.evidence
    for value in reversed(note.findings("values")):
        if value["kind"] == "date" and 0 < begin - value["begin"] < _STORY_REACH:
            date = None if value.get("detail") not in (None, "relative") else PartialDate.parse(value["value"])
            return When(date, note.evidence(value)) if date and not (note.date and note.date.is_before(date)) else None
    return None


def _is_near(one: PartialDate, other: PartialDate) -> bool:
    return one.overlaps(other) or abs(one.days_until(other)) <= SAME_OCCASION_DAYS


def _features(own: _Candidate, candidates: list[_Candidate], kind: str, events: Events) -> Iterator[str]:
    first, date = own.events[0], own.when.date
    basis = "borrowed" if own.borrowed else "stated" if any(event.start for event in own.events) else "note"
    place = "chart" if first.note.date else "story"
    yield from (f"{place}:{basis}", f"{kind}:{basis}", f"{place}:precision:{date.precision}")
    yield from prefixed(kind, {event.type for event in own.events})
    yield from prefixed(basis, qualifiers_of(own.events))
    yield from at_least("sure", max(event.confidence for event in own.events), CONFIDENCE_STEPS)
    yield from prefixed(place, _among(own, candidates))
    yield from prefixed(kind, _in_history(own, events))
    yield from that_hold(
        reported=any(event.is_reported for event in own.events), refuted=is_refuted(own.events, events)
    )
    if own.borrowed and (source := own.when.evidence):
        told = [
            e for e in events.all if e.note is source.note and source.end <= e.evidence.begin < first.evidence.begin
        ]
        yield from at_least("borrowed:distance", first.evidence.begin - source.end, (60, 120, 250, 500))
        yield from prefixed("borrowed:across", {event.type for event in told if event.modality == FACT})
        yield from that_hold(
            has_own_date="DATE" in first.roles, in_sentence=first.evidence.sentence_span[0] <= source.begin
        )


def _among(own: _Candidate, candidates: list[_Candidate]) -> Iterator[str]:
    """How it compares with the other dates."""
    date = own.when.date
    near = [each for each in candidates if _is_near(each.when.date, date)]
    earlier = [each for each in candidates if each.when.date < date and each not in near and not each.borrowed]
    yield from at_least("agreeing", sum(len(each.events) for each in near if not each.borrowed))
    yield from at_least("earlier", sum(len(each.events) for each in earlier))
    yield from that_hold(
        first_of_near=own is near[0],
        more_exact_near=any(each.when.date.precision > date.precision and not each.borrowed for each in near),
        earlier_reported=any(event.is_reported for each in earlier for event in each.events),
        earlier_stated=any(event.start for each in earlier for event in each.events),
        earlier_repeated=any(len(each.events) > 1 for each in earlier),
        later_soon=any(SAME_OCCASION_DAYS < date.days_until(each.when.date) < 200 for each in candidates),
        last=all(each.when.date <= date or each in near for each in candidates),
    )


def _in_history(own: _Candidate, events: Events) -> Iterator[str]:
    """Whether the date may be that of the diagnosis or of a treatment, and what was told before it."""
    first, date = own.events[0], own.when.date
    others = events.of("cancer", "surgery", "drug", "radiation")
    began = next((event.start.date for event in others if event.start), None)
    yield from (f"also_of:{e.type}" for e in others if e.start and e.start.evidence == own.when.evidence)
    undated = [e for e in between(events.of("metastasis", "recurrence"), last=first.order) if not e.when]
    yield from prefixed("undated_before", {event.type for event in undated if not event.shares_sentence(first)})
    yield from that_hold(at_the_start=began and began.days_until(date) < _WORK_UP_DAYS)
