"""A note as a classifier sees it, and the example that gets one label."""

from dataclasses import dataclass, field
from functools import cached_property

from ocpipe.components.classifier.cohort.findings import Findings, value_numbers
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.view import View


@dataclass(slots=True)
class StudyNote:
    """A note with its findings, and its `cells` in the study's columns."""

    note_id: str
    patient_id: str | None = None
    date: str | None = None
    text: str = field(default="", repr=False)
    cells: dict[str, str] = field(default_factory=dict, repr=False)
    findings: Findings = field(default_factory=Findings, repr=False)

    def take_record(self, record: Record) -> None:
        """Takes the record's findings, and its text as annotators see it, so training and prediction read the same."""
        view = View(record["text"])
        self.text, self.findings = view.text, Findings.of(record)
        if self.findings.windows:
            self.findings.windows = [view.from_note(*window) for window in self.findings.windows]

    @property
    def patient(self) -> str:
        """The patient's id. A note without one is a patient of its own."""
        return self.patient_id or self.note_id

    @property
    def patient_key(self) -> str:
        """The key by which notes are grouped. Unlike `patient`, it keeps note 7 apart from patient 7."""
        return f"patient {self.patient_id}" if self.patient_id else f"note {self.note_id}"


@dataclass
class Example:
    """A note, or a patient's notes in date order."""

    name: str
    notes: list[StudyNote]

    def cell(self, column: str) -> str:
        """Returns the column's cell from the latest note that has it filled in."""
        return next(filter(None, (note.cells.get(column) for note in reversed(self.notes))), "")

    @cached_property
    def numbers(self) -> dict[str, float]:
        return value_numbers(note.findings for note in self.notes)

    @cached_property
    def word_count(self) -> int:
        return sum(len(note.text.split()) for note in self.notes)
