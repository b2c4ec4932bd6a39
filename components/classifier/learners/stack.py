"""The default learner: a linear model reads the terms, and trees weigh its scores against the stated values."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.svm import LinearSVC

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.features.inputs import Inputs
from ocpipe.components.classifier.learners.contract import Task, Training
from ocpipe.components.classifier.learners.decision import platt
from ocpipe.components.classifier.learners.estimators import Estimator, Fit, held_out_scores
from ocpipe.components.classifier.learners.folds import folds

FOLDS = 5
TREE_COLUMNS = 120
# Boosting grows a tree for each class in each round, which takes too long with more classes than this.
MOST_CLASSES_TO_BOOST = 8
LINEAR = LinearSVC(C=0.5, class_weight="balanced", tol=0.01, dual=True)
BOOSTING = HistGradientBoostingClassifier(
    max_iter=80, max_depth=5, min_samples_leaf=8, max_features=0.25, l2_regularization=1, early_stopping=False
)


class Stack:
    """Sparse features go to the linear model and dense ones to the trees.

    The members are blended by how well they did on patients that they had not seen, so a task that the values cannot
    help falls back on the linear model.
    """

    def fit(self, inputs: Inputs, task: Task) -> Training:
        splits, size = folds(task.labels, task.patients, FOLDS, task.seed), len(task.labels)
        terms, numbers = _parts(inputs)
        self.members: dict[str, Estimator] = {}
        held: dict[str, Floats] = {}

        def add(name: str, fit: Fit, matrix: Any) -> None:
            held[name] = held_out_scores(fit, matrix, task, splits)
            self.members[name] = fit(matrix, task)

        add("linear", partial(Estimator, LINEAR), terms)
        forest = ExtraTreesClassifier(150, max_features=0.3, min_samples_leaf=max(2, size // 2000))
        add("forest", partial(Trees, forest, leading=task.class_count), np.hstack([held["linear"], numbers]))
        if task.class_count <= MOST_CLASSES_TO_BOOST:
            add("boosting", partial(Trees, BOOSTING), numbers)
        stacked = np.stack(list(held.values()), axis=2)
        self.blend, _ = platt(stacked, task.labels)
        chosen = {f"{name} weight": round(float(w), 1) for name, w in zip(self.members, self.blend, strict=True)}
        return Training(np.arange(size), stacked @ self.blend, chosen, weights=self._weights(inputs))

    def scores(self, inputs: Inputs) -> Floats:
        terms, numbers = _parts(inputs)
        linear = self.members["linear"].scores(terms)
        scores = [linear, self.members["forest"].scores(np.hstack([linear, numbers]))]
        if "boosting" in self.members:
            scores.append(self.members["boosting"].scores(numbers))
        return np.asarray(np.stack(scores, axis=2) @ self.blend)

    def _weights(self, inputs: Inputs) -> Floats:
        """Returns the linear model's weights, with zeros in the dense columns."""
        linear = self.members["linear"].weights()
        assert linear is not None
        is_term = np.concatenate([np.full(t.values.shape[1], sparse.issparse(t.values)) for t in inputs.tables])
        weights = np.zeros((len(linear), len(is_term)))
        weights[:, is_term] = linear[:, 1:]
        return weights


class Trees(Estimator):
    """Reads the `leading` columns, and those of the others that best separate the classes.

    They are chosen anew in each fold. Chosen once on all labels, they would make held-out scores look good on noise.
    """

    def __init__(self, template: Any, matrix: Floats, task: Task, leading: int = 0) -> None:
        best = np.argsort(-_separation(matrix[:, leading:], task.labels), kind="stable")[:TREE_COLUMNS]
        self.columns = np.append(np.arange(leading), leading + best)
        super().__init__(template, matrix[:, self.columns], task)

    def scores(self, matrix: Floats) -> Floats:
        return super().scores(matrix[:, self.columns])


def _parts(inputs: Inputs) -> tuple[Any, Floats]:
    """Returns the sparse and the dense tables, each after a column of zeros so that neither is ever empty."""
    blocks, zeros = [table.values for table in inputs.tables], np.zeros((inputs.tables[0].values.shape[0], 1))
    terms = sparse.hstack([sparse.csr_matrix(zeros), *filter(sparse.issparse, blocks)], format="csr")
    return terms, np.hstack([zeros, *(block for block in blocks if not sparse.issparse(block))])


def _separation(numbers: Floats, labels: Integers) -> Floats:
    """Returns the share of each column's variance that lies between the classes."""
    centred = numbers - numbers.mean(axis=0)
    between = sum(centred[labels == label].sum(axis=0) ** 2 / (labels == label).sum() for label in np.unique(labels))
    return np.asarray(between / np.maximum((centred**2).sum(axis=0), 1e-12))
