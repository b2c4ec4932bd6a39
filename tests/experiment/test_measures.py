import numpy as np
import pytest
from sklearn import metrics

from ocpipe.experiment.measures import Predictions, measure


def predictions(count, classes, seed=0):
    random = np.random.default_rng(seed)
    truth = random.integers(0, classes, count)
    scores = (random.random((count, classes)) + 0.3 * np.eye(classes)[truth]).round(1)
    return Predictions(np.arange(count), truth, scores, scores.argmax(axis=1))


@pytest.mark.parametrize("classes", [2, 4])
def test_weighted_measures_equal_scikit_learns(classes):
    test, weights = predictions(200, classes), np.random.default_rng(1).integers(0, 4, 200)
    scored, weighted = test.scored_classes, {"sample_weight": weights}
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        test.truth, test.decided, labels=scored, average="macro", **weighted
    )
    area = np.mean([metrics.roc_auc_score(test.truth == c, test.probabilities[:, c], **weighted) for c in scored])
    specificity = np.mean([metrics.recall_score(test.truth != c, test.decided != c, **weighted) for c in scored])
    accuracy = metrics.accuracy_score(test.truth, test.decided, **weighted)
    expected = [area, accuracy, precision, recall, f1, specificity, recall + specificity - 1]
    assert measure(test, weights[None].astype(float))[0] == pytest.approx(expected)
