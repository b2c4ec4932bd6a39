"""verdict_status.csv, which lists every verdict with what became of it. It is itself a verdict file."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ocpipe.patients.verdicts.verdict import FILE_COLUMNS, Outcome, Status, Verdict
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.run.forgotten import loose_id

STATUS_FILE = "verdict_status.csv"
_AT = FILE_COLUMNS.index("reviewer") + 1
HEADER = csv_line((*FILE_COLUMNS[:_AT], "status", "machine_value", "detail", "note_id", "from", *FILE_COLUMNS[_AT:]))


def status_lines(outcomes: Iterable[Outcome]) -> str:
    lines = []
    for verdict, *outcome in outcomes:
        row = verdict.file_row()
        lines.append(csv_line((*row[:_AT], *outcome, verdict.place, *row[_AT:])))
    return "".join(lines)


def without_patient(verdicts: Mapping[str, Sequence[Verdict]], patients: Collection[str]) -> Iterator[Outcome]:
    """The outcomes of the verdicts whose patient is not in the summary."""
    unknown = [patient_id for patient_id in verdicts if patient_id not in patients]
    look_alikes = {loose_id(patient_id): patient_id for patient_id in patients} if unknown else {}
    for patient_id in unknown:
        detail = "The summary has no such patient."
        if other := look_alikes.get(loose_id(patient_id)):
            detail += f" It has '{other}': a spreadsheet may have dropped zeros from the id."
        yield from (Outcome(verdict, Status.UNMATCHED, detail=detail) for verdict in verdicts[patient_id])
