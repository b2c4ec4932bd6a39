"""Each column's measures, weighted for the way in which the patients were sampled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ocpipe.patients.verdicts.columns import CHOICES, DATES, PATIENT_COLUMNS, TUMOUR_COLUMNS, YES
from ocpipe.patients.verdicts.verdict import PRESENT, TUMOUR
from ocpipe.validation.comparison import Comparison
from ocpipe.validation.design import Design
from ocpipe.validation.estimates import Estimate, Stratum, median, share

DATE_ERROR = "date_error_days"
SCORE_COLUMNS = ("column", "measure", "estimate", "low", "high", "right", "of", "patients")
_ORDER = (*PATIENT_COLUMNS, TUMOUR, *TUMOUR_COLUMNS)


class _Cell(NamedTuple):
    """What the measures ask of a comparison. `says` and `truth` tell whether machine and reference are positive."""

    says: bool
    truth: bool
    agrees: bool
    is_filled: bool
    should_be_filled: bool


class _Measure(NamedTuple):
    """`outcome` is None for a cell that does not count. A success needs `says` to be `succeeds_if`, if that is set."""

    outcome: Callable[[_Cell], bool | None]
    succeeds_if: bool | None = None
    fails_if: bool | None = None


_OF_TWO_CLASSES = {
    "sensitivity": _Measure(lambda cell: cell.says if cell.truth else None, True, False),
    "specificity": _Measure(lambda cell: None if cell.truth else not cell.says, False, True),
    "ppv": _Measure(lambda cell: cell.truth if cell.says else None, True, True),
    "npv": _Measure(lambda cell: None if cell.says else not cell.truth, False, False),
}
# A cell that is rightly empty counts for nothing, or a column that few patients have would always agree.
_AGREEMENT = {"agreement": _Measure(lambda cell: cell.agrees if cell.is_filled or cell.should_be_filled else None)}
_OF_VALUES = {
    "filled": _Measure(lambda cell: cell.is_filled if cell.should_be_filled else None),
    "right_where_filled": _Measure(lambda cell: cell.agrees if cell.is_filled else None),
}


class ColumnScore(NamedTuple):
    """`patients` counts those with a reference for the column. `positive` is the value that counts as positive."""

    column: str
    patients: int
    positive: str | None
    measures: dict[str, Estimate]

    @property
    def is_of_patient(self) -> bool:
        return self.column in PATIENT_COLUMNS

    def rows(self, with_intervals: bool) -> Iterator[tuple[object, ...]]:
        """The rows under `SCORE_COLUMNS`."""
        for name, each in self.measures.items():
            limits = (round(limit, 4) if limit is not None and with_intervals else None for limit in each[1:3])
            yield self.column, name, round(each.value, 4), *limits, each.hits, each.cases, self.patients


def score(comparisons: Iterable[Comparison], design: Design) -> list[ColumnScore]:
    """Leaves out a column in which neither the reference nor the machine has any value."""
    by_column = defaultdict(list)
    for each in comparisons:
        by_column[each.column].append(each)
    order = sorted(by_column, key=lambda column: (_ORDER.index(column) if column in _ORDER else len(_ORDER), column))
    scores = (_score_column(column, by_column[column], design) for column in order)
    return [each for each in scores if "agreement" in each.measures]


def _positive(column: str) -> str | None:
    if column == TUMOUR:
        return PRESENT
    first = CHOICES.get(column, [""])[0]
    return first if first in YES or column in ("msi", "mmr") else None


def _score_column(column: str, comparisons: Sequence[Comparison], design: Design) -> ColumnScore:
    positive = _positive(column)
    by_patient = defaultdict(list)
    for each in comparisons:
        cell = _Cell(each.machine == positive, each.gold == positive, each.agrees, bool(each.machine), bool(each.gold))
        by_patient[each.patient_id].append(cell)
    # Patients with the same cells count alike, and there are few kinds of them.
    kinds: dict[str, Counter[tuple[_Cell, ...]]] = {stratum: Counter() for stratum in design.sizes}
    for patient_id, stratum in design.strata.items():
        kinds[stratum][tuple(by_patient.get(patient_id, ()))] += 1
    is_stratified = bool(design.sample and column in design.sample.by and column in PATIENT_COLUMNS)
    estimates = {
        name: share([_stratum(measure, kinds[each], design.sizes[each], is_stratified) for each in kinds])
        for name, measure in _measures(column, positive).items()
    }
    if column in DATES:
        estimates[DATE_ERROR] = _date_error(comparisons, design)
    return ColumnScore(column, len(by_patient), positive, {name: each for name, each in estimates.items() if each})


def _measures(column: str, positive: str | None) -> dict[str, _Measure]:
    if column == TUMOUR:  # nobody can count the tumours that rightly were not found
        return {name: _OF_TWO_CLASSES[name] for name in ("sensitivity", "ppv")} | _AGREEMENT
    return (_OF_TWO_CLASSES if positive else {}) | _AGREEMENT | ({} if positive == "1" else _OF_VALUES)


def _stratum(measure: _Measure, kinds: Counter[tuple[_Cell, ...]], size: int, is_stratified: bool) -> Stratum:
    """In a stratum that the column itself defines, the machine's answer is known, and rules some outcomes out."""
    patients: Counter[tuple[int, int]] = Counter()
    for cells, count in kinds.items():
        outcomes = [measure.outcome(cell) for cell in cells]
        patients[outcomes.count(True), outcomes.count(False)] += count
    says = {cell.says for cells in kinds for cell in cells} if is_stratified else {True, False}
    return Stratum(size, patients, *(needed in (None, *says) for needed in (measure.succeeds_if, measure.fails_if)))


def _date_error(comparisons: Iterable[Comparison], design: Design) -> Estimate | None:
    days = defaultdict(list)
    for each in comparisons:
        if each.days is not None:
            days[design.strata[each.patient_id]].append(each.days)
    sampled = Counter(design.strata.values())
    return median(days, {stratum: size / sampled[stratum] for stratum, size in design.sizes.items()})
