"""The scikit-learn classifiers of both papers, under grid search by patient."""

from functools import partial
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import ParameterGrid
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.features.inputs import Inputs
from ocpipe.components.classifier.learners.contract import Task, Training
from ocpipe.components.classifier.learners.estimators import Estimator, Fit, held_out_scores
from ocpipe.components.classifier.learners.folds import folds
from ocpipe.components.classifier.study.learners import GridSettings

ESTIMATORS: dict[str, Any] = {
    "multinomial_nb": MultinomialNB,
    "bernoulli_nb": BernoulliNB,
    # Searching without a tree keeps the stored model to plain arrays.
    "knn": partial(KNeighborsClassifier, algorithm="brute"),
    "svc": SVC,
    "linear_svc": LinearSVC,
    "random_forest": RandomForestClassifier,
    "logistic_regression": LogisticRegression,
    "sgd": SGDClassifier,
}


class GridSearch:
    """A grid search that keeps the winner's held-out scores, so that calibration takes no further training."""

    def __init__(self, grid: GridSettings) -> None:
        self.grid = grid

    def fit(self, inputs: Inputs, task: Task) -> Training:
        matrix, splits = inputs.matrix(), folds(task.labels, task.patients, self.grid.folds, task.seed)
        choices = ParameterGrid({name: given for name, given in self.grid.settings.items() if isinstance(given, list)})
        scores = [held_out_scores(self._fitter(choice), matrix, task, splits) for choice in choices]
        aucs = [np.mean([mean_auc(each[held], task.labels[held]) for _, held in splits]) for each in scores]
        best = int(np.argmax(aucs))
        self.estimator = self._fitter(choices[best])(matrix, task)
        chosen = dict(sorted(choices[best].items()))
        return Training(np.arange(len(task.labels)), scores[best], chosen, weights=self.estimator.weights())

    def scores(self, inputs: Inputs) -> Floats:
        return self.estimator.scores(inputs.matrix())

    def _fitter(self, choice: dict[str, Any]) -> Fit:
        return partial(Estimator, ESTIMATORS[self.grid.estimator](**self.grid.settings | choice))


def mean_auc(scores: Floats, labels: Integers) -> float:
    """Returns the macro-averaged one-against-rest AUC, or 0.5 where there is only one class."""
    ranks = rankdata(scores - scores.mean(axis=1, keepdims=True), axis=0)
    areas = [
        (ranks[labels == label, label].mean() - (size + 1) / 2) / (len(labels) - size)
        for label, size in zip(*np.unique(labels, return_counts=True), strict=True)
        if size < len(labels)
    ]
    return float(np.mean(areas)) if areas else 0.5
