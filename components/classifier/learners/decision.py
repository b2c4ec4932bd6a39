"""Calibrates a learner's scores and decides on a class. Both are fitted on held-out training patients."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.metrics import f1_score, roc_curve

from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.components.classifier.study.settings import Threshold

# The slope stays above zero, so that calibration never reverses or erases a ranking.
LEAST_SLOPE = 1e-3
OFFSET_PENALTY = 0.05
RARITY_POWERS = (0.0, 0.25, 0.5, 0.75)
# What macro-F1 must gain before accuracy is traded for it.
WORTHWHILE_GAIN = 0.01


@dataclass
class Decision:
    """Platt scaling, widened to many classes by one slope and an offset for each class.

    The class decided on is that with the largest probability times its `favour`. With two classes this is a threshold.
    """

    slope: float
    offsets: Floats
    favour: Floats

    @classmethod
    def fit(cls, scores: Floats, labels: Integers, threshold: Threshold) -> Self:
        slopes, offsets = platt(scores[:, :, None], labels)
        decision = cls(float(slopes[0]), offsets, favour=np.ones(scores.shape[1]))
        if threshold != "likeliest" and len(np.unique(labels)) > 1:
            choose = _youden_favour if threshold == "youden" else _f1_favour
            decision.favour = choose(decision.probabilities(scores), labels)
        return decision

    def probabilities(self, scores: Floats) -> Floats:
        return np.asarray(softmax(self.slope * scores + self.offsets, axis=1))

    def classes(self, probabilities: Floats) -> Integers:
        return np.asarray(np.argmax(probabilities * self.favour, axis=1))

    @property
    def threshold(self) -> float | None:
        """The probability above which the second of two classes is decided on."""
        return float(self.favour[0] / self.favour.sum()) if len(self.favour) == 2 else None


def platt(scores: Floats, labels: Integers) -> tuple[Floats, Floats]:
    """Fits a slope for each model and an offset for each class. `scores` are by example, class and model."""
    _, class_count, model_count = scores.shape
    centred = scores - scores.mean(axis=1, keepdims=True)
    spreads = np.maximum(centred.std(axis=(0, 1)), 1e-6)
    scaled = centred / spreads
    # Platt's softened targets keep the slope finite when a few examples happen to separate.
    smoothing = (
        1 / (np.bincount(labels)[labels] + 2) if class_count == 2 else np.full(len(labels), 1 / (len(labels) + 2))
    )
    targets = np.repeat(smoothing[:, None] / (class_count - 1), class_count, axis=1)
    targets[np.arange(len(labels)), labels] = 1 - smoothing

    def loss(point: Floats) -> tuple[float, Floats]:
        slopes, offsets = np.split(point, [model_count])
        logs = log_softmax(scaled @ slopes + offsets, axis=1)
        errors = np.exp(logs) - targets
        gradient = np.append(np.tensordot(errors, scaled), errors.sum(axis=0) + 2 * OFFSET_PENALTY * offsets)
        return OFFSET_PENALTY * offsets @ offsets - (targets * logs).sum(), gradient

    start = np.append(np.ones(model_count), np.zeros(class_count))
    bounds = [(LEAST_SLOPE, None)] * model_count + [(None, None)] * class_count
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:model_count] / spreads, best[model_count:]


def _priors(labels: Integers, class_count: int) -> Floats:
    return np.asarray((np.bincount(labels, minlength=class_count) + 1) / (len(labels) + class_count))


def _youden_favour(probabilities: Floats, labels: Integers) -> Floats:
    """Returns the class weights with the best Youden's J or, for more than two classes, the best mean recall."""
    if probabilities.shape[1] > 2:
        return 1 / _priors(labels, probabilities.shape[1])
    false_rate, true_rate, cuts = roc_curve(labels, probabilities[:, 1], drop_intermediate=False)
    best = 1 + int(np.argmax((true_rate - false_rate)[1:]))
    threshold = cuts[best : best + 2].mean()
    return np.array([threshold, 1 - threshold])


def _f1_favour(probabilities: Floats, labels: Integers) -> Floats:
    """Returns the class weights that favour rare classes least while giving nearly the best macro-F1."""
    favours = [_priors(labels, probabilities.shape[1]) ** -power for power in RARITY_POWERS]
    f1s = [f1_score(labels, np.argmax(probabilities * favour, axis=1), average="macro") for favour in favours]
    return next(favour for favour, f1 in zip(favours, f1s, strict=True) if f1 >= max(f1s) - WORTHWHILE_GAIN)
