"""Labelled text: what the taggers are trained and scored on."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Element:
    role: str
    begin: int
    end: int


@dataclass(frozen=True)
class Frame:
    """A trigger and its elements. Only a model's frames have a confidence."""

    frame: str
    begin: int
    end: int
    elements: tuple[Element, ...] = ()
    confidence: float | None = None


@dataclass(frozen=True)
class Passage:
    """A stretch of a note, up to all of it, in which every frame is labelled.

    `text` starts at offset `begin` of the note. Frames and elements carry offsets into the note.
    """

    note_id: str
    patient_id: str | None
    text: str
    begin: int = 0
    frames: tuple[Frame, ...] = ()
    note: str = field(default="", repr=False, compare=False)  # the whole text, where it is known

    @property
    def end(self) -> int:
        return self.begin + len(self.text)

    @property
    def patient(self) -> str:
        """A note without a patient id is taken as its own patient."""
        return self.patient_id or self.note_id
