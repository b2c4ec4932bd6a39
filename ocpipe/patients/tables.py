"""The rows of tumors.csv, patients.csv and evidence.csv."""

from collections.abc import Iterable, Iterator

from ocpipe.patients.columns import COLUMNS
from ocpipe.patients.columns.row import Row
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.patient import Patient

TUMORS, PATIENTS, EVIDENCE = "tumors.csv", "patients.csv", "evidence.csv"
HEADERS = {
    TUMORS: ("patient_id", *COLUMNS, "conflicts", "tumor"),
    PATIENTS: (
        *("patient_id", "notes", "first_note_date", "last_note_date", "tumors", "treatments"),
        *("recurrence", "recurrence_date", "distant_metastasis", "distant_metastasis_date", "metastasis_sites"),
    ),
    EVIDENCE: (
        "patient_id",
        "table",
        "tumor",
        "column",
        "value",
        "role",
        "note_id",
        "date",
        "section",
        "begin",
        "end",
        "text",
        "sentence",
    ),
}
GUESSED = "the note does not say which tumour"
Cells = tuple[object, ...]


def table_rows(patient: Patient) -> Iterator[tuple[str, Cells]]:
    """Each row with the name of its table."""
    for number, row in enumerate(patient.tumours, 1):
        values = (row.cells[column].value if column in row.cells else None for column in COLUMNS)
        yield TUMORS, (patient.patient_id, *values, _conflicts(row), number)
        for column in filter(row.cells.__contains__, COLUMNS):
            yield from _evidence(
                (patient.patient_id, "tumors", number, column, row.cells[column].value, "supports"),
                row.cells[column].evidence,
            )
        for column, other in row.conflicts:
            yield from _evidence(
                (patient.patient_id, "tumors", number, column, other.value, "conflicts"), other.evidence
            )
    yield from _patient_rows(patient)


def _conflicts(row: Row) -> str:
    others: dict[str, list[str]] = {}
    for column, other in row.conflicts:
        others.setdefault(column, []).append(str(other.value))
    listed = [f"{column}: {' vs '.join([str(row.cells[column].value), *values])}" for column, values in others.items()]
    return "; ".join([*listed, *(f"{column}: {GUESSED}" for column in row.guessed)])


def _patient_rows(patient: Patient) -> Iterator[tuple[str, Cells]]:
    def backing(column: str, value: object, evidence: Iterable[Evidence]) -> Iterator[tuple[str, Cells]]:
        return _evidence((patient.patient_id, "patients", None, column, value, "supports"), evidence)

    dates = [note.date for note in patient.notes if note.date]
    cells: list[object] = [patient.patient_id, len(patient.notes), min(dates, default=None), max(dates, default=None)]
    cells += [len(patient.tumours), "; ".join(map(str, patient.treatments))]
    for treatment in patient.treatments:
        yield from backing("treatments", str(treatment), treatment.evidence)
    for column, event in (("recurrence", patient.recurrence), ("distant_metastasis", patient.distant_metastasis)):
        cells += [int(event is not None), event.when.date if event and event.when else None]
        if event:
            yield from backing(column, 1, event.evidence)
        if event and event.when:
            yield from backing(f"{column}_date", event.when.date, [event.when.evidence])
    sites = patient.distant_metastasis.sites if patient.distant_metastasis else {}
    for site, evidence in sites.items():
        yield from backing("metastasis_sites", site, [evidence])
    yield PATIENTS, (*cells, "; ".join(sites))


def _evidence(cell: Cells, evidence: Iterable[Evidence]) -> Iterator[tuple[str, Cells]]:
    for note, begin, end in dict.fromkeys(evidence):
        text, (first, last) = note.record["text"], note.sentence(begin, end)
        yield (
            EVIDENCE,
            (
                *cell,
                note.record["note_id"],
                note.date,
                note.section(begin),
                begin,
                end,
                text[begin:end],
                text[first:last],
            ),
        )
