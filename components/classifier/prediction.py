"""Applies a stored classifier to notes as they stream by, or to patients at the end of a run."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import compress, islice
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
EMPTY = "Empty notes, which get no label"
ALL_EMPTY = "the notes are empty"
UPGRADED = "Classified by a model that was trained with another release of {}: check its scores or train it again"


class Prediction(NamedTuple):
    value: str
    score: float
    probabilities: list[float]


class Predictor:
    def __init__(self, folder: Path, manifest: Manifest, table: Path | None, replacement: str | None) -> None:
        self.manifest = manifest
        self.timeline = Timeline(**manifest.timeline)
        descriptor, upgraded = restore_pipeline(manifest.pipeline, folder, replacement)
        self.upstream = Pipeline(descriptor)
        self.notices = [UPGRADED.format(", ".join(upgraded))] if upgraded else []
        self.model = read_weights(folder, manifest)
        self.columns = StudyColumns(manifest.structured + self.timeline.columns, table, ReadOptions())
        # New patients have no event or last contact yet.
        start = [self.timeline.start] if self.timeline.start and self.timeline.landmark_days else []
        self.needed = dict.fromkeys(manifest.structured + start, COLUMN_ADVICE)

    def label_notes(self, documents: Sequence[Document]) -> None:
        """Labels each note. A model trained on plain text reads a plain copy, so no other annotation sways it."""
        notes = list(map(self._checked_note, documents))
        read = documents if self.manifest.annotated_input else list(map(_plain_copy, documents))
        for note, document in zip(notes, self.upstream.pipe(read), strict=True):
            note.take_record(to_record(document))
        predictions = self._decide([Example(note.note_id, [note]) for note in notes])
        for document, prediction in zip(documents, predictions, strict=True):
            if prediction:
                document.add_label(self.manifest.label, prediction.value, prediction.score)
            else:
                document.notices.append(EMPTY)

    def annotate_for_patients(self, documents: Sequence[Document]) -> None:
        """Annotates the notes as in training, since their patients are later labelled from their records."""
        for document in documents:
            note = self._checked_note(document)
            document.notices += [FOR_PATIENTS] if note.patient_id else [FOR_PATIENTS, OWN_PATIENT]
        pre_annotated = [] if self.manifest.annotated_input else list(filter(_is_annotated, documents))
        copies = list(map(_plain_copy, pre_annotated))
        list(self.upstream.pipe([*documents, *copies]))
        if list(map(_feature_inputs, pre_annotated)) != list(map(_feature_inputs, copies)):
            raise OcpipeError(
                "The classifier of patients was trained on plain text, and this note's annotations change "
                "what it finds. Give the plain notes to classify.yaml."
            )

    def label_patients(self, records: Iterable[Record], folder: Path, date_order: str | None) -> None:
        """Writes the table of patients. The records are sorted by patient on disk, as a run may have millions."""
        probabilities = [f"probability_{name}" for name in self.manifest.classes]
        header = ["patient_id", "name", "value", "score", *probabilities, "notes_read", "notes_left_out", "remark"]
        with tempfile.TemporaryDirectory(dir=folder) as scratch, closing(RecordStore(Path(scratch, "notes"))) as store:
            cells = patient_cells(self._store_notes(records, store), self.timeline.columns)
            dates = PatientDates(self.timeline, cells, date_order)
            write_csv(folder / PATIENT_TABLE, header, self._patient_rows(store, dates))

    def _checked_note(self, document: Document) -> StudyNote:
        """Returns the note with its cells, and refuses one that lacks what the training notes had."""
        if self.manifest.annotated_input and document.text.strip() and not _is_annotated(document):
            raise OcpipeError(
                "The classifier was trained on notes that came with annotations, and this one has none. "
                "Annotate it as those were, or train on the plain text."
            )
        note = self.columns.read(document, document.notices)
        self.columns.check([note], self.needed)
        document.notices += self.notices
        return note

    def _store_notes(self, records: Iterable[Record], store: RecordStore) -> Iterator[StudyNote]:
        for record in records:
            note = self._note(record)
            store.add(note.patient_key, record)
            yield note

    def _note(self, record: Record) -> StudyNote:
        fields = ("note_id", "text", "patient_id", "date", "note_type", "columns")
        return self.columns.read(Note(**{name: record[name] for name in fields}), notices=[])

    def _patient_rows(self, store: RecordStore, dates: PatientDates) -> Iterator[list[object]]:
        keys = store.sorted_keys()
        while patients := [self._notes_of(patient_key, store) for patient_key in islice(keys, PATIENTS_AT_ONCE)]:
            cuts = [dates.cut(notes, outcome_needed=False) for notes in patients]
            examples = [Example(notes[0].patient, cut.notes) for notes, cut in zip(patients, cuts, strict=True)]
            for notes, cut, prediction in zip(patients, cuts, self._decide(examples), strict=True):
                figures: list[object] = [None] * (2 + len(self.manifest.classes))
                if prediction:
                    figures = [prediction.value, prediction.score, *prediction.probabilities]
                counts = [len(cut.notes), len(notes) - len(cut.notes)]
                remark = None if prediction else cut.patient_left_out or ALL_EMPTY
                yield [notes[0].patient, self.manifest.label, *figures, *counts, remark]

    def _notes_of(self, patient_key: str, store: RecordStore) -> list[StudyNote]:
        notes = []
        for record in store.get(patient_key):
            notes.append(note := self._note(record))
            note.take_record(record)
        return notes

    def _decide(self, examples: Sequence[Example]) -> list[Prediction | None]:
        """Returns None for an example that has neither text nor structured data, since its label would be a guess."""
        filled = [
            any(note.text.strip() for note in example.notes) or any(map(example.cell, self.manifest.structured))
            for example in examples
        ]
        predictions = iter(self._predict(list(compress(examples, filled))))
        return [next(predictions) if is_filled else None for is_filled in filled]

    def _predict(self, examples: Sequence[Example]) -> list[Prediction]:
        if not examples:
            return []
        probabilities = self.model.probabilities(self.model.inputs(Corpus(examples)))
        decided, rounded = self.model.decision.classes(probabilities), probabilities.round(DIGITS).tolist()
        return [Prediction(self.manifest.classes[n], each[n], each) for n, each in zip(decided, rounded, strict=True)]


def _is_annotated(document: Document) -> bool:
    return any(map(document.select, (ctakes.SEGMENT, ctakes.SENTENCE, ctakes.IDENTIFIED_ANNOTATION)))


def _feature_inputs(document: Document) -> object:
    """Returns the findings that features read, which leaves out labels and windows."""
    findings = Findings.of(to_record(document))
    return findings.concepts, sorted(findings.terms), value_numbers([findings])


def _plain_copy(document: Document) -> Document:
    identity = {name: getattr(document, name) for name in ("patient_id", "date", "note_type", "columns")}
    return Document(document.text, document.note_id, **identity)
