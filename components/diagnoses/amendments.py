"""Finds what an addendum or a reissued report corrects. The summary applies it to the report that is meant."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ocpipe.components.diagnoses.findings import NODE, Findings
from ocpipe.components.diagnoses.words import Words
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.withdrawal import WITHDRAWING
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT

# "The diagnosis is revised to" and "Amended diagnosis", but not "the diagnosis is not changed".
_NEW_DIAGNOSIS = re.compile(
    r"diagnosis (?:(?!not|no\b)\w+ ){0,5}(?:amended|corrected|revised|changed)"
    r"|(?:amended|corrected|revised) (?:final )?diagnosis|reclassified"
)
_PART_NAMED = re.compile(r"\b(?:part|specimen) #?([a-z]|\d\d?)\b")
_LEAD = 80


class _Said(NamedTuple):
    """A side, or an organ with the lexicon's code of the site, in a correction."""

    begin: int
    end: int
    name: str
    value: str


def add_amendments(document: Document, words: Words) -> None:
    if not any(kind.kind == own.PATHOLOGY for kind in document.select(own.NOTE_KIND)):
        return
    note = Findings(document, words)
    for start in note.layout.starts(words["reissued"].anchors)[:1]:
        if reissued := words["reissued"].pattern.match(note.layout.low, start):
            document.add(own.AMENDMENT, *note.layout.span_in_note(*reissued.span()), kind=own.REISSUE)
    for begin, end in _corrections(note):
        parts = " ".join(sorted({label.upper() for label in _PART_NAMED.findall(note.low, begin, end)})) or None
        document.add(own.AMENDMENT, begin, end, kind=_kind(note, begin, end), parts=parts)
        sides = [_Said(*side, side.name) for side in note.sides_in(begin, end) if side.name != "bilateral"]
        places = [place for place in note.places.within(begin, end) if place.organ.name != NODE]
        sites = [_Said(place.begin, place.end, place.organ.name, place.site.concept) for place in places]
        names_side = bool(words["side_names"].search(note.low, begin, end))
        for kind, said in ((own.SIDE, sides), (own.SITE, sites)):
            wrong, right = _told_apart(note, said)
            if right and (wrong or (kind == own.SIDE and names_side) or _follows(note, right, "put_right")):
                was = wrong.value if wrong else None
                document.add(own.AMENDMENT, right.begin, right.end, kind=kind, value=right.value, was=was, parts=parts)


def _corrections(note: Findings) -> Iterator[Span]:
    """The sections, with their headings, that correct something."""
    headings = {id(heading.segment): heading for heading in note.document.select(own.HEADING)}
    for section in note.sections.all:
        begin = headings[id(section)].begin if id(section) in headings else section.begin
        is_addendum = section.id == "addendum"
        is_announced = note.words["amending"].search(note.low, begin, section.end if is_addendum else section.begin)
        if is_announced or (is_addendum and note.words["correcting"].search(note.low, begin, section.end)):
            yield begin, section.end


def _kind(note: Findings, begin: int, end: int) -> str:
    """A new diagnosis without a cancer withdraws the report, unless it is that of a node or a margin."""
    if not _NEW_DIAGNOSIS.search(note.low, begin, end):
        return own.CORRECTION
    modalities = {each.modality for each in note.document.select(own.DIAGNOSIS) if begin <= each.begin < end}
    histologies = [concept.meaning.histology for concept in note.concepts.within(begin, end)]
    is_benign = DENIED in modalities or any(histology and histology.benign for histology in histologies)
    if FACT in modalities or note.words["details"].search(note.low, begin, end):
        return own.NEW_DIAGNOSIS
    return own.WITHDRAWAL if is_benign or note.words["benign"].search(note.low, begin, end) else own.NEW_DIAGNOSIS


def _told_apart(note: Findings, said: Sequence[_Said]) -> tuple[_Said | None, _Said | None]:
    """The side or organ that a correction takes back, and the only one that it puts in its place."""
    own_specimen = [
        each for each in said if not note.words["other_specimens"].search(note.low, *note.sentence(each.begin))
    ]
    wrong = [each for each in own_specimen if _follows(note, each, "taken_back")]
    right = [each for each in own_specimen if each not in wrong]
    return next(iter(wrong), None), right[0] if len({each.name for each in right}) == 1 else None


def _follows(note: Findings, said: _Said, key: str) -> bool:
    """Whether one of the phrases under `key` leads up to it. "Changed from" and its like also take something back."""
    phrases = note.words[key].pattern.pattern
    if key == "taken_back":
        phrases += rf"|{WITHDRAWING}(?: (?!to\b)[a-z\-]+){{0,4}}"
    lead = " ".join(note.low[max(note.sentence(said.begin)[0], said.begin - _LEAD) : said.begin].split())
    return bool(re.search(rf"(?:{phrases})(?: the| an?)?(?: \W)?\Z", lead))
