"""Writes a study's page and its tables. Neither quotes a note, though the strongest features are words from notes."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ocpipe.components.classifier.cohort.building import Cohort
from ocpipe.components.classifier.cohort.classes import UNLABELLED
from ocpipe.components.classifier.study.features import BagSettings
from ocpipe.components.classifier.study.settings import Study
from ocpipe.experiment import plots
from ocpipe.experiment.conclusions import conclusions, describe_task, length_warning
from ocpipe.experiment.measures import MEASURES
from ocpipe.experiment.results import Result, summarise
from ocpipe.experiment.tables import write_tables
from ocpipe.experiment.trials import BASELINE, Trial
from ocpipe.pipeline.errors import counted
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.version import __version__

PAGE = "report.html"
PRINTED_MODELS = 10


def write_report(cohort: Cohort, study: Study, trials: list[Trial], folder: Path) -> str:
    """Writes the page and the tables, and returns a summary to print."""
    results = summarise(cohort, study, trials)
    write_tables(cohort, study, [result for group in results.values() for result in group], folder)
    tested = {kind: group for (part, kind), group in results.items() if part == "test"}
    trained = tested[cohort.train_on]
    # The true labels come first, where there are any.
    foremost = next(iter(tested.values()))
    warnings = list(length_warning(foremost))
    bags = [feature for feature in study.term_features if isinstance(feature, BagSettings)]
    page = render(
        __package__,
        PAGE,
        version=__version__,
        study=study,
        cohort=cohort,
        warnings=cohort.warnings + warnings,
        notices=+cohort.notices,
        sizes={
            kind: np.bincount(y[y != UNLABELLED], minlength=len(cohort.classes)) for kind, y in cohort.labels.items()
        },
        agreement=_agreement(cohort),
        measures=MEASURES,
        baseline=BASELINE,
        results=results,
        tested=tested,
        trained=trained,
        plots=plots,
        colours=plots.model_colours(foremost),
        task=describe_task(study),
        conclusions={kind: list(conclusions(group)) for kind, group in tested.items()},
        scatter=list(plots.svd_scatter(cohort, bags[0] if bags else BagSettings(min_df=2), trials[0].split.train)),
        figure=_figure,
        counted=counted,
    )
    (folder / PAGE).write_text(page, encoding="utf-8")
    return "\n".join([*_summary(cohort, study, tested), *warnings, f"Report: {folder / PAGE}"])


def _figure(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.3f}"


def _agreement(cohort: Cohort) -> NDArray[np.bool_]:
    """Returns, for each example that has both a weak and a true label, whether they are the same."""
    if len(cohort.labels) < 2:
        return np.zeros(0, bool)
    true, weak = cohort.labels.values()
    return np.asarray((true == weak)[(true != UNLABELLED) & (weak != UNLABELLED)])


def _summary(cohort: Cohort, study: Study, tested: dict[str, list[Result]]) -> Iterator[str]:
    classes = cohort.classes
    scored = f"F1 is that of the class '{classes[1]}'" if len(classes) == 2 else "figures are means over the classes"
    yield f"{counted(len(cohort.examples), study.unit)}, trained on the {cohort.train_on} labels; {scored}."
    if study.task:
        yield describe_task(study)
    for kind, group in tested.items():
        shown = [result for place, result in enumerate(group) if place < PRINTED_MODELS or result.model == BASELINE]
        rows = [(f"Against {kind} labels", "AUC (95% interval)", "F1")]
        for result in shown:
            auc, low, high, _ = map(_figure, result.estimates["auc"])
            rows.append((f"  {result.model}", f"{auc} ({low}-{high})", _figure(result.estimates["f1"].mean)))
        width = max(len(row[0]) for row in rows)
        yield from (f"{model:<{width}}  {auc:<19}  {f1}" for model, auc, f1 in rows)
        if len(group) > len(shown):
            yield f"  and {len(group) - len(shown)} more"
        yield from conclusions(group)
