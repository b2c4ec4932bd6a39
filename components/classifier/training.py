"""Trains one model of a study on all the labelled patients, and stores it."""

import dataclasses
import shutil
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from ocpipe.components.classifier.cohort import Cohort
from ocpipe.components.classifier.features import Embedded, Values
from ocpipe.components.classifier.manifest import MANIFEST_FILE, Manifest
from ocpipe.components.classifier.model import Model, Trainer
from ocpipe.components.classifier.study import Recipe, Study
from ocpipe.components.classifier.terms import RECORD_READERS
from ocpipe.components.classifier.upstream import describe_pipeline
from ocpipe.components.classifier.weights import SCIKIT_LEARN, WEIGHTS_FILE, write_weights
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.errors import OcpipeError


def check_trainable(study: Study, folder: Path) -> None:
    if len(study.models) > 1:
        raise OcpipeError(
            f"The study has {len(study.models)} models. Choose one with --model: {', '.join(study.models)}."
        )
    if folder.exists() and {path.name for path in folder.iterdir()} - {MANIFEST_FILE, WEIGHTS_FILE}:
        raise OcpipeError(f"{folder} holds other things than a classifier. Name a new folder with --output.")


def train_classifier(
    cohort: Cohort,
    study: Study,
    descriptor: Descriptor,
    folder: Path,
    annotated_input: bool = False,
    device: str = "cpu",
) -> Manifest:
    [(name, recipe)] = study.models.items()
    trainer = Trainer(cohort, study, np.arange(len(cohort.examples)), study.seed, device)
    model, training = trainer.train(recipe)
    _drop_unchosen_vectors(model)
    truth = trainer.task.labels[training.held_rows]
    decided = model.decision.classes(model.decision.probabilities(training.held_scores))
    summary = {
        "model": name,
        "labels": cohort.train_on,
        "examples": len(trainer.rows),
        "patients": len(np.unique(trainer.task.patients)),
        "chosen": training.chosen,
        "threshold": model.decision.threshold,
        "validation_accuracy": float(np.mean(decided == truth)),
        "validation_macro_f1": float(f1_score(truth, decided, average="macro")),
    }
    folder.mkdir(parents=True, exist_ok=True)
    # An earlier classifier stays whole until the new one is written.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        manifest = Manifest(
            label=study.label or study.weak_label or "",
            unit=study.unit,
            classes=cohort.classes,
            structured=[column for feature in recipe.features.values() for column in getattr(feature, "columns", [])],
            timeline=dataclasses.asdict(study.timeline),
            annotated_input=annotated_input and _reads_findings(recipe),
            annotators=[step.reference for step in descriptor.steps],
            upstream=describe_pipeline(descriptor),
            scikit_learn=SCIKIT_LEARN,
            weights_sha256=write_weights(model, Path(scratch)),
            training=summary,
        )
        manifest.write(Path(scratch))
        for file in (WEIGHTS_FILE, MANIFEST_FILE):
            shutil.move(Path(scratch, file), folder / file)
    return manifest


def _drop_unchosen_vectors(model: Model) -> None:
    embedded = [feature for feature in model.features if isinstance(feature, Embedded)]
    for feature, chosen in zip(embedded, getattr(model.learner, "vectors", []), strict=True):
        feature.vectors, feature.embeddings = [], {chosen: feature.embeddings[chosen]}


def _reads_findings(recipe: Recipe) -> bool:
    return any(
        isinstance(feature, Values) or getattr(feature, "terms", None) in RECORD_READERS
        for feature in recipe.features.values()
    )
