"""Puts a note's values in its document, each tied to its frame."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date
from operator import itemgetter

from ocpipe.components.values.finder import DatedLayout, Finder
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.layout import Layout, layout_of
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS, ValueKind

_TUMOUR_FRAMES = ("CANCER_DIAGNOSIS", "TUMOR_DESCRIPTION")
_DENIAL = re.compile(r"[nwNW](?<!\w.)(?i:o[nt]?|ithout)[ \-](?i:a |any )?\Z")  # "not triple negative"
_NEAR = 150


class Store:
    """`day_first` is the order of day and month for a note whose source and own dates do not show it."""

    def __init__(self, wording: Wording, day_first: bool) -> None:
        self._finder = Finder(wording)
        self._kinds = BUILT_IN_KINDS | {name: entry.kind for name, entry in wording.entries.items()}
        self._day_first = day_first or None

    def add_values(self, documents: Sequence[Document]) -> None:
        notes = [
            DatedLayout(layout_of(each), _day(each.date), self._day_first if each.day_first is None else each.day_first)
            for each in documents
        ]
        for document, note, found in zip(documents, notes, self._finder.find(notes), strict=True):
            self._add(document, note.layout, found)

    def _add(self, document: Document, layout: Layout, found: list[Value]) -> None:
        known = {(value.kind, value.begin, value.end) for value in document.select(own.VALUE)}
        values = [value for value in found if (value.kind, value.begin, value.end) not in known]
        if not values:
            return
        frames = _Frames(document.select(own.FRAME), layout)
        for value in values:
            kind = self._kinds[value.kind]
            stored = document.add(own.VALUE, value.begin, value.end)  # Setting features is quicker than passing them.
            for feature, content in kind.features(value.value, value.detail, value.bound, value.group).items():
                setattr(stored, feature, content)
            stored.frame = frames.of(value)
            stored.polarity = ctakes.AFFIRMED if _asserts_itself(kind, value, document.text) else None


def _asserts_itself(kind: ValueKind, value: Value, text: str) -> bool:
    """Whether no denial around the value reaches it, as none reaches the pN0 of "negative for tumour (pN0)"."""
    if not (kind.self_asserting or (value.kind.startswith("tnm") and any(mark in str(value.value) for mark in "p0X"))):
        return False
    is_denied = _DENIAL.search(text, max(0, value.begin - 12), value.begin)
    return not is_denied or value.kind.startswith("nodes") or value.value == "absent"


def _day(iso: str | None) -> date | None:
    return date.fromisoformat(iso[:10]) if iso and len(iso) >= 10 else None


class _Frames:
    def __init__(self, frames: list[Annotation], layout: Layout) -> None:
        self._layout = layout
        self._tumours = [frame for frame in frames if frame.frame in _TUMOUR_FRAMES]
        self._tumour_starts = [frame.begin for frame in self._tumours]
        spans = ((each.begin, each.end, frame) for frame in frames for each in members(frame.frameElements))
        self._elements = sorted(spans, key=itemgetter(0))
        self._element_starts = [begin for begin, _, _ in self._elements]

    def of(self, value: Value) -> Annotation | None:
        """The nearest frame with an element on the value; failing that, the nearest tumour in its sentence."""
        if not self._elements and not self._tumours:
            return None
        starts = self._element_starts
        near = self._elements[bisect_left(starts, value.begin - _NEAR) : bisect_left(starts, value.end)]
        owners = [frame for _, end, frame in near if end > value.begin]
        if not owners and self._tumours and value.kind not in ("date", "laterality"):
            layout, starts = self._layout, self._tumour_starts
            begin = layout.in_note(layout.clause_start(layout.from_note(value.begin), _NEAR))
            end = layout.in_note(layout.clause_end(layout.from_note(value.end), _NEAR))
            owners = self._tumours[bisect_left(starts, begin) : bisect_left(starts, end)]
        return min(owners, key=lambda frame: max(frame.begin - value.end, value.begin - frame.end), default=None)
