"""Stratified splits in which all the examples of a patient fall on one side."""

import numpy as np

from ocpipe.components.classifier.arrays import Integers

TrainAndHeld = tuple[Integers, Integers]


def folds(labels: Integers, patients: Integers, count: int, seed: int) -> list[TrainAndHeld]:
    """The rows to train on and to hold out, for each fold that has any."""
    fold = _patient_ranks(labels, patients, seed) % count
    return [(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]


def hold_out(labels: Integers, patients: Integers, share: float, seed: int) -> TrainAndHeld:
    """The rows to train on, and those of a `share` of the patients, with one at least from each stratum of two."""
    ranks, strata = _patient_ranks(labels, patients, seed), _strata(labels, patients)
    held = np.zeros(len(labels), bool)
    for stratum in np.unique(strata):
        members = np.unique(ranks[strata == stratum])
        held |= np.isin(ranks, members[: min(max(round(share * len(members)), 1), len(members) - 1)])
    return np.flatnonzero(~held), np.flatnonzero(held)


def _strata(labels: Integers, patients: Integers) -> Integers:
    """For each example, the rarest class that its patient has, as a rank."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    rarity = np.argsort(np.argsort(sizes, kind="stable"))[classes]
    rarest = np.full(patients.max() + 1, len(sizes))
    np.minimum.at(rarest, patients, rarity)
    return rarest[patients]


def _patient_ranks(labels: Integers, patients: Integers, seed: int) -> Integers:
    """For each example, its patient's place in a line that is sorted by stratum and otherwise random."""
    size = patients.max() + 1
    lots = np.random.default_rng(seed).permutation(size)[patients]
    return np.unique(_strata(labels, patients) * size + lots, return_inverse=True)[1]
