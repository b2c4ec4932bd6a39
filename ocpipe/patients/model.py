"""A patient's summary as typed data. Every table, page and export is made from it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ocpipe.patients.chart import ChartNote, Evidence
from ocpipe.patients.reading import Diagnosis, Reading
from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.patients.verdicts.verdict import Outcome
from ocpipe.pipeline.lexicon import Organ
from ocpipe.pipeline.partial_date import PartialDate

Value = str | int | float | PartialDate
EndReason = Literal["progression", "toxicity", "molecular", "completed", "other"]


class When(NamedTuple):
    """When something happened. With `is_bound` it is only known to be no later than `date`."""

    date: PartialDate
    evidence: Evidence | None
    is_bound: bool = False

    def __str__(self) -> str:
        return f"by {self.date}" if self.is_bound else str(self.date)

    @property
    def cell(self) -> "Cell":
        return Cell(self.date, [self.evidence] if self.evidence else [])


@dataclass
class Cell:
    """A table's cell with its evidence, the best first. An unknown fact has no cell.

    `conflicts` are the values that were not chosen. A list or a sum has a cell for each of its parts in `items`.
    `guessed` means that no note says which tumour the value belongs to. `confidence` is the chance that the value
    is right. Where a table or a person overruled the notes, `source` says who, and `machine` is what the notes gave.
    `verdict` tells whether a reviewer confirmed or corrected the cell, or whether it follows from another's verdict.
    """

    value: Value
    evidence: list[Evidence] = field(default_factory=list)
    conflicts: list["Cell"] = field(default_factory=list)
    items: list["Cell"] = field(default_factory=list)
    guessed: bool = False
    confidence: float | None = None
    source: str | None = None
    machine: "Cell | None" = None
    verdict: Literal["confirmed", "corrected", "follows"] | None = None

    @property
    def is_overruled(self) -> bool:
        return self.source is not None and self.verdict != "confirmed"

    @property
    def origin(self) -> str | None:
        """Who gave or confirmed the value, and what the notes gave in its place."""
        was = self.machine.value if self.machine else "nothing"
        return f"{self.source} (the notes gave {was})" if self.is_overruled else self.source

    @staticmethod
    def listing(items: list["Cell"]) -> "Cell":
        evidence = [each for item in items for each in item.evidence]
        return Cell("; ".join(str(item.value) for item in items), evidence, items=items)


class NotCounted(NamedTuple):
    """Words that might have filled `column`, and the reason why they did not, such as "denied" or "a relative's"."""

    column: str
    evidence: Evidence
    reason: str


@dataclass(eq=False)
class Row:
    """The cells of a row, by column. `emptied` are those that are empty by a verdict."""

    cells: dict[str, Cell] = field(default_factory=dict)
    not_counted: list[NotCounted] = field(default_factory=list)
    emptied: dict[str, Cell] = field(default_factory=dict)

    def cell(self, column: str) -> Cell | None:
        """The column's cell, also if it is empty by a verdict."""
        return self.cells.get(column) or self.emptied.get(column)

    def value(self, column: str) -> Value | None:
        return self.cells[column].value if column in self.cells else None

    @property
    def is_in_doubt(self) -> bool:
        return any(cell.conflicts or cell.guessed for cell in self.cells.values())


@dataclass(eq=False)
class Tumour(Row):
    """A primary tumour: a row of tumors.csv. `number` counts a patient's tumours from 1, the best-supported first.

    `diagnoses` and `readings` are all that the notes say of it, in the order of the chart. Verdicts call it `name`.
    """

    number: int = 0
    name: TumourName = field(default_factory=TumourName)
    organ: Organ | None = None
    confidence: float | None = None
    diagnoses: list[Diagnosis] = field(default_factory=list, repr=False)
    readings: list[Reading] = field(default_factory=list, repr=False)

    @property
    def description(self) -> str:
        """Such as "left breast: invasive ductal carcinoma"."""
        side, site, histology = (self.value(column) or "" for column in ("laterality", "site", "histology"))
        return ": ".join(filter(None, (f"{side} {site}".strip(), str(histology))))


@dataclass(eq=False)
class Therapy:
    """A course of anticancer drugs: a row of therapies.csv. `drugs` has each generic name with its evidence.

    A course whose drugs are not named has only a `regimen`, such as "chemotherapy". `line` counts a tumour's courses.
    """

    drugs: dict[str, list[Evidence]]
    evidence: list[Evidence]
    regimen: str | None = None
    tumour: Tumour | None = field(default=None, repr=False)
    line: int = 0
    start: When | None = None
    end: When | None = None
    end_reason: EndReason | None = None
    end_evidence: list[Evidence] = field(default_factory=list)


@dataclass(eq=False)
class TimelineEntry:
    """One thing that happened, however often it was told: a row of events.csv.

    `type` is "diagnosis", or a type of event such as "surgery". `conflicts` are other dates that notes give it.
    An entry of the type "drug" is the start of its `therapy`. `source` tells of the verdicts that changed it.
    """

    type: str
    detail: str | None
    when: When | None
    evidence: list[Evidence]
    tumour: Tumour | None = field(default=None, repr=False)
    conflicts: list[When] = field(default_factory=list)
    therapy: Therapy | None = field(default=None, repr=False)
    source: str | None = None


@dataclass(eq=False, kw_only=True)
class Patient(Row):
    """A patient's summary. Its own cells are a row of patients.csv, and its timeline is in order of time.

    A patient who could not be summarized has only the cell `error`, and counts of notes. `machine` has the values as
    they were before any verdict, and `removed` the tumours that a verdict took away.
    """

    patient_id: str
    notes: list[ChartNote]
    tumours: list[Tumour] = field(default_factory=list)
    therapies: list[Therapy] = field(default_factory=list)
    timeline: list[TimelineEntry] = field(default_factory=list)
    machine: Snapshot = field(default=Snapshot({}, ()), repr=False)
    verdicts: list[Outcome] = field(default_factory=list)
    removed: list[Tumour] = field(default_factory=list)
