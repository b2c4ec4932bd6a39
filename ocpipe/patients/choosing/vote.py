"""Chooses one of several readings for a cell, and keeps those that disagree with it as conflicts."""

from collections import Counter
from collections.abc import Callable
from operator import eq
from typing import Any

from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Rank, Reading

Preference = Callable[[Reading], Any]


def vote(
    readings: list[Reading],
    prefer: Preference = lambda reading: 0,
    agree: Callable[[str, str], bool] = eq,
    is_rival: Callable[[Reading, Reading], bool] = lambda best, other: True,
) -> Cell | None:
    """The highest rank wins; then `prefer`, the later addendum, the value said most often, and the later note.

    A value is a conflict unless it `agree`s with the winner, or is no rival of it.
    """
    if not readings:
        return None
    ranked = _ranked(_without_copies(readings), prefer) if len(readings) > 1 else readings
    best = ranked[0]
    cells: dict[object, Cell] = {best.value: Cell(best.value, guessed=True)}
    for reading in ranked:
        if reading.value == best.value:
            cells[best.value].guessed &= reading.guessed
        elif agree(str(best.value), str(reading.value)) or not is_rival(best, reading):
            continue
        cells.setdefault(reading.value, Cell(reading.value)).evidence.append(reading.evidence)
    winner, *losers = cells.values()
    winner.conflicts = losers
    return winner


def best_of_each_passage(readings: list[Reading], prefer: Preference) -> list[Reading]:
    """Keeps one reading for each rank of each note: the smaller foci and the other margins are no conflict."""
    passages: dict[tuple[int, Rank], list[Reading]] = {}
    for reading in readings:
        passages.setdefault((reading.evidence.note.number, reading.rank), []).append(reading)
    return [max(passage, key=prefer) for passage in passages.values()]


def detail(reading: Reading) -> str:
    return reading.finding.get("detail") or ""


def _without_copies(readings: list[Reading]) -> list[Reading]:
    """Leaves out what later clinic notes copied forward."""
    first: dict[tuple[object, object], Reading] = {}
    for reading in readings:
        place = reading.evidence if reading.rank >= Rank.GROSS else reading.evidence.wording
        first.setdefault((reading.value, place), reading)
    return list(first.values())


def _ranked(readings: list[Reading], prefer: Preference) -> list[Reading]:
    at_rank = Counter((reading.rank, reading.value) for reading in readings)
    overall = Counter(reading.value for reading in readings)

    def merit(reading: Reading) -> tuple[object, ...]:
        rank, value, evidence = reading.rank, reading.value, reading.evidence
        amended = evidence.position if rank == Rank.ADDENDUM else ()
        return rank, prefer(reading), amended, at_rank[rank, value], overall[value], evidence.note.iso_date or ""

    return sorted(readings, key=merit, reverse=True)
