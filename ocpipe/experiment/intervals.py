"""Confidence intervals for a model's measures, and for the difference between two models.

A bootstrap over patients gives each measure's variance. Its percentiles alone would be too narrow, for two reasons:

- With repeats or folds, a patient who is tested in one split trains the model of another. `variance_inflation` makes
  up for that.
- A few patients, or none of them wrong, leave the draws with little or no spread. So the variance is turned into an
  effective sample size, at most the actual one, and the interval is Clopper and Pearson's exact one for that size.
  This is Korn and Graubard's method for clustered samples.

`benchmarks/intervals.py` measures how often they cover.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import betaincinv, stdtrit

from ocpipe.bootstrap import draw_patients
from ocpipe.components.classifier.arrays import Floats, Integers
from ocpipe.experiment.measures import MEASURES, Predictions, measure, sample_sizes

# The share of intervals that may miss.
ALPHA = 0.05
# Every measure ends at 1. All start at 0 but Youden's J.
LOWEST = np.array([-1.0 if name == "youden_j" else 0.0 for name in MEASURES])
# The measures whose samples are the positives and the negatives.
SIDES = [list(MEASURES).index(name) for name in ("recall", "specificity")]
# A smaller variance is rounding.
NO_VARIANCE = 1e-20


class Estimate(NamedTuple):
    """The mean over the test sets, its 95% interval, and the SD between test sets. Each is NaN where there is none."""

    mean: float
    low: float
    high: float
    sd: float


class Difference(NamedTuple):
    """How far one model is ahead of another on the same patients, with its interval."""

    mean: float
    low: float
    high: float


@dataclass
class Bootstrap:
    """One model's measures, with a column for each of the `MEASURES`."""

    means: Floats
    sds: Floats
    # A row for each draw of patients.
    drawn: Floats
    effective_sizes: Floats
    # The degrees of freedom of the rarer side, positive or negative: by its examples, and by its patients.
    freedom: Floats

    @classmethod
    def of(cls, tests: Sequence[Predictions], patients: Integers, draws: int, seed: int) -> Self:
        """Models that are tested on the same patients with the same seed get the same draws."""
        pooled = _pooled(tests)
        with warnings.catch_warnings():
            # A draw may lack a class, which leaves some of its measures undefined.
            warnings.simplefilter("ignore", RuntimeWarning)
            points = np.vstack([measure(test, np.ones((1, len(test.rows)))) for test in tests])
            means, drawn = np.nanmean(points, axis=0), _draw(tests, patients, draws, seed)
            variances = np.nanvar(drawn, axis=0, ddof=1) * variance_inflation(tests, patients)
            by_variance = (means - LOWEST) * (1 - means) / variances
            sds = np.nanstd(points, axis=0, ddof=1)
        by_examples = sample_sizes(pooled, _once_each(pooled.rows))
        # Draws that all agree do not show how alike a patient's notes are, so each patient then counts once.
        by_patients = sample_sizes(pooled, _once_each(patients[pooled.rows]))
        sizes = np.where(variances > NO_VARIANCE, np.fmin(by_variance, by_examples), by_patients)
        rarer_side = np.array([by_examples[SIDES].min(), by_patients[SIDES].min()])
        return cls(means, sds, drawn, sizes, np.maximum(rarer_side - 1, 1))

    def estimates(self) -> dict[str, Estimate]:
        table = np.column_stack([self.means, *self._limits(ALPHA), self.sds])
        return {name: Estimate(*row) for name, row in zip(MEASURES, table.tolist(), strict=True)}

    def lead_over(self, other: Self, comparisons: int = 1) -> dict[str, Difference]:
        """Returns the paired differences, by Newcombe's method: it joins the two intervals with their correlation.

        The intervals hold for so many `comparisons` at once (Bonferroni).
        """
        alpha = ALPHA / comparisons
        (low, high), (other_low, other_high) = self._limits(alpha), other._limits(alpha)
        correlations = np.array([_correlation(*pair) for pair in zip(self.drawn.T, other.drawn.T, strict=True)])

        def margin(own: Floats, others: Floats) -> Floats:
            return np.asarray(np.sqrt(np.maximum(own**2 + others**2 - 2 * correlations * own * others, 0)))

        lead = self.means - other.means
        below = margin(self.means - low, other_high - other.means)
        above = margin(high - self.means, other.means - other_low)
        table = np.column_stack([lead, lead - below, lead + above])
        return {name: Difference(*row) for name, row in zip(MEASURES, table.tolist(), strict=True)}

    def _limits(self, alpha: float) -> tuple[Floats, Floats]:
        # A variance from few patients is itself uncertain, however many notes they have.
        by_examples, by_patients = stdtrit(self.freedom, 1 - alpha / 2)
        sizes = self.effective_sizes * (by_examples / by_patients) ** 2
        hits = np.clip((self.means - LOWEST) / (1 - LOWEST), 0, 1) * sizes
        misses = sizes - hits
        low = np.where(hits == 0, 0, betaincinv(hits, misses + 1, alpha / 2))
        high = np.where(misses == 0, 1, betaincinv(hits + 1, misses, 1 - alpha / 2))
        return LOWEST + (1 - LOWEST) * low, LOWEST + (1 - LOWEST) * high


def variance_inflation(tests: Sequence[Predictions], patients: Integers) -> float:
    """Returns how many times the bootstrap may understate the variance: 1 for one split, and 2 for cross-validation.

    If patients A and B resemble each other and share a label, A helps the model on B, and B helps another split's
    model on A. The bootstrap takes these for two pieces of luck, though they are one. With w(A, B) the number of splits
    that test A and train on B, the variance grows by the sum of w(A, B) w(B, A) over the sum of w(A, B)². That is
    reached on noise, and is an upper bound where a model has learned something, so intervals are then on the wide side.
    """
    tested, trained = np.zeros((2, len(tests), patients.max() + 1))
    for number, test in enumerate(tests):
        tested[number, patients[test.rows]] = trained[number, patients[test.trained_on]] = 1
    crossed = tested @ trained.T
    return 1 + float((crossed * crossed.T).sum() / max(((tested @ tested.T) * (trained @ trained.T)).sum(), 1))


def _draw(tests: Sequence[Predictions], patients: Integers, draws: int, seed: int) -> Floats:
    """A draw of patients holds for all test sets at once, so a patient who is tested twice is not counted as two."""
    tested = np.unique(patients[np.concatenate([test.rows for test in tests])])
    columns = [tested.searchsorted(patients[test.rows]) for test in tests]
    drawn = []
    for counts in draw_patients(len(tested), draws, seed):
        each = [measure(test, counts[:, own].astype(float)) for test, own in zip(tests, columns, strict=True)]
        drawn.append(np.nanmean(each, axis=0))
    return np.vstack(drawn)


def _pooled(tests: Sequence[Predictions]) -> Predictions:
    columns = zip(*((test.rows, test.truth, test.probabilities, test.decided) for test in tests), strict=True)
    return Predictions(*map(np.concatenate, columns))


def _once_each(owners: Integers) -> Floats:
    """Returns weights that add up to 1 for each owner."""
    return np.asarray(1 / np.bincount(owners)[owners])


def _correlation(first: Floats, second: Floats) -> float:
    """Returns 0 where either has no spread."""
    pairs = np.array([first, second])[:, ~np.isnan(first + second)]
    return float(np.corrcoef(pairs)[0, 1]) if pairs.size and pairs.var(axis=1).min() > NO_VARIANCE else 0.0
