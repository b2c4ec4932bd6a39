"""Divides a cohort into training and test patients, as the study's `evaluation` asks."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ocpipe.components.classifier.arrays import Integers
from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.cells import NO, YES, cell_key
from ocpipe.components.classifier.cohort.copies import Copies
from ocpipe.components.classifier.learners.folds import TrainAndHeld, folds, hold_out
from ocpipe.components.classifier.study.settings import Study
from ocpipe.pipeline.errors import OcpipeError

Part = Literal["test", "validation"]

# Whether a cell of the test column marks a test patient.
IS_TEST = {"test": True, YES: True, "train": False, NO: False}


@dataclass
class Split:
    """The rows to train on and to test on. The validation splits lie inside the first test split's training rows."""

    part: Part
    repeat: int
    fold: int
    train: Integers
    test: Integers


def make_splits(cohort: Cohort, study: Study) -> list[Split]:
    """No split has a patient on both sides, or trains on a copy of a test example."""
    splits = [
        Split("test", repeat, fold, train, test)
        for repeat in range(1, study.evaluation.repeats + 1)
        for fold, (train, test) in enumerate(_test_sets(cohort, study, study.seed + repeat), 1)
    ]
    if count := study.evaluation.validation_folds:
        rows = splits[0].train
        inner = folds(cohort.targets[rows], cohort.patients[rows], count, study.seed)
        splits += [Split("validation", 1, fold, rows[train], rows[held]) for fold, (train, held) in enumerate(inner, 1)]
    copies = Copies(cohort.examples, cohort.patients)
    for split in splits:
        split.train = np.setdiff1d(split.train, copies.of(split.test))
    return splits


def _test_sets(cohort: Cohort, study: Study, seed: int) -> list[TrainAndHeld]:
    evaluation = study.evaluation
    if evaluation.test_column:
        return [_named_test_set(cohort, evaluation.test_column)]
    if evaluation.test_folds:
        return folds(cohort.targets, cohort.patients, evaluation.test_folds, seed)
    return [hold_out(cohort.targets, cohort.patients, evaluation.test_share, seed)]


def _named_test_set(cohort: Cohort, column: str) -> TrainAndHeld:
    sides: defaultdict[int, set[bool | None]] = defaultdict(set)
    for example, patient in zip(cohort.examples, cohort.patients, strict=True):
        sides[patient] |= {IS_TEST.get(cell_key(cell)) for note in example.notes if (cell := note.cells.get(column))}
    for example, patient in zip(cohort.examples, cohort.patients, strict=True):
        if sides[patient] not in ({True}, {False}):
            raise OcpipeError(
                f"The column '{column}' must say either 'train' or 'test' for each patient, "
                f"and does not for '{example.notes[0].patient}'."
            )
    tested = np.array([True in sides[patient] for patient in cohort.patients])
    if tested.all() or not tested.any():
        raise OcpipeError(f"The column '{column}' needs labelled patients under both 'train' and 'test'.")
    return np.flatnonzero(~tested), np.flatnonzero(tested)
