"""Fills a tumour's row: for each column the best-supported value, its evidence, and what disagrees with it."""

from collections import defaultdict

from ocpipe.patients.columns.extent import fill_extent, fill_nodes
from ocpipe.patients.columns.identity import fill_identity
from ocpipe.patients.columns.markers import fill_markers
from ocpipe.patients.columns.row import Row, first_said
from ocpipe.patients.columns.staging import fill_staging
from ocpipe.patients.histology import is_in_situ
from ocpipe.patients.ownership import Reading
from ocpipe.patients.tumour import Tumour

COLUMNS = (
    *("site", "laterality", "histology", "grade", "size_mm", "pT", "pN", "pM", "stage"),
    *("nodes_positive", "nodes_examined", "margins", "er", "pr", "her2"),
    *("cT", "cN", "cM", "clinical_stage", "first_date", "first_date_basis"),
    *("ki67", "pd_l1", "msi", "mmr", "variants"),
)


def fill_row(tumour: Tumour, readings: list[Reading]) -> Row:
    """`readings` are in the order of the notes."""
    row = Row()
    fill_identity(row, tumour)
    # What is said of an in-situ part does not hold for the invasive cancer beside it.
    in_situ = is_in_situ(row.text("histology"))
    readings = first_said([reading for reading in readings if in_situ or not reading.in_situ])
    by_kind: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        by_kind[reading.kind].append(reading)
    fill_extent(row, by_kind)
    fill_staging(row, by_kind)
    fill_nodes(row, [reading for reading in readings if reading.kind.startswith("nodes")])
    fill_markers(row, by_kind)
    return row
