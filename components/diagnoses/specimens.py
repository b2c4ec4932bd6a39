"""Stores the kind of a note, and the specimen parts of a pathology report."""

import re

from ocpipe.components.diagnoses.findings import NODE, Findings, Place
from ocpipe.components.diagnoses.note_kind import note_kind
from ocpipe.components.diagnoses.parts import Part, find_parts
from ocpipe.components.diagnoses.words import Words
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import own

_JOINED = re.compile(r"\b(?:and|with)\b|&")


def add_specimens(document: Document, words: Words) -> None:
    note = Findings(document, words)
    kind = note_kind(note)
    document.cas.add(document.new(own.NOTE_KIND, kind=kind))
    for part in find_parts(note) if kind == own.PATHOLOGY else ():
        place = _specimen_place(note, part)
        document.add(
            own.SPECIMEN_PART,
            part.begin,
            part.end,
            label=part.label,
            heading=document.add(own.SPECIMEN_HEADING, part.begin, part.heading_end),
            site=place.site.concept if place else None,
            side=_side(note, part),
            sampling=_sampling(note, part),
        )
    for value in note.values:
        within = note.parts.at(value.begin)
        value.part = within.label if within else None


def _specimen_place(note: Findings, part: Part) -> Place | None:
    """The first organ of the heading. A part that holds only nodes is of a lymph node, whatever organ they drain."""
    places = note.places.within(part.begin, part.heading_end)
    organs = [place for place in places if place.organ.name != NODE]
    nodes = [place for place in places if place.organ.name == NODE]
    removed = [place for place in organs if place.category == "surgery"]
    if nodes and not (removed or (organs and _JOINED.search(note.low, organs[0].end, nodes[0].begin))):
        return nodes[0]
    # "Ileum and colon, colectomy" is a colon, but "Ovary, hysterectomy" is an ovary.
    named = [place for place in organs if removed and place.organ == removed[0].organ]
    if named and (organs[0].organ.common_metastasis_site or len(named) > 1):
        return named[0]
    return next(iter(organs), None)


def _side(note: Findings, part: Part) -> str | None:
    sides = {side.name for side in note.sides_in(part.begin, part.heading_end)}
    sides |= {place.site.side for place in note.places.within(part.begin, part.heading_end) if place.site.side}
    return "bilateral" if sides >= {"left", "right"} else max(sides, default=None)


def _sampling(note: Findings, part: Part) -> str | None:
    """A "needle localized excision" is a resection, and a "core biopsy" is by needle."""
    kinds = (own.RESECTION, own.NEEDLE, own.BIOPSY)
    return next((kind for kind in kinds if note.words[kind].search(note.low, part.begin, part.heading_end)), None)
