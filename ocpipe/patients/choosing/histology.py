"""Chooses a tumour's histology among those that its diagnoses give."""

from ocpipe.patients.choosing.vote import vote
from ocpipe.patients.model import Cell, Tumour
from ocpipe.patients.reading import Diagnosis, Rank, Reading
from ocpipe.pipeline.lexicon import Histology


def choose_histology(tumour: Tumour) -> tuple[Histology | None, Cell | None]:
    """The best source wins, and within it the most specific type. A broader type is no conflict."""
    kinds: dict[str, Histology] = {}
    readings = []
    for diagnosis in tumour.diagnoses:
        if diagnosis.histology:
            kind = diagnosis.histology.in_organ(tumour.organ)
            kinds[kind.name] = kind
            readings.append(Reading("histology", kind.name, diagnosis.evidence, _rank(diagnosis), {}))
    readings = _candidates(readings, kinds)
    top = max((reading.rank for reading in readings), default=Rank.CLINIC)
    rivals = {kinds[str(reading.value)] for reading in readings if reading.rank == top}
    narrowest = {kind.name for kind in rivals if not any(other != kind and other.is_a(kind) for other in rivals)}
    cell = vote(readings, lambda each: each.value in narrowest, lambda one, other: kinds[one].agrees_with(kinds[other]))
    return (kinds[str(cell.value)], cell) if cell else (None, None)


def _rank(diagnosis: Diagnosis) -> Rank:
    """Most addenda only name the tumour on which a test was run, and a metastasis is often typed less exactly."""
    ceiling = Rank.HISTORY if diagnosis.is_secondary else Rank.ADDENDUM if diagnosis.is_revised else Rank.FINAL
    return min(diagnosis.rank, ceiling)


def _candidates(readings: list[Reading], kinds: dict[str, Histology]) -> list[Reading]:
    """An invasive type wins over the in-situ one beside it, and any type over a bare "carcinoma"."""
    in_situ = [reading for reading in readings if kinds[str(reading.value)].in_situ]
    invasive = [reading for reading in readings if not kinds[str(reading.value)].in_situ]
    revised = [reading for reading in readings if reading.rank == Rank.ADDENDUM]
    if revised and all(kinds[str(reading.value)].in_situ for reading in revised):
        return readings
    typed = [reading for reading in invasive if reading.value != "carcinoma"]
    credible = min(Rank.CLINIC, max((reading.rank for reading in readings), default=Rank.CLINIC))
    if in_situ and not any(reading.rank >= credible for reading in typed):
        return in_situ
    return typed or invasive
