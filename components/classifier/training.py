"""Trains one model of a study on all the labelled patients, and stores it."""

import dataclasses
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.features.embedded import Embedded
from ocpipe.components.classifier.learners.contract import Training
from ocpipe.components.classifier.model import Model, Trainer
from ocpipe.components.classifier.stored.manifest import MANIFEST_FILE, Manifest
from ocpipe.components.classifier.stored.upstream import describe_pipeline
from ocpipe.components.classifier.stored.weights import SCIKIT_LEARN, WEIGHTS_FILE, write_weights
from ocpipe.components.classifier.study.settings import Study
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.folders import make_private_folder
from ocpipe.pipeline.formats.tables.safe_csv import write_csv
from ocpipe.pipeline.version import __version__

FEATURES_FILE = "features.csv"
# The manifest comes last, since it vouches for the weights.
FILES = (FEATURES_FILE, WEIGHTS_FILE, MANIFEST_FILE)
DIGITS = 4


def check_trainable(study: Study, folder: Path, overwrite: bool) -> None:
    if len(study.models) > 1:
        raise OcpipeError(
            f"The study has {len(study.models)} models. Choose one with --model: {', '.join(study.models)}."
        )
    held = {path.name for path in folder.glob("[!.]*")}
    if held - set(FILES):
        raise OcpipeError(f"{folder} holds other things than a classifier. Name a new folder with --output.")
    if held and not overwrite:
        raise OcpipeError(f"{folder} already holds a classifier. Name a new folder, or add --overwrite.")


def train_classifier(cohort: Cohort, study: Study, descriptor: Descriptor, folder: Path, device: str) -> Manifest:
    [(name, recipe)] = study.models.items()
    trainer = Trainer(cohort, study, np.arange(len(cohort.examples)), study.seed, device)
    make_private_folder(folder)
    model, training = trainer.train(recipe)
    _drop_unchosen_vectors(model)
    # An earlier classifier stays whole until the new one is written.
    with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch_name:
        scratch = Path(scratch_name)
        manifest = Manifest(
            label=study.label or study.weak_label or "",
            unit=study.unit,
            classes=cohort.classes,
            structured=study.structured,
            timeline=dataclasses.asdict(study.timeline),
            annotated_input=cohort.annotated_input and recipe.reads_findings,
            pipeline=describe_pipeline(descriptor),
            ocpipe=__version__,
            scikit_learn=SCIKIT_LEARN,
            weights_sha256=write_weights(model, scratch),
            training={
                "model": name,
                "task": "detection" if study.reads_whole_records else study.task,
                **_summary(trainer, model, training),
            },
        )
        manifest.write(scratch)
        _write_features(scratch / FEATURES_FILE, trainer.strongest(recipe, training))
        for file in FILES:
            (scratch / file).replace(folder / file)
    return manifest


def _summary(trainer: Trainer, model: Model, training: Training) -> dict[str, Any]:
    cohort, labels = trainer.cohort, trainer.task.labels
    truth = labels[training.held_rows]
    decided = model.decision.classes(model.decision.probabilities(training.held_scores))
    measures = precision_recall_fscore_support(truth, decided, labels=range(len(cohort.classes)), zero_division=0)
    precision, recall, f1, validated = measures
    return {
        "labels": cohort.train_on,
        "examples": len(labels),
        "patients": len(np.unique(trainer.task.patients)),
        "chosen": training.chosen,
        "threshold": model.decision.threshold,
        "validation_accuracy": float(np.mean(decided == truth)),
        "validation_macro_f1": float(f1[validated > 0].mean()),
        "by_class": {
            name: {"examples": int((labels == n).sum()), "precision": float(precision[n]), "recall": float(recall[n])}
            for n, name in enumerate(cohort.classes)
        },
    }


def _write_features(path: Path, strongest: dict[str, dict[str, float]]) -> None:
    rows = ([label, name, round(weight, DIGITS)] for label, best in strongest.items() for name, weight in best.items())
    write_csv(path, ["class", "feature", "weight"], rows)


def _drop_unchosen_vectors(model: Model) -> None:
    embedded = [feature for feature in model.features if isinstance(feature, Embedded)]
    for feature, chosen in zip(embedded, getattr(model.learner, "vectors", []), strict=True):
        feature.embeddings = {chosen: feature.embeddings[chosen]}
