"""Gives the findings of the text-reading summary the typed model, until linking and choosing replace it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ocpipe.patients import chart, model
from ocpipe.patients.amendments import apply_amendments
from ocpipe.patients.columns import fill_row
from ocpipe.patients.columns.row import Cell, Row
from ocpipe.patients.diagnoses import find_statements
from ocpipe.patients.events import Event, find_recurrence
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.metastasis import find_distant_metastasis
from ocpipe.patients.note import Note
from ocpipe.patients.ownership import Owners, Reading
from ocpipe.patients.primaries import find_tumours
from ocpipe.patients.treatments import Treatment, find_treatments
from ocpipe.patients.tumour import Tumour, support
from ocpipe.pipeline.partial_date import PartialDate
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


def _cell(old: Cell, notes: list[chart.ChartNote]) -> model.Cell:
    return model.Cell(old.value, _evidence(old.evidence, notes))


def _evidence(old: Iterable[Evidence], notes: list[chart.ChartNote]) -> list[chart.Evidence]:
    by_record = {id(note.record): note for note in notes}
    return [chart.Evidence(by_record[id(note.record)], begin, end) for note, begin, end in old]


def link_tumours(notes: list[chart.ChartNote]) -> tuple[list[model.Tumour], list[model.NotCounted]]:
    tumours = []
    for row in summarize_patient("", [note.record for note in notes]).tumours:
        tumour = model.Tumour({column: _cell(cell, notes) for column, cell in row.cells.items()})
        for column, other in row.conflicts:
            tumour.cells[column].conflicts.append(_cell(other, notes))
        for column in row.guessed:
            tumour.cells[column].guessed = True
        if first := PartialDate.parse(row.text("first_date")):
            tumour.cells["first_date"].value = first
        tumours.append(tumour)
    return tumours, []


def trace_course(patient: model.Patient) -> None:
    notes = patient.notes
    old = summarize_patient("", [note.record for note in notes])
    if old.treatments:
        treatments = [model.Cell(str(each), _evidence(each.evidence, notes)) for each in old.treatments]
        patient.cells["treatments"] = model.Cell.listing(treatments)
    for column, event in (("recurrence", old.recurrence), ("distant_metastasis", old.distant_metastasis)):
        patient.cells[column] = model.Cell(int(bool(event)), _evidence(event.evidence if event else [], notes))
        if event and event.when:
            patient.cells[f"{column}_date"] = model.Cell(event.when.date, _evidence([event.when.evidence], notes))
        if event and event.sites:
            sites = [model.Cell(site, _evidence([each], notes)) for site, each in event.sites.items()]
            patient.cells["metastasis_sites"] = model.Cell.listing(sites)
