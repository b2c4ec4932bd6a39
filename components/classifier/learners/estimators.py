"""Makes scikit-learn's classifiers alike: each scores every class of the task, also one that it never saw."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from ocpipe.components.classifier.arrays import Floats
from ocpipe.components.classifier.learners.contract import Task
from ocpipe.components.classifier.learners.folds import TrainAndHeld
from ocpipe.pipeline.errors import OcpipeError

# Added to a share of votes before its logarithm is taken, since a class may get none.
VOTE_SMOOTHING = 0.01


class Estimator:
    """A fitted copy of a classifier."""

    def __init__(self, template: Any, matrix: Any, task: Task) -> None:
        self.model, self.class_count = clone(template), task.class_count
        if hasattr(self.model, "random_state"):
            self.model.random_state = task.seed
        if isinstance(self.model, KNeighborsClassifier) and isinstance(self.model.n_neighbors, int):
            self.model.n_neighbors = min(self.model.n_neighbors, len(task.labels))
        # A grid is meant to hold settings that converge badly, and a class may be rare: the search judges the result.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            try:
                self.model.fit(matrix, task.labels)
            except ValueError as error:
                raise OcpipeError(f"{type(template).__name__} cannot be trained: {error}") from None

    def scores(self, matrix: Any) -> Floats:
        """Returns margins or log probabilities. A class that was not in training gets the lowest score."""
        if hasattr(self.model, "decision_function"):
            seen = self.model.decision_function(matrix)
            seen = np.column_stack([-seen, seen]) if seen.ndim == 1 else seen
        elif isinstance(self.model, MultinomialNB | BernoulliNB):
            seen = self.model.predict_log_proba(matrix)
        else:
            seen = np.log(self.model.predict_proba(matrix) + VOTE_SMOOTHING)
        scores: Floats = np.repeat(seen.min(axis=1, keepdims=True), self.class_count, axis=1)
        scores[:, self.model.classes_] = seen
        return scores

    def weights(self) -> Floats | None:
        """Returns each column's weight for each class, where the model has them. A forest has one row for all."""
        model = self.model
        if hasattr(model, "feature_importances_"):
            return np.array([model.feature_importances_])
        if hasattr(model, "feature_log_prob_"):
            seen = model.feature_log_prob_ - model.feature_log_prob_.mean(axis=0)
        # With many classes, the rows of an SVC are for pairs of them.
        elif hasattr(model, "coef_") and not (isinstance(model, SVC) and len(model.classes_) > 2):
            seen = model.coef_.toarray() if sparse.issparse(model.coef_) else model.coef_
            seen = np.vstack([-seen, seen]) if len(seen) == 1 else seen
        else:
            return None
        weights = np.zeros((self.class_count, seen.shape[1]))
        weights[model.classes_] = seen
        return weights


Fit = Callable[[Any, Task], Estimator]


def held_out_scores(fit: Fit, matrix: Any, task: Task, splits: list[TrainAndHeld]) -> Floats:
    """Scores each row with an estimator that was fitted without its fold."""
    scores = np.zeros((len(task.labels), task.class_count))
    for train, held in splits:
        if len(np.unique(task.labels[train])) > 1:
            scores[held] = fit(matrix[train], task.take(train)).scores(matrix[held])
    return scores
