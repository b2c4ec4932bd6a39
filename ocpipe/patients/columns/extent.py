"""The columns that a specimen gives: size, margins, grade and nodes."""

import re
from collections import defaultdict
from collections.abc import Callable

from ocpipe.patients.columns.row import ByKind, Cell, Conflict, Row
from ocpipe.patients.nodes.across_notes import count_nodes
from ocpipe.patients.ownership import Reading
from ocpipe.patients.sources import Rank

_GRADE_DETAILS = {None: 2, "differentiation": 1, "nuclear": 0, "in situ": -1}
_NAMED_GRADES = {"low": "12", "intermediate": "2", "high": "34"}
_FINAL_MARGINS = re.compile(r"\bfinal (?:\w+ )?margins\b")
_MARGINS = ("negative", "close", "positive")


def fill_extent(row: Row, by_kind: ByKind) -> None:
    sizes, margins, grades = by_kind["size_mm"], by_kind["margins"], by_kind["grade"]
    _size(row, _one_per_passage(sizes, lambda reading: (reading.detail == "stated", reading.value)))
    margins = _one_per_passage(margins, lambda reading: (_is_final(reading), _MARGINS.index(str(reading.value))))
    row.choose("margins", margins, lambda reading: (reading.evidence.note.date or "",))
    if scores := [reading._replace(value=f"Gleason {reading.value}") for reading in by_kind["gleason"]]:
        row.choose("grade", scores, _gleason_merit, _same_gleason)
    else:
        overall = [reading for reading in grades if reading.detail != "nuclear"]
        row.choose("grade", overall or grades, _grade_merit, _same_grade)


def _one_per_passage(readings: list[Reading], merit: Callable[[Reading], tuple[object, ...]]) -> list[Reading]:
    """The smaller foci and the other margins of one specimen are no conflict."""
    passages: defaultdict[tuple[object, ...], list[Reading]] = defaultdict(list)
    for reading in readings:
        passages[reading.evidence.note, reading.rank].append(reading)
    return [max(passage, key=merit) for passage in passages.values()]


def _is_final(margins: Reading) -> bool:
    """The pathologist's word on the whole operation, further excisions included."""
    return bool(_FINAL_MARGINS.search(margins.evidence.wording))


def _resected(reading: Reading) -> bool:
    return reading.evidence.note.was_resected(reading.evidence.begin)


def _size(row: Row, sizes: list[Reading]) -> None:
    """A needle holds only part of a tumour, and a scan that differs from the pathology is no conflict."""
    sizes = [size._replace(rank=min(size.rank, Rank.HISTORY)) if size.evidence.is_of_needle else size for size in sizes]
    if any(map(_resected, sizes)):
        sizes = [size if _resected(size) else size._replace(rank=min(size.rank, Rank.CLINIC)) for size in sizes]

    def merit(size: Reading) -> tuple[object, ...]:
        return "patholog" in size.evidence.wording, size.value if size.rank != Rank.ADDENDUM else 0

    row.choose("size_mm", sizes, merit, rivals=lambda best, other: other.rank >= min(best.rank, Rank.GROSS))


def _gleason_merit(reading: Reading) -> tuple[object, ...]:
    return _resected(reading), int(re.split("[ =]", str(reading.value))[-1]), "+" in str(reading.value)


def _same_gleason(one: str, other: str) -> bool:
    return one == other or (("+" not in one or "+" not in other) and one[-1] == other[-1])


def _grade_merit(reading: Reading) -> tuple[object, ...]:
    return _resected(reading), _GRADE_DETAILS[reading.detail], str(reading.value).isdigit()


def _same_grade(one: str, other: str) -> bool:
    return bool(set(_NAMED_GRADES.get(one, one)) & set(_NAMED_GRADES.get(other, other)) - {"-"})


def fill_nodes(row: Row, readings: list[Reading]) -> None:
    count, others = count_nodes(readings)
    if count is None:
        return
    for index, column in enumerate(("nodes_positive", "nodes_examined")):
        if (number := count.figures[index]) is not None:
            row.cells[column] = Cell(number, count.evidence)
            for differing, other in {other.figures[index]: other for other in others}.items():
                if differing is not None and differing != number:
                    row.conflicts.append(Conflict(column, Cell(differing, other.evidence)))
    if (
        count.positive is not None
        and "pN" in row.cells
        and ("N0" in str(row.cells["pN"].value)) == (count.positive > 0)
    ):
        row.conflicts.append(Conflict("pN", Cell(f"{count.positive} positive nodes", count.evidence)))
