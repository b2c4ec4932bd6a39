"""Adds up a tumour's lymph nodes over specimen parts and operations, counting each node once."""

from collections.abc import Iterator
from itertools import groupby

from ocpipe.patients.choosing.counts import Count, add_up, add_up_passage, cell_of, counts_of
from ocpipe.patients.choosing.report_nodes import count_report, heading
from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Rank, Reading


def count_nodes(readings: list[Reading]) -> Iterator[tuple[str, Cell]]:
    best, others = _count(counts_of(readings)) if readings else (None, [])
    others = [other for other in others if other.positives and other.examineds]
    for figure, column in enumerate(("nodes_positive", "nodes_examined")):
        if best and best[figure]:
            cell = cell_of(best[figure])
            rivals = {rival.value: rival for rival in (cell_of(other[figure]) for other in others)}
            cell.conflicts = [rival for rival in rivals.values() if rival.value != cell.value]
            yield column, cell


def _count(counts: list[Count]) -> tuple[Count | None, list[Count]]:
    """The count, and those that disagree with it.

    A sentinel biopsy and a later dissection add up. Clinic notes only retell these, so they never add.
    """
    operations: list[list[Count]] = []
    reported = (count for count in counts if count.first.rank > Rank.GROSS and not count.first.from_needle)
    for _, own in groupby(reported, key=lambda count: count.first.evidence.note):
        if ranked := count_report(list(own)):
            operations = [*(earlier for earlier in operations if not _replaces(ranked[0], earlier[0])), ranked]
    retold = (count for count in counts if count.first.rank <= Rank.CLINIC)
    sentences = [add_up_passage(list(own)) for _, own in groupby(retold, key=lambda each: each.first.evidence.wording)]
    if operations:
        best = add_up([ranked[0] for ranked in operations])
        others = [other for ranked in operations for other in ranked[1:] if other.figures != ranked[0].figures]
    elif sentences:
        best, others = max(sentences, key=lambda count: (count.examined or 0, count.positive or 0)), []
    else:
        return None, []
    return best, others + [count for count in sentences if count.examined == best.examined]


def _replaces(later: Count, earlier: Count) -> bool:
    """Whether the later report is the earlier one issued again or amended, or includes its nodes."""
    headings = {heading(reading) for reading in later.positives + later.examineds} - {""}
    if {heading(reading) for reading in earlier.positives + earlier.examineds} <= headings:
        return True
    if later.first.rank == Rank.ADDENDUM:
        return later.examined == earlier.examined
    if later.figures == earlier.figures:
        return not headings or later.first.evidence.note.date == earlier.first.evidence.note.date
    return later.detail == "running total"
