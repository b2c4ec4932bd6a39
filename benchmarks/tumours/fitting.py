"""Fits the weights of a linear model that chooses among options."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from ocpipe.pipeline.weights import Features, Weights

_FEWEST_EXAMPLES = 3
_NEGLIGIBLE = 0.02


class Example(NamedTuple):
    """Options, and for each whether it is right. Several may be."""

    options: list[Features]
    right: list[bool]
    weight: float = 1.0


def yes_or_no(features: Features, answer: bool, weight: float = 1.0) -> Example:
    """An example for logistic regression, which chooses between the features and none."""
    return Example([features, {}], [answer, not answer], weight)


def fit(examples: list[Example], penalty: float) -> Weights:
    """Maximizes the likelihood of the right options in a conditional logit model, under an L2 penalty."""
    counts = Counter(name for example in examples for name in set().union(*example.options))
    vectorizer = DictVectorizer().fit([{name: 1 for name, count in counts.items() if count >= _FEWEST_EXAMPLES}])
    options = vectorizer.transform([option for example in examples for option in example.options])
    right = np.array([each for example in examples for each in example.right])
    sizes = np.array([len(example.options) for example in examples])
    starts, importance = np.cumsum(sizes) - sizes, np.array([example.weight for example in examples])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = options @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
        total, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slopes = odds * (np.repeat(importance / total, sizes) - right * np.repeat(importance / of_right, sizes))
        cost = importance @ (np.log(total) - np.log(of_right)) + penalty / 2 * weights @ weights
        return cost, options.T @ slopes + penalty * weights

    best = minimize(loss, np.zeros(options.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    named = zip(vectorizer.feature_names_, best.tolist(), strict=True)
    return Weights({name: weight for name, weight in named if abs(weight) >= _NEGLIGIBLE})
