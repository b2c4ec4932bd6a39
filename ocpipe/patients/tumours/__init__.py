"""Links a patient's notes into primary tumours, and gives each tumour its diagnoses and values."""

from collections.abc import Sequence

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.model import NotCounted, Tumour
from ocpipe.patients.tumours.amendments import amended_sources
from ocpipe.patients.tumours.assignment import assign_statements
from ocpipe.patients.tumours.identity import tumour_of
from ocpipe.patients.tumours.primaries import find_primaries, gives_way
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.readings import assign_values
from ocpipe.patients.tumours.statements import read_statements

# What each kind of value that a tumour has adds to its support, when the rows are put in order.
_PER_KIND = 2


def link_tumours(notes: Sequence[ChartNote]) -> tuple[list[Tumour], list[NotCounted]]:
    """Returns the tumours, the best-supported first, and the cancers that were named but made no row."""
    sources = amended_sources(notes)
    statements = read_statements(sources)
    primaries = find_primaries(statements, sources)
    assign_statements(statements, primaries)
    assign_values(sources, statements, primaries)
    not_counted = [NotCounted("tumors", each.evidence, each.excluded) for each in statements if each.excluded]
    return [tumour_of(primary) for primary in _in_order(primaries)], not_counted


def _in_order(primaries: list[Primary]) -> list[Primary]:
    """The best-supported first. Of a left and a right tumour that one report finds, the invasive and larger one."""

    def merit(primary: Primary) -> tuple[float, ...]:
        twins = [each for each in primaries if each.organ == primary.organ and _reports(each) & _reports(primary)]
        support = max(
            each.support + _PER_KIND * len({reading.kind for reading in each.readings}) for each in twins or [primary]
        )
        sizes = (float(each.value) for each in primary.readings if each.kind == "size_mm" and not each.in_situ)
        is_invasive = not all(histology.in_situ for histology in primary.histologies)
        return not gives_way(primary, primaries), support, is_invasive, max(sizes, default=0), primary.support

    return sorted(primaries, key=merit, reverse=True) if len(primaries) > 1 else primaries


def _reports(primary: Primary) -> set[int]:
    return {statement.source.note.number for statement in primary.basis if statement.is_final}
