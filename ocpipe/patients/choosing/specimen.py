"""The rules for what a specimen shows: size, depth, grade, margins and invasion."""

from ocpipe.patients.choosing.vote import best_of_each_passage, detail, vote
from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Rank, Reading

_GRADE_DETAILS = {"": 2, "differentiation": 1, "nuclear": 0}
_NAMED_GRADES = {"low": "12", "intermediate": "2", "high": "34"}
_MARGINS = {"negative": 0, "close": 1, "positive": 2}
_SIZE_DETAILS = {"stated": 1, "whole": -1}


def size(sizes: list[Reading]) -> Cell | None:
    """The largest invasive focus. A needle holds only part of a tumour, and a scan that differs is no conflict."""
    if any(each.from_resection for each in sizes):
        sizes = [each if each.from_resection else each._replace(rank=min(each.rank, Rank.CLINIC)) for each in sizes]
    sizes = [each._replace(rank=min(each.rank, Rank.HISTORY)) if each.from_needle else each for each in sizes]
    return vote(
        best_of_each_passage(sizes, lambda each: (_SIZE_DETAILS.get(detail(each), 0), each.value)),
        lambda each: 0 if each.rank == Rank.ADDENDUM else each.value,
        is_rival=lambda best, other: other.rank >= min(best.rank, Rank.GROSS),
    )


def breslow_depth(depths: list[Reading]) -> Cell | None:
    """The greatest. What is left for the wide excision after a biopsy is thinner, and no conflict."""
    return vote(
        depths,
        lambda each: 0 if each.rank == Rank.ADDENDUM else each.finding["value"],
        is_rival=lambda best, other: other.rank != Rank.FINAL or best.rank == Rank.ADDENDUM,
    )


def margins(readings: list[Reading]) -> Cell | None:
    """The worst margin of the latest operation, or the pathologist's word on its final margins."""
    worst = best_of_each_passage(readings, lambda each: (detail(each) == "final", _MARGINS.get(str(each.value), 0)))
    return vote(worst, lambda each: each.evidence.note.iso_date or "")


def invasion(readings: list[Reading]) -> Cell | None:
    """Within a rank, present if any specimen, vessel or node shows it, and its absence elsewhere is no conflict."""
    decided = [each for each in readings if each.value in ("present", "absent")]
    return vote(
        decided,
        lambda each: each.rank != Rank.ADDENDUM and each.value == "present",
        is_rival=lambda best, other: other.value == "present" or best.rank != other.rank or best.rank == Rank.ADDENDUM,
    )


def grade(grades: list[Reading], gleason_scores: list[Reading]) -> Cell | None:
    """The Gleason score where there is one. A nuclear grade counts only where there is no overall grade.

    Of several grades or a range, a registrar takes the highest.
    """
    if gleason_scores:
        scores = [each._replace(value=f"Gleason {each.value}") for each in gleason_scores]
        return vote(scores, _gleason_merit, _same_gleason)
    overall = [each for each in grades if detail(each) != "nuclear"] or grades
    cell = vote(overall, _grade_merit, _same_grade)
    if cell and cell.value in _NAMED_GRADES:
        # "High grade" in the diagnosis line gives way to the number that the form gives for it.
        numbers = _NAMED_GRADES[str(cell.value)]
        numbered = [each for each in overall if each.rank >= Rank.PATHOLOGY and str(each.value)[-1] in numbers]
        cell = vote(numbered, _grade_merit, _same_grade) or cell
    if cell and str(cell.value)[0].isdigit():
        cell.value = str(cell.value).rpartition("-")[2]
    return cell


def _gleason_merit(score: Reading) -> tuple[bool, int, bool]:
    written = str(score.value)
    return score.from_resection, int(written.replace("=", " ").split()[-1]), "+" in written


def _same_gleason(one: str, other: str) -> bool:
    return one == other or (("+" not in one or "+" not in other) and one[-1] == other[-1])


def _grade_merit(reading: Reading) -> tuple[bool, bool, int, str]:
    number = str(reading.value)[-1]
    return reading.from_resection, number.isdigit(), _GRADE_DETAILS.get(detail(reading), -1), number * number.isdigit()


def _same_grade(one: str, other: str) -> bool:
    return bool(set(_NAMED_GRADES.get(one, one)) & set(_NAMED_GRADES.get(other, other)) - {"-"})
