"""Classifiers of notes and of patients. This module is the annotator that applies a stored one.

Each part builds on those above it:

    study/       what a study file says
    cohort/      notes to labelled examples and their terms; nothing is fitted
    features/    terms to numbers, fitted on the training patients
    learners/    numbers to scores, and scores to a class
    model.py     the two above as one model, and its trainer
    stored/      a model's folder, and the cache of annotated notes
    reading.py   a command's INPUT to a cohort, with the warnings of `cohort_checks.py`
    training.py and prediction.py   `ocpipe train classifier` and this annotator
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from ocpipe.components.classifier.stored.manifest import Manifest
from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.record import Record
from ocpipe.typesystem.own import LABEL
from ocpipe.typesystem.schema import FrameSchema


class Classifier(Annotator):
    """Labels each note, or each patient in patient_labels.csv, by a trained model and the pipeline that it brings."""

    name = "classifier"
    adds = (LABEL,)

    model: Path = parameter(help="A folder that `ocpipe train classifier` wrote.")
    table: Path | None = parameter(None, help="A table of the structured columns and dates, by note_id or patient_id.")
    date_order: Literal["dmy", "mdy"] | None = parameter(
        None, help="Settles cut-off and start dates such as 03/04/2021."
    )
    pipeline: str | None = parameter(
        None, built_in=(), help="The descriptor of training, if it names an annotator as module:Class."
    )

    def __post_init__(self) -> None:
        self._manifest = Manifest.read(self.model)

    def prepare(self) -> None:
        from ocpipe.components.classifier.prediction import Predictor

        self._predictor = Predictor(self.model, self._manifest, self.table, self.pipeline)

    def process(self, documents: Sequence[Document]) -> None:
        if self.concludes():
            self._predictor.annotate_for_patients(documents)
        else:
            self._predictor.label_notes(documents)

    def schema(self) -> FrameSchema | None:
        return self._predictor.upstream.schema

    def concludes(self) -> bool:
        return self._manifest.unit == "patient"

    def conclude(self, records: Iterable[Record], folder: Path) -> None:
        self._predictor.label_patients(records, folder, self.date_order)
