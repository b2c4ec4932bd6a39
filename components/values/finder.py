"""Finds every value of a note."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from ocpipe.components.values.choices import Choices
from ocpipe.components.values.dates import Dates
from ocpipe.components.values.findings import Findings
from ocpipe.components.values.genes import Variants
from ocpipe.components.values.gleason import Gleason
from ocpipe.components.values.grades import Grades
from ocpipe.components.values.margins import Margins
from ocpipe.components.values.measurements import Measurements
from ocpipe.components.values.nodes import Nodes
from ocpipe.components.values.receptors import Receptors
from ocpipe.components.values.repair import Repair
from ocpipe.components.values.sides import Sides
from ocpipe.components.values.sizes import Sizes
from ocpipe.components.values.stages import Stages
from ocpipe.components.values.tnm import find_tnm
from ocpipe.components.values.uicc_codes import find_codes
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import CHOICE, FINDING, NUMBER, Wording
from ocpipe.pipeline.fields import Field, parted_fields
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.withdrawal import WITHDRAWING

_Parser = Callable[[Layout], Iterable[Value]]

_WITHDRAWN = re.compile(rf"{WITHDRAWING} \Z")
_BY_SPAN = attrgetter("begin", "end")


class DatedLayout(NamedTuple):
    """A note's layout, with its date and the order of day and month in its source, where these are known."""

    layout: Layout
    today: date | None = None
    day_first: bool | None = None


class Finder:
    """Holds the parsers for one wording."""

    def __init__(self, wording: Wording) -> None:
        self._dates = Dates(wording)
        self._parsers: list[_Parser] = [
            *(find_tnm, Sizes(wording).find, Stages(wording).find, Grades(wording).find, Gleason(wording).find),
            *(Nodes(wording).find, Margins(wording).find, find_codes, Sides(wording).find),
            *(Receptors(wording).find, Variants(wording).find, Repair(wording).find),
        ]
        for entry in wording.entries.values():
            if entry.type == NUMBER:
                self._parsers.append(Measurements(entry, wording).find)
            elif entry.type == CHOICE:
                self._parsers.append(Choices(entry, wording).find)
            elif entry.type == FINDING:
                self._parsers.append(Findings(entry, wording).find)

    def find(self, notes: Sequence[DatedLayout]) -> list[list[Value]]:
        """The values of each note in order, with the note's own offsets."""
        layouts = [note.layout for note in notes]
        found = self._parse(layouts)
        for index, fields in enumerate(list(map(parted_fields, layouts))):
            if fields:
                found[index] = _with_fields(found[index], fields, list(self._read_fields(fields)))
        dates = [self._dates.find(*note) for note in notes]
        return list(map(_in_note, layouts, found, dates))

    def _parse(self, layouts: Sequence[Layout]) -> list[list[Value]]:
        """Each parser reads all notes in turn, which keeps its patterns in the processor's cache: a third quicker."""
        found: list[list[Value]] = [[] for _ in layouts]
        for parser in self._parsers:
            for values, layout in zip(found, layouts, strict=True):
                values += parser(layout)
        return found

    def _read_fields(self, fields: Sequence[Field]) -> Iterator[tuple[Field, Value]]:
        """Parses each field as if it were written "name: answer unit". A value's span lies in the field's answer."""
        names = [f"{field.heading}\n{field.name}: " for field in fields]
        texts = [f"{name}{field.answer} {field.unit}\n\n" for name, field in zip(names, fields, strict=True)]
        starts = list(accumulate(map(len, texts), initial=0))
        layout = Layout("".join(texts), sentences=())
        for value in self._parse([layout])[0]:
            begin, end = layout.span_in_note(value.begin, value.end)
            index = bisect_right(starts, end - 1) - 1
            answer_start, (first, last) = starts[index] + len(names[index]), fields[index].answer_span
            if begin >= starts[index] and end > answer_start:
                begin, end = first + max(0, begin - answer_start), min(last, first + end - answer_start)
                yield fields[index], value._replace(begin=min(begin, end - 1), end=end)


def _with_fields(values: list[Value], fields: Sequence[Field], read: Sequence[tuple[Field, Value]]) -> list[Value]:
    """A field's own reading replaces that of the running text, which may pair its answer with another name."""
    kinds = {(field, value.kind) for field, value in read}
    fields = sorted(fields, key=attrgetter("answer_span"))
    answer_ends = [field.answer_span[1] for field in fields]

    def is_replaced(value: Value) -> bool:
        index = bisect_left(answer_ends, value.begin + 1)
        if index == len(fields) or value.end <= min(fields[index].name_span[0], fields[index].answer_span[0]):
            return False
        field = fields[index]
        is_own = any(begin <= value.begin < end for begin, end in (field.name_span, field.answer_span))
        takes_answer = value.end > field.answer_span[0]
        return ((field, value.kind) in kinds and (is_own or takes_answer)) or (takes_answer and not is_own)

    return [value for value in values if not is_replaced(value)] + [value for _, value in read]


def _in_note(layout: Layout, values: list[Value], dates: list[Value]) -> list[Value]:
    kept = dict.fromkeys([*(value for value in values if not _is_withdrawn(layout, value)), *dates])
    return [
        Value(kind, value, *layout.span_in_note(begin, end), detail, bound, group)
        for kind, value, begin, end, detail, bound, group in sorted(kept, key=_BY_SPAN)
    ]


def _is_withdrawn(layout: Layout, value: Value) -> bool:
    return layout.low.endswith(("from ", "as "), 0, value.begin) and bool(layout.before(_WITHDRAWN, value.begin, 30))
