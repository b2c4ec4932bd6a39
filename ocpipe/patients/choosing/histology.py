"""Chooses a tumour's histology among those that its diagnoses give."""

from ocpipe.patients.choosing.vote import vote
from ocpipe.patients.model import Cell, Tumour
from ocpipe.patients.reading import Diagnosis, Rank, Reading
from ocpipe.pipeline.lexicon import Histology

_Typed = tuple[Histology, Reading]


def choose_histology(tumour: Tumour) -> tuple[Histology | None, Cell | None]:
    """The best source wins, and within it the most specific type. A broader type is no conflict."""
    typed = [
        (kind := each.histology.in_organ(tumour.organ), _reading(each, kind))
        for each in tumour.diagnoses
        if each.histology
    ]
    if not (typed := _candidates(typed)):
        return None, None
    best_ranks = {kind: reading.rank for kind, reading in sorted(typed, key=lambda each: each[1].rank)}
    # The microscopy may give the variant of the type that the final diagnosis names, and then shares its rank.
    floor = min(Rank.PATHOLOGY, max(best_ranks.values()))
    credible = [kind for kind, rank in best_ranks.items() if rank >= floor]
    ranks = {kind: max(best_ranks[other] for other in credible if kind.is_a(other)) for kind in credible}
    narrowest = {kind.name for kind in credible if not any(other != kind and other.is_a(kind) for other in credible)}
    kinds = {kind.name: kind for kind in best_ranks}
    cell = vote(
        [each._replace(rank=ranks[kind]) if each.rank >= floor else each for kind, each in typed],
        lambda each: (each.value in narrowest, each.from_resection),
        lambda one, other: kinds[one].agrees_with(kinds[other]),
    )
    return kinds[str(cell.value)] if cell else None, cell


def _reading(diagnosis: Diagnosis, kind: Histology) -> Reading:
    """Most addenda only name the tumour on which a test was run, and a metastasis is often typed less exactly."""
    ceiling = Rank.HISTORY if diagnosis.is_secondary else Rank.ADDENDUM if diagnosis.is_revised else Rank.FINAL
    rank = min(diagnosis.rank, ceiling)
    return Reading("histology", kind.name, diagnosis.evidence, rank, {}, from_resection=diagnosis.from_resection)


def _candidates(typed: list[_Typed]) -> list[_Typed]:
    """A revised diagnosis wins, an invasive type beats the in-situ one beside it, and any type a bare "carcinoma"."""
    revised = [kind for kind, reading in typed if reading.rank == Rank.ADDENDUM]
    if revised and all(kind.in_situ for kind in revised):
        return typed
    in_situ = [(kind, reading) for kind, reading in typed if kind.in_situ]
    invasive = [(kind, reading) for kind, reading in typed if not kind.in_situ]
    credible = min(Rank.CLINIC, max((reading.rank for _, reading in typed), default=Rank.CLINIC))
    if in_situ and not any(kind.name != "carcinoma" and reading.rank >= credible for kind, reading in invasive):
        return in_situ
    return [(kind, reading) for kind, reading in invasive if not kind.is_untyped] or invasive
