"""A primary tumour while it is being linked."""

from dataclasses import dataclass, field
from functools import cached_property

from ocpipe.patients.model import NotCounted
from ocpipe.patients.reading import Rank, Reading
from ocpipe.patients.tumours.statements import Statement, support
from ocpipe.pipeline.lexicon import Histology, Organ
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem import own


@dataclass(eq=False)
class Primary:
    """`basis` are the statements that place it in its organ, and `statements` all that speak of it.

    Both are in the order of the chart. `side` is set where left and right are two tumours.
    """

    basis: list[Statement]
    side: str | None = None
    confidence: float = 0.0
    statements: list[Statement] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    not_counted: list[NotCounted] = field(default_factory=list)

    @cached_property
    def support(self) -> float:
        return support(self.basis)

    @cached_property
    def organ(self) -> Organ | None:
        """The best-supported of the organs that notes use loosely for it."""
        organs = dict.fromkeys(statement.organ for statement in self.basis)
        return max(
            organs, key=lambda organ: len(organs) == 1 or support(each for each in self.basis if each.organ == organ)
        )

    @cached_property
    def histologies(self) -> list[Histology]:
        """The most specific ones that the best sources give it, invasive before in situ."""
        named = {(not each.histology.in_situ, each.rank, each.histology): None for each in self.basis if each.histology}
        best = max((merit[:2] for merit in named), default=())
        kinds = [histology for *merit, histology in named if tuple(merit) == best]
        return [kind for kind in kinds if not any(other != kind and other.is_a(kind) for other in kinds)]

    @cached_property
    def lineage(self) -> str | None:
        """A "breast cancer" is taken to be a carcinoma."""
        usual = "carcinoma" if self.organ and not self.organ.common_metastasis_site else None
        return next((histology.lineage for histology in self.histologies if histology.lineage), usual)

    @cached_property
    def is_named(self) -> bool:
        """Whether a note calls it a cancer of its organ."""
        return any(statement.basis == own.NAMED for statement in self.basis)

    @cached_property
    def first_note(self) -> int:
        return self.basis[0].source.note.number

    @cached_property
    def report_dates(self) -> set[PartialDate]:
        return {each.written for each in self.basis if each.rank == Rank.FINAL and each.written}

    @cached_property
    def first_resected(self) -> PartialDate | None:
        resected = (each for each in self.basis if each.is_final and each.source.is_resection(each.evidence.begin))
        return min((each.written for each in resected if each.written), default=None)

    def fits(self, histology: Histology | None) -> bool:
        return not self.histologies or any(each.agrees_with(histology) for each in self.histologies)

    def lies_in(self, organ: Organ | None) -> bool:
        """Whether that is its organ, or one that notes name loosely for it."""
        return bool(organ and self.organ and organ.region == self.organ.region)
