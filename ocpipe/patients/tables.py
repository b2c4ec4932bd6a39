"""The summary's tables: their columns, and the rows that a patient gives them."""

from collections.abc import Iterable, Iterator

from ocpipe.patients.chart import Evidence
from ocpipe.patients.choosing import COLUMNS
from ocpipe.patients.model import Cell, Patient, Row, Therapy, TimelineEntry, Tumour, Value, When
from ocpipe.pipeline.partial_date import PartialDate

Plain = str | int | float | None
TableRow = dict[str, Plain]

GUESSED = "the note does not say which tumour"
_FLAGS = ("recurrence", "distant_metastasis", "progression", "treatment_change", "never_disease_free")
# The released columns come first in each table, in their released order.
_RELEASED_TUMOUR_COLUMNS = (
    *("patient_id", "site", "laterality", "histology", "grade", "size_mm", "pT", "pN", "pM", "stage"),
    *("nodes_positive", "nodes_examined", "margins", "er", "pr", "her2", "cT", "cN", "cM", "clinical_stage"),
    *("first_date", "first_date_basis", "ki67", "pd_l1", "msi", "mmr", "variants", "conflicts", "tumor"),
)
_CODES = ("site_code", "histology_code", "icdo_topography", "icdo_morphology")
TABLES = {
    "tumors": tuple(dict.fromkeys((*_RELEASED_TUMOUR_COLUMNS, *_CODES, *COLUMNS, "confidence", "overruled"))),
    "patients": (
        *("patient_id", "notes", "first_note_date", "last_note_date", "tumors", "treatments"),
        *("recurrence", "recurrence_date", "distant_metastasis", "distant_metastasis_date", "metastasis_sites"),
        *("recurrence_date_is_bound", "recurrence_type", "recurrence_first_suspected", "last_disease_free_date"),
        *("never_disease_free", "too_little_follow_up", "distant_metastasis_date_is_bound"),
        *("progression", "progression_date", "progression_date_is_bound", "treatment_change"),
        *("death", "death_date", "death_date_is_bound", "notes_missing"),
        *(f"{flag}_confidence" for flag in _FLAGS),
        *("conflicts", "error", "overruled", "reviewed_by", "notes_since_review"),
    ),
    "therapies": (
        *("patient_id", "tumor", "line", "drugs", "regimen", "start_date", "end_date", "end_reason"),
        *("start_date_is_bound", "end_date_is_bound"),
    ),
    "events": ("patient_id", "tumor", "type", "detail", "date", "date_is_bound", "conflicts", "event"),
    "evidence": (
        *("patient_id", "table", "tumor", "column", "value", "role", "note_id", "date", "section"),
        *("begin", "end", "text", "sentence", "row"),
    ),
}


def table_rows(patient: Patient) -> dict[str, list[TableRow]]:
    """The patient's rows of each table. A row lacks its empty cells, and a tumour's may have a plug-in's columns."""
    own: TableRow = {"patient_id": patient.patient_id}
    return {
        "tumors": tumour_rows(patient),
        "patients": [patient_row(patient)],
        "therapies": [own | _therapy(therapy) for therapy in patient.therapies],
        "events": [own | _event(entry) | {"event": number} for number, entry in enumerate(patient.timeline, 1)],
        "evidence": list(_evidence(patient)),
    }


def tumour_rows(patient: Patient) -> list[TableRow]:
    own: TableRow = {"patient_id": patient.patient_id}
    return [
        own | _cells(tumour) | {"tumor": tumour.number, "confidence": _rounded(tumour.confidence)}
        for tumour in patient.tumours
    ]


def patient_row(patient: Patient) -> TableRow:
    cells = patient.cells.items()
    confidences = {
        f"{name}_confidence": _rounded(cell.confidence) for name, cell in cells if cell.confidence is not None
    }
    return {"patient_id": patient.patient_id, **_cells(patient), **confidences}


def columns_of(table: str, rows: Iterable[Iterable[str]]) -> list[str]:
    """The table's own columns, and then those that the values of a site or a plug-in add to these rows."""
    further = {column for row in rows for column in row}.difference(TABLES[table])
    return [*TABLES[table], *sorted(further)]


def _plain(value: Value | None) -> Plain:
    return str(value) if isinstance(value, PartialDate) else value


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else round(confidence, 3)


def _number(tumour: Tumour | None) -> int | None:
    return tumour.number if tumour else None


def _cells(row: Row) -> TableRow:
    conflicts = [
        f"{column}: {' vs '.join(str(each.value) for each in (cell, *cell.conflicts))}"
        for column, cell in row.cells.items()
        if cell.conflicts
    ]
    conflicts += [f"{column}: {GUESSED}" for column, cell in row.cells.items() if cell.guessed]
    overruled = [
        f"{column}: was {cell.machine.value if cell.machine else 'empty'}"
        for column, cell in (row.cells | row.emptied).items()
        if cell.is_overruled
    ]
    remarks = {"conflicts": "; ".join(conflicts), "overruled": "; ".join(overruled)}
    return {column: _plain(cell.value) for column, cell in row.cells.items()} | remarks


def _dated(column: str, when: When | None) -> TableRow:
    return {column: str(when.date), f"{column}_is_bound": int(when.is_bound)} if when else {}


def _therapy(therapy: Therapy) -> TableRow:
    return {
        "tumor": _number(therapy.tumour),
        "line": therapy.line,
        "drugs": "; ".join(therapy.drugs),
        "regimen": therapy.regimen,
        **_dated("start_date", therapy.start),
        **_dated("end_date", therapy.end),
        "end_reason": therapy.end_reason,
    }


def _event(entry: TimelineEntry) -> TableRow:
    dates = " vs ".join(map(str, (entry.when, *entry.conflicts)))
    cells: TableRow = {"tumor": _number(entry.tumour), "type": entry.type, "detail": entry.detail}
    return cells | _dated("date", entry.when) | {"conflicts": f"date: {dates}" if entry.conflicts else ""}


def _evidence(patient: Patient) -> Iterator[TableRow]:
    """`row` is a therapy's line or an event's number."""
    rows: list[tuple[str, Tumour | None, int | None, Iterable[tuple[str, Cell]]]] = [
        *(("tumors", tumour, None, (tumour.cells | tumour.emptied).items()) for tumour in patient.tumours),
        ("patients", None, None, (patient.cells | patient.emptied).items()),
        *(("therapies", each.tumour, each.line, _therapy_cells(each)) for each in patient.therapies),
        *(("events", each.tumour, number, _event_cells(each)) for number, each in enumerate(patient.timeline, 1)),
    ]
    for table, tumour, number, cells in rows:
        place: TableRow = {"patient_id": patient.patient_id, "table": table, "tumor": _number(tumour), "row": number}
        for column, cell in cells:
            yield from _cell_evidence(place | {"column": column}, cell, "supports")


def _cell_evidence(place: TableRow, cell: Cell, role: str) -> Iterator[TableRow]:
    if cell.source:
        yield place | {"value": _plain(cell.value), "role": "given", "sentence": cell.source}
    if cell.machine:
        yield from _cell_evidence(place, cell.machine, "overruled")
    for item in cell.items or [cell]:
        said = place | {"value": _plain(item.value), "role": role}
        yield from (said | _quoted(evidence) for evidence in dict.fromkeys(item.evidence))
    for other in cell.conflicts:
        yield from _cell_evidence(place, other, "conflicts")


def _quoted(evidence: Evidence) -> TableRow:
    note, begin, end = evidence
    return {
        "note_id": note.note_id,
        "date": note.iso_date,
        "section": evidence.section,
        "begin": begin,
        "end": end,
        "text": evidence.text,
        "sentence": evidence.sentence,
    }


def _therapy_cells(therapy: Therapy) -> Iterator[tuple[str, Cell]]:
    yield from (("drugs", Cell(drug, evidence)) for drug, evidence in therapy.drugs.items())
    if therapy.regimen:
        yield "regimen", Cell(therapy.regimen, therapy.evidence)
    yield from ((name, when.cell) for name, when in (("start_date", therapy.start), ("end_date", therapy.end)) if when)
    if therapy.end_reason:
        yield "end_reason", Cell(therapy.end_reason, therapy.end_evidence)


def _event_cells(entry: TimelineEntry) -> Iterator[tuple[str, Cell]]:
    yield "type", Cell(entry.type, entry.evidence, source=entry.source)
    if entry.when:
        yield "date", Cell(entry.when.date, entry.when.cell.evidence, [other.cell for other in entry.conflicts])
