"""The rules for HER2, PSA and gene variants."""

from ocpipe.patients.choosing.vote import detail, vote
from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Rank, Reading


def her2(stains: list[Reading], hybridizations: list[Reading]) -> Cell | None:
    """FISH settles an equivocal stain, and so does a later note that says how it came out."""
    results = stains + hybridizations
    settled = [each for each in results if each.value != "equivocal"]
    return vote(settled or results, lambda each: each.kind == "her2_fish")


def psa(levels: list[Reading]) -> Cell | None:
    """The first level that the chart gives, as the nearest to the diagnosis. Later levels are no conflict."""
    first = min(levels, key=lambda each: each.evidence.position, default=None)
    return vote([each._replace(rank=Rank.CLINIC) for each in levels if first and each.value == first.value])


def variants(readings: list[Reading]) -> Cell | None:
    """Lists each gene, or each named change in it, with its result."""
    results: dict[str, list[Reading]] = {}
    # "EGFR positive" adds nothing to "EGFR L858R positive".
    detailed = {each.value for each in readings if _names_a_change(each)}
    for reading in readings:
        gene, _, result = str(reading.value).partition(" ")
        if _names_a_change(reading):
            change = f"{gene} {detail(reading)}"
            results.setdefault(change, []).append(reading._replace(value=f"{change} {result}"))
        elif reading.value not in detailed:
            results.setdefault(gene, []).append(reading)
    if not (genes := list(filter(None, map(vote, results.values())))):
        return None
    cell = Cell.listing(genes)
    cell.conflicts = [other for gene in genes for other in gene.conflicts]
    return cell


def _names_a_change(variant: Reading) -> bool:
    return detail(variant) == "amplification" or any(map(str.isdigit, detail(variant)))
