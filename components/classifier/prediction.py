"""Applies a stored classifier to notes as they stream by, or to patients at the end of a run."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ocpipe.components.classifier.cohort.columns import StudyColumns
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.examples import Example, StudyNote
from ocpipe.components.classifier.cohort.findings import Findings, value_numbers
from ocpipe.components.classifier.cohort.timeline import PatientDates, patient_cells
from ocpipe.components.classifier.stored.manifest import Manifest
from ocpipe.components.classifier.stored.upstream import restore_pipeline
from ocpipe.components.classifier.stored.weights import read_weights
from ocpipe.components.classifier.study.settings import Timeline
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.safe_csv import write_csv
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import Record, to_record
from ocpipe.pipeline.record_store import RecordStore
from ocpipe.typesystem import ctakes

PATIENT_TABLE = "patient_labels.csv"
PATIENTS_AT_ONCE = 64
DIGITS = 6
COLUMN_ADVICE = "The classifier needs it: give it in the notes' table, or with --set classifier.table=TABLE."
FOR_PATIENTS = f"Notes read for their patients, whose labels are in {PATIENT_TABLE}"
OWN_PATIENT = "Notes without a patient id, each taken as its own patient"
EMPTY = "Empty notes, whose label rests on no text"
UPGRADED = "Classified by a model that was trained with another release of {}: check its scores or train it again"


class Verdict(NamedTuple):
    value: str
    score: float
    probabilities: list[float]


class Predictor:
    def __init__(self, folder: Path, manifest: Manifest, table: Path | None, stand_in: str | None) -> None:
        self.manifest = manifest
        self.timeline = Timeline(**manifest.timeline)
        descriptor, upgraded = restore_pipeline(manifest.pipeline, folder, stand_in)
        self.upstream = Pipeline(descriptor)
        self.notices = [UPGRADED.format(", ".join(upgraded))] if upgraded else []
        self.model = read_weights(folder, manifest)
        self.columns = StudyColumns(manifest.structured + self.timeline.columns, table, ReadOptions())
        # New patients have no event or last contact yet.
        start = [self.timeline.start] if self.timeline.start and self.timeline.landmark_days else []
        self.needed = dict.fromkeys(manifest.structured + start, COLUMN_ADVICE)

    def label_notes(self, documents: Sequence[Document]) -> None:
        """Where the model was trained on plain text it reads a plain copy, so no other annotation can sway it."""
        notes = list(map(self._admit, documents))
        read = documents if self.manifest.annotated_input else list(map(_plain_copy, documents))
        for note, document in zip(notes, self.upstream.pipe(read), strict=True):
            note.findings = _findings(document)
        verdicts = self._decide([Example(note.note_id, [note]) for note in notes])
        for document, verdict in zip(documents, verdicts, strict=True):
            document.add_label(self.manifest.label, verdict.value, verdict.score)
            if not document.text.strip():
                document.notices.append(EMPTY)

    def annotate_for_patients(self, documents: Sequence[Document]) -> None:
        """Patients are labelled from the notes' records, so a note must get the findings that it would in training."""
        for document in documents:
            note = self._admit(document)
            document.notices += [FOR_PATIENTS] if note.patient_id else [FOR_PATIENTS, OWN_PATIENT]
        doubtful = [] if self.manifest.annotated_input else list(filter(_is_annotated, documents))
        copies = list(map(_plain_copy, doubtful))
        list(self.upstream.pipe([*documents, *copies]))
        if list(map(_features_see, doubtful)) != list(map(_features_see, copies)):
            raise OcpipeError(
                "The classifier of patients was trained on plain text, and this note's annotations change "
                "what it finds. Give the plain notes to classify.yaml."
            )

    def label_patients(self, records: Iterable[Record], folder: Path, date_order: str | None) -> None:
        """The records wait on disk while they are sorted by patient, as a run may have millions."""
        probabilities = [f"probability_{name}" for name in self.manifest.classes]
        header = ["patient_id", "name", "value", "score", *probabilities, "notes_read", "notes_left_out", "remark"]
        with tempfile.TemporaryDirectory(dir=folder) as scratch, closing(RecordStore(Path(scratch, "notes"))) as store:
            cells = patient_cells(self._put_aside(records, store), self.timeline.columns)
            dates = PatientDates(self.timeline, cells, date_order)
            write_csv(folder / PATIENT_TABLE, header, self._patient_rows(store, dates))

    def _admit(self, document: Document) -> StudyNote:
        """Refuses a note that lacks what the notes of training had."""
        if self.manifest.annotated_input and document.text.strip() and not _is_annotated(document):
            raise OcpipeError(
                "The classifier was trained on notes that came with annotations, and this one has none. "
                "Annotate it as those were, or train on the plain text."
            )
        note = self.columns.read(document, document.notices)
        self.columns.check([note], self.needed)
        document.notices += self.notices
        return note

    def _put_aside(self, records: Iterable[Record], store: RecordStore) -> Iterator[StudyNote]:
        for record in records:
            note = self._note(record)
            store.add(note.owner, record)
            yield note

    def _note(self, record: Record) -> StudyNote:
        fields = ("note_id", "text", "patient_id", "date", "note_type", "columns")
        return self.columns.read(Note(**{name: record[name] for name in fields}), notices=[])

    def _patient_rows(self, store: RecordStore, dates: PatientDates) -> Iterator[list[object]]:
        owners = store.sorted_keys()
        while patients := [self._notes_of(owner, store) for owner in islice(owners, PATIENTS_AT_ONCE)]:
            cuts = [dates.cut(notes, outcome_needed=False) for notes in patients]
            verdicts = iter(self._decide([Example(cut.notes[0].patient, cut.notes) for cut in cuts if cut.notes]))
            for notes, cut in zip(patients, cuts, strict=True):
                value, score, each = next(verdicts) if cut.notes else (None, None, [None] * len(self.manifest.classes))
                counts = [len(cut.notes), len(notes) - len(cut.notes)]
                yield [notes[0].patient, self.manifest.label, value, score, *each, *counts, cut.patient_left_out]

    def _notes_of(self, owner: str, store: RecordStore) -> list[StudyNote]:
        return [replace(self._note(record), findings=Findings.of(record)) for record in store.get(owner)]

    def _decide(self, examples: Sequence[Example]) -> list[Verdict]:
        if not examples:
            return []
        probabilities = self.model.probabilities(self.model.inputs(Corpus(examples)))
        decided, rounded = self.model.decision.classes(probabilities), probabilities.round(DIGITS).tolist()
        return [Verdict(self.manifest.classes[n], each[n], each) for n, each in zip(decided, rounded, strict=True)]


def _is_annotated(document: Document) -> bool:
    return any(map(document.select, (ctakes.SEGMENT, ctakes.SENTENCE, ctakes.IDENTIFIED_ANNOTATION)))


def _findings(document: Document) -> Findings:
    return Findings.of(to_record(document))


def _features_see(document: Document) -> object:
    """What features read of the findings: labels and windows are left out."""
    findings = _findings(document)
    return findings.concepts, sorted(findings.terms), value_numbers([findings])


def _plain_copy(document: Document) -> Document:
    identity = {name: getattr(document, name) for name in ("patient_id", "date", "note_type", "columns")}
    return Document(document.text, document.note_id, **identity)
