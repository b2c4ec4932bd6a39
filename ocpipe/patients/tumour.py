"""A primary tumour, and how well a patient's notes support it."""

from dataclasses import dataclass, field
from functools import cached_property

from ocpipe.patients.anatomy import Site
from ocpipe.patients.histology import UNINFORMATIVE, agree, is_in_situ, lineage
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement

_WEIGHTS = {
    Rank.PROVISIONAL: 1,
    Rank.HISTORY: 1,
    Rank.CLINIC: 2,
    Rank.GROSS: 1,
    Rank.PATHOLOGY: 3,
    Rank.FINAL: 8,
    Rank.ADDENDUM: 3,
}
_IN_PASSING = 0.3


@dataclass(eq=False)
class Tumour:
    """`statements` are all that speak of it, and `founders` those among them that place it in its organ."""

    site: Site | None
    side: str | None
    founders: list[Statement]
    statements: list[Statement] = field(default_factory=list)

    @cached_property
    def histologies(self) -> set[str]:
        """Those that the best sources give it."""
        named = {(not is_in_situ(s.histology), s.rank, s.histology) for s in self.founders if s.histology}
        best = max(named, default=())[:2]
        histologies = {histology for *merit, histology in named if tuple(merit) == best}
        return histologies - UNINFORMATIVE or histologies

    @cached_property
    def lineages(self) -> set[str | None]:
        own = {lineage(statement.histology) for statement in self.founders} - {None}
        return own or ({"carcinoma"} if self.site and not self.site.seeded else set())

    @cached_property
    def report_dates(self) -> set[str]:
        return {s.note.date for s in self.founders if s.rank == Rank.FINAL and s.note.date}

    @cached_property
    def first_mentioned(self) -> str:
        return min(statement.note.date or "" for statement in self.founders)

    @cached_property
    def first_resected(self) -> str | None:
        resected = (s for s in self.founders if s.rank == Rank.FINAL and s.note.was_resected(s.evidence.begin))
        return min(filter(None, (statement.note.date for statement in resected)), default=None)

    def fits(self, histology: str | None) -> bool:
        return not self.histologies or any(agree(histology, own) for own in self.histologies)

    def lies_in(self, site: Site | None) -> bool:
        """Whether that is its organ, or one that notes name loosely for it."""
        return bool(site and self.site and site.region == self.site.region)


def support(statements: list[Statement]) -> float:
    """Text that was copied forward counts once."""
    distinct = {(s.evidence.wording, s.rank, s.histology): s for s in statements}.values()
    return sum(
        _WEIGHTS[s.rank] * (_IN_PASSING if is_in_situ(s.histology) or s.evidence.is_general else 1) for s in distinct
    )
