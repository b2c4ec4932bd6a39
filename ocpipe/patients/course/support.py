"""How well a record supports one claim, such as a recurrence, as features for the learned weights."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.course.decisions import at_least, prefixed, that_hold
from ocpipe.patients.course.events import Event, Events, between, evidence_of, qualifiers_of
from ocpipe.patients.model import Cell, NotCounted
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, OTHER_PERSON, SUSPECTED, UNREAL

CONFIDENCE_STEPS = (0.5, 0.7, 0.9, 0.97)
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

    @staticmethod
    def weighed(chance: float, events: list[Event]) -> "Finding":
        return Finding(chance, events if chance >= 0.5 else [])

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
    yield from that_hold(
        sited=any("SITE" in claim.roles for claim in claims),
        dated=any(claim.start for claim in claims),
        suspected_too=suspected,
        denied_after=between(denied, last.order),
        denied_in_that_note=any(each.note is last.note for each in between(denied, last.order)),
        free_after=between(events.of("disease_free"), last.order),
        treated_after=between(events.of("drug", "radiation", "surgery"), claims[0].order),
        by_pathologist=any(c.is_reported and c.note.record["note_kind"] == own.PATHOLOGY for c in claims),
        reported=any(claim.is_reported for claim in claims),
    )


def _echo(claims: list[Event], notes: list[ChartNote]) -> Iterator[str]:
    """A true event is told again at later visits, and a stray mention is not."""
    telling = {each.note for claim in claims for each in (claim.evidence, *claim.retold)}
    yield from at_least("notes_telling", len(telling), (2, 3))
    if len(telling) == 1:
        silent = [note for note in notes[claims[0].note.number + 1 :] if note.record.get("events")]
        yield from at_least("silent_notes", len(silent), (1, 2, 4))


def not_counted(found: Findings, drugs_given: Iterable[Event], events: Events) -> Iterator[NotCounted]:
    """The events that might have filled a column and did not, each with the reason."""
    counted = {*drugs_given, *(event for finding in found for event in finding.events)}
    counted.update(events.of("surgery", "radiation", "death"))
    for event in events.all:
        if event.type in _COLUMNS and event not in counted:
            yield NotCounted(_COLUMNS[event.type], event.evidence, _REASONS[event.modality])
