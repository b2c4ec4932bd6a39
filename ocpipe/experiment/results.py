"""Sums up the trials of each model: its measures, its errors, and how it compares with the best."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, mode
from typing import NamedTuple

import numpy as np

from ocpipe.components.classifier.arrays import Integers
from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.classes import UNLABELLED
from ocpipe.components.classifier.study.settings import Study
from ocpipe.experiment.intervals import Bootstrap, Difference, Estimate
from ocpipe.experiment.measures import Predictions
from ocpipe.experiment.trials import BASELINE, Trial

WORST = 10
STRONGEST = 12


class Error(NamedTuple):
    """`probability` is what the model gave the right class, on average over the test sets where it was wrong."""

    name: str
    note_ids: list[str]
    truth: str
    decided: str
    probability: float


@dataclass
class Result:
    """One model against one kind of label, on the test or the validation splits."""

    model: str
    part: str
    labels: str
    cohort: Cohort
    trials: list[Trial]
    tests: list[Predictions]
    bootstrap: Bootstrap
    # How far the AUC of the best model lies above this one's. The best model itself has none.
    behind_best: Difference | None = None

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        return self.bootstrap.estimates()

    @property
    def surely_behind(self) -> bool:
        return self.behind_best is not None and self.behind_best.low > 0

    @cached_property
    def tested_rows(self) -> Integers:
        return np.unique(np.concatenate([test.rows for test in self.tests]))

    def mean(self, quantity: str) -> float:
        return fmean(getattr(trial, quantity) for trial in self.trials)

    @property
    def chosen(self) -> str:
        """The value of each searched setting that was chosen most often."""
        names = self.trials[0].chosen
        return ", ".join(f"{name} {mode(trial.chosen[name] for trial in self.trials)}" for name in names)

    @cached_property
    def confusion(self) -> Integers:
        counts = np.zeros((len(self.cohort.classes),) * 2, int)
        for test in self.tests:
            np.add.at(counts, (test.truth, test.decided), 1)
        return counts

    @cached_property
    def errors(self) -> list[Error]:
        wrong: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
        for test in self.tests:
            for at in np.flatnonzero(test.truth != test.decided):
                wrong[test.rows[at]].append((test.probabilities[at, test.truth[at]], test.decided[at]))
        errors, classes, truth = [], self.cohort.classes, self.cohort.labels[self.labels]
        for row, predictions in wrong.items():
            example, (_, worst) = self.cohort.examples[row], min(predictions)
            note_ids = [note.note_id for note in example.notes]
            probability = fmean(probability for probability, _ in predictions)
            errors.append(Error(example.name, note_ids, classes[truth[row]], classes[worst], probability))
        # Each class gets its share of the list, or the misses of a rare one would fill it.
        errors.sort(key=lambda error: error.probability)
        share = max(WORST // len(classes), 2)
        return [error for name in classes for error in [e for e in errors if e.truth == name][:share]]

    @cached_property
    def strongest(self) -> dict[str, list[tuple[str, float]]]:
        """The features with the largest mean weight over the splits, for each class."""
        totals: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for trial in self.trials:
            for name, weights in trial.strongest.items():
                for feature, weight in weights.items():
                    totals[name][feature] += weight / len(self.trials)
        return {
            name: sorted(weights.items(), key=lambda pair: -pair[1])[:STRONGEST] for name, weights in totals.items()
        }


def summarise(cohort: Cohort, study: Study, trials: list[Trial]) -> dict[tuple[str, str], list[Result]]:
    """Returns the results by part and kind of label, each list from the highest AUC down."""
    grouped: defaultdict[tuple[str, str], list[Trial]] = defaultdict(list)
    for trial in trials:
        grouped[trial.split.part, trial.model].append(trial)
    results: defaultdict[tuple[str, str], list[Result]] = defaultdict(list)
    for (part, model), group in grouped.items():
        for kind, labels in cohort.labels.items():
            if tests := [test for trial in group if len((test := _predictions(trial, labels)).rows)]:
                bootstrap = Bootstrap.of(tests, cohort.patients, study.evaluation.bootstrap, study.seed)
                results[part, kind].append(Result(model, part, kind, cohort, group, tests, bootstrap))
    for ranked in results.values():
        ranked.sort(key=lambda result: -np.nan_to_num(result.estimates["auc"].mean))
        for result in ranked[1:]:
            # The figures pick the pair, so every pair that they could have picked counts. The baseline is fixed.
            pairs = len(ranked) - 1 if result.model == BASELINE else math.comb(len(ranked), 2)
            result.behind_best = ranked[0].bootstrap.lead_over(result.bootstrap, pairs)["auc"]
    return dict(results)


def _predictions(trial: Trial, labels: Integers) -> Predictions:
    """Returns what the model said of the test examples that have one of these labels."""
    known = labels[trial.split.test] != UNLABELLED
    rows = trial.split.test[known]
    return Predictions(rows, labels[rows], trial.probabilities[known], trial.decided[known], trial.split.train)
