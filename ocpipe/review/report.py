"""The scores of an evaluation, as a table to read and as rows for a spreadsheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ocpipe.review.matching import Trial
from ocpipe.review.mistakes import Mistake
from ocpipe.review.scores import Figure, Row, Score, by_patient, score

SCORE_COLUMNS = (
    *("setting", "match", "of", "frame", "role"),
    *(measure + part for measure in ("precision", "recall", "f1") for part in ("", "_low", "_high")),
    *("gold", "said", "right"),
)
_FEW = 20  # cases or patients, below which a bootstrap interval is too narrow
_HALF = f"{'P':>7}{'R':>7}{'F1':>7}{'F1 95%':>13}"


@dataclass(frozen=True)
class Setting:
    """The scores of one way of tagging, such as end to end."""

    name: str
    exact: dict[Row, Score]
    overlapping: dict[Row, Score]

    @classmethod
    def of(cls, name: str, trials: Sequence[Trial], triggers_given: bool = False) -> "Setting":
        exact, overlapping = (
            {row: s for row, s in score(trials, loose).items() if row.of == "elements" or not triggers_given}
            for loose in (False, True)
        )
        return cls(name, exact, overlapping)

    def table(self) -> Iterator[str]:
        """By frame and by role. Each role of each frame is left to `rows`."""
        names = {row: " ".join(filter(None, row)) for row in self.exact if not (row.frame and row.role)}
        width = max(map(len, (self.name, *names.values())))
        yield f"{self.name:{width}}{'exact':>7}{'':27}{'overlapping':>17}"
        yield f"{'':{width}}{_HALF}{_HALF}{'gold':>8}"
        for row, name in names.items():
            gold = self.exact[row].gold
            yield f"{name:{width}}{_half(self.exact[row])}{_half(self.overlapping[row])}{gold:8}{' *' * (gold < _FEW)}"

    def rows(self) -> Iterator[tuple[object, ...]]:
        for match, scores in (("exact", self.exact), ("overlapping", self.overlapping)):
            for row, s in scores.items():
                figures = (x if x is None else round(x, 2) for figure in (s.precision, s.recall, s.f1) for x in figure)
                yield self.name, match, *row, *figures, s.gold, s.said, s.right


def describe_gold(trials: Sequence[Trial]) -> Iterator[str]:
    yield f"* Fewer than {_FEW} gold cases: too few to measure, whatever the interval says."
    patients = by_patient(trials)
    unit = "patients" if any(trial.gold.patient_id for trial in trials) else "notes, since there are no patient ids"
    sizes = f"Passages: {len(trials):,}. Notes: {sum(map(len, patients)):,}. Intervals resample the {unit}."
    yield f"{sizes} With only {len(patients)}, they understate the doubt." if len(patients) < _FEW else sizes


def describe_mistakes(mistakes: Sequence[Mistake]) -> Iterator[str]:
    for of in ("trigger", "element"):
        kinds = Counter(mistake.kind for mistake in mistakes if mistake.of == of).most_common()
        yield f"{of.capitalize()} errors: {', '.join(f'{count:,} {kind}' for kind, count in kinds) or 'none'}."


def _half(scored: Score) -> str:
    return f"{scored.precision.value:7.1f}{scored.recall.value:7.1f}{scored.f1.value:7.1f}{_interval(scored.f1):>13}"


def _interval(figure: Figure) -> str:
    return "" if figure.low is None else f"{figure.low:.1f}-{figure.high:.1f}"
