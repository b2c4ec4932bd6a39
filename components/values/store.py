"""Puts a note's values in its document, each tied to its frame and specimen part."""

import json
import re
from bisect import bisect_left, bisect_right
from datetime import date
from functools import lru_cache
from operator import itemgetter

from ocpipe.components.values.finder import find_values
from ocpipe.components.values.parts import find_parts
from ocpipe.components.values.value import Value
from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.layout import Layout, layout_of
from ocpipe.typesystem import ctakes, own

# The wording of these holds its own yes or no: "ER negative" is an affirmed result, "no tumour in 3 nodes" a count.
_SELF_ASSERTING = {
    *("er", "pr", "her2", "her2_fish", "ki67", "pd_l1", "msi", "mmr", "variant"),
    *("margins", "nodes_positive", "nodes_examined", "date", "laterality"),
}
_TUMOUR_FRAMES = ("CANCER_DIAGNOSIS", "TUMOR_DESCRIPTION")
_DENIAL = re.compile(r"\b(?:not|no|non|without)[ \-](?:a |any )?\Z", re.IGNORECASE)  # "not triple negative"
_NEAR = 150


def add_values(document: Document, day_first: bool) -> None:
    layout = layout_of(document)
    known = {(value.kind, value.begin, value.end) for value in document.select(own.VALUE)}
    values = [
        value
        for value in find_values(layout, _day(document.date), day_first)
        if (value.kind, value.begin, value.end) not in known
    ]
    if not values:
        return
    parts = find_parts(layout, [section.begin for section in document.sections()])
    part_starts = [part.begin for part in parts]
    frames = _Frames(document.select(own.FRAME), layout)
    for value in values:
        index = bisect_right(part_starts, value.begin) - 1
        is_text = isinstance(value.value, str)
        document.add(
            own.VALUE,
            value.begin,
            value.end,
            kind=value.kind,
            value=value.value if is_text else None,
            number=None if is_text else float(value.value),
            details=_details(value.detail),
            part=parts[index].label if index >= 0 and value.begin < parts[index].end else None,
            frame=frames.of(value),
            polarity=ctakes.AFFIRMED if _asserts_itself(value, document.text) else None,
        )


def _asserts_itself(value: Value, text: str) -> bool:
    """So does the pathologist's category in "negative for tumour (pN0)", though not that in "no N2 disease"."""
    if not value.kind.startswith("nodes") and _DENIAL.search(text, max(0, value.begin - 12), value.begin):
        return False
    return value.kind in _SELF_ASSERTING or (
        value.kind.startswith("tnm") and any(mark in str(value.value) for mark in "p0X")
    )


def _day(iso: str | None) -> date | None:
    return date.fromisoformat(iso[:10]) if iso and len(iso) >= 10 else None


@lru_cache(maxsize=256)
def _details(detail: str | None) -> str | None:
    return json.dumps({"detail": detail}) if detail else None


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
        starts = self._element_starts
        near = self._elements[bisect_left(starts, value.begin - _NEAR) : bisect_left(starts, value.end)]
        owners = [frame for _, end, frame in near if end > value.begin]
        if not owners and self._tumours and value.kind not in ("date", "laterality"):
            layout, starts = self._layout, self._tumour_starts
            begin = layout.in_note(layout.clause_start(layout.from_note(value.begin), _NEAR))
            end = layout.in_note(layout.clause_end(layout.from_note(value.end), _NEAR))
            owners = self._tumours[bisect_left(starts, begin) : bisect_left(starts, end)]
        return min(owners, key=lambda frame: max(frame.begin - value.end, value.begin - frame.end), default=None)
