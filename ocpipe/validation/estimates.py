"""A share or a median in a cohort, with its 95% interval, from a stratified sample of its patients.

Without weights, and with one cell for each patient, the interval of a share is Clopper and Pearson's. That is a
quantile of the sample's own Dirichlet distribution after one more failure, for the lower limit, or one more success.
Here each stratum has such a distribution over its patients, and the further one joins the heaviest stratum in which it
can occur, as in Fay and Feuer's interval for weighted rates (Statistics in Medicine 16, 1997). A heavy stratum in which
no miss was found still widens the interval, which a bootstrap or a normal approximation would not do.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

_TAIL = 0.025
_DRAWS = 4000
# Even the whole range of five values misses the median more often than one time in twenty.
_FEWEST_FOR_A_MEDIAN = 6


class Estimate(NamedTuple):
    """`hits` and `cases` are the sample's own, unweighted. A median has no `hits`, and of few values no limits."""

    value: float
    low: float | None
    high: float | None
    cases: int
    hits: int | None = None


class Stratum(NamedTuple):
    """`size` counts the cohort's patients in it. `patients` counts the sampled ones by their (successes, failures)."""

    size: int
    patients: Counter[tuple[int, int]]
    can_succeed: bool = True
    can_fail: bool = True

    @property
    def weight(self) -> float:
        return self.size / self.patients.total()

    @property
    def totals(self) -> NDArray[np.float64]:
        """The successes and the failures in the sample."""
        return np.asarray(np.array(list(self.patients.values())) @ np.array(list(self.patients)), dtype=float)


def share(strata: Sequence[Stratum]) -> Estimate | None:
    """Returns None where the sample has no case at all."""
    hits, misses = map(int, sum((each.totals for each in strata), np.zeros(2)))
    if not hits + misses:
        return None
    weighted = sum((each.weight * each.totals for each in strata), np.zeros(2))
    if len(strata) == 1 and max(map(sum, strata[0].patients)) == 1:
        low = betaincinv(hits, misses + 1, _TAIL) if hits else 0.0
        high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1.0
    else:
        low = _limit(strata, [each for each in strata if each.can_fail], (0, 1), _TAIL)
        high = _limit(strata, [each for each in strata if each.can_succeed], (1, 0), 1 - _TAIL)
    value = float(weighted[0] / weighted.sum())
    return Estimate(value, min(float(low), value), max(float(high), value), hits + misses, hits)


def _limit(strata: Sequence[Stratum], possible: Collection[Stratum], further: tuple[int, int], at: float) -> float:
    heaviest = max(possible or strata, key=lambda each: each.weight)
    random, totals = np.random.default_rng(0), np.zeros((_DRAWS, 2))
    for stratum in strata:
        patients = stratum.patients + Counter([further] if stratum is heaviest else [])
        kinds = sorted(patients)
        totals += stratum.size * random.dirichlet([patients[kind] for kind in kinds], _DRAWS) @ np.array(kinds)
    return float(np.quantile(totals[:, 0] / totals.sum(axis=1), at))


def median(values: Mapping[str, Sequence[float]], weights: Mapping[str, float]) -> Estimate | None:
    """Takes the values and a patient's weight by stratum. The interval is Woodruff's, at Kish's effective size."""
    pairs = sorted((value, weights[stratum]) for stratum, own in values.items() for value in own)
    if not pairs:
        return None
    ordered, weight = np.array(pairs).T
    below = np.cumsum(weight) / weight.sum()
    size = weight.sum() ** 2 / (weight**2).sum()
    margin = 0.5 - betaincinv(size / 2, size / 2 + 1, _TAIL)

    def quantile(at: float, side: float = 0) -> float:
        return float(ordered[min(np.searchsorted(below, at + side), len(ordered) - 1)])

    middle = (quantile(0.5, -1e-9) + quantile(0.5, 1e-9)) / 2
    if size < _FEWEST_FOR_A_MEDIAN:
        return Estimate(middle, None, None, len(pairs))
    return Estimate(middle, quantile(0.5 - margin), quantile(0.5 + margin), len(pairs))
