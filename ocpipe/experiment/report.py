"""Writes a study's page and its tables. Neither quotes a note, though the strongest features are words from notes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2
import numpy as np

import ocpipe
from ocpipe.components.classifier.cohort import UNLABELLED, Cohort
from ocpipe.components.classifier.features import Bag
from ocpipe.components.classifier.study import Study
from ocpipe.experiment import plots
from ocpipe.experiment.measures import MEASURES, Estimate
from ocpipe.experiment.results import Result, summarise
from ocpipe.experiment.trials import BASELINE, Trial
from ocpipe.pipeline.formats.tables.safe_csv import write_csv

PAGE = "report.html"
TIMES = ("seconds", "cpu_seconds", "feature_cpu_seconds")
PRINTED_MODELS = 10
NO_KEYWORD = "Notes without a keyword, whose window is empty"


def write_report(cohort: Cohort, study: Study, trials: list[Trial], notices: Counter[str], folder: Path) -> str:
    """Gives a summary to print."""
    results = summarise(cohort, study, trials)
    tested = {kind: group for (part, kind), group in results.items() if part == "test"}
    trained = tested[cohort.train_on]
    _write_tables(cohort, [result for group in results.values() for result in group], trained, trials, folder)
    length_auc = next(result for result in trained if result.model == BASELINE).estimates["auc"]
    bags = [feature for feature in study.features if isinstance(feature, Bag)]
    records = [record for example in cohort.examples for record in example.records]
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["figure"] = _figure
    page = environment.from_string(Path(__file__).with_name(PAGE).read_text(encoding="utf-8")).render(
        version=ocpipe.__version__,
        study=study,
        cohort=cohort,
        sizes={
            kind: np.bincount(y[y != UNLABELLED], minlength=len(cohort.classes)) for kind, y in cohort.labels.items()
        },
        notices=+notices + Counter(NO_KEYWORD for record in records for w in record["windows"] if not w["keyword"]),
        agreement=_agreement(cohort),
        concept_names={m["cui"]: m["name"] for record in records for m in record["mentions"] if m["name"]},
        measures=MEASURES,
        baseline=BASELINE,
        length_auc=length_auc,
        results=results,
        tested=tested,
        trained=trained,
        plots=plots,
        training_curves=plots.training_curves(trained),
        scatter=plots.svd_scatter(cohort, bags[0] if bags else Bag(min_df=2), trials[0].split.train),
    )
    (folder / PAGE).write_text(page, encoding="utf-8")
    return "\n".join([f"Trained on the {cohort.train_on} labels.", *_summary(tested), f"Report: {folder / PAGE}"])


def _figure(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.3f}"


def _agreement(cohort: Cohort) -> tuple[int, int] | None:
    """On how many examples the weak and the true label agree, of those that have both."""
    if len(cohort.labels) < 2:
        return None
    true, weak = cohort.labels.values()
    both = (true != UNLABELLED) & (weak != UNLABELLED)
    return int((true == weak)[both].sum()), int(both.sum())


def _summary(tested: dict[str, list[Result]]) -> Iterator[str]:
    for kind, group in tested.items():
        width = max(len(result.model) for result in group)
        yield f"{f'Against {kind} labels':<{width + 2}}  AUC (95% interval), F1"
        for place, result in enumerate(group):
            if place < PRINTED_MODELS or result.model == BASELINE:
                auc, low, high, f1 = map(_figure, (*result.estimates["auc"][:3], result.estimates["f1"].mean))
                yield f"  {result.model:<{max(width, 17)}}  {auc} ({low}-{high}), {f1}"


def _write_tables(
    cohort: Cohort, results: list[Result], trained: list[Result], trials: Sequence[Trial], folder: Path
) -> None:
    figures = [name + ("" if field == "mean" else f"_{field}") for name in MEASURES for field in Estimate._fields]
    write_csv(
        folder / "results.csv",
        ["model", "part", "labels", "splits", "examples", *figures, *TIMES, "chosen"],
        (
            [r.model, r.part, r.labels, len(r.tests), r.example_count]
            + [None if math.isnan(value) else round(value, 4) for name in MEASURES for value in r.estimates[name]]
            + [*(round(r.mean(time), 3) for time in TIMES), r.chosen]
            for r in results
        ),
    )
    write_csv(
        folder / "predictions.csv",
        ["model", "repeat", "fold", "id", *(f"{kind}_label" for kind in cohort.labels), "predicted", "threshold"]
        + [f"probability_{name}" for name in cohort.classes],
        (row for trial in trials if trial.split.part == "test" for row in _prediction_rows(cohort, trial)),
    )
    write_csv(
        folder / "errors.csv",
        ["model", "labels", "id", "note_ids", "label", "predicted", "probability_of_label"],
        (
            [r.model, r.labels, e.name, " ".join(e.note_ids), e.truth, e.decided, round(e.probability, 4)]
            for r in results
            if r.part == "test"
            for e in r.errors
        ),
    )
    write_csv(
        folder / "features.csv",
        ["model", "class", "feature", "weight"],
        ([r.model, name, f, round(w, 4)] for r in trained for name, pairs in r.strongest.items() for f, w in pairs),
    )


def _prediction_rows(cohort: Cohort, trial: Trial) -> Iterator[list[object]]:
    names = [*cohort.classes, ""]  # the last is what UNLABELLED indexes
    threshold = trial.threshold and round(trial.threshold, 6)
    for row, decided, each in zip(trial.split.test, trial.decided, trial.probabilities.round(6).tolist(), strict=True):
        labels = [names[labels[row]] for labels in cohort.labels.values()]
        yield [
            trial.model,
            trial.split.repeat,
            trial.split.fold,
            cohort.examples[row].name,
            *labels,
            names[decided],
            threshold,
            *each,
        ]
