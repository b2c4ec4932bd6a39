"""The two kinds of frame. Code that tags, scores or exports frames serves both by looping over `FRAME_KINDS`."""

from typing import Any, NamedTuple

from ocpipe.typesystem import ctakes, own


class FrameKind(NamedTuple):
    """`name` is the kind's list in a record, and `label` the key under which an item of it has its frame's name."""

    name: str
    label: str
    frame_type: str
    element_type: str
    built_in_schema: str


FRAMES = FrameKind("frames", "frame", own.FRAME, own.FRAME_ELEMENT, "cancer")
EVENTS = FrameKind("events", "type", own.EVENT, own.EVENT_ELEMENT, "events")
FRAME_KINDS = (FRAMES, EVENTS)

FACT, DENIED, SUSPECTED, UNREAL, OTHER_PERSON = MODALITIES = ("fact", "denied", "suspected", "unreal", "other_person")


def modality_features(modality: str) -> dict[str, object]:
    """An event's modality, with the cTAKES attributes that say the same to tools that know only those."""
    return {
        "modality": modality,
        "polarity": ctakes.NEGATED if modality == DENIED else ctakes.AFFIRMED,
        "uncertainty": int(modality == SUSPECTED),
        "conditional": modality == UNREAL,
        "subject": ctakes.OTHER if modality == OTHER_PERSON else ctakes.PATIENT,
    }


def set_modality(event: Any, modality: str) -> None:
    for name, value in modality_features(modality).items():
        setattr(event, name, value)
