"""What linking hands on to choosing: each statement about a tumour, and how far its source is trusted."""

from enum import IntEnum
from typing import NamedTuple

from ocpipe.patients.chart import Evidence
from ocpipe.pipeline.record import Record


class Rank(IntEnum):
    """Where sources disagree, the higher one is believed."""

    PROVISIONAL = 1
    HISTORY = 2
    CLINIC = 3
    GROSS = 4
    PATHOLOGY = 5
    FINAL = 6
    ADDENDUM = 7


class Reading(NamedTuple):
    """A value that a note gives a tumour. `finding` is its item in the record's values, with its part and details.

    `guessed` means that the note names several tumours and does not say which one the value belongs to.
    """

    kind: str
    value: str | int | float
    evidence: Evidence
    rank: Rank
    finding: Record
    guessed: bool = False
    in_situ: bool = False
    from_resection: bool = False
    from_needle: bool = False


class Diagnosis(NamedTuple):
    """A note's statement that the patient has this tumour. `organ` is where it was found, if the note says so."""

    evidence: Evidence
    rank: Rank
    organ: str | None = None
