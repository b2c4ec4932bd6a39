"""How well a record supports one claim, such as a recurrence, as features for the learned weights."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.course.decisions import at_least, prefixed, that_hold
from ocpipe.patients.course.events import TREATMENTS, Event, Events, between, evidence_of, qualifiers_of
from ocpipe.patients.model import Cell, NotCounted, When
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, OTHER_PERSON, SUSPECTED, UNREAL

CONFIDENCE_STEPS = (0.5, 0.7, 0.9, 0.97)
# For a calibrated chance, F1 is highest at a threshold of half that F1.
_FLAGGED_FROM = 0.42
_SURE, _LIKELY = 0.75, 0.55
_SILENT_NOTES = 2
_COLUMNS = {
    **{name: name for name in ("recurrence", "progression", "death")},
    **dict.fromkeys(("drug", "surgery", "radiation"), "treatments"),
    "metastasis": "distant_metastasis",
}
_REASONS = {
    DENIED: "denied",
    SUSPECTED: "only suspected",
    UNREAL: "planned, feared or said in general",
    OTHER_PERSON: "another person's",
    FACT: "outweighed by the rest of the record",
}


class Finding(NamedTuple):
    """The chance that something happened, and the events that tell of it. It has no events if it did not happen."""

    chance: float
    events: list[Event]
    when: When | None = None

    @staticmethod
    def weighed(chance: float, events: list[Event]) -> "Finding":
        return Finding(chance, events if chance >= _FLAGGED_FROM else [])

    @property
    def confidence(self) -> float:
        return self.chance if self.events else 1 - self.chance

    def flag(self, denials: list[Event]) -> Cell:
        """The evidence for a 0 is the latest denial, if there is one."""
        return Cell(int(bool(self.events)), evidence_of(self.events or denials[-1:]), confidence=self.confidence)


class Findings(NamedTuple):
    metastasis: Finding
    recurrence: Finding
    progression: Finding


def support(claims: list[Event], events: Events, notes: list[ChartNote], event_type: str) -> Iterator[str]:
    """`claims` are the events that affirm it, in order of time."""
    denied, suspected = (events.of(event_type, modality=each) for each in (DENIED, SUSPECTED))
    if not claims:
        yield "unclaimed"
        yield from at_least("unclaimed:suspected", len(suspected), (1, 2, 3))
        yield from at_least("unclaimed:unreal", len(events.of(event_type, modality=UNREAL)), (1, 3))
        yield from at_least("unclaimed:denied", len(denied), (1, 3))
        return
    yield from at_least("claims", len(claims))
    yield from at_least("sure", max(claim.confidence for claim in claims), CONFIDENCE_STEPS)
    yield from prefixed("claim", qualifiers_of(claims))
    yield from _echo(claims, notes)
    last = claims[-1]
    is_proven = any(claim.is_reported and claim.note.record["note_kind"] == own.PATHOLOGY for claim in claims)
    if len(notes) > 1:
        acted_on = _new_treatments(events, claims[0])
        yield from prefixed("chart", ["any", *that_hold(acted_on=acted_on, refuted=is_refuted(claims, events))])
    yield from that_hold(
        asserted=any(claim.is_asserted for claim in claims),
        sited=any("SITE" in claim.roles for claim in claims),
        dated=any(claim.start for claim in claims),
        suspected_too=suspected,
        denied_after=between(denied, last.order) and not is_proven,
        denied_in_that_note=any(each.note is last.note for each in between(denied, last.order)),
        free_after=between(events.of("disease_free"), last.order) and not is_proven,
        treated_after=between(events.of(*TREATMENTS), claims[0].order),
        by_pathologist=is_proven,
        reported=any(claim.is_reported for claim in claims),
    )


def at_least_likely(chance: float, claims: list[Event], events: Events, notes: list[ChartNote]) -> float:
    """What the model is sure of, or the assertion rules affirm too, stands unless a later finding denies it."""
    sure = [claim for claim in claims if claim.tumour and (claim.is_asserted or claim.confidence >= _SURE)]
    if not sure or len(notes) - sure[-1].note.number > _SILENT_NOTES:
        return chance
    later = events.of(sure[-1].type, modality=DENIED), events.all_clear
    return chance if any(between(each, sure[-1].order) for each in later) else max(chance, _LIKELY)


def is_refuted(claims: list[Event], events: Events) -> bool:
    """Whether a later note finds no cancer, though nothing was done about it in between."""
    last = claims[-1]
    clear = between(events.all_clear, last.order)
    later = next((event for event in clear if event.note is not last.note), None)
    treatments = _new_treatments(events, claims[0])
    return later is not None and not (treatments and treatments[0].order <= later.order)


def _new_treatments(events: Events, since: Event) -> list[Event]:
    """A visit lists the old treatments too."""
    treatments = between(events.of(*TREATMENTS), since.order)
    return [
        each
        for each in treatments
        if each.start or "START" in each.roles or ("recalled" not in each.qualifiers and each.type != "drug")
    ]


def _echo(claims: list[Event], notes: list[ChartNote]) -> Iterator[str]:
    """A true event is told again at later visits, and a stray mention is not."""
    telling = {each.note for claim in claims for each in (claim.evidence, *claim.retold)}
    yield from at_least("notes_telling", len(telling), (2, 3))
    later = [note for note in notes[min(note.number for note in telling) + 1 :] if note.record.get("events")]
    silent = [note for note in later if note not in telling]
    if len(telling) == 1:
        yield from at_least("silent_notes", len(silent), (1, 2, 4))
    if len(later) > 1:
        yield from at_least("silent_share", len(silent) / len(later), (0.3, 0.5, 0.7, 0.9))


def not_counted(found: Findings, drugs_given: Iterable[Event], events: Events) -> Iterator[NotCounted]:
    """The events that might have filled a column and did not, each with the reason."""
    counted = {*drugs_given, *(event for finding in found for event in finding.events)}
    counted.update(events.of("surgery", "radiation", "death"))
    for event in events.all:
        if event.type in _COLUMNS and event not in counted:
            yield NotCounted(_COLUMNS[event.type], event.evidence, _REASONS[event.modality])
