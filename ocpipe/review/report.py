"""An evaluation, as text to read and as rows for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ocpipe.review.evaluation import Evaluation, Setting
from ocpipe.review.matching import Trial
from ocpipe.review.scores import Score, by_patient

SCORE_COLUMNS = (
    *("setting", "match", "of", "frame", "role"),
    *(measure + part for measure in ("precision", "recall", "f1") for part in ("", "_low", "_high")),
    *("gold", "said", "right"),
)
_FEW = 20  # cases or patients, below which a bootstrap interval is too narrow
_HEADINGS = f"{'P':>7}{'R':>7}{'F1':>7}{'F1 95%':>13}"


def describe(evaluation: Evaluation) -> Iterator[str]:
    for setting in (evaluation.end_to_end, evaluation.given_triggers):
        yield from _table(setting)
        yield ""
    yield f"* Fewer than {_FEW} gold cases: too few to measure, whatever the interval says."
    yield _sizes(evaluation.trials)
    for of in ("trigger", "element"):
        kinds = Counter(mistake.kind for mistake in evaluation.mistakes if mistake.of == of).most_common()
        yield f"{of.capitalize()} errors: {', '.join(f'{count:,} {kind}' for kind, count in kinds) or 'none'}."


def score_rows(evaluation: Evaluation) -> Iterator[tuple[object, ...]]:
    for setting in (evaluation.end_to_end, evaluation.given_triggers):
        for match, scores in (("exact", setting.exact), ("overlapping", setting.overlapping)):
            for row, scored in scores.items():
                figures = (*scored.precision, *scored.recall, *scored.f1)
                rounded = (figure and round(figure, 2) for figure in figures)
                yield setting.name, match, *row, *rounded, scored.gold, scored.said, scored.right


def _table(setting: Setting) -> Iterator[str]:
    """By frame and by role. Each role of each frame is left to `score_rows`."""
    names = {row: " ".join(filter(None, row)) for row in setting.exact if not (row.frame and row.role)}
    width = max(map(len, (setting.name, *names.values())))
    yield f"{setting.name:{width}}{'exact':>7}{'':27}{'overlapping':>17}"
    yield f"{'':{width}}{_HEADINGS}{_HEADINGS}{'gold':>8}"
    for row, name in names.items():
        exact, overlapping = setting.exact[row], setting.overlapping[row]
        yield f"{name:{width}}{_cells(exact)}{_cells(overlapping)}{exact.gold:8}{' *' if exact.gold < _FEW else ''}"


def _cells(scored: Score) -> str:
    interval = "" if scored.f1.low is None else f"{scored.f1.low:.1f}-{scored.f1.high:.1f}"
    return f"{scored.precision.value:7.1f}{scored.recall.value:7.1f}{scored.f1.value:7.1f}{interval:>13}"


def _sizes(trials: Sequence[Trial]) -> str:
    patients = by_patient(trials)
    unit = "patients" if any(trial.gold.patient_id for trial in trials) else "notes, since there are no patient ids"
    sizes = f"Passages: {len(trials):,}. Notes: {sum(map(len, patients)):,}. Intervals resample the {unit}."
    return f"{sizes} With only {len(patients)}, they understate the doubt." if len(patients) < _FEW else sizes
