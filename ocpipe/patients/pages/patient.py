"""The data of a patient's page: cells, course and verdicts, and the notes that they all point into."""

from ocpipe.patients.chart import Evidence
from ocpipe.patients.model import Cell, Patient, Row, Therapy, TimelineEntry, Tumour, When
from ocpipe.patients.pages.columns import Described, capital
from ocpipe.patients.pages.empty_cells import uncounted, why_empty
from ocpipe.patients.pages.shell import page
from ocpipe.patients.snapshot import TumourName
from ocpipe.patients.tables import TABLES
from ocpipe.patients.verdicts.verdict import NONE, Outcome, Status
from ocpipe.typesystem.value_kinds import kind_of

Json = dict[str, object]
# The page's search finds what lies beyond these.
_MOST_QUOTES = 25
_BUILT_IN = frozenset(TABLES["tumors"])


def patient_page(patient: Patient) -> bytes:
    tumours = [_tumour(each, removed=each in patient.removed) for each in (*patient.tumours, *patient.removed)]
    data = _row(patient) | {
        "id": patient.patient_id,
        "name": tuple(TumourName()),
        "tumours": tumours,
        "further_columns": _further_columns(patient),
        "timeline": [_entry(entry) for entry in patient.timeline],
        "verdicts": [_outcome(outcome) for outcome in patient.verdicts],
        "seen": patient.machine.to_json(),
        "notes": [
            (note.note_id, note.iso_date, note.record["note_type"] or note.record.get("note_kind"), note.record["text"])
            for note in patient.notes
        ],
    }
    return page("patient", patient.patient_id, data)


def _quotes(evidence: list[Evidence]) -> list[tuple[int, ...]]:
    """As evidence.js reads them. Sentences that were copied forward must not crowd out the others."""
    if len(evidence) > _MOST_QUOTES:
        first_of: dict[int, Evidence] = {}
        for each in evidence:
            first_of.setdefault(each.wording, each)
        evidence = list(first_of.values())
    return [(note.number, begin, end, *note.sentence_span(begin, end)) for note, begin, end in evidence[:_MOST_QUOTES]]


def _cell(cell: Cell) -> Json:
    data: Json = {"value": str(cell.value), "quotes": _quotes(cell.evidence)}
    if cell.conflicts:
        data["conflicts"] = [_cell(other) for other in cell.conflicts]
    if cell.items:
        data["items"] = [_cell(item) for item in cell.items]
    if cell.guessed:
        data["guessed"] = True
    if cell.confidence is not None:
        data["confidence"] = float(cell.confidence)
    if cell.source:
        source = cell.source if cell.verdict or not cell.is_overruled else f"from {cell.source}"
        data |= {"source": source, "changed": cell.is_overruled, "machine": cell.machine and _cell(cell.machine)}
    return data


def _row(row: Row) -> Json:
    return {
        "cells": {column: _cell(cell) for column, cell in (row.cells | row.emptied).items() if column != "treatments"},
        "uncounted": {
            column: {reason: _quotes(evidence) for reason, evidence in reasons.items()}
            for column, reasons in uncounted(row).items()
        },
        "why_empty": why_empty(row),
    }


def _tumour(tumour: Tumour, removed: bool) -> Json:
    best_first = sorted(tumour.diagnoses, key=lambda diagnosis: diagnosis.rank, reverse=True)
    return _row(tumour) | {
        "number": tumour.number,
        "name": tuple(tumour.name),
        "removed": removed,
        "confidence": None if tumour.confidence is None else float(tumour.confidence),
        "quotes": _quotes([diagnosis.evidence for diagnosis in best_first]),
    }


def _further_columns(patient: Patient) -> dict[str, Described]:
    """The columns that a site or a plug-in adds to these tumours."""
    described = {}
    for tumour in patient.tumours:
        if further := (tumour.cells.keys() | tumour.emptied.keys()) - _BUILT_IN:
            kinds = {kind.column: kind for kind in (kind_of(reading.finding) for reading in tumour.readings)}
            for column in sorted(further):
                kind = kinds.get(column) or kind_of({"kind": column})
                described[column] = Described(capital(kind.label), kind.unit)
    return described


def _when(when: When | None) -> tuple[str, bool] | None:
    return (str(when.date), when.is_bound) if when else None


def _entry(entry: TimelineEntry) -> Json:
    return {
        "type": entry.type,
        "detail": entry.detail,
        "when": _when(entry.when),
        "quotes": _quotes(entry.evidence),
        "date_quotes": _quotes(entry.when.cell.evidence if entry.when else []),
        "conflicts": [_cell(other.cell) for other in entry.conflicts],
        "tumour": entry.tumour and entry.tumour.number,
        "therapy": entry.therapy and _therapy(entry.therapy),
        "source": entry.source,
    }


def _therapy(therapy: Therapy) -> Json:
    return {
        "line": therapy.line,
        "regimen": therapy.regimen,
        "end": _when(therapy.end),
        "end_reason": therapy.end_reason,
        "end_quotes": _quotes([*therapy.end_evidence, *(therapy.end.cell.evidence if therapy.end else ())]),
    }


def _outcome(outcome: Outcome) -> Json:
    verdict, status = outcome.verdict, outcome.status
    return {
        "tumour": tuple(verdict.tumour or TumourName()),
        "column": verdict.column,
        "value": verdict.value or NONE,
        "reviewer": verdict.reviewer,
        "comment": verdict.comment,
        "time": verdict.time,
        "status": status,
        "detail": outcome.detail,
        "stands": status != Status.REPLACED,
        "wins": status in (Status.CONFIRMED, Status.CORRECTED, Status.CONTRADICTED),
        "needs_attention": status.needs_attention,
    }
