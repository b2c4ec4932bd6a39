"""Applies a stored classifier to notes as they stream by, or to patients at the end of a run."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

import orjson

from ocpipe.components.classifier.cells import SecondTable, check_columns, named_cells
from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.findings import finding_terms, value_numbers
from ocpipe.components.classifier.manifest import Manifest
from ocpipe.components.classifier.patients import Patient, gather
from ocpipe.components.classifier.terms import concepts
from ocpipe.components.classifier.timeline import Timeline
from ocpipe.components.classifier.upstream import restore_pipeline
from ocpipe.components.classifier.weights import read_weights
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.safe_csv import write_csv
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import Record, to_record
from ocpipe.typesystem import ctakes

PATIENT_TABLE = "patient_labels.csv"
PATIENTS_AT_ONCE = 64
DIGITS = 6
COLUMN_ADVICE = "The classifier reads it: give it in the notes' table, or with --set classifier.table=TABLE."
OWN_PATIENT = "Notes without a patient id, each taken as its own patient"
UPGRADED = "Classified by a model that was trained with another release of {}: check its scores or train it again"


class Predictor:
    def __init__(self, folder: Path, manifest: Manifest, table: Path | None, stand_in: str | None) -> None:
        self.manifest = manifest
        self.timeline = Timeline(**manifest.timeline)
        descriptor, upgraded = restore_pipeline(manifest.upstream, manifest.annotators, folder, stand_in)
        self.upstream = Pipeline(descriptor)
        self.notices = [UPGRADED.format(", ".join(upgraded))] if upgraded else []
        self.model = read_weights(folder, manifest)
        self.table = table and SecondTable(table, ReadOptions())

    def annotate(self, documents: Sequence[Document]) -> None:
        """Runs the pipeline of training, and refuses a note that does not get the findings it would have had there."""
        start = [self.timeline.start] if self.timeline.start and self.timeline.landmark_days else []
        for document in documents:
            if self.manifest.annotated_input and document.text.strip() and not _is_annotated(document):
                raise OcpipeError(
                    "The classifier was trained on notes that came with annotations, and this one has none. "
                    "Annotate it as those were, or train on the plain text."
                )
            identity = {name: getattr(document, name) for name in ("note_id", "patient_id", "note_type", "columns")}
            check_columns([self._joined(identity)], self.manifest.structured + start, COLUMN_ADVICE)
            document.notices += self.notices
            if self.manifest.unit == "patient" and not document.patient_id:
                document.notices.append(OWN_PATIENT)
        doubtful = [] if self.manifest.annotated_input else list(filter(_is_annotated, documents))
        copies = list(map(_plain_copy, doubtful))
        list(self.upstream.pipe([*documents, *copies]))
        if list(map(_findings, doubtful)) != list(map(_findings, copies)):
            raise OcpipeError(
                "The classifier of patients was trained on plain text, and this note's annotations change "
                "what it finds. Give the plain notes to classify.yaml."
            )

    def label_notes(self, documents: Sequence[Document]) -> None:
        """Where the model was trained on plain text it reads a plain copy, so no other annotation can sway it."""
        read = documents if self.manifest.annotated_input else list(map(_plain_copy, documents))
        self.annotate(read)
        records = [self._joined(to_record(document) | {"columns": document.columns}) for document in read]
        examples = [Example(r["note_id"], "", [r], named_cells(r, self.manifest.structured)) for r in records]
        for document, (value, score, _) in zip(documents, self._decide(examples), strict=True):
            document.add_label(self.manifest.label, value, score)
            document.notices += self.notices

    def label_patients(self, records: Iterable[Record], folder: Path, date_order: str | None) -> None:
        """The records wait on disk while they are sorted by patient, as a run may have millions."""
        header = ["patient_id", "name", "value", "score", *(f"probability_{name}" for name in self.manifest.classes)]
        with tempfile.TemporaryFile(dir=folder) as spool:
            patients = gather((self._put_aside(record, spool) for record in records), self.timeline, date_order)
            batches = (patients[at : at + PATIENTS_AT_ONCE] for at in range(0, len(patients), PATIENTS_AT_ONCE))
            rows = (row for batch in batches for row in self._patient_rows(batch, spool))
            write_csv(folder / PATIENT_TABLE, [*header, "notes_read", "notes_left_out", "remark"], rows)

    def _put_aside(self, record: Record, spool: IO[bytes]) -> Record:
        columns = named_cells(self._joined(record), self.manifest.structured + self.timeline.columns)
        stub = {name: record[name] for name in ("note_id", "patient_id", "date", "note_type")}
        stub |= {"columns": columns, "offset": spool.tell()}
        spool.write(orjson.dumps(record) + b"\n")
        return stub

    def _patient_rows(self, patients: list[Patient], spool: IO[bytes]) -> Iterator[list[object]]:
        totals = [len(patient.notes) for patient in patients]
        examples = []
        for patient in patients:
            patient.cut(self.timeline, outcome_needed=False)
            if not patient.left_out:
                examples.append(patient.example(self.manifest.structured))
                examples[-1].records = [_fetch(spool, stub["offset"]) for stub in patient.notes]
        decisions = self._decide(examples)
        for patient, total in zip(patients, totals, strict=True):
            value, score, each = (
                (None, None, [None] * len(self.manifest.classes)) if patient.left_out else next(decisions)
            )
            remark = patient.left_out and patient.left_out.partition(": ")[2]
            yield [
                patient.name,
                self.manifest.label,
                value,
                score,
                *each,
                len(patient.notes),
                total - len(patient.notes),
                remark,
            ]

    def _decide(self, examples: Sequence[Example]) -> Iterator[tuple[str, float, list[float]]]:
        """The class, its probability and that of every class."""
        if examples:
            probabilities = self.model.probabilities(examples)
            for number, each in zip(
                self.model.decision.classes(probabilities), probabilities.round(DIGITS).tolist(), strict=True
            ):
                yield self.manifest.classes[number], each[number], each

    def _joined(self, record: Record) -> Record:
        return self.table.join(record) if self.table else record


def _is_annotated(document: Document) -> bool:
    return any(map(document.select, (ctakes.SEGMENT, ctakes.SENTENCE, ctakes.IDENTIFIED_ANNOTATION)))


def _findings(document: Document) -> object:
    record = to_record(document)
    return concepts(record), sorted(finding_terms(record)), value_numbers([record])


def _plain_copy(document: Document) -> Document:
    identity = {name: getattr(document, name) for name in ("patient_id", "date", "note_type", "columns")}
    return Document(document.text, document.note_id, **identity)


def _fetch(spool: IO[bytes], offset: int) -> Record:
    spool.seek(offset)
    record: Record = orjson.loads(spool.readline())
    return record
