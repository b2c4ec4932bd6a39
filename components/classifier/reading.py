"""Reads a command's INPUT into the cohort of a study."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ocpipe.components.classifier.cohort.building import Cohort, build_cohort
from ocpipe.components.classifier.cohort.columns import NOT_IN_TABLE, StudyColumns
from ocpipe.components.classifier.cohort.copies import Copies
from ocpipe.components.classifier.cohort.examples import StudyNote
from ocpipe.components.classifier.cohort_checks import cohort_warnings
from ocpipe.components.classifier.stored.records import records_of
from ocpipe.components.classifier.study.settings import Study
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.note import Note

NO_CONCEPTS = "The pipeline found no concept in any note, so the features that read concepts are empty"
COPIED = "Notes with the same text as another patient's"
NO_KEYWORD = "Notes without a keyword, whose window is empty"


def read_cohort(
    sources: Sequence[str],
    descriptor: Descriptor,
    study: Study,
    options: ReadOptions,
    table: Path | None = None,
    workers: int = 1,
    cache: Path | None = None,
) -> Cohort:
    """Builds the cohort. Unless it makes the labels, the slow pipeline runs last, and only on the notes in use."""
    if not study.label and (study.train_on == "true" or not study.weak_label):
        raise OcpipeError("Name the column of labels with --label.")
    notices: Counter[str] = Counter()
    columns = StudyColumns(study.columns, table, options)
    originals = list(read_notes(sources, options, notices))
    notes = _with_cells(originals, columns, study, notices)

    def annotate(wanted: list[StudyNote]) -> None:
        by_id = {original.note_id: original for original in originals}
        records = records_of([by_id[note.note_id] for note in wanted], descriptor, workers, cache)
        for note, record in zip(wanted, records, strict=True):
            note.take_record(record)

    if study.weak_label:
        annotate(notes)
    cohort = build_cohort(notes, study, notices, options.date_order)
    cohort.notices[COPIED] += Copies(cohort.examples, cohort.patients).note_count
    cohort.warnings = cohort_warnings(cohort, study)
    cohort.annotated_input = any(original.load for original in originals)
    if not study.weak_label:
        annotate(cohort.notes)
    _check_findings(cohort, study)
    return cohort


def _with_cells(originals: list[Note], columns: StudyColumns, study: Study, notices: Counter[str]) -> list[StudyNote]:
    if problem := next((note.problem for note in originals if note.problem), None):
        raise OcpipeError(problem)
    if repeated := [name for name, count in Counter(note.note_id for note in originals).items() if count > 1]:
        raise OcpipeError(f"More than one note has the id '{repeated[0]}'. Give each note an id of its own.")
    remarks: list[str] = []
    # What a note of XMI or brat holds is known only once it is opened.
    notes = [columns.read(note.open() if note.load else note, remarks) for note in originals]
    notices.update(remarks)
    columns.check_joined(notes, unjoined=notices[NOT_IN_TABLE])
    columns.check(notes, _column_advice(study))
    return notes


def _column_advice(study: Study) -> dict[str, str]:
    advice = {}
    if study.label:
        advice[study.label] = "Name the labels with --label, and a second table that has them with --table."
        if study.weak_label:
            advice[study.label] += " To do with weak labels alone, add --set study.label=null."
    if study.evaluation.test_column:
        advice[study.evaluation.test_column] = "It must say 'train' or 'test' for each patient."
    for column in study.structured:
        advice[column] = "Name structured columns with --structured, or none with --set study.structured=null."
    for column in study.timeline.columns:
        advice[column] = (
            "Name dates as in --set study.timeline.cutoff=COLUMN (also start and last_contact), "
            "or detect the outcome in all the notes with --set study.timeline=null --set study.task=detection."
        )
    return advice


def _check_findings(cohort: Cohort, study: Study) -> None:
    findings = [note.findings for note in cohort.notes]
    if any(feature.window for feature in study.term_features):
        if any(each.windows is None for each in findings):
            raise OcpipeError("A feature reads the keyword window, so the pipeline needs the annotator keyword_window.")
        cohort.notices[NO_KEYWORD] += sum(not each.windows for each in findings)
    if any(feature.reads_concepts for feature in study.term_features) and not any(each.concepts for each in findings):
        cohort.notices[NO_CONCEPTS] += len(findings)
