"""Changes a cell, and keeps the machine's value beside it."""

from dataclasses import replace
from typing import Literal

from ocpipe.patients.model import Cell, Row, Value
from ocpipe.patients.verdicts.columns import LISTS, is_same, items_of


def machine_cell(row: Row, column: str) -> Cell | None:
    """What the notes gave, whoever has overruled them since."""
    cell = row.cell(column)
    return cell.machine if cell and cell.is_overruled else cell


def confirm(row: Row, column: str, reviewers: str) -> None:
    """The reviewers have weighed the conflicts, so those are settled."""
    source = f"confirmed by {reviewers}"
    if cell := machine_cell(row, column):
        row.cells[column] = replace(cell, conflicts=[], guessed=False, source=source, verdict="confirmed")
        _make_sure(row, column, cell)
    else:
        row.emptied[column] = Cell("", source=source, verdict="confirmed")


def overrule(
    row: Row, column: str, value: Value, source: str, verdict: Literal["corrected", "follows"] = "corrected"
) -> None:
    """An empty value empties the cell. One that the notes also give, as a conflict, keeps that evidence."""
    machine = machine_cell(row, column)
    row.cells.pop(column, None)
    row.emptied.pop(column, None)
    if value == "":
        row.emptied[column] = Cell("", source=source, machine=machine, verdict=verdict)
        return
    told = [*machine.conflicts, *machine.items] if machine else []
    parts = items_of(str(value)) if column in LISTS else [str(value)]
    items = [next((each for each in told if is_same(column, str(each.value), part)), Cell(part)) for part in parts]
    evidence = [each for item in items for each in item.evidence]
    items = items if column in LISTS else []
    row.cells[column] = Cell(value, evidence, items=items, source=source, machine=machine, verdict=verdict)
    _make_sure(row, column, machine)


def follow(row: Row, column: str, value: Value | None, cause: str) -> None:
    """Sets a cell that follows from the verdict on the column `cause`, unless it has a verdict of its own."""
    cell = row.cell(column)
    has_own_verdict = cell and cell.verdict in ("confirmed", "corrected")
    if not has_own_verdict and row.value(column) != value:
        overrule(row, column, "" if value is None else value, f"follows from the verdict on {cause}", "follows")


def _make_sure(row: Row, column: str, machine: Cell | None) -> None:
    if machine and machine.confidence is not None:
        row.cells[column].confidence = 1.0
