"""Reads a registry's table, or an abstractor's, as the reference: a row for each patient or for each tumour."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ocpipe.patients.snapshot import TumourName
from ocpipe.patients.verdicts import columns
from ocpipe.patients.verdicts.reading import PATIENT_ID, refuse_bad_rows
from ocpipe.patients.verdicts.verdict import NONE, PRESENT, TUMOUR
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.formats.tables.columns import Columns, Row, is_column_name
from ocpipe.pipeline.formats.tables.dates import DateColumn
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.formats.tables.safe_csv import unguarded
from ocpipe.validation.gold import Gold, GoldPatient, GoldTumour

EITHER = " or "
# What exports write for a value that is not known, such as "N/A", "[Not Available]" and SAS's full stop.
_UNKNOWN = re.compile(
    r"\[.*\]|#?n/?a|nan|null|\\n|unk(?:nown)?"
    r"|not (?:known|available|applicable|done|reported|stated)|missing|[.?]?|--+",
    re.IGNORECASE,
)
_TOPOGRAPHY = re.compile(r"C\d\d(?:\.?\d)?", re.IGNORECASE)
_MORPHOLOGY = re.compile(r"[89]\d{3}(?:/\d)?")


def read_gold_table(path: Path, renamed: Mapping[str, str], own: Collection[str], date_order: str | None) -> Gold:
    """`renamed` gives the table's name for some of our columns. An empty cell is not known; `none` is rightly empty."""
    wanted = _wanted(renamed, own)
    dates = DateColumn(date_order, lambda: _date_cells(path, wanted))
    gold, problems, has_tumours = Gold({}), [], None
    for row in read_rows(path, wanted):
        try:
            if row.problem or row.notice:
                problems.append(row.problem or f"{row.place}: {row.notice}")
                continue
            if has_tumours is None:
                _check_columns(path, row, gold)
                has_tumours = "site" in row.fields or "icdo_topography" in row.fields
            _add(row, _cells(row, dates), gold, has_tumours)
        except ValueError as error:
            problems.append(f"{row.place}: {error}")
    refuse_bad_rows(path, problems)
    gold.notices += _unknown_names(gold)
    return gold


def _unknown_names(gold: Gold) -> Iterator[str]:
    """A registry's own words for an organ or a type agree with nothing, which is no fault of the machine."""
    tumours = [tumour for patient in gold.patients.values() for tumour in patient.tumours]
    for column, named in (("site", columns.site_named), ("histology", columns.histology_named)):
        names = Counter(tumour.cells[column] for tumour in tumours if tumour.cells.get(column))
        if count := sum(count for name, count in names.items() if not any(map(named, name.split(EITHER)))):
            yield f"Cells of {column} that the lexicon does not know, and that must agree word for word: {count:,}."


def _wanted(renamed: Mapping[str, str], own: Collection[str]) -> Columns:
    known = (*columns.PATIENT_COLUMNS, *columns.TUMOUR_COLUMNS, *own)
    names: dict[str, tuple[str, ...]] = {name: (name, *columns.OTHER_NAMES.get(name, ())) for name in known}
    names["patient_id"] = PATIENT_ID
    required = ["patient_id"]
    for ours, theirs in renamed.items():
        if (column := columns.column_named(ours) or ours) not in names:
            raise OcpipeError(f"--column: there is no column '{ours}' to score. {suggest(ours, names)}")
        names[column] = (theirs,)
        required.append(column)
    return Columns(names, required)


def _date_cells(path: Path, wanted: Columns) -> Iterator[tuple[str, str]]:
    for row in read_rows(path, wanted):
        yield from ((row.place, cell) for column, cell in row.fields.items() if column in columns.DATES)


def _check_columns(path: Path, row: Row, gold: Gold) -> None:
    others = ", ".join(filter(is_column_name, row.others))
    if len(row.fields) == 1:
        raise OcpipeError(
            f"{path} has no column of a summary, such as recurrence or stage. Its columns are: {others}. "
            "Say which is which, as in --column recurrence=RELAPSED."
        )
    if others:
        gold.notices.append(f"Columns that were not scored: {others}. To score one, give --column OURS=THEIRS.")


def _cells(row: Row, dates: DateColumn) -> dict[str, str]:
    cells = {}
    for column, cell in row.fields.items():
        if column == "patient_id" or _UNKNOWN.fullmatch(cell := unguarded(cell)):
            continue
        if column == "site" and _TOPOGRAPHY.fullmatch(cell):
            column = "icdo_topography"
        if column == "histology" and _MORPHOLOGY.fullmatch(cell):
            column = "icdo_morphology"
        if cell.lower() == NONE:
            cells[column] = "0" if column in columns.FLAGS else ""
            continue
        try:
            values = [columns.spelt(column, each, dates.parse) for each in cell.split(EITHER)]
        except ValueError as error:
            raise ValueError(f"{column} must be {error}, or be empty if it is not known.") from None
        if all(values):
            cells[column] = EITHER.join(values)
    return cells


def _add(row: Row, cells: dict[str, str], gold: Gold, has_tumours: bool) -> None:
    """A table that names sites lists each patient's tumours. Any other may tell of only one of them."""
    if not (patient_id := unguarded(row.fields["patient_id"])):
        raise ValueError("the row has no patient_id.")
    own = {column: cells.pop(column) for column in columns.PATIENT_COLUMNS if column in cells}
    if not (own or cells):
        return
    patient = gold.patients.setdefault(patient_id, GoldPatient())
    for column, value in own.items():
        patient.cells[column] = _for_the_patient(column, patient.cells.get(column, value), value)
    name = TumourName(cells.get("site", ""), cells.get("laterality", ""))
    is_named = has_tumours and ("site" in cells or "icdo_topography" in cells)
    patient.is_complete |= is_named
    tumour = GoldTumour(name, cells | ({TUMOUR: PRESENT} if is_named else {}))
    if any(cells.values()) and cells.get("site") != "" and tumour not in patient.tumours:
        patient.tumours.append(tumour)


def _for_the_patient(column: str, earlier: str, value: str) -> str:
    """A registry tells of each tumour, and a summary of the patient: whether any had it, and when first."""
    if column in columns.FLAGS:
        return max(earlier, value)
    if column in columns.DATES:
        return (max if column == "last_disease_free_date" else min)(filter(None, (earlier, value)), default="")
    if earlier != value:
        raise ValueError(f"an earlier row gives this patient another {column}. Keep one.")
    return value
