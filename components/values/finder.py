"""Every value of a note."""

import re
from datetime import date

from ocpipe.components.values.dates import find_dates
from ocpipe.components.values.genes import find_variants
from ocpipe.components.values.gleason import find_gleason
from ocpipe.components.values.grades import find_grades
from ocpipe.components.values.margins import find_margins
from ocpipe.components.values.nodes import find_nodes
from ocpipe.components.values.receptors import find_receptors
from ocpipe.components.values.repair import find_repair
from ocpipe.components.values.sides import find_sides
from ocpipe.components.values.sizes import find_sizes
from ocpipe.components.values.staging import find_stages, find_tnm
from ocpipe.components.values.value import Value
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.withdrawal import WITHDRAWING

PARSERS = (
    *(find_sizes, find_tnm, find_stages, find_grades, find_gleason, find_nodes, find_margins, find_sides),
    *(find_receptors, find_variants, find_repair),
)
_WITHDRAWN = re.compile(rf"{WITHDRAWING} \Z")


def find_values(layout: Layout, written: date | None = None, day_first: bool = False) -> list[Value]:
    """The values in order, with the note's own offsets. `written` is the note's date."""
    values = [value for parser in PARSERS for value in parser(layout)]
    values = [value for value in values if not _is_withdrawn(layout, value)] + find_dates(layout, written, day_first)
    return [
        Value(value.kind, value.value, *layout.span_in_note(value.begin, value.end), value.detail)
        for value in sorted(dict.fromkeys(values), key=lambda value: (value.begin, value.end))
    ]


def _is_withdrawn(layout: Layout, value: Value) -> bool:
    return layout.low.endswith(("from ", "as "), 0, value.begin) and bool(layout.before(_WITHDRAWN, value.begin, 30))
