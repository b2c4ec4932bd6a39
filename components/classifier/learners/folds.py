"""Stratified splits in which all the examples of a patient fall on one side."""

import numpy as np

from ocpipe.components.classifier.arrays import Integers

TrainAndHeld = tuple[Integers, Integers]


def folds(labels: Integers, patients: Integers, count: int, seed: int) -> list[TrainAndHeld]:
    """Returns the rows to train on and to hold out, for each fold that has any."""
    fold = _patient_ranks(labels, patients, seed) % count
    return [(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]


def hold_out(labels: Integers, patients: Integers, share: float, seed: int) -> TrainAndHeld:
    """Holds out a `share` of the patients, with at least one from each stratum that has two or more."""
    ranks, strata = _patient_ranks(labels, patients, seed), _strata(labels, patients)
    held = np.zeros(len(labels), bool)
    for stratum in np.unique(strata):
        members = np.unique(ranks[strata == stratum])
        held |= np.isin(ranks, members[: min(max(round(share * len(members)), 1), len(members) - 1)])
    return np.flatnonzero(~held), np.flatnonzero(held)


def _strata(labels: Integers, patients: Integers) -> Integers:
    """Returns each example's stratum: the rank of the rarest class that its patient has."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    rarity = np.argsort(np.argsort(sizes, kind="stable"))[classes]
    rarest = np.full(patients.max() + 1, len(sizes))
    np.minimum.at(rarest, patients, rarity)
    return rarest[patients]


def _patient_ranks(labels: Integers, patients: Integers, seed: int) -> Integers:
    """Shuffles the patients within their strata, and returns the position of each example's patient."""
    size = patients.max() + 1
    random = np.random.default_rng(seed).permutation(size)[patients]
    return np.unique(_strata(labels, patients) * size + random, return_inverse=True)[1]
