"""The measures of both papers.

With two classes, precision, recall, F1 and specificity are those of the positive class. With more, each measure but
accuracy is the mean over the classes that the test patients have, each against the rest.
"""

from dataclasses import dataclass, field

import numpy as np

from ocpipe.components.classifier.arrays import Floats, Integers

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
    """What one model said of the labelled examples in one test set, and the rows that it was trained on."""

    rows: Integers
    truth: Integers
    probabilities: Floats
    decided: Integers
    trained_on: Integers = field(default_factory=lambda: np.zeros(0, int))

    @property
    def scored_classes(self) -> list[int]:
        return [1] if self.probabilities.shape[1] == 2 else np.unique(self.truth).tolist()


def measure(test: Predictions, weights: Floats) -> Floats:
    """Returns the `MEASURES` for each row of `weights`, which says how many times each example counts."""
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


def sample_sizes(test: Predictions, weights: Floats) -> Floats:
    """Returns, for each of the `MEASURES`, the size of a binomial sample that would be as precise.

    Recall rests on the positives, precision on those claimed, and so on. The sizes hold for independent examples.
    """
    total, by_class = weights.sum(), []
    for label in test.scored_classes:
        actual, said = test.truth == label, test.decided == label
        counts = (weights @ each for each in (actual, ~actual, said, actual | said))
        positives, negatives, claimed, either = (max(count, 1) for count in counts)
        both = 1 / (1 / positives + 1 / negatives)
        # An AUC by chance has the variance 1 / (12 both), and J is the mean of two shares.
        by_class.append([3 * both, claimed, positives, (positives + claimed) ** 2 / (2 * either), negatives, 4 * both])
    return np.insert(len(by_class) ** 2 / (1 / np.array(by_class)).sum(axis=0), 1, total)


def _auc(scores: Floats, actual: Integers, weights: Floats) -> Floats:
    """Returns the weighted share of pairs in which the positive scores above the negative. A tie counts half."""
    negatives = np.flatnonzero(~actual)[np.argsort(scores[~actual])]
    below = np.pad(weights[:, negatives].cumsum(axis=1), ((0, 0), (1, 0)))
    beaten = below[:, scores[negatives].searchsorted(scores[actual], "left")]
    beaten += below[:, scores[negatives].searchsorted(scores[actual], "right")]
    return np.asarray((weights[:, actual] * beaten).sum(axis=1) / (2 * weights[:, actual].sum(axis=1) * below[:, -1]))
