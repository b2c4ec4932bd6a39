"""A reviewer's verdict, and what became of it in a summary."""

from enum import StrEnum
from typing import NamedTuple

from ocpipe.patients.snapshot import TumourName

FORMAT_VERSION = 1
FILE_COLUMNS = (
    *("patient_id", "site", "laterality", "column", "value", "reviewer"),
    *("which", "comment", "time", "format_version", "seen"),
)
# Two columns that no table has: whether the tumour exists, and whether the patient was reviewed as a whole.
TUMOUR, REVIEWED = "tumor", "reviewed"
PRESENT, NONE, WITHDRAWN = "present", "none", "withdrawn"


class Verdict(NamedTuple):
    """A reviewer's value for a cell, in the tables' spelling. An empty `value` empties the cell.

    `tumour` is None for a column of the patient. `time` is ISO 8601 in UTC, if known. `seen` is the JSON of the
    `Snapshot` that the reviewer had before them. `place` is the file and line that first gave the verdict.
    """

    patient_id: str
    tumour: TumourName | None
    column: str
    value: str
    reviewer: str
    comment: str = ""
    time: str = ""
    seen: str = ""
    place: str = ""

    def file_row(self) -> tuple[object, ...]:
        """The cells under `FILE_COLUMNS`."""
        site, laterality, which = self.tumour or TumourName()
        said = (self.patient_id, site, laterality, self.column, self.value or NONE, self.reviewer)
        return (*said, which, self.comment, self.time, FORMAT_VERSION, self.seen)


class Status(StrEnum):
    """What became of a verdict. A contradicted one still wins. Those below it change nothing."""

    CONFIRMED = "confirmed"
    CORRECTED = "corrected"
    CONTRADICTED = "contradicted"
    DISPUTED = "disputed"
    UNMATCHED = "unmatched"
    REPLACED = "replaced"

    @property
    def needs_attention(self) -> bool:
        return self in (Status.CONTRADICTED, Status.DISPUTED, Status.UNMATCHED)


class Outcome(NamedTuple):
    """A row of verdict_status.csv. `detail` is a sentence, and `note_id` the new note that contradicts the verdict."""

    verdict: Verdict
    status: Status
    machine_value: str = ""
    detail: str = ""
    note_id: str = ""
