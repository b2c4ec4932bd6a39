"""A study's CSV files."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.classes import UNLABELLED
from ocpipe.components.classifier.study.settings import Study
from ocpipe.experiment.intervals import Estimate
from ocpipe.experiment.measures import MEASURES
from ocpipe.experiment.results import Result
from ocpipe.pipeline.formats.tables.safe_csv import write_csv

TIMES = ("seconds", "cpu_seconds", "feature_cpu_seconds")
BEHIND_BEST = ("auc_behind_best", "auc_behind_best_low", "auc_behind_best_high")
DIGITS = 4
PROBABILITY_DIGITS = 6

# Each table yields its header first.
Rows = Iterator[list[object]]


def write_tables(cohort: Cohort, study: Study, results: Sequence[Result], folder: Path) -> None:
    tested = [result for result in results if result.part == "test"]
    each_model = [result for result in tested if result.labels == cohort.train_on]
    tables = {
        "results.csv": _results(study, results),
        "predictions.csv": _predictions(cohort, each_model),
        "errors.csv": _errors(tested),
        "features.csv": _features(each_model),
    }
    for name, rows in tables.items():
        write_csv(folder / name, map(str, next(rows)), rows)


def _results(study: Study, results: Sequence[Result]) -> Rows:
    names = [name if field == "mean" else f"{name}_{field}" for name in MEASURES for field in Estimate._fields]
    yield ["model", "part", "labels", "splits", "examples", *names, *TIMES, "chosen", *BEHIND_BEST, "task"]
    for result in results:
        sizes = [len(result.tests), len(result.tested_rows)]
        figures = [_rounded(figure) for name in MEASURES for figure in result.estimates[name]]
        behind = map(_rounded, result.behind_best or [math.nan] * len(BEHIND_BEST))
        times = [round(result.mean(time), 3) for time in TIMES]
        yield [result.model, result.part, result.labels, *sizes, *figures, *times, result.chosen, *behind, study.task]


def _rounded(figure: float) -> float | None:
    return None if math.isnan(figure) else round(figure, DIGITS)


def _predictions(cohort: Cohort, results: Sequence[Result]) -> Rows:
    kinds, probabilities = [f"{kind}_label" for kind in cohort.labels], [f"probability_{c}" for c in cohort.classes]
    yield ["model", "repeat", "fold", "id", "patient_id", *kinds, "predicted", "threshold", *probabilities]
    names = dict(enumerate(cohort.classes)) | {UNLABELLED: ""}
    for trial in (trial for result in results for trial in result.trials):
        split, threshold = trial.split, trial.threshold and round(trial.threshold, PROBABILITY_DIGITS)
        rounded = trial.probabilities.round(PROBABILITY_DIGITS).tolist()
        for row, decided, each in zip(split.test, trial.decided, rounded, strict=True):
            example, labels = cohort.examples[row], [names[labels[row]] for labels in cohort.labels.values()]
            ids = [example.name, example.notes[0].patient_id]
            yield [trial.model, split.repeat, split.fold, *ids, *labels, names[decided], threshold, *each]


def _errors(results: Sequence[Result]) -> Rows:
    yield ["model", "labels", "id", "note_ids", "label", "predicted", "probability_of_label"]
    for result in results:
        for name, note_ids, truth, decided, probability in result.errors:
            yield [result.model, result.labels, name, " ".join(note_ids), truth, decided, round(probability, DIGITS)]


def _features(results: Sequence[Result]) -> Rows:
    yield ["model", "class", "feature", "weight"]
    for result in results:
        for name, features in result.strongest.items():
            yield from ([result.model, name, feature, round(weight, DIGITS)] for feature, weight in features)
