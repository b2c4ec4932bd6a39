"""One patient's summary, from the records of their notes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ocpipe.patients.amendments import apply_amendments
from ocpipe.patients.columns import fill_row
from ocpipe.patients.columns.row import Row
from ocpipe.patients.diagnoses import find_statements
from ocpipe.patients.events import Event, find_recurrence
from ocpipe.patients.metastasis import find_distant_metastasis
from ocpipe.patients.note import Note
from ocpipe.patients.ownership import Owners, Reading
from ocpipe.patients.primaries import find_tumours
from ocpipe.patients.treatments import Treatment, find_treatments
from ocpipe.patients.tumour import Tumour, support
from ocpipe.pipeline.record import Record

_PER_FACT = 4  # How much each filled cell adds to a tumour's support.


@dataclass
class Patient:
    patient_id: str
    notes: list[Note]
    tumours: list[Row]
    treatments: list[Treatment]
    recurrence: Event | None
    distant_metastasis: Event | None


def summarize_patient(patient_id: str, records: Iterable[Record]) -> Patient:
    notes = sorted(map(Note, records), key=lambda note: (note.date or "~", note.record["note_id"]))
    apply_amendments(notes)
    statements = find_statements(notes)
    tumours = find_tumours([statement for own in statements.values() for statement in own if statement.of_patient])
    homes = {statement: tumour for tumour in reversed(tumours) for statement in tumour.statements}
    readings: defaultdict[Tumour, list[Reading]] = defaultdict(list)
    for note in notes:
        for tumour, reading in Owners(note, statements[note], tumours, homes).readings():
            readings[tumour].append(reading)
    rows = [(tumour, fill_row(tumour, readings[tumour])) for tumour in tumours]
    rows.sort(key=lambda each: support(each[0].statements) + _PER_FACT * len(each[1].cells), reverse=True)
    stage_iv = {
        tumour: [r.evidence for r in readings[tumour] if r.kind == "stage" and str(r.value).startswith("IV")]
        for tumour in tumours
    }
    return Patient(
        patient_id,
        notes,
        [row for _, row in rows],
        find_treatments(notes, tumours),
        find_recurrence(notes, tumours),
        find_distant_metastasis(notes, tumours, stage_iv),
    )
