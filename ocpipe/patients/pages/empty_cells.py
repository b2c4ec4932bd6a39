"""Why a cell is empty, and which mentions might have filled it."""

from collections import defaultdict
from collections.abc import Iterator

from ocpipe.patients.chart import Evidence
from ocpipe.patients.model import NotCounted, Patient, Row, Tumour
from ocpipe.patients.verdicts.settling import DETAILS
from ocpipe.typesystem.value_kinds import kind_of

# The kinds of value that have no column of their own, or that serve two.
_COLUMNS_OF = {
    **{f"tnm_{letter.lower()}": (f"p{letter}", f"c{letter}") for letter in "TNM"},
    **dict.fromkeys(("gleason", "grade_group"), ("grade",)),
    "stage": ("stage", "clinical_stage"),
    "her2_fish": ("her2",),
}
_UNKNOWN_CATEGORY = "X, which means unknown"
_PASSED_OVER = "not of a form that this column takes"


def uncounted(row: Row) -> dict[str, dict[str, list[Evidence]]]:
    """The mentions that were not counted, by column and reason."""
    found: defaultdict[str, dict[str, list[Evidence]]] = defaultdict(dict)
    for column, evidence, reason in row.not_counted:
        for each in _COLUMNS_OF.get(column, (column,)):
            found[each].setdefault(reason, []).append(evidence)
    for column, evidence, reason in _passed_over(row) if isinstance(row, Tumour) else ():
        found[column].setdefault(reason, []).append(evidence)
    return found


def _passed_over(tumour: Tumour) -> Iterator[NotCounted]:
    """Values that were linked to the tumour, and that filled none of the columns of their kind."""
    for reading in tumour.readings:
        columns = _COLUMNS_OF.get(reading.kind) or (kind_of(reading.finding).column,)
        if not reading.in_situ and not any(tumour.cell(column) for column in columns if column):
            reason = _UNKNOWN_CATEGORY if reading.kind.startswith("tnm") and "X" in str(reading.value) else _PASSED_OVER
            yield from (NotCounted(column, reading.evidence, reason) for column in columns if column)


def why_empty(row: Row) -> dict[str, str]:
    """The reasons that follow from other cells. Any other empty cell was not found."""
    if isinstance(row, Patient):
        return {
            column: "The notes do not say" if row.value(flag) else f"No {flag.replace('_', ' ')} was found"
            for flag, columns in DETAILS.items()
            for column in columns
        }
    reasons = {
        column: f"The notes give {other} instead"
        for columns in _COLUMNS_OF.values()
        for column, other in zip(columns, reversed(columns), strict=True)
        if column not in row.cells and other in row.cells
    }
    if "clinical_stage" in reasons:
        reasons["clinical_stage"] = "No stage is called clinical"
    if isinstance(row, Tumour) and row.organ and not row.organ.sides:
        reasons["laterality"] = "This organ has no sides"
    return reasons
