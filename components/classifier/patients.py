"""Gathers notes into patients, keeping only the notes that the timeline allows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ocpipe.components.classifier.cells import category, named_cells
from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.timeline import Timeline, parse_dates, surely_before
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.record import Record

UNDATED = "Notes left out: no date"
TOO_LATE = "Notes left out: on or after the cut-off or the landmark"
NO_NOTES = "Patients left out: no dated note before the cut-off or the landmark"


@dataclass
class Patient:
    """`notes` are in date order, the undated ones last. `dates` are those of the timeline's columns."""

    name: str
    notes: list[Record]
    dates: dict[str | None, str] = field(default_factory=dict)
    left_out: str | None = None
    notes_left_out: Counter[str] = field(default_factory=Counter)

    def fact(self, column: str) -> str:
        """The one value that the patient has in a column, on whichever notes it is filled in."""
        cells = {category(cell): cell for note in self.notes for cell in named_cells(note, [column]).values() if cell}
        if len(cells) > 1:
            raise OcpipeError(
                f"The notes of patient {self.name} differ in the column '{column}'. A patient has one value there."
            )
        return next(iter(cells.values()), "")

    def cut(self, timeline: Timeline, outcome_needed: bool) -> None:
        if not timeline.cuts:
            return
        dated = [note for note in self.notes if note["date"]]
        end, reason = timeline.end(self.dates, [note["date"] for note in dated], outcome_needed)
        kept = [] if reason else [note for note in dated if end is None or surely_before(note["date"], end)]
        self.notes_left_out = +Counter(
            {UNDATED: len(self.notes) - len(dated), TOO_LATE: 0 if reason else len(dated) - len(kept)}
        )
        self.notes, self.left_out = kept, reason or (None if kept else NO_NOTES)

    def example(self, structured: Sequence[str]) -> Example:
        """A structured column has its latest value among the notes that are kept."""
        cells = {name: cell for note in self.notes for name, cell in named_cells(note, structured).items() if cell}
        return Example(self.name, self.name, self.notes, cells)


def gather(records: Iterable[Record], timeline: Timeline, date_order: str | None) -> list[Patient]:
    """A note without a patient id is a patient of its own."""
    notes: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        notes[record["patient_id"] or record["note_id"]].append(record)
    patients = {name: Patient(name, sorted(notes[name], key=_date_order)) for name in sorted(notes)}
    for column in timeline.columns:
        cells = {name: cell for name, patient in patients.items() if (cell := patient.fact(column))}
        for name, day in parse_dates(cells, column, date_order).items():
            patients[name].dates[column] = day
    return list(patients.values())


def _date_order(record: Record) -> tuple[bool, str, str]:
    return not record["date"], record["date"] or "", record["note_id"]
