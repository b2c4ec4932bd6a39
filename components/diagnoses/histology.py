"""Gathers the words that give a cancer's histology, for the lexicon to name it."""

import re

from ocpipe.components.diagnoses.findings import Findings
from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.fields import field_named_at
from ocpipe.pipeline.lexicon import Histology
from ocpipe.pipeline.lexicon.wording import refine
from ocpipe.pipeline.spans import Span

# The words that directly precede a head: "invasive, poorly differentiated ".
_MODIFIERS = re.compile(r"(?<![a-z\-])(?:[a-z\-]+,?[ .\n]+){1,3}\Z")
_MODIFIERS_REACH = 45
_TRAILER_REACH = 60
_TYPE_REACH = 30
_FIELD_REACH = 250


def find_histology(
    note: Findings, head: Histology | None, span: Span, frame: Annotation, room: Span
) -> Histology | None:
    """Makes the histology of the name at `span` more specific by the words around it. `room` holds no other cancer.

    In a pathology report these are the rest of its clause, and a form's "Histologic type". Elsewhere they are the
    frame's HISTOLOGY elements, and a type that follows, as in "carcinoma, clear cell type".
    """
    low, sentence = note.low, note.sentence(span[0])
    elements = [each for each in members(frame.frameElements) if each.role == "HISTOLOGY"] if frame else []
    elements = [each for each in elements if room[0] <= each.begin < room[1]]
    begin, end = min([span[0], *(each.begin for each in elements)]), max([span[1], *(each.end for each in elements)])
    if head and note.is_pathology:
        modifiers = _MODIFIERS.search(low, max(room[0], span[0] - _MODIFIERS_REACH), span[0])
        if modifiers and not note.words["phrase_ends"].search(low, *modifiers.span()):
            begin = min(begin, modifiers.start())
        end = max(end, min(room[1], sentence[1], span[1] + _TRAILER_REACH))
    limit = room[1] if note.is_pathology else min(room[1], sentence[1])
    if typed := note.words["types"].search(low, span[1], min(limit, end + _TYPE_REACH)):
        end = max(end, typed.end())
    answer = _stated_type(note, span[1], room[1]) if head and note.is_pathology else ""
    if head and (begin, end) == span and not answer:
        return head
    return refine(head, " ".join(f"{answer} {low[begin:end]}".split()))


def _stated_type(note: Findings, begin: int, end: int) -> str:
    named = note.words["histology_fields"].search(note.low, begin, min(end, begin + _FIELD_REACH))
    field = field_named_at(note.layout, note.layout.from_note(named.start())) if named else None
    return field.answer.partition(" with ")[0][:_TRAILER_REACH] if field else ""
