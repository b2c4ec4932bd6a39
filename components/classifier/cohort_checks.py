"""Warns of what looks wrong in a cohort, where only the user can tell whether it is."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.learners.grid_search import mean_auc
from ocpipe.components.classifier.model import Trainer
from ocpipe.components.classifier.study.features import StructuredSettings
from ocpipe.components.classifier.study.learners import GridSettings
from ocpipe.components.classifier.study.settings import Recipe, Study

FEW_PATIENTS = 5
CLASSES_NAMED = 10
LEAK_AUC = 0.95
ONE_COLUMN_LEARNER = GridSettings("random_forest", {"n_estimators": 5, "max_depth": 8}, folds=3)


def cohort_warnings(cohort: Cohort, study: Study) -> list[str]:
    """Returns the warnings. Raises OcpipeError if nothing can be trained, or a structured cell cannot be read."""
    trainer = Trainer(cohort, study, np.arange(len(cohort.examples)), study.seed)
    found = _rare_classes(trainer), _leaking_columns(trainer, study), _uneven_cuts(cohort, study)
    return list(chain(*found))


def _rare_classes(trainer: Trainer) -> Iterator[str]:
    sizes = trainer.cohort.patients_by_class(trainer.rows, trainer.cohort.train_on)
    if rare := [f"'{name[:60]}' ({size})" for name, size in sizes.items() if size < FEW_PATIENTS]:
        listed = ", ".join(rare[:CLASSES_NAMED]) + (", …" if len(rare) > CLASSES_NAMED else "")
        yield (
            f"A class with under {FEW_PATIENTS} patients can hardly be learned or measured: {listed}. "
            "Mend it if it is a misspelling; else merge it with another, or empty its cells."
        )


def _leaking_columns(trainer: Trainer, study: Study) -> Iterator[str]:
    features = (feature for recipe in study.models.values() for feature in recipe.features.values())
    categorical = [name for each in features if isinstance(each, StructuredSettings) for name in each.categorical]
    for column in study.structured:
        _, training = trainer.train(Recipe(ONE_COLUMN_LEARNER, {column: StructuredSettings([column], categorical)}))
        if (auc := mean_auc(training.held_scores, trainer.task.labels)) >= LEAK_AUC:
            yield (
                f"The column '{column}' alone all but tells the label (AUC {auc:.2f}). "
                "Leave it out unless it is known before the label is."
            )


def _uneven_cuts(cohort: Cohort, study: Study) -> Iterator[str]:
    cutoff = study.timeline.cutoff
    if cutoff and not study.timeline.landmark_days and not all(example.cell(cutoff) for example in cohort.examples):
        yield (
            f"Only the records with a date in '{cutoff}' are cut, so their length can give the label away. "
            "To cut all alike, add a landmark such as --set study.timeline.landmark_days=365."
        )
