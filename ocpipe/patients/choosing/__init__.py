"""Fills a tumour's value columns: for each the best-supported value, its evidence, and what disagrees with it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from ocpipe.patients.choosing import markers, nodes, specimen, staging
from ocpipe.patients.choosing.codes import code_cells
from ocpipe.patients.choosing.histology import choose_histology
from ocpipe.patients.choosing.vote import vote
from ocpipe.patients.model import Cell, NotCounted, Tumour
from ocpipe.patients.reading import Reading
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS, kind_of

COLUMNS = tuple(kind.column for kind in BUILT_IN_KINDS.values() if kind.column)

# The columns that need a rule of their own, with the kinds of value that it takes. Any other kind is put to a vote.
_RULES: dict[str, tuple[Callable[..., Cell | None], tuple[str, ...]]] = {
    "size_mm": (specimen.size, ("size_mm",)),
    "breslow_mm": (specimen.breslow_depth, ("breslow_mm",)),
    "grade": (specimen.grade, ("grade", "gleason")),
    "margins": (specimen.margins, ("margins",)),
    "lymphovascular_invasion": (specimen.invasion, ("lymphovascular_invasion",)),
    "perineural_invasion": (specimen.invasion, ("perineural_invasion",)),
    "extranodal_extension": (specimen.invasion, ("extranodal_extension",)),
    "stage": (staging.stage, ("stage",)),
    "clinical_stage": (staging.clinical_stage, ("stage",)),
    "her2": (markers.her2, ("her2", "her2_fish")),
    "psa": (markers.psa, ("psa",)),
    "variants": (markers.variants, ("variant",)),
}
_CHOSEN_ELSEWHERE = {*_RULES, *nodes.COLUMNS, "laterality"}
# A site's own kind of value must not overwrite these, so its column then begins with "own_".
_TAKEN = {
    *(*COLUMNS, *_RULES, "pt", "pn", "pm", "ct", "cn", "cm", "site", "histology", "first_date", "first_date_basis"),
    *("site_code", "histology_code", "icdo_topography", "icdo_morphology"),
    *("patient_id", "tumor", "conflicts", "confidence", "overruled", "reviewed_by"),
}
# Programs read these columns as numbers, so a bound such as "at least" is left to the evidence.
_ALWAYS_NUMBERS = ("size_mm", *nodes.COLUMNS)


def choose_values(tumour: Tumour, crosswalk: Crosswalk) -> None:
    """Fills the histology, the codes and every column of a kind of value, from what was linked to the tumour."""
    histology, named = choose_histology(tumour)
    by_kind: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in tumour.readings:
        if not reading.in_situ or (histology and histology.in_situ):
            by_kind[reading.kind].append(_with_bound(reading))
        elif column := kind_of(reading.finding).column:
            tumour.not_counted.append(NotCounted(column, reading.evidence, "of the in-situ part"))
    cells = [("histology", named), *_value_cells(by_kind), *code_cells(tumour, histology, named, crosswalk)]
    tumour.cells.update((column, cell) for column, cell in cells if cell)
    nodes.fill_nodes(tumour, [reading for kind in nodes.COLUMNS for reading in by_kind[kind]])


def _with_bound(reading: Reading) -> Reading:
    bound = reading.finding.get("bound")
    return (
        reading._replace(value=f"{bound}{reading.value}") if bound and reading.kind not in _ALWAYS_NUMBERS else reading
    )


def _value_cells(by_kind: Mapping[str, list[Reading]]) -> Iterator[tuple[str, Cell | None]]:
    """`by_kind` gives an empty list for a kind without readings."""
    by_column: defaultdict[str, list[Reading]] = defaultdict(list)
    for readings in by_kind.values():
        kind = kind_of(readings[0].finding)
        if kind.column and kind.name not in BUILT_IN_KINDS:
            by_column[f"own_{kind.column}" if kind.column.lower() in _TAKEN else kind.column] += readings
        elif kind.column and kind.column not in _CHOSEN_ELSEWHERE:
            by_column[kind.column] += readings
    for column, (rule, kinds) in _RULES.items():
        if any(taken := [by_kind[kind] for kind in kinds]):
            yield column, rule(*taken)
    yield from staging.categories(by_kind)
    yield from ((column, vote(readings)) for column, readings in by_column.items())
