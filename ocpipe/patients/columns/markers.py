"""The columns for receptors, other biomarkers and gene variants."""

from collections import defaultdict

from ocpipe.patients.columns.row import ByKind, Cell, Conflict, Row
from ocpipe.patients.ownership import Reading


def fill_markers(row: Row, by_kind: ByKind) -> None:
    for kind in ("er", "pr", "ki67", "pd_l1", "msi", "mmr"):
        row.choose(kind, by_kind[kind])
    # FISH settles an equivocal stain, and so does a later note that says how it came out.
    her2 = by_kind["her2"] + by_kind["her2_fish"]
    settled = [reading for reading in her2 if reading.value != "equivocal"]
    row.choose("her2", settled or her2, lambda reading: (reading.kind == "her2_fish",))
    _variants(row, by_kind["variant"])


def _variants(row: Row, variants: list[Reading]) -> None:
    """One cell lists each gene, or each named change in it, with its result."""
    results: defaultdict[str, list[Reading]] = defaultdict(list)
    # "EGFR positive" adds nothing to "EGFR L858R positive".
    detailed = {reading.value for reading in variants if _names_a_change(reading)}
    for reading in variants:
        gene, _, result = str(reading.value).partition(" ")
        if _names_a_change(reading):
            results[f"{gene} {reading.detail}"].append(reading._replace(value=f"{gene} {reading.detail} {result}"))
        elif reading.value not in detailed:
            results[gene].append(reading)
    genes = Row()
    for name, readings in results.items():
        genes.choose(name, readings)
    if cells := genes.cells.values():
        row.cells["variants"] = Cell("; ".join(str(cell.value) for cell in cells), [cell.evidence[0] for cell in cells])
        row.conflicts += [Conflict("variants", conflict.other) for conflict in genes.conflicts]


def _names_a_change(variant: Reading) -> bool:
    return variant.detail == "amplification" or any(map(str.isdigit, variant.detail or ""))
