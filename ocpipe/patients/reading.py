"""What linking hands on to choosing: each statement about a tumour, and how far its source is trusted."""

from enum import IntEnum
from typing import NamedTuple

from ocpipe.patients.chart import Evidence
from ocpipe.pipeline.lexicon import Histology, Site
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
    """A value that a note gives a tumour. `finding` is its item in the record's values, and `part` its specimen part.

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
    part: Record | None = None


class Diagnosis(NamedTuple):
    """A note's statement that the patient has this tumour. `organ` is where it was found, if the note says so.

    `site` is the primary site that it gives, if that lies in the tumour's organ. `is_secondary` means that it is of
    a metastasis or a recurrence, and `is_revised` that an amendment gives it in place of the report's diagnosis.
    """

    evidence: Evidence
    rank: Rank
    organ: str | None = None
    site: Site | None = None
    site_evidence: Evidence | None = None
    histology: Histology | None = None
    is_secondary: bool = False
    is_revised: bool = False
    from_resection: bool = False
