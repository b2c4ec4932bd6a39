"""One diagnosis of cancer, as a note states it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from ocpipe.patients.anatomy import Place, Side, Site
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank

_GLEASON_AFTER = re.compile(r"(?:(?!oma|cancer)[^\n;]){0,40}gleason")


@dataclass(eq=False)
class Statement:
    """`named` is whether the site is called the cancer's own, and not only the place where it was found.

    `other_organs` are those that came out in the same specimen, where nothing says which of them the cancer is of.
    """

    evidence: Evidence
    of_patient: bool
    histology: str | None
    metastatic: bool
    recurrent: bool
    site: Site | None = None
    site_evidence: Evidence | None = None
    named: bool = False
    other_organs: list[Place] = field(default_factory=list)
    side: str | None = None
    side_evidence: Evidence | None = None

    @property
    def note(self) -> Note:
        return self.evidence.note

    @cached_property
    def rank(self) -> Rank:
        return self.evidence.rank

    @property
    def has_gleason_score(self) -> bool:
        return bool(_GLEASON_AFTER.match(self.note.low, self.evidence.end))

    @cached_property
    def is_aside(self) -> bool:
        """Outside its diagnosis and the patient's history, a report names cancers as guesses and in general remarks."""
        note, begin, end = self.evidence
        is_stray_abbreviation = note.is_report and end - begin == len(self.evidence.wording) <= 3
        if self.evidence.is_general or is_stray_abbreviation:
            return True
        if self.rank == Rank.FINAL or not (note.is_report or self.rank == Rank.PROVISIONAL):
            return False
        is_firm = self.has_gleason_score or (self.named and "primary " in self.evidence.lead(30))
        return not (self.evidence.is_past or (self.rank == Rank.PATHOLOGY and is_firm))

    def put_in(self, place: Place) -> None:
        self.site, self.site_evidence = place.site, Evidence(self.note, place.begin, place.end)

    def put_on(self, side: Side) -> None:
        self.side, self.side_evidence = side.name, Evidence(self.note, side.begin, side.end)
