"""What a study's figures show, in sentences for the page and the terminal."""

from collections.abc import Iterator, Sequence

from ocpipe.components.classifier.study.settings import Study
from ocpipe.experiment.results import Result
from ocpipe.experiment.trials import BASELINE

MODELS_NAMED = 4


def describe_task(study: Study) -> str:
    """Says whether the figures are those of foretelling the label or of reading it."""
    if study.task == "detection":
        return "This is detection, not prediction: the notes that were read may report the label itself."
    if study.timeline.landmark_days:
        return f"This is prediction, from the notes before day {study.timeline.landmark_days} of every patient alike."
    return "This is prediction, from the notes before each patient's cut-off date."


def conclusions(ranked: Sequence[Result]) -> Iterator[str]:
    """Says whether the best model's lead is real, and whether it beats the length of the notes."""
    best, *rest = ranked
    rivals = [result for result in rest if result.model != BASELINE]
    baseline = next(result for result in ranked if result.model == BASELINE)
    if best is baseline:
        yield "No model has a higher AUC than the length of the notes alone gives."
        return
    if level := [result for result in rivals if not result.surely_behind]:
        yield (
            f"{best.model} has the highest AUC, but its lead may be chance: it is {_lead(level[0])} ahead of "
            f"{level[0].model}. These patients cannot tell it from {_listed(level, len(rivals))}."
        )
    elif rivals:
        yield (
            f"{best.model} has the highest AUC, and its lead is real: it is {_lead(rivals[0])} ahead of "
            f"the next model, {rivals[0].model}."
        )
    if baseline.surely_behind:
        yield f"{best.model} beats the length of the notes alone, by an AUC of {_lead(baseline)}."
    else:
        yield f"{best.model} is not shown to beat the length of the notes alone: it is {_lead(baseline)} ahead."


def length_warning(ranked: Sequence[Result]) -> Iterator[str]:
    auc = next(result for result in ranked if result.model == BASELINE).estimates["auc"]
    if auc.low > 0.5:
        yield f"Length alone predicts the label, with an AUC of {auc.mean:.3f}. Judge the models against that."


def _lead(result: Result) -> str:
    assert result.behind_best
    return "{:.3f} ({:.3f} to {:.3f})".format(*result.behind_best)


def _listed(results: Sequence[Result], others: int) -> str:
    if len(results) > MODELS_NAMED:
        return f"{'any' if len(results) == others else len(results)} of the {others} other models"
    *first, last = (result.model for result in results)
    return f"{', '.join(first)} or {last}" if first else last
