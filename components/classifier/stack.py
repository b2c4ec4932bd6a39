"""The default learner: a linear model reads the terms, and trees weigh its verdict against the stated values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.svm import LinearSVC

from ocpipe.components.classifier.decision import platt
from ocpipe.components.classifier.folds import Split, folds
from ocpipe.components.classifier.inputs import Floats, Inputs
from ocpipe.components.classifier.learners import (
    Task,
    Training,
    class_scores,
    class_weights,
    fit_estimator,
    held_out_scores,
)

FOLDS = 5
TREE_COLUMNS = 120
# Boosting grows a tree for each class in each round, which takes too long with more classes than this.
MOST_CLASSES_TO_BOOST = 8


@dataclass
class Stack:
    """Sparse features go to the linear model and dense ones to the trees.

    The members are blended by how well they did on patients that they had not seen, so a task that the values cannot
    help falls back on the linear model.
    """

    def fit(self, inputs: Inputs, task: Task) -> Training:
        self.class_count = task.class_count
        self.members: dict[str, Any] = {}
        splits, size = folds(task.labels, task.patients, FOLDS, task.seed), len(task.labels)
        terms, numbers = _parts(inputs)
        self.columns = np.argsort(-_separation(numbers, task), kind="stable")[:TREE_COLUMNS]
        numbers = numbers[:, self.columns]
        held = [
            self._add("linear", LinearSVC(C=0.5, class_weight="balanced", tol=0.01, dual=True), terms, task, splits)
        ]
        forest = ExtraTreesClassifier(150, max_features=0.3, min_samples_leaf=max(2, size // 2000))
        held.append(self._add("forest", forest, np.hstack([held[0], numbers]), task, splits))
        if task.class_count <= MOST_CLASSES_TO_BOOST:
            boosting = HistGradientBoostingClassifier(
                max_iter=80,
                max_depth=5,
                min_samples_leaf=8,
                max_features=0.25,
                l2_regularization=1,
                early_stopping=False,
            )
            held.append(self._add("boosting", boosting, numbers, task, splits))
        self.blend, _ = platt(np.stack(held, axis=2), task.labels)
        chosen = {f"{name} weight": round(float(w), 1) for name, w in zip(self.members, self.blend, strict=True)}
        return Training(np.arange(size), np.stack(held, axis=2) @ self.blend, chosen, weights=self._weights(inputs))

    def scores(self, inputs: Inputs) -> Floats:
        terms, numbers = _parts(inputs)
        numbers = numbers[:, self.columns]
        scores = [class_scores(self.members["linear"], terms, self.class_count)]
        scores.append(class_scores(self.members["forest"], np.hstack([scores[0], numbers]), self.class_count))
        if "boosting" in self.members:
            scores.append(class_scores(self.members["boosting"], numbers, self.class_count))
        return np.asarray(np.stack(scores, axis=2) @ self.blend)

    def _add(self, name: str, model: Any, matrix: Any, task: Task, splits: list[Split]) -> Floats:
        """Gives the member's scores on held-out patients."""
        scores = held_out_scores(model, matrix, task, splits)
        self.members[name] = fit_estimator(model, matrix, task.labels, task.seed)
        return scores

    def _weights(self, inputs: Inputs) -> Floats:
        """The linear model's, with zeros in the dense columns."""
        is_term = np.concatenate([np.full(t.values.shape[1], sparse.issparse(t.values)) for t in inputs.tables])
        weights, linear = (
            np.zeros((self.class_count, len(is_term))),
            class_weights(self.members["linear"], self.class_count),
        )
        if linear is not None:
            weights[:, is_term] = linear[:, 1:]
        return weights


def _parts(inputs: Inputs) -> tuple[Any, Floats]:
    """The sparse and the dense tables, each after a column of zeros so that neither is ever empty."""
    blocks, zeros = [table.values for table in inputs.tables], np.zeros((inputs.tables[0].values.shape[0], 1))
    terms = sparse.hstack([sparse.csr_matrix(zeros), *filter(sparse.issparse, blocks)], format="csr")
    return terms, np.hstack([zeros, *(block for block in blocks if not sparse.issparse(block))])


def _separation(numbers: Floats, task: Task) -> Floats:
    """The share of each column's variance that lies between the classes."""
    centred = numbers - numbers.mean(axis=0)
    between = sum(
        centred[task.labels == label].sum(axis=0) ** 2 / (task.labels == label).sum()
        for label in np.unique(task.labels)
    )
    return np.asarray(between / np.maximum((centred**2).sum(axis=0), 1e-12))
