"""Labelled text: what the taggers are trained and scored on."""

from dataclasses import dataclass, field

from ocpipe.typesystem.frame_kinds import FRAMES, FrameKind


@dataclass(frozen=True)
class Element:
    role: str
    begin: int
    end: int


@dataclass(frozen=True)
class Frame:
    """A trigger and its elements. Only an event has a modality."""

    frame: str
    begin: int
    end: int
    elements: tuple[Element, ...] = ()
    modality: str | None = None


@dataclass(frozen=True)
class Passage:
    """A stretch of a note, up to all of it, in which every frame of one `kind` is labelled.

    `text` starts at offset `begin` of the note. Frames and elements carry offsets into the note.
    """

    note_id: str
    patient_id: str | None
    text: str
    begin: int = 0
    frames: tuple[Frame, ...] = ()
    note: str = field(default="", repr=False, compare=False)  # the whole text, where it is known
    kind: FrameKind = FRAMES
    note_type: str | None = None

    @property
    def end(self) -> int:
        return self.begin + len(self.text)

    @property
    def patient(self) -> str:
        """A note without a patient id is taken as its own patient."""
        return self.patient_id or self.note_id
