"""Links a patient's notes into primary tumours, and gives each tumour its diagnoses and values."""

from collections.abc import Sequence

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.model import NotCounted, Tumour
from ocpipe.patients.tumours.amendments import amended_sources
from ocpipe.patients.tumours.assignment import assign_statements
from ocpipe.patients.tumours.identity import tumour_of
from ocpipe.patients.tumours.primaries import find_primaries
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
    primaries.sort(key=lambda each: -each.support - _PER_KIND * len({reading.kind for reading in each.readings}))
    not_counted = [NotCounted("tumors", each.evidence, each.excluded) for each in statements if each.excluded]
    return [tumour_of(primary) for primary in primaries], not_counted
