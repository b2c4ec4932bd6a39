"""Precision, recall and F1 of frames, micro-averaged, with bootstrap intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ocpipe.review.matching import Trial, Verdict, judge, marks_of

RESAMPLES = 1000
_PERCENTILES = (2.5, 97.5)


class Row(NamedTuple):
    """What a score is taken over: `of` is triggers or elements, and an empty frame or role means all."""

    of: str
    frame: str = ""
    role: str = ""


class Figure(NamedTuple):
    """A percentage with its 95% interval, which a single patient cannot give."""

    value: float
    low: float | None
    high: float | None


class Score(NamedTuple):
    precision: Figure
    recall: Figure
    f1: Figure
    gold: int
    said: int
    right: int


def by_patient(trials: Iterable[Trial]) -> list[dict[str, list[Trial]]]:
    """Each patient's trials, by note."""
    patients: defaultdict[str, defaultdict[str, list[Trial]]] = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        patients[trial.gold.patient][trial.gold.note_id].append(trial)
    return [patients[key] for key in sorted(patients)]


def score(trials: Iterable[Trial], overlapping: bool = False, seed: int = 0) -> dict[Row, Score]:
    """The intervals resample whole patients, since the passages of one are not independent."""
    verdicts = [_verdicts(notes.values(), overlapping) for notes in by_patient(trials)]
    rows = {Row("triggers"), Row("elements")}.union(*map(_rows, set().union(*verdicts)))
    order = sorted(rows, key=lambda row: (row.of != "triggers", bool(row.role), row.frame, row.role))
    counts = _counts(verdicts, {row: number for number, row in enumerate(order)})
    totals = np.asarray(counts.sum(axis=1)).reshape(-1, 3)
    values = _measures(totals).tolist()
    intervals = _intervals(counts, seed)
    scores = {}
    for number, row in enumerate(order):
        precision, recall, f1 = (Figure(values[number][k], *intervals[number][k]) for k in range(3))
        scores[row] = Score(precision, recall, f1, *map(int, totals[number]))
    return scores


def _verdicts(notes: Iterable[list[Trial]], overlapping: bool) -> Counter[Verdict]:
    verdicts: Counter[Verdict] = Counter()
    for trials in notes:
        gold = marks_of(frame for trial in trials for frame in trial.gold.frames)
        verdicts.update(judge(gold, marks_of(frame for trial in trials for frame in trial.said), overlapping))
    return verdicts


def _rows(verdict: Verdict) -> list[Row]:
    if verdict.role is None:
        return [Row("triggers"), Row("triggers", verdict.frame)]
    return [Row("elements", frame, role) for frame in ("", verdict.frame) for role in ("", verdict.role)]


def _counts(verdicts: list[Counter[Verdict]], numbers: dict[Row, int]) -> sparse.csr_array:
    """A column for each patient, and for each row three lines: gold, said and right."""
    lines: list[int] = []
    columns, counts = [], []
    for patient, counted in enumerate(verdicts):
        for verdict, count in counted.items():
            for row in _rows(verdict):
                lines += range(3 * numbers[row], 3 * numbers[row] + 3)
                columns += [patient] * 3
                counts += [count * verdict.gold, count * verdict.said, count * (verdict.gold and verdict.said)]
    return sparse.csr_array((counts, (lines, columns)), shape=(3 * len(numbers), len(verdicts)), dtype=np.float64)


def _measures(counts: NDArray[np.float64], undefined: float = 0.0) -> NDArray[np.float64]:
    gold, said, right = np.moveaxis(counts, -1, 0)
    bases = np.stack([said, gold, (gold + said) / 2], -1)
    measures: NDArray[np.float64] = np.full(bases.shape, undefined)
    np.divide(100 * right[..., None], bases, out=measures, where=bases > 0)
    return measures


def _intervals(counts: sparse.csr_array, seed: int) -> list[list[tuple[float | None, float | None]]]:
    """A resample that lacks a rare role says nothing of that role, and is passed over."""
    lines, patients = counts.shape
    if patients < 2:
        return [[(None, None)] * 3] * (lines // 3)
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(patients, size=patients), minlength=patients) for _ in range(RESAMPLES))
    resampled = _measures(np.stack([counts @ draw for draw in draws]).reshape(RESAMPLES, -1, 3), undefined=np.nan)
    return [[_interval(values[~np.isnan(values)]) for values in row] for row in np.moveaxis(resampled, 0, -1)]


def _interval(values: NDArray[np.float64]) -> tuple[float | None, float | None]:
    low, high = np.percentile(values, _PERCENTILES).tolist() if len(values) else (None, None)
    return low, high
