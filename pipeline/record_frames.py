"""The frames and the events of a record in one form, for the code that exports both."""

from ocpipe.pipeline.record import Record
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.frame_kinds import DENIED, EVENTS, OTHER_PERSON, SUSPECTED, UNREAL, FrameKind


def frames_in(record: Record, kind: FrameKind) -> list[Record]:
    """Returns a record's frames or events. An event gains the assertion fields that say the same as its modality."""
    found: list[Record] = record.get(kind.name, [])  # release 0.1.0 stored no events
    return [event | assertion_of(event["modality"]) for event in found] if kind is EVENTS else found


def assertion_of(modality: str) -> Record:
    return {
        "negated": modality == DENIED,
        "uncertain": modality == SUSPECTED,
        "historical": False,
        "conditional": modality == UNREAL,
        "subject": ctakes.OTHER if modality == OTHER_PERSON else ctakes.PATIENT,
    }


def mention_under(finding: Record, record: Record) -> Record | None:
    """Returns the mention of the concept that an event or one of its elements points to."""
    number = finding.get("mention")
    return None if number is None else record["mentions"][number]
