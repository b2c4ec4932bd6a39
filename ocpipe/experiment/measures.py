"""The measures of both papers, with intervals from a bootstrap over patients.

With two classes, precision, recall, F1 and specificity are those of the positive class. With more, each measure but
accuracy is the mean over the classes that the test patients have, each against the rest.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ocpipe.bootstrap import draw_patients, interval
from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.cohort.classes import UNLABELLED

MEASURES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "specificity": "Specificity",
    "youden_j": "Youden's J",
}


@dataclass
class Predictions:
    """What one model said of the labelled examples in one test set."""

    rows: Integers
    truth: Integers
    probabilities: Floats
    decided: Integers

    @classmethod
    def of(cls, rows: Integers, labels: Integers, probabilities: Floats, decided: Integers) -> Self:
        known = labels[rows] != UNLABELLED
        return cls(rows[known], labels[rows][known], probabilities[known], decided[known])

    @property
    def scored_classes(self) -> list[int]:
        return [1] if self.probabilities.shape[1] == 2 else np.unique(self.truth).tolist()


class Estimate(NamedTuple):
    """The mean over the test sets, its 95% interval, and the SD between test sets. NaN where there is none."""

    mean: float
    low: float
    high: float
    sd: float


def estimate(tests: Sequence[Predictions], patients: Integers, draws: int, seed: int) -> dict[str, Estimate]:
    """A draw of patients holds for all test sets at once, so testing the same patients again narrows no interval."""
    tested = np.unique(patients[np.concatenate([test.rows for test in tests])])
    columns = [tested.searchsorted(patients[test.rows]) for test in tests]
    with warnings.catch_warnings():
        # A draw may lack a class, which leaves some of its measures undefined.
        warnings.simplefilter("ignore", RuntimeWarning)
        points = np.vstack([measure(test, np.ones((1, len(test.rows)))) for test in tests])
        drawn = []
        for counts in draw_patients(len(tested), draws, seed):
            each = [measure(test, counts[:, own].astype(float)) for test, own in zip(tests, columns, strict=True)]
            drawn.append(np.nanmean(each, axis=0))
        low, high = interval(np.vstack(drawn))
        table = np.column_stack([np.nanmean(points, axis=0), low, high, np.nanstd(points, axis=0, ddof=1)])
    return {name: Estimate(*row) for name, row in zip(MEASURES, table.tolist(), strict=True)}


def measure(test: Predictions, weights: Floats) -> Floats:
    """The `MEASURES` for each row of `weights`, which says how many times each example counts."""
    total, by_class = weights.sum(axis=1), []
    for label in test.scored_classes:
        actual, said = test.truth == label, test.decided == label
        positives, claimed, hits = weights @ actual, weights @ said, weights @ (actual & said)
        recall, specificity = hits / positives, 1 - (claimed - hits) / (total - positives)
        # Precision is 0 where there were positives and none was claimed.
        absent = np.where(positives > 0, 0, np.nan)
        precision, f1 = hits / np.maximum(claimed, 1) + absent, 2 * hits / (claimed + positives) + absent
        area = _auc(test.probabilities[:, label], actual, weights)
        by_class.append([area, precision, recall, f1, specificity, recall + specificity - 1])
    accuracy = weights @ (test.truth == test.decided) / total
    return np.asarray(np.insert(np.nanmean(by_class, axis=0), 1, accuracy, axis=0).T)


def _auc(scores: Floats, actual: Integers, weights: Floats) -> Floats:
    """The weighted share of pairs in which the positive scores above the negative; a tie counts half."""
    negatives = np.flatnonzero(~actual)[np.argsort(scores[~actual])]
    below = np.pad(weights[:, negatives].cumsum(axis=1), ((0, 0), (1, 0)))
    beaten = below[:, scores[negatives].searchsorted(scores[actual], "left")]
    beaten += below[:, scores[negatives].searchsorted(scores[actual], "right")]
    return np.asarray((weights[:, actual] * beaten).sum(axis=1) / (2 * weights[:, actual].sum(axis=1) * below[:, -1]))
