"""The scikit-learn classifiers of both papers, under grid search by patient."""

import warnings
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, Protocol

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import ParameterGrid
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

from ocpipe.components.classifier.folds import Split, folds
from ocpipe.components.classifier.inputs import Floats, Inputs, Integers
from ocpipe.pipeline.errors import OcpipeError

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
Architecture = Literal["lstm", "bilstm", "gru", "kcnn"]
# Added to a share of votes before its logarithm is taken, since a class may get none.
VOTE_SMOOTHING = 0.01


@dataclass
class Task:
    """What a learner is to fit. Classes and patients are numbered from 0."""

    labels: Integers
    patients: Integers
    class_count: int
    seed: int = 0
    device: str = "cpu"


@dataclass
class Training:
    """What a learner tells of its training."""

    # Scores of training rows from models that had not seen their patients, for calibration and thresholds.
    held_rows: Integers
    held_scores: Floats
    chosen: dict[str, Any] = field(default_factory=dict)
    epochs: list[dict[str, float]] = field(default_factory=list)
    # A row for each class, a column for each of the inputs' matrix.
    weights: Floats | None = None


class Learner(Protocol):
    def fit(self, inputs: Inputs, task: Task) -> Training: ...

    def scores(self, inputs: Inputs) -> Floats:
        """A row for each example and a column for each class, on a scale like that of log odds."""


@dataclass
class GridSearch:
    """A setting that is a list is searched, by AUC under cross-validation."""

    estimator: str
    settings: dict[str, Any]
    folds: int = 5

    def __post_init__(self) -> None:
        if self.folds < 2 or [] in self.settings.values():
            raise OcpipeError("folds must be 2 or more, and no list of settings can be empty.")

    def fit(self, inputs: Inputs, task: Task) -> Training:
        matrix, self.class_count = inputs.matrix(), task.class_count
        splits = folds(task.labels, task.patients, self.folds, task.seed)
        searched = {name: values for name, values in self.settings.items() if isinstance(values, list)}
        trials = [
            (chosen, held_out_scores(self._build(chosen), matrix, task, splits)) for chosen in ParameterGrid(searched)
        ]
        chosen, scores = max(
            trials, key=lambda trial: np.mean([mean_auc(trial[1][rows], task.labels[rows]) for _, rows in splits])
        )
        self.model = fit_estimator(self._build(chosen), matrix, task.labels, task.seed)
        return Training(np.arange(len(scores)), scores, chosen, weights=class_weights(self.model, task.class_count))

    def scores(self, inputs: Inputs) -> Floats:
        return class_scores(self.model, inputs.matrix(), self.class_count)

    def _build(self, chosen: dict[str, Any]) -> Any:
        return ESTIMATORS[self.estimator](**self.settings | chosen)


def fit_estimator(model: Any, matrix: Any, labels: Integers, seed: int) -> Any:
    if hasattr(model, "random_state"):
        model.random_state = seed
    if isinstance(model, KNeighborsClassifier):
        model.n_neighbors = min(model.n_neighbors, len(labels))
    # A grid is meant to hold settings that converge badly, and a class may be rare: the search judges the result.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        try:
            return model.fit(matrix, labels)
        except ValueError as error:
            raise OcpipeError(f"{type(model).__name__} cannot be trained: {error}") from None


def held_out_scores(model: Any, matrix: Any, task: Task, splits: list[Split]) -> Floats:
    scores = np.zeros((len(task.labels), task.class_count))
    for train, held in splits:
        if len(np.unique(task.labels[train])) > 1:
            fit_estimator(model, matrix[train], task.labels[train], task.seed)
            scores[held] = class_scores(model, matrix[held], task.class_count)
    return scores


def class_scores(model: Any, matrix: Any, class_count: int) -> Floats:
    """Margins or log probabilities. A class that the model never saw scores as low as the lowest that it did."""
    if hasattr(model, "decision_function"):
        seen = model.decision_function(matrix)
        seen = np.column_stack([-seen, seen]) if seen.ndim == 1 else seen
    elif isinstance(model, MultinomialNB | BernoulliNB):
        seen = model.predict_log_proba(matrix)
    else:
        seen = np.log(model.predict_proba(matrix) + VOTE_SMOOTHING)
    scores: Floats = np.repeat(seen.min(axis=1, keepdims=True), class_count, axis=1)
    scores[:, model.classes_] = seen
    return scores


def class_weights(model: Any, class_count: int) -> Floats | None:
    """How much each column speaks for each class, where the model can tell. A forest's row stands for all classes."""
    if hasattr(model, "feature_importances_"):
        return np.array([model.feature_importances_])
    if hasattr(model, "feature_log_prob_"):
        seen = model.feature_log_prob_ - model.feature_log_prob_.mean(axis=0)
    elif hasattr(model, "coef_") and not (isinstance(model, SVC) and len(model.classes_) > 2):
        seen = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_
        seen = np.vstack([-seen, seen]) if len(seen) == 1 else seen
    else:
        return None
    weights = np.zeros((class_count, seen.shape[1]))
    weights[model.classes_] = seen
    return weights


def mean_auc(scores: Floats, labels: Integers) -> float:
    """The mean over the classes of each one's AUC against the rest; a half where there is one class."""
    ranks = rankdata(scores - scores.mean(axis=1, keepdims=True), axis=0)
    areas = [
        (ranks[labels == label, label].mean() - (size + 1) / 2) / (len(labels) - size)
        for label, size in zip(*np.unique(labels, return_counts=True), strict=True)
        if size < len(labels)
    ]
    return float(np.mean(areas)) if areas else 0.5
