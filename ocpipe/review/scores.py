"""Precision, recall and F1 of frames, micro-averaged, with bootstrap intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ocpipe.bootstrap import draw_patients, interval
from ocpipe.review.matching import Trial, Verdict, judge, judge_modalities, marks_of, modality_marks

_RESAMPLES = 1000
_ORDER = ("triggers", "with modality", "elements")


class Row(NamedTuple):
    """What a score is taken over: triggers, those with their modality, or elements. An empty frame or role is all."""

    of: str
    frame: str = ""
    role: str = ""


class Figure(NamedTuple):
    """A percentage with its 95% interval, which a single patient cannot give."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, value: float, low: float, high: float) -> "Figure":
        return cls(value, None, None) if np.isnan(low) else cls(value, low, high)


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


def score(trials: Iterable[Trial], overlapping: bool = False) -> dict[Row, Score]:
    verdicts = [_verdicts(notes.values(), overlapping) for notes in by_patient(trials)]
    distinct = {Row("triggers"), Row("elements")}.union(*map(_rows, set().union(*verdicts)))
    rows = sorted(distinct, key=lambda row: (_ORDER.index(row.of), bool(row.role), row.frame, row.role))
    counts = _counts(verdicts, rows)
    totals = counts.sum(axis=0)
    figures = np.stack([np.nan_to_num(_measures(totals)), *_interval(counts)], -1)
    scores = {}
    for row, measures, total in zip(rows, figures.tolist(), totals.tolist(), strict=True):
        precision, recall, f1 = (Figure.of(*measure) for measure in measures)
        scores[row] = Score(precision, recall, f1, *map(int, total))
    return scores


def _verdicts(notes: Iterable[list[Trial]], overlapping: bool) -> Counter[Verdict]:
    verdicts: Counter[Verdict] = Counter()
    for trials in notes:
        gold = [frame for trial in trials for frame in trial.gold.frames]
        said = [frame for trial in trials for frame in trial.said]
        verdicts.update(judge(marks_of(gold), marks_of(said), overlapping))
        verdicts.update(judge_modalities(modality_marks(gold), modality_marks(said), overlapping))
    return verdicts


def _rows(verdict: Verdict) -> set[Row]:
    return {Row(verdict.of, frame, role) for frame in ("", verdict.frame) for role in ("", verdict.role)}


def _counts(verdicts: list[Counter[Verdict]], rows: list[Row]) -> NDArray[np.float64]:
    """For each patient and row: gold, said and right."""
    numbers = {row: number for number, row in enumerate(rows)}
    counts = np.zeros((len(verdicts), len(rows), 3))
    for of_patient, counted in zip(counts, verdicts, strict=True):
        for verdict, count in counted.items():
            sides = (verdict.gold, verdict.said, verdict.gold and verdict.said)
            of_patient[[numbers[row] for row in _rows(verdict)]] += [count * side for side in sides]
    return counts


def _measures(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """Precision, recall and F1 in place of gold, said and right. NaN where there is nothing to divide by."""
    gold, said, right = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore"):
        return np.stack([100 * right / said, 100 * right / gold, 200 * right / (gold + said)], -1)


def _interval(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    if len(counts) < 2:
        return np.full((2, *counts.shape[1:]), np.nan)
    drawn = [np.tensordot(times, counts, 1) for times in draw_patients(len(counts), _RESAMPLES, seed=0)]
    return interval(_measures(np.concatenate(drawn)))
