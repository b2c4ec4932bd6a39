"""The summary as Python callers use it: records in; typed patients and their tables out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ocpipe.patients.verdicts.verdict import Outcome
from ocpipe.pipeline.descriptor import SUMMARY_DESCRIPTOR
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.record import FORMAT_VERSION, Record, to_record
from ocpipe.pipeline.version import check_format_version

if TYPE_CHECKING:
    from ocpipe.patients.model import Patient
    from ocpipe.patients.tables import TableRow


class Summary(list["Patient"]):
    """The patients, in order of id. `verdicts` tells what became of each verdict that was given."""

    verdicts: Sequence[Outcome] = ()

    def table(self, name: str) -> list["TableRow"]:
        """The rows of "tumors", "patients", "therapies", "events" or "evidence", ready for `pandas.DataFrame`."""
        from ocpipe.patients.tables import TABLES, columns_of, table_rows

        if name not in TABLES:
            raise OcpipeError(f"There is no table '{name}'. {suggest(name, TABLES)}")
        rows = [row for patient in self for row in table_rows(patient)[name]]
        columns = columns_of(name, rows)
        return [{column: row.get(column) for column in columns} for row in rows]


def summarize(
    records: Iterable[Record | Document],
    descriptor: str | Path = SUMMARY_DESCRIPTOR,
    crosswalks: Iterable[str | Path] = (),
    verdicts: Iterable[str | Path] = (),
) -> Summary:
    """Summarizes each patient from the records or documents of their notes, which may come in any order.

    All notes are held in memory: for a large run, use the command `ocpipe summarize`. A note without a patient id
    is its own patient. A patient who could not be summarized has the cause in the cell `error`. `verdicts` are
    files of reviewers' verdicts, which win over the notes.
    """
    from ocpipe.patients.diagnosis_dates import read_diagnosis_dates
    from ocpipe.patients.patient import PatientInput, Summarizer
    from ocpipe.patients.settings import load_settings
    from ocpipe.patients.verdicts.memory import by_patient, merged, read_files
    from ocpipe.patients.verdicts.status import without_patient

    settings = load_settings(descriptor, _paths(crosswalks))
    given = by_patient(merged([], read_files(_paths(verdicts), [], settings.options.date_order)))
    dates = read_diagnosis_dates(settings.options.diagnosis_dates, settings.options.date_order)
    charts = defaultdict(list)
    for record in map(_record, records):
        charts[record["patient_id"] or record["note_id"], not record["patient_id"]].append(record)
    batch = [
        PatientInput(name, charts[name, alone], 0, dates.get(name, ()), given.get(name, ()))
        for name, alone in sorted(charts)
    ]
    summary = Summary(Summarizer(settings)(batch))
    outcomes = (outcome for patient in summary for outcome in patient.verdicts)
    summary.verdicts = [*without_patient(given, {name for name, _ in charts}), *outcomes]
    return summary


def _paths(given: Iterable[str | Path]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def _record(given: object) -> Record:
    if isinstance(given, Document):
        return to_record(given)
    if not isinstance(given, dict) or "format_version" not in given:
        raise OcpipeError('summarize takes the records of many notes: give it load("frames.yaml").records(notes).')
    check_format_version(given["format_version"], FORMAT_VERSION, "A record")
    return given
