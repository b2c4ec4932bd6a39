"""A row of tumors.csv, and how one of several readings is chosen for a cell."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ocpipe.patients.dating import When
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.ownership import Reading
from ocpipe.patients.sources import Rank

# Gives an empty list for a kind without readings.
ByKind = Mapping[str, list[Reading]]


class Cell(NamedTuple):
    value: str | int | float
    evidence: list[Evidence]


class Conflict(NamedTuple):
    column: str
    other: Cell


@dataclass
class Row:
    cells: dict[str, Cell] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    first: When | None = None

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.conflicts or self.guessed)

    def text(self, column: str) -> str:
        return str(self.cells[column].value) if column in self.cells else ""

    def choose(
        self,
        column: str,
        readings: list[Reading],
        preference: Callable[[Reading], tuple[object, ...]] = lambda reading: (),
        compatible: Callable[[str, str], bool] = str.__eq__,
        rivals: Callable[[Reading, Reading], bool] = lambda best, other: True,
    ) -> None:
        """The highest rank wins; then `preference`, the value that is said most often, and the later note."""
        if not readings:
            return
        votes = Counter((reading.rank, reading.value) for reading in readings)
        overall = Counter(reading.value for reading in readings)

        def merit(reading: Reading) -> tuple[object, ...]:
            corrected = (
                (reading.evidence.note.date or "", reading.evidence.begin) if reading.rank == Rank.ADDENDUM else ()
            )
            return (
                reading.rank,
                *preference(reading),
                corrected,
                votes[reading.rank, reading.value],
                overall[reading.value],
                reading.evidence.note.date or "",
            )

        ranked = sorted(readings, key=merit, reverse=True)
        best = ranked[0]
        self.cells[column] = Cell(best.value, [reading.evidence for reading in ranked if reading.value == best.value])
        others: defaultdict[str | float, list[Evidence]] = defaultdict(list)
        for reading in ranked:
            if not compatible(str(best.value), str(reading.value)) and rivals(best, reading):
                others[reading.value].append(reading.evidence)
        self.conflicts += [Conflict(column, Cell(value, evidence)) for value, evidence in others.items()]
        if all(reading.guessed for reading in readings if reading.value == best.value):
            self.guessed.append(column)


def first_said(readings: list[Reading]) -> list[Reading]:
    """Leaves out what later clinic notes copied forward."""
    first: dict[tuple[object, ...], Reading] = {}
    for reading in readings:
        place = reading.evidence if reading.rank >= Rank.GROSS else reading.evidence.wording
        first.setdefault((reading.kind, reading.value, place), reading)
    return list(first.values())
